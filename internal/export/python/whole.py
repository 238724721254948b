"""The operators that need all of a map at once."""

from __future__ import annotations

import math

import numpy as np

from filters import extreme_within
from maps import CELL, CELL_LEVEL, LIMIT, Array, Map, Shape, level


def mean(a: Map) -> float:
    return float(a.values.mean(dtype=np.float64))


def sd(a: Map) -> float:
    return float(a.values.std(dtype=np.float64))


def lowest(a: Map) -> float:
    return float(a.values.min())


def highest(a: Map) -> float:
    return float(a.values.max())


def width(a: Map) -> float:
    return a.values.shape[1]


def height(a: Map) -> float:
    return a.values.shape[0]


def quantile(a: Map, share: float) -> float:
    """The least value that at least this share of the map does not exceed."""
    rank = max(math.ceil(share * a.values.size) - 1, 0)
    return float(np.partition(a.values.ravel(), rank)[rank])


def positions(n: int) -> Array:
    return (np.arange(n, dtype=np.float32) + np.float32(0.5)) / np.float32(n)


def x_position(a: Map) -> Map:
    return a.holding(np.broadcast_to(positions(a.values.shape[1]), a.values.shape))


def y_position(a: Map) -> Map:
    return a.holding(np.broadcast_to(positions(a.values.shape[0])[:, None], a.values.shape))


def is_constant(a: Array, scale: float = 0) -> bool:
    """Whether the range of a map is mere rounding beside its magnitude, or beside scale."""
    lo, hi = float(a.min()), float(a.max())
    return hi - lo < 1e-30 or hi - lo <= 1e-5 * max(-lo, hi, scale)


def stretch(a: Map, scale: float = 0) -> Map:
    """Brings the range of a map to 0..1. A constant map becomes 0."""
    if is_constant(a.values, scale):
        return a.holding(np.zeros_like(a.values))
    lo, hi = a.values.min(), a.values.max()
    return a.holding((a.values - lo) / (hi - lo))


def EQ(a: Map) -> Map:
    """Histogram equalisation, with 256 bins."""
    bins = np.minimum((256 * stretch(a).values).astype(np.intp), 255)
    shares = np.bincount(bins.ravel()).cumsum() / bins.size
    return a.holding(shares.astype(np.float32)[bins])


def border(a: Map) -> Map:
    """Weights that fall from 1 towards the border, over a twentieth of the longer side."""
    rim = math.floor(max(a.values.shape) / 20 + 0.5)
    down, across = (np.minimum(np.minimum(np.arange(n) + 1, n - np.arange(n)) / (rim + 1), 1) for n in a.values.shape)
    return a.holding(np.outer(down, across).astype(np.float32))


def promote(a: Map) -> Map:
    """Itti and Koch's N(.): a map counts for more, the farther its highest peak stands above its others."""
    values = stretch(a).values
    others = np.sort(values[(values > 0.1) & (values == extreme_within(values, 1, np.maximum))])[:-1]
    lead = 1 - others.sum(dtype=np.float64) / max(len(others), 1)
    return a.holding(values * np.float32(lead * lead))


def blur_matrix(n: int, sigma: float) -> Array:
    """A Gaussian blur of n samples, whose taps inside them sum to 1."""
    offsets = abs(np.arange(n) - np.arange(n)[:, None])
    taps = np.exp(-((offsets / sigma) ** 2) / 2) * (offsets <= math.ceil(3 * sigma))
    return (taps / taps.sum(axis=1, keepdims=True)).astype(np.float32)


def compete(a: Map) -> Map:
    """Itti and Koch's iterative normalisation: near samples excite each other, and far ones inhibit."""
    values = a.values
    near_down, near_across = (blur_matrix(n, 0.02 * max(values.shape)) for n in values.shape)
    far_down, far_across = (blur_matrix(n, 0.25 * max(values.shape)) for n in values.shape)
    for _ in range(3):
        near = near_down @ values @ near_across.T
        far = far_down @ values @ far_across.T
        values = np.maximum(values + near / 4 - far * np.float32(2.25) - np.float32(0.02) * values.max(), 0)
    return a.holding(values)


def centre_surround(a: Map) -> list[Map]:
    """Six maps on the cells, each of how far one level of the pyramid stands out from a coarser one."""
    pyramid = {3: level(a, 3)}
    for n in range(4, 10):
        pyramid[n] = level(pyramid[n - 1], n)
    magnitude = float(abs(pyramid[3].values).max())
    weights = border(pyramid[CELL_LEVEL]).values
    features = []
    for n in (3, 4, 5):
        centre = pyramid[n]
        for surround in (pyramid[n + 3], pyramid[n + 4]):
            difference = centre.holding(abs(centre.values - level(surround, n).values))
            feature = stretch(level(difference, CELL_LEVEL), magnitude)
            features.append(feature.holding(feature.values * weights))
    return features


def summed(maps: list[Map]) -> Map:
    return maps[0].holding(np.sum([a.values for a in maps], axis=0))


def contrast(a: Map) -> Map:
    """The sum of the centre-surround differences, in 0..1 on the cells."""
    return stretch(summed(centre_surround(a)))


def conspicuity(a: Map) -> Map:
    """The sum of the centre-surround differences under competition, in 0..1 on the cells."""
    return stretch(compete(summed([compete(feature) for feature in centre_surround(a)])))


def residual(a: Map) -> Map:
    """Hou and Zhang's spectral residual."""
    if is_constant(a.values):
        return a.holding(np.zeros_like(a.values))
    spectrum = np.fft.fft2(a.values.astype(np.float64))
    floor = 1e-6 * max(abs(spectrum.real).max(), abs(spectrum.imag).max())
    logs = np.log(np.maximum(abs(spectrum), floor))
    trend = np.mean([np.roll(logs, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)], axis=0)
    return a.holding(np.minimum(abs(np.fft.ifft2(spectrum * np.exp(-trend))), LIMIT).astype(np.float32))


def distance(a: Map, limit: float) -> Map:
    """How many pixels lie between each sample above 0.5 and the nearest that is not, and at most limit."""
    import cv2

    inside = a.values > 0.5
    if inside.all():
        return a.holding(np.full_like(a.values, limit))
    samples = cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return a.holding(np.minimum(samples * 2.0 ** (a.level - 1), limit).astype(np.float32))


def proto_object(a: Map) -> Map:
    """1 on the cells around the highest that are above half of it, or on a disk if those cover a tenth of the map."""
    import cv2

    values = stretch(a).values
    if not values.any():
        return a.holding(values)
    row, column = divmod(int(values.argmax()), values.shape[1])
    _, regions = cv2.connectedComponents((values > 0.5).astype(np.uint8), connectivity=4)
    focus = (regions == regions[row, column]).astype(np.float32)
    return a.holding(focus if 10 * focus.sum() <= focus.size else disk(a.base, row, column))


def disk(frame: Shape, row: int, column: int) -> Array:
    """1 on the cells within a twelfth of the shorter side of one cell."""
    y, x = (np.minimum(np.arange(0, n, CELL) + (CELL - 1) / 2, n - 1) for n in frame)
    radius = max(min(frame) / 12, 12)
    return ((y[:, None] - y[row]) ** 2 + (x - x[column]) ** 2 <= radius * radius).astype(np.float32)
