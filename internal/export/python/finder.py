"""What the module of a program with a calibration offers."""

from __future__ import annotations

import argparse

from detections import detections
from maps import Array, Map, cell_average
from photos import Detection, report, working
from program import CALIBRATION, formula
from whole import stretch


def saliency(rgb: Array) -> Array:
    """The map on the cells, in 0..1."""
    return stretch(scores(rgb)).values


def scores(rgb: Array) -> Map:
    """The formula's own values on the cells."""
    photo = working(rgb)
    return cell_average(photo, formula(photo))


def detect(rgb: Array) -> list[Detection]:
    """Every target, the most confident first."""
    return detections(scores(rgb), rgb.shape[:2], CALIBRATION)


def main() -> int:
    parser = argparse.ArgumentParser(description="Print the targets in each image, as a line of JSON.")
    parser.add_argument("images", nargs="+", metavar="IMAGE")
    return report(parser.parse_args().images, detect)
