"""Strokes and arrows that show what the pathways see and what they learned."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.sight import Box, Sight
from bioview.video.maps import ANGLES, CROP_PX, DIRECTIONS, centres

NO_STROKES = np.zeros((0, 5))
NO_ARROWS = np.zeros((0, 4))

_SHORTEST_ARROW = 0.002
_FAINTEST = 0.25


@dataclass(frozen=True, eq=False)
class Prototype:
    """What one action looks like, in the unit square with y down."""

    strokes: Floats
    """Rows of x, y, angle, length and strength from 0 to 1. A bar runs along (cos, sin)."""
    arrows: Floats
    """Rows of x, y, dx and dy."""


def flow_arrows(sight: Sight) -> Floats:
    """Rows of x, y, dx and dy in the picture's pixels: the travel in a tenth of a second."""
    if sight.motion is None or not sight.crop_px:
        return NO_ARROWS
    left, top, side, _ = sight.crop_px
    return arrows_of(sight.motion.astype(float)) * side + (left, top, 0, 0)


def arrows_of(motion: Floats, opposed: bool = False) -> Floats:
    """Net flow in the unit square. With `opposed`, to and fro are both drawn and do not cancel."""
    flows = motion.reshape(len(DIRECTIONS), -1, 1) * DIRECTIONS[:, None] / CROP_PX
    flows = flows if opposed else flows.sum(axis=0, keepdims=True)
    arrows = np.vstack([np.hstack([_places(motion.shape[-1]), flow]) for flow in flows])
    lengths = np.hypot(arrows[:, 2], arrows[:, 3])
    return arrows[lengths > max(_SHORTEST_ARROW, (0.35 if opposed else 0.1) * lengths.max())]


def strokes_of(edges: Floats) -> Floats:
    """One stroke for each strong cell of angles x rows x columns, at its mean orientation."""
    turned = np.tensordot(np.exp(2j * ANGLES), edges**2, 1).ravel()
    strengths = edges.max(axis=0).ravel() / max(edges.max(), 1e-9)
    lengths = np.full(len(strengths), 1 / edges.shape[-1])
    strokes = np.column_stack([_places(edges.shape[-1]), np.angle(turned) / 2, lengths, strengths])
    return strokes[strengths > _FAINTEST]


def in_picture(strokes: Floats, crop_px: Box) -> Floats:
    left, top, side, _ = crop_px
    return strokes * (side, side, 1, side, 1) + (left, top, 0, 0, 0)


def _places(cells: int) -> Floats:
    return np.array(np.meshgrid(centres(cells), centres(cells))).reshape(2, -1).T
