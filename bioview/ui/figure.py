"""Painting a body, its shadow, its trails and the floor, from points that are already projected.

A projected point is x and y in pixels, and the pixels to a body height at its depth.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, Qt
from PyQt6.QtGui import QColor, QPainter, QPolygonF

from bioview.core.arrays import Floats
from bioview.core.body import BONES
from bioview.core.body import Joint as J
from bioview.ui import theme
from bioview.ui.canvas import round_pen

TRAILED = [J.HandLeft, J.HandRight, J.FootLeft, J.FootRight]

_ENDS = np.array(BONES)
_TORSO = [J.ShoulderLeft, J.ShoulderCenter, J.ShoulderRight, J.HipRight, J.HipLeft]
_THICKNESS = (
    0.034, 0.034, 0.022, *(0.026, 0.032, 0.027, 0.021) * 2, *(0.028, 0.040, 0.032, 0.024) * 2,
)  # fmt: skip
"""Of each bone, in body heights."""
_HEAD_RADIUS = 0.052
_TILE_M = 0.25
_TRAIL_SHADES = 3
_FLOOR = theme.mixed(theme.PANEL, theme.RAISED, 0.8)
_SHADOW = theme.mixed(theme.PANEL, theme.BACKGROUND, 0.5)


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points[:, :2].tolist()])


def floor_points(ground_m: Floats, radius_m: float) -> tuple[Floats, Floats]:
    """The rim of a disc of floor, and the ends of its grid lines, which are fixed in the room."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    rim_m = radius_m * np.stack([np.cos(angles), np.zeros(48), np.sin(angles)], axis=1)
    lines_m = []
    tile_m = _TILE_M * max(round(radius_m), 1)
    for across, along in ((0, 2), (2, 0)):
        offsets_m = np.arange((radius_m - ground_m[across]) % tile_m, 2 * radius_m, tile_m)
        ends_m = np.zeros((len(offsets_m), 2, 3))
        ends_m[..., across] = offsets_m[:, None] - radius_m
        ends_m[..., along] = np.sqrt(offsets_m * (2 * radius_m - offsets_m))[:, None] * [-1, 1]
        lines_m.append(ends_m)
    return rim_m + ground_m, np.concatenate(lines_m) + ground_m


def draw_floor(painter: QPainter, rim: Floats, lines: Floats) -> None:
    painter.setPen(theme.LINE)
    painter.setBrush(_FLOOR)
    painter.drawConvexPolygon(polygon(rim))
    painter.drawLines([QLineF(*ends) for ends in lines[..., :2].reshape(-1, 4).tolist()])


def bone_lines(body: Floats) -> dict[int, QLineF]:
    """By index in `BONES`, from the farthest to the nearest. Lost bones are left out."""
    ends = body[_ENDS]
    nearness = ends[..., 2].sum(axis=1)
    flat = ends[..., :2].reshape(-1, 4).tolist()
    order = np.argsort(nearness)[: np.isfinite(nearness).sum()]
    return {bone: QLineF(*flat[bone]) for bone in order.tolist()}


def draw_shadow(painter: QPainter, flattened: Floats) -> None:
    if lines := bone_lines(flattened):
        painter.setPen(round_pen(_SHADOW, 0.02 * np.nanmean(flattened[:, 2])))
        for line in lines.values():
            painter.drawLine(line)


def draw_trails(painter: QPainter, trails: Floats, colour: QColor) -> None:
    """`trails` is frames x joints x 3, oldest first. Older stretches are fainter and thinner."""
    cuts = np.linspace(0, len(trails) - 1, _TRAIL_SHADES + 1).astype(int).tolist()
    for trail in trails.swapaxes(0, 1):
        trail_px = trail[np.isfinite(trail[:, 0])]
        # A joint that only trembles would leave a blot.
        if len(trail_px) < 2 or np.ptp(trail_px[:, :2], axis=0).max() < 0.05 * trail_px[0, 2]:
            continue
        for shade, (first, last) in enumerate(pairwise(cuts), start=1):
            share = shade / _TRAIL_SHADES
            painter.setPen(round_pen(theme.faded(colour, 0.6 * share**1.5), 1 + 1.5 * share))
            painter.drawPolyline(polygon(trail_px[first : last + 1]))


def draw_body(
    painter: QPainter, body: Floats, colours: Sequence[QColor], outlined: Collection[int] = ()
) -> None:
    """Nearer bones are thicker and brighter, and cover the farther ones."""
    lines = bone_lines(body)
    if not lines:
        return
    if np.isfinite(body[_TORSO]).all():
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.faded(colours[1], 0.16))
        painter.drawPolygon(polygon(body[_TORSO]))
    scales_px = body[_ENDS, 2].mean(axis=1)
    fog = np.clip(3 * (1 - scales_px / np.nanmean(scales_px)), 0, 0.45).tolist()
    widths_px = (scales_px * _THICKNESS).tolist()
    for bone in outlined:
        if bone in lines:
            painter.setPen(round_pen(theme.SELECTED, widths_px[bone] + 6))
            painter.drawLine(lines[bone])
    for bone, line in lines.items():
        colour = theme.mixed(colours[bone], theme.PANEL, fog[bone])
        painter.setPen(round_pen(colour, widths_px[bone]))
        painter.drawLine(line)
        _draw_joint(painter, body, bone, colour, widths_px[bone])


def _draw_joint(
    painter: QPainter, body: Floats, bone: int, colour: QColor, width_px: float
) -> None:
    joint = BONES[bone][1]
    x, y, scale_px = body[joint].tolist()
    is_head = joint == J.Head
    radius_px = _HEAD_RADIUS * scale_px if is_head else 0.56 * width_px
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour if is_head else theme.mixed(colour, theme.TEXT, 0.3))
    painter.drawEllipse(QPointF(x, y), radius_px, radius_px)


def nearest_bone(body: Floats, point: QPointF) -> tuple[int, float]:
    """The bone nearest to a point, and its distance in pixels, which is infinite for no body."""
    starts, ends = body[_ENDS[:, 0], :2], body[_ENDS[:, 1], :2]
    along, offsets = ends - starts, [point.x(), point.y()] - starts
    shares = (offsets * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-9)
    distances_px = np.linalg.norm(offsets - np.clip(shares, 0, 1)[:, None] * along, axis=1)
    distances_px[np.isnan(distances_px)] = np.inf
    return int(distances_px.argmin()), float(distances_px.min())
