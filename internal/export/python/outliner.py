"""What the module of an outliner offers."""

from __future__ import annotations

import argparse
import os

import numpy as np
from numpy.typing import NDArray

from maps import Array, Shape, cell_average
from objects import Labels, Object, detection_of, objects_of
from photos import Detection, report, working
from program import CLASSES, chances_and_cores
from whole import stretch


def saliency(rgb: Array) -> Array:
    """The greatest chance of any class, averaged over each cell and stretched to 0..1."""
    photo = working(rgb)
    chances, _ = chances_and_cores(photo)
    greatest = chances[0].holding(np.array([a.values for a in chances], np.float32).max(axis=0))
    return stretch(cell_average(photo, greatest)).values


def detect(rgb: Array) -> list[Detection]:
    """Every object, the most confident first."""
    return by_confidence(find_objects(rgb))


def outline(rgb: Array) -> tuple[NDArray[np.uint8], Labels]:
    """Each pixel's class number, and its object's number. The ground is 0 in both."""
    return masks_of(find_objects(rgb), rgb.shape[:2])


def find_objects(rgb: Array) -> list[Object]:
    chances, cores = chances_and_cores(working(rgb))
    return objects_of(chances, cores, CLASSES, rgb.shape[:2])


def by_confidence(found: list[Object]) -> list[Detection]:
    return [detection_of(o) for o in sorted(found, key=lambda o: -o.confidence)]


def masks_of(found: list[Object], shape: Shape) -> tuple[NDArray[np.uint8], Labels]:
    classes, objects = np.zeros(shape, np.uint8), np.zeros(shape, np.int32)
    for number, o in enumerate(found, 1):
        classes[o.rows, o.columns] = o.kind["number"]
        objects[o.rows, o.columns] = number
    return classes, objects


def write_png(path: str, mask: NDArray[np.uint8] | NDArray[np.uint16]) -> None:
    import cv2

    cv2.imencode(".png", mask)[1].tofile(path)


def main() -> int:
    parser = argparse.ArgumentParser(description="Print the objects in each image, as a line of JSON.")
    parser.add_argument("images", nargs="+", metavar="IMAGE")
    parser.add_argument("--classes", metavar="PNG", help="write each pixel's class number, in 8 bits")
    parser.add_argument("--objects", metavar="PNG", help="write each pixel's object number, in 16 bits")
    args = parser.parse_args()
    outputs = [path for path in (args.classes, args.objects) if path]
    if outputs and len(args.images) > 1:
        parser.error("--classes and --objects take one image")
    if outputs and len({os.path.realpath(path) for path in outputs + args.images}) <= len(outputs):
        parser.error("the image, --classes and --objects must be different files")

    def find(rgb: Array) -> list[Detection]:
        found = find_objects(rgb)
        classes, objects = masks_of(found, rgb.shape[:2])
        if args.classes:
            write_png(args.classes, classes)
        if args.objects:
            if len(found) > np.iinfo(np.uint16).max:
                raise ValueError(f"a 16-bit mask cannot number its {len(found)} objects")
            write_png(args.objects, objects.astype(np.uint16))
        return by_confidence(found)

    return report(args.images, find)
