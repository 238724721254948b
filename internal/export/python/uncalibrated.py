"""What the module of a program with no calibration offers, in place of finder.py's functions of these names."""

from __future__ import annotations

import argparse

import numpy as np

from finder import scores
from maps import CELL, Array
from photos import Detection, report
from program import NO_CALIBRATION
from whole import proto_object


def detect(rgb: Array) -> list[Detection]:
    """Fails, since only a calibration can tell whether a target is there. See first_look."""
    raise ValueError(NO_CALIBRATION)


def first_look(rgb: Array) -> list[Detection]:
    """The most salient place, as a list that is empty if the map is blank."""
    cells = scores(rgb)
    focus = np.nonzero(proto_object(cells).values)
    if not len(focus[0]):
        return []

    def along(axis: int) -> tuple[float, int, int]:
        frame, side = cells.base[axis], rgb.shape[axis]
        winner = int(np.unravel_index(cells.values.argmax(), cells.values.shape)[axis])
        at = min(max((winner + 0.5) * CELL * side / frame - 0.5, 0.0), side - 1.0)
        start, end = int(focus[axis].min()) * CELL, min((int(focus[axis].max()) + 1) * CELL, frame)
        return at, start * side // frame, (end * side + frame - 1) // frame

    y, top, bottom = along(0)
    x, left, right = along(1)
    return [{"x": x, "y": y, "saliency": 1.0, "box": [left, top, right, bottom]}]


def main() -> int:
    parser = argparse.ArgumentParser(description="Print the most salient place in each image, as a line of JSON.")
    parser.add_argument("images", nargs="+", metavar="IMAGE")
    return report(parser.parse_args().images, first_look)
