"""From a calibrated map of cells to detections."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from maps import CELL, Array, Calibration, Map, Shape
from photos import Detection
from whole import is_constant, stretch


class Peak:
    def __init__(self, row: int, column: int, x: float, y: float, value: float) -> None:
        self.row, self.column = row, column
        self.x, self.y = x, y  # in working pixels from the top left corner
        self.value = value
        self.prominence = math.inf  # how far the map dips on the way to a higher peak


def detections(cells: Map, shape: Shape, c: Calibration) -> list[Detection]:
    """Every target in a map, once each and the most confident first, in the pixels of a photo of some shape."""
    if is_constant(cells.values):
        return []
    threshold = min(max(c["threshold"], 1e-12), 1 - 1e-12)
    floor = float(np.float32((math.log(threshold / (1 - threshold)) - c["bias"]) / c["gain"]))
    found = [p for p in local_peaks(cells, floor - c["valley"]) if p.value >= floor]
    found = distinct(found, c["spacing"], c["valley"])
    found = one_per_plateau(cells.values, found, max(floor, -c["bias"] / c["gain"]))
    stretched = stretch(cells).values
    scale_y, scale_x = shape[0] / cells.base[0], shape[1] / cells.base[1]
    targets: list[Detection] = []
    for p, box in zip(found, boxes(cells, found, c["extent"], floor - c["extent"] / 3), strict=True):
        x, left, right = placed(p.x, box[0], box[2], scale_x, shape[1])
        y, top, bottom = placed(p.y, box[1], box[3], scale_y, shape[0])
        targets.append(
            {
                "x": x,
                "y": y,
                "saliency": float(stretched[p.row, p.column]),
                "confidence": 1 / (1 + math.exp(-c["gain"] * p.value - c["bias"])),
                "box": [left, top, right, bottom],
            }
        )
    return targets


def placed(at: float, start: float, end: float, scale: float, side: int) -> tuple[float, int, int]:
    """A place and the ends of its box along one side of the photo, whose pixel centres are whole numbers."""
    at = min(max(at * scale - 0.5, 0.0), side - 1.0)
    own = int(at + 0.5)
    first, last = math.floor(start * scale + 0.5), math.floor(end * scale + 0.5)
    return at, max(min(first, own), 0), min(max(last, own + 1), side)


def local_peaks(cells: Map, floor: float) -> list[Peak]:
    """The peaks that reach a floor, the highest first. Cells join from the top down, which gives the prominence."""
    values = cells.values
    found: list[Peak] = []
    parents: list[int] = []
    regions: dict[tuple[int, int], int] = {}

    def root(region: int) -> int:
        while parents[region] != region:
            parents[region] = parents[parents[region]]
            region = parents[region]
        return region

    for cell in np.argsort(-values, axis=None, kind="stable")[: np.count_nonzero(values >= floor)].tolist():
        row, column = divmod(cell, values.shape[1])
        around = ((row + dy, column + dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1))
        own, *lower = sorted({root(regions[at]) for at in around if at in regions}) or [len(found)]
        if own == len(found):
            found.append(peak_at(cells, row, column))
            parents.append(own)
        for other in lower:
            parents[other] = own
            found[other].prominence = found[other].value - float(values[row, column])
        regions[row, column] = own
    return found


def middle(cell: int, side: int) -> float:
    return (cell * CELL + min(cell * CELL + CELL, side)) / 2


def peak_at(cells: Map, row: int, column: int) -> Peak:
    """Places a peak at the top of the parabola through its neighbours, on each axis."""

    def top(line: Array, at: int, side: int) -> float:
        if at in (0, len(line) - 1):
            return middle(at, side)
        before, after = float(line[at] - line[at - 1]), float(line[at] - line[at + 1])
        return middle(at, side) + CELL / 2 * (before - after) / max(before + after, 1e-30)

    x = top(cells.values[row], column, cells.base[1])
    y = top(cells.values[:, column], row, cells.base[0])
    return Peak(row, column, x, y, float(cells.values[row, column]))


def distinct(found: list[Peak], spacing: float, valley: float) -> list[Peak]:
    """Non-maximum suppression: keeps the peaks that are prominent, and have no higher one within spacing."""
    kept: list[Peak] = []
    for p in found:
        is_alone = all((q.x - p.x) ** 2 + (q.y - p.y) ** 2 >= spacing**2 for q in kept)
        if p.prominence > 0 and p.prominence >= valley and is_alone:
            kept.append(p)
    return kept


def one_per_plateau(values: Array, found: list[Peak], plateau: float) -> list[Peak]:
    """Drops a peak if the map stays high all round the circle that has it and a higher one as its diameter."""
    rows, columns = np.nonzero(values < plateau)

    def are_apart(p: Peak, q: Peak) -> bool:
        diameter = math.isqrt((p.row - q.row) ** 2 + (p.column - q.column) ** 2)
        power = (rows - p.row) * (rows - q.row) + (columns - p.column) * (columns - q.column)
        return bool(((-diameter <= power) & (power <= 0)).any())

    kept: list[Peak] = []
    for p in found:
        if all(are_apart(p, q) for q in kept):
            kept.append(p)
    return kept


def boxes(cells: Map, found: list[Peak], extent: float, floor: float) -> list[list[float]]:
    """Seeded region growing: each peak takes the cells that are less than extent below it, and above a floor."""
    values = cells.values
    bounds = [[p.x, p.y, p.x, p.y] for p in found]
    owners = {(p.row, p.column): i for i, p in enumerate(found)}
    queue = deque(owners)
    while queue:
        row, column = queue.popleft()
        i = owners[row, column]
        edge = max(found[i].value - extent, floor)
        for dy, dx in ((0, -1), (0, 1), (-1, 0), (1, 0)):
            reach = 0.5  # of the way to the next cell
            to = (row + dy, column + dx)
            if 0 <= to[0] < values.shape[0] and 0 <= to[1] < values.shape[1]:
                here, there = float(values[row, column]), float(values[to])
                if there <= edge:
                    reach = (here - edge) / max(here - there, 1e-30)
                elif to not in owners:
                    owners[to] = i
                    queue.append(to)
            x = middle(column, cells.base[1]) + reach * (CELL * dx)
            y = middle(row, cells.base[0]) + reach * (CELL * dy)
            left, top, right, bottom = bounds[i]
            bounds[i] = [min(left, x), min(top, y), max(right, x), max(bottom, y)]
    return bounds
