"""Stands for the part of a module that dorsal writes from the script, so that the other files can be checked."""

from __future__ import annotations

from maps import Calibration, Class, Map

SIZE: int | None = 640
RANGE: tuple[float, float] | None = None
CHANNELS = 3
CALIBRATION: Calibration
NO_CALIBRATION = ""
CLASSES: list[Class] = []


def formula(photo: list[Map]) -> Map:
    raise NotImplementedError


def chances_and_cores(photo: list[Map]) -> tuple[list[Map], list[Map | None]]:
    raise NotImplementedError
