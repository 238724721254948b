"""Maps, their pyramid and their arithmetic. Sums are taken in dorsal's order, so that they round alike."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce as fold
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Shape = tuple[int, ...]  # rows and columns


LIMIT = 1e12  # of the magnitude of every value
TINY = 1e-6  # below which a divisor, or the argument of a logarithm, counts as zero


CELL = 16  # the side of a cell, in working pixels


CELL_LEVEL = 5


class Calibration(TypedDict):
    gain: float
    bias: float
    threshold: float
    spacing: float
    valley: float
    extent: float


class Class(TypedDict):
    name: str
    number: int
    least_area: float
    fill_holes: bool
    threshold: float


class Map:
    """Samples on a level of the pyramid over a picture. Level 1 is the picture's own grid."""

    def __init__(self, values: Array, base: Shape, level: int = 1) -> None:
        self.values = values
        self.base = base
        self.level = level
        self.other_levels: dict[int, Map] = {}

    def holding(self, values: Array) -> Map:
        return Map(values, self.base, self.level)

    def __add__(self, other: Value) -> Value:
        return add(self, other)

    def __radd__(self, other: Value) -> Value:
        return add(other, self)

    def __sub__(self, other: Value) -> Value:
        return subtract(self, other)

    def __rsub__(self, other: Value) -> Value:
        return subtract(other, self)

    def __mul__(self, other: Value) -> Value:
        return multiply(self, other)

    def __rmul__(self, other: Value) -> Value:
        return multiply(other, self)

    def __truediv__(self, other: Value) -> Value:
        return divide(self, other)

    def __rtruediv__(self, other: Value) -> Value:
        return divide(other, self)


Value = Map | float


def level(a: Map, n: float) -> Map:
    """The map on level n of its pyramid, where each level has half the side of the last."""
    n = int(n)
    if n == a.level:
        return a
    if n > a.level + 2:
        return level(level(a, a.level + 2), n)
    if n not in a.other_levels:
        if n > a.level:
            values = reduced(a.values, n - a.level)
        else:
            scale = 2.0 ** (n - a.level)
            values = resampled(a.values, shape_at(a.base, n), (scale, scale))
        a.other_levels[n] = Map(values, a.base, n)
    return a.other_levels[n]


def pixels(a: Map) -> Map:
    """The map on the grid of pixels."""
    return level(a, 1)


def shape_at(base: Shape, n: int) -> Shape:
    return tuple(((side - 1) >> (n - 1)) + 1 for side in base)


def reduced(a: Array, steps: int) -> Array:
    """Steps down a Gaussian pyramid, each of the weights 1 5 10 10 5 1 on both axes."""
    for _ in range(steps):
        rows = np.pad(a, ((2, 2 + a.shape[0] % 2), (0, 0)), "edge")
        p, q, r, s, t, u = (rows[k : len(rows) - 5 + k : 2] for k in range(6))
        a = (t * 5 + u) + ((r + s) * 10 + (p + q * 5))
    for _ in range(steps):
        columns = np.pad(a, ((0, 0), (2, 2 + a.shape[1] % 2)), "edge")
        p, q, r, s, t, u = (columns[:, k : columns.shape[1] - 5 + k : 2] for k in range(6))
        a = ((p + u) + (q + t) * 5 + (r + s) * 10) / 1024
    return a


def resampled(a: Array, shape: Shape, scale: tuple[float, float] | None = None, average: bool = False) -> Array:
    """Resamples by area on an axis that shrinks, and otherwise linearly. A new sample spans scale old ones."""
    if scale is None:
        scale = (a.shape[0] / shape[0], a.shape[1] / shape[1])
    for axis in (1, 0) if shape[0] > a.shape[0] else (0, 1):
        if scale[axis] == 1 and shape[axis] == a.shape[axis]:
            continue
        weigh = area_weights if average or scale[axis] > 1 else linear_weights
        first, weights = weigh(a.shape[axis], shape[axis], scale[axis])
        terms = (a.take(first + k, axis, mode="clip") * np.expand_dims(w, 1 - axis) for k, w in enumerate(weights))
        a = fold(np.add, terms)
    return a


def area_weights(old: int, new: int, scale: float) -> tuple[NDArray[np.intp], Array]:
    """Each new sample's first source, and a row of weights for that and for each that follows."""
    lo = np.arange(new) * scale
    hi = np.minimum(np.arange(1, new + 1) * scale, old)
    first = np.minimum(lo.astype(np.intp), old - 1)
    sources = first + np.arange(max(int((np.ceil(hi) - first).max()), 1))[:, None]
    covered = np.maximum(np.minimum(hi, sources + 1) - np.maximum(lo, sources), 0)
    covered[0] = np.maximum(covered[0], 1e-30)
    return first, (covered / covered.sum(axis=0)).astype(np.float32)


def linear_weights(old: int, new: int, scale: float) -> tuple[NDArray[np.intp], Array]:
    at = np.clip((np.arange(new) + 0.5) * scale - 0.5, 0, old - 1)
    first = at.astype(np.intp)
    return first, np.array([1 - (at - first), at - first], np.float32)


def fitted(shape: Shape, longer: int) -> Shape:
    """The shape whose longer side is as given."""
    return tuple(max(1, (2 * side * longer + max(shape)) // (2 * max(shape))) for side in shape)


def resize(a: Map, columns: float, rows: float | None = None) -> Map:
    """Resamples to a new grid. With no rows, the first number is the longer side."""
    shape = fitted(a.values.shape, int(columns)) if rows is None else (int(rows), int(columns))
    return Map(resampled(a.values, shape), shape)


def cell_average(photo: list[Map], a: Map) -> Map:
    """The mean of a map over each cell of the photo."""
    frame = photo[0].base
    per_cell = CELL / 2 ** (a.level - 1)
    scale = (per_cell * a.base[0] / frame[0], per_cell * a.base[1] / frame[1])
    return Map(resampled(a.values, shape_at(frame, CELL_LEVEL), scale, average=True), frame, CELL_LEVEL)


def pointwise(f: Callable[..., Array], *operands: Value, exact: bool = False) -> Value:
    """Applies f on the finest grid among the operands. If all are numbers, exact keeps their double precision."""
    maps = [a for a in operands if isinstance(a, Map)]
    if not maps:
        return float(f(*(np.array([a], np.float64 if exact else np.float32) for a in operands))[0])
    finest = min(maps, key=lambda a: a.level)
    samples = (
        level(a, finest.level).values if isinstance(a, Map) else np.float32(min(max(a, -LIMIT), LIMIT))
        for a in operands
    )
    return finest.holding(f(*samples))


def finite(a: Array) -> Array:
    return a.clip(-LIMIT, LIMIT, out=a)


def add(*operands: Value) -> Value:
    return pointwise(lambda *terms: fold(lambda a, b: finite(a + b), terms), *operands, exact=True)


def subtract(a: Value, b: Value) -> Value:
    return pointwise(lambda a, b: finite(a - b), a, b, exact=True)


def multiply(*operands: Value) -> Value:
    return pointwise(lambda *factors: fold(lambda a, b: finite(a * b), factors), *operands, exact=True)


def divide(a: Value, b: Value) -> Value:
    """a/b, and a itself where b is all but zero."""
    return pointwise(lambda a, b: finite(a / np.where(abs(b) < TINY, np.float32(1), b)), a, b, exact=True)


def abs_sum(a: Value, b: Value) -> Value:
    return pointwise(lambda a, b: finite(abs(a + b)), a, b)


def abs_difference(a: Value, b: Value) -> Value:
    return pointwise(lambda a, b: finite(abs(a - b)), a, b)


def minimum(a: Value, b: Value) -> Value:
    return pointwise(np.minimum, a, b, exact=True)


def maximum(a: Value, b: Value) -> Value:
    return pointwise(np.maximum, a, b, exact=True)


def above(a: Value, b: Value) -> Value:
    """1 where a > b, and 0 elsewhere."""
    return pointwise(lambda a, b: (a > b).astype(np.float32), a, b, exact=True)


def absolute(a: Value) -> Value:
    return pointwise(np.abs, a, exact=True)


def sq(a: Value) -> Value:
    return pointwise(lambda a: finite(a * a), a)


def sqrt(a: Value) -> Value:
    """The square root of the magnitude."""
    return pointwise(lambda a: np.sqrt(abs(a)), a)


def log2(a: Value) -> Value:
    """The logarithm of the magnitude, and 0 where that is all but zero."""
    return pointwise(lambda a: np.log2(np.where(abs(a) < TINY, np.float32(1), abs(a))), a)


def exp(a: Value) -> Value:
    """e to the power of a, which is kept within 27 of zero."""
    return pointwise(lambda a: np.exp(a.clip(-27, 27)), a)


def half(a: Value) -> Value:
    return pointwise(lambda a: a / 2, a)


def complement(a: Value) -> Value:
    return pointwise(lambda a: 1 - a, a)


def clamped(a: Value) -> Value:
    """Keeps a within 0..1."""
    return pointwise(lambda a: a.clip(0, 1), a, exact=True)


def ramp(a: Value, start: float, end: float) -> Value:
    """0 at start and before it, 1 at end and beyond it, and linear between them."""
    if start == end:
        return above(a, start)
    return clamped((a - start) * (1 / (end - start)))


def ink(v: Value, c: Value) -> Value:
    """The share of the brightest channel v that channel c lacks."""
    return pointwise(lambda v, c: (v - c) / np.maximum(v, TINY), v, c)


def intensity(r: Map, g: Map, b: Map) -> Map:
    return r.holding((r.values + g.values + b.values) / np.float32(3))


def hue(red: Map, green: Map, blue: Map) -> Map:
    """The hexcone hue in 0..1, which is 0 for grey."""
    r, g, b = red.values, green.values, blue.values
    v = np.maximum(np.maximum(r, g), b)
    chroma = np.maximum(v - np.minimum(np.minimum(r, g), b), TINY)
    h = np.where(v == r, (g - b) / chroma, np.where(v == g, (b - r) / chroma + 2, (r - g) / chroma + 4))
    return red.holding(np.where(h < 0, h + 6, h) / 6)
