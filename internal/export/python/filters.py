"""Separable filters. They work down the columns and then across the rows, and repeat the edge beyond the border."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce as fold

import numpy as np
from numpy.typing import NDArray

from maps import Array, Map


def padded(a: Array, radius: int, axis: int) -> Array:
    return np.pad(a, [(radius, radius) if i == axis else (0, 0) for i in range(2)], "edge")


def window(a: Array, start: int, length: int, axis: int) -> Array:
    return a[start : start + length] if axis == 0 else a[:, start : start + length]


def shifts(a: Array, radius: int, axis: int) -> list[Array]:
    """The map as seen from each offset along an axis, from -radius to radius."""
    wide = padded(a, radius, axis)
    return [window(wide, k, a.shape[axis], axis) for k in range(2 * radius + 1)]


def weighed(samples: Iterable[Array], taps: Array) -> Array:
    return fold(np.add, (sample * tap for sample, tap in zip(samples, taps, strict=True)))


def gaussian(sigma: float) -> NDArray[np.float64]:
    radius = int(2.5 * sigma)
    taps = np.exp(-((np.arange(-radius, radius + 1) / sigma) ** 2) / 2)
    return taps / taps.sum()


def blurred(a: Array, sigma: float, axis: int) -> Array:
    taps = gaussian(sigma).astype(np.float32)
    radius = len(taps) // 2
    near = shifts(a, radius, axis)
    if radius in (2, 3, 5):  # for these, dorsal adds opposite samples first
        near = [near[k] + near[-1 - k] for k in range(radius)] + [near[radius]]
    return weighed(near, taps[: len(near)])


def slope(a: Array, axis: int) -> Array:
    """The derivative of a Gaussian with a sigma of 1, scaled to give 1 on a unit ramp."""
    taps = gaussian(1)
    weights = taps[3:] * (np.array([1, 2]) / (2 * taps[3] + 8 * taps[4]))
    near = shifts(a, 2, axis)
    return weighed([near[3] - near[1], near[4] - near[0]], weights.astype(np.float32))


def blur(a: Map, sigma: float) -> Map:
    """The Gaussian blur, with sigma in samples."""
    return a.holding(blurred(blurred(a.values, sigma, 0), sigma, 1))


def D_x(a: Map) -> Map:
    """The slope to the right."""
    return a.holding(slope(blurred(a.values, 1, 0), 1))


def D_y(a: Map) -> Map:
    """The slope downwards."""
    return a.holding(blurred(slope(a.values, 0), 1, 1))


def correlate(a: Map, down: list[float], across: list[float]) -> Map:
    values = a.values
    for axis, taps in enumerate((down, across)):
        values = weighed(shifts(values, len(taps) // 2, axis), np.array(taps, np.float32))
    return a.holding(values)


def extreme_within(a: Array, radius: int, pick: Callable[[Array, Array], Array]) -> Array:
    """The extreme over a square of side 2 radius + 1. The span that is covered doubles at each step."""
    for axis in range(2):
        a = padded(a, radius, axis)
        covered = 1
        while step := min(covered, 2 * radius + 1 - covered):
            length = a.shape[axis] - step
            a = pick(window(a, 0, length, axis), window(a, step, length, axis))
            covered += step
    return a


def dilate(a: Map, radius: float) -> Map:
    """The greatest value within so many samples."""
    return a.holding(extreme_within(a.values, int(radius), np.maximum))


def erode(a: Map, radius: float) -> Map:
    """The least value within so many samples."""
    return a.holding(extreme_within(a.values, int(radius), np.minimum))
