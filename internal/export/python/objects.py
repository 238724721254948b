"""From each class's chances to objects."""

from __future__ import annotations

import heapq
import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from filters import extreme_within
from maps import Array, Class, Map, Shape, resampled
from photos import WHITE, Detection

Mask = NDArray[np.bool_]
Labels = NDArray[np.int32]  # 0 is the ground


class Object(NamedTuple):
    kind: Class
    rows: NDArray[np.intp]  # of its pixels
    columns: NDArray[np.intp]
    confidence: float


def objects_of(chances: list[Map], cores: list[Map | None], classes: list[Class], shape: Shape) -> list[Object]:
    """The objects in a photo of some shape, in the order of their first pixels."""
    stack = np.array([resampled(a.values, shape) for a in chances])
    places = np.where(stack.sum(axis=0) > 0.5, stack.argmax(axis=0) + 1, 0).astype(np.int32)
    greatest = np.floor(stack.max(axis=0) * WHITE + np.float32(0.5))
    pixel_area = shape[0] / chances[0].base[0] * (shape[1] / chances[0].base[1])
    found = []
    for place, (kind, core) in enumerate(zip(classes, cores, strict=True), 1):
        own = places == place
        mask = own | holes(places, place) if kind["fill_holes"] else own
        if core is None:
            labels = parts(mask, 8)
        else:
            depths = ((1 - resampled(core.values, shape)) * 256).clip(0, 255).astype(np.uint8)
            labels = watershed(mask, np.where(own, depths, np.uint8(255)))
        for members in pixels_by_label(labels):
            confidence = float(greatest.ravel()[members].mean(dtype=np.float64)) / WHITE
            if confidence >= kind["threshold"] and len(members) >= kind["least_area"] * pixel_area:
                found.append(Object(kind, members // shape[1], members % shape[1], confidence))
    return sorted(found, key=lambda o: (o.rows[0], o.columns[0]))


def parts(mask: Mask, connectivity: int) -> Labels:
    import cv2

    return np.asarray(cv2.connectedComponents(mask.astype(np.uint8), connectivity=connectivity)[1], np.int32)


def pixels_by_label(labels: Labels) -> list[NDArray[np.intp]]:
    """The flat indices of each label's pixels, in the order of the labels' first pixels."""
    members = np.flatnonzero(labels)
    members = members[np.argsort(labels.ravel()[members], kind="stable")]
    groups = np.split(members, np.flatnonzero(np.diff(labels.ravel()[members])) + 1)
    return sorted((group for group in groups if len(group)), key=lambda group: group[0])


def holes(places: Labels, place: int) -> Mask:
    """The 4-connected parts of the ground, off the border, that one class alone surrounds."""
    ground = parts(places == 0, 4)
    other = np.pad((places != 0) & (places != place), 1, constant_values=True)
    touches_other = other[:-2, 1:-1] | other[2:, 1:-1] | other[1:-1, :-2] | other[1:-1, 2:]
    is_hole = np.arange(ground.max() + 1) > 0
    is_hole[ground[touches_other]] = False
    return is_hole[ground]


def watershed(mask: Mask, depths: NDArray[np.uint8]) -> Labels:
    """Meyer's flooding within a mask, from the parts with depths under 128: the shallowest first, then the earliest."""
    mask = np.pad(mask, 1)  # so that no step leaves the picture
    depths = np.pad(depths, 1)
    regions = parts(mask, 8)
    seeds = pixels_by_label(parts(mask & (depths < 128), 8))
    seeds_in = np.bincount(regions.ravel()[[seed[0] for seed in seeds]], minlength=regions.max() + 1)[regions]
    labels = np.where(seeds_in == 1, regions + len(seeds), 0).astype(np.int32)
    free = (seeds_in > 1) & (depths >= 128)
    near_free: Array = extreme_within(free.astype(np.float32), 1, np.maximum).ravel()
    flat, waiting = labels.ravel(), dict(zip(np.flatnonzero(free).tolist(), depths[free].tolist(), strict=True))
    turns = itertools.count()
    queue = []
    for label, seed in enumerate(seeds, 1):
        if seeds_in.flat[seed[0]] > 1:
            flat[seed] = label
            queue += [(int(depths.flat[at]), next(turns), at, label) for at in seed[near_free[seed] > 0].tolist()]
    heapq.heapify(queue)
    stride = mask.shape[1]
    steps = (-stride, -1, 1, stride, -stride - 1, -stride + 1, stride - 1, stride + 1)
    while queue:
        _, _, at, label = heapq.heappop(queue)
        for step in steps:
            if at + step in waiting:
                flat[at + step] = label
                heapq.heappush(queue, (waiting.pop(at + step), next(turns), at + step, label))
    return labels[1:-1, 1:-1]


def detection_of(o: Object) -> Detection:
    """An object's place is its centroid, or its nearest pixel if that misses it."""
    x, y = float(o.columns.mean()), float(o.rows.mean())
    squares = (o.columns - int(x + 0.5)) ** 2 + (o.rows - int(y + 0.5)) ** 2
    if squares.all():
        x, y = float(o.columns[squares.argmin()]), float(o.rows[squares.argmin()])
    box = [int(o.columns.min()), int(o.rows.min()), int(o.columns.max()) + 1, int(o.rows.max()) + 1]
    return {"class": o.kind["name"], "x": x, "y": y, "saliency": o.confidence, "confidence": o.confidence, "box": box}
