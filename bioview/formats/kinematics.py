"""Rotations of many frames at once, for rigs that store angles."""

from collections.abc import Iterable

import numpy as np

from bioview.core.arrays import Floats

Axes = Floats
"""3 x 3 x frames: the directions of a bone's own x, y and z. Frames come last, for speed."""
Pose = tuple[Floats, Axes]
"""A place, 3 x frames, and the axes there."""


def at_origin(frames: int) -> Pose:
    return np.zeros((3, frames)), unturned(frames)


def unturned(frames: int) -> Axes:
    return np.repeat(np.eye(3)[:, :, None], frames, axis=2)


def turned(axes: Axes, turns: Iterable[tuple[str, Floats | float]]) -> Axes:
    """Turn about the bone's own axes, one after another, each by its angles in radians."""
    axes = axes.copy()
    for axis, angles in turns:
        first, second = ("xyz".index(axis) + 1) % 3, ("xyz".index(axis) + 2) % 3
        cos, sin = np.cos(angles), np.sin(angles)
        axes[first], axes[second] = (
            cos * axes[first] + sin * axes[second],
            cos * axes[second] - sin * axes[first],
        )
    return axes


def along(axes: Axes, offset: Floats) -> Floats:
    """3 x frames: an offset in the bone's axes (3, or 3 x frames), in the world's."""
    return axes[0] * offset[0] + axes[1] * offset[1] + axes[2] * offset[2]
