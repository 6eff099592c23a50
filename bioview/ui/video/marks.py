"""Gabor strokes and flow arrows, drawn alike on the picture and in the prototypes."""

import numpy as np
from PyQt6.QtCore import QLineF
from PyQt6.QtGui import QColor, QPainter, QPen, QTransform

from bioview.core.arrays import Floats
from bioview.ui import theme

_STRENGTH_LEVELS = 4
_SHORTEST_PX = 3
_BARB = 0.3 * np.exp(2.65j)


def draw_strokes(
    painter: QPainter, strokes: Floats, to_view: QTransform, colour: QColor, width_px: float
) -> None:
    """Rows of x, y, angle, length and strength. Weaker strokes are fainter."""
    x, y, angle, length, strength = strokes.T
    centres, halves = x + 1j * y, length / 2 * np.exp(1j * angle)
    levels = np.ceil(np.clip(strength, 0, 1) * _STRENGTH_LEVELS)
    for level in range(1, _STRENGTH_LEVELS + 1):
        chosen = levels == level
        pen = QPen(theme.faded(colour, level / _STRENGTH_LEVELS), width_px)
        _draw_lines(painter, (centres - halves)[chosen], (centres + halves)[chosen], to_view, pen)


def draw_arrows(
    painter: QPainter, arrows: Floats, to_view: QTransform, colour: QColor, width_px: float
) -> None:
    """Rows of x, y, dx and dy. One too short to show its direction is left out."""
    tails, shafts = arrows[:, 0] + 1j * arrows[:, 1], arrows[:, 2] + 1j * arrows[:, 3]
    visible = np.abs(shafts * to_view.m11()) >= _SHORTEST_PX
    tails, shafts = tails[visible], shafts[visible]
    tips = tails + shafts
    ends = np.concatenate([tails, tips + shafts * _BARB, tips + shafts * _BARB.conjugate()])
    _draw_lines(painter, np.tile(tips, 3), ends, to_view, QPen(colour, width_px))


def _draw_lines(
    painter: QPainter, starts: np.ndarray, ends: np.ndarray, to_view: QTransform, pen: QPen
) -> None:
    """Points are complex numbers, x + iy."""
    rows = np.column_stack([starts.real, starts.imag, ends.real, ends.imag]).tolist()
    if rows:
        painter.setPen(pen)
        painter.drawLines([to_view.map(QLineF(*row)) for row in rows])
