"""From files and arrays to the working photo, and the command line."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from maps import Array, Map, fitted, resampled
from program import CHANNELS, RANGE, SIZE

WHITE = 65535  # dorsal holds a photo in 16 bits


Detection = TypedDict(
    "Detection",
    {"class": str, "x": float, "y": float, "saliency": float, "confidence": float, "box": list[int]},
    total=False,
)


def from_stored(stored: NDArray[np.generic]) -> Array:
    """Brings the values that a file or a camera gives to 0..1, by RANGE or else by their type."""
    values = stored.astype(np.float64)
    if RANGE is not None:
        black, white = RANGE
    elif stored.dtype in (np.uint8, np.uint16):
        black, white = 0, 256**stored.itemsize - 1
    elif stored.dtype.kind == "f" and not (values < 0).any() and not (values > 1).any():
        black, white = 0, 1
    else:
        raise ValueError(f"these values of type {stored.dtype} have no black and white: set RANGE")
    levels = np.floor(np.nan_to_num(WHITE / (white - black) * (values - black)).clip(0, WHITE) + 0.5)
    return (levels / WHITE).astype(np.float32)


def working(rgb: Array) -> list[Map]:
    """The photo's channels at the working size."""
    rgb = np.atleast_3d(rgb if rgb.dtype.kind == "f" else from_stored(rgb))
    if rgb.ndim == 3 and rgb.shape[2] == 1:
        rgb = np.broadcast_to(rgb, (*rgb.shape[:2], 3))
    if rgb.ndim != 3 or rgb.shape[2] < CHANNELS or rgb.size == 0:
        raise ValueError(f"the photo must be rows by columns by {CHANNELS} channels, and its shape is {rgb.shape}")
    if not (rgb.min() > -0.01 and rgb.max() < 1.01):
        raise ValueError(f"the photo's values must lie in 0..1, and they span {rgb.min():g}..{rgb.max():g}")
    shape = rgb.shape[:2] if SIZE is None else fitted(rgb.shape[:2], SIZE)
    photo = []
    for channel in range(CHANNELS):
        levels = np.rint(rgb[:, :, channel].astype(np.float32) * WHITE).clip(0, WHITE)
        if shape != levels.shape:
            levels = np.floor(resampled(levels, shape) + np.float32(0.5)).clip(0, WHITE)
        photo.append(Map(np.asarray(levels / WHITE, np.float32), shape))
    return photo


def read(path: str) -> Array:
    """Reads an image as dorsal does: upright, over white, and in 0..1. A .npy file may have more channels."""
    if path.lower().endswith(".npy"):
        return from_stored(np.load(path))
    import cv2

    data = np.fromfile(path, np.uint8)
    stored = cv2.imdecode(data, cv2.IMREAD_UNCHANGED) if data.size else None
    if stored is None:
        raise ValueError("OpenCV cannot read it as an image")
    upright = cv2.imdecode(data, cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)  # which drops the opacity
    colours = np.atleast_3d(stored if upright is None else upright)
    rgb = from_stored(colours[:, :, 2::-1])
    if stored.ndim == 2 or stored.shape[2] < 4:
        return rgb
    opacity = stored[:, :, 3:].astype(np.float32) / (256**stored.itemsize - 1)
    if (opacity == 1).all():
        return rgb
    is_tiff = bytes(data[:2]) in (b"II", b"MM")
    if is_tiff or not np.array_equal(colours[:, :, 0], stored[:, :, 0]):
        raise ValueError("OpenCV cannot read its fourth channel as dorsal does: save it as an upright PNG, or as .npy")
    return rgb * opacity + (1 - opacity)


def report(paths: list[str], find: Callable[[Array], list[Detection]]) -> int:
    """Prints a line of JSON for each image, and goes on past those that fail. It returns the exit status."""
    status = 0
    for path in paths:
        try:
            print(json.dumps({"image": path, "fixations": find(read(path))}), flush=True)
        except (OSError, ValueError, EOFError) as error:
            print(f"{path}: {error}", file=sys.stderr)
            status = 1
    return status
