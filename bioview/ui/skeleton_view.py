"""The body in 3D, with its limbs coloured by what they contribute."""

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QWheelEvent

from bioview.core.arrays import Floats
from bioview.core.body import BONES, JOINT_COUNT, Joint, nobody
from bioview.core.parts import PARTS
from bioview.ui import figure, part_tree, theme
from bioview.ui.canvas import CENTRE, RIGHT, Canvas, draw_text, fill_rounded
from bioview.ui.orbit import Orbit
from bioview.ui.selection import Selection

_PLAIN = [theme.BONE] * len(BONES)
_DIMMED = [theme.mixed(theme.BONE, theme.PANEL, 0.65)] * len(BONES)
_FLOOR_RADIUS = 0.42
"""In body heights."""
_CLICK_PX = 12
_DRAG_PX = 4
_FULL_COLOUR = 0.03
"""The least contribution that a bone shows in full colour, so that noise stays grey."""
_DEGREES_PER_PX = 0.45
_ROOMY_PX = 200
"""Below this height or width, the view is a thumbnail and has no legend."""


class SkeletonView(Canvas):
    bystander_clicked = pyqtSignal(int)

    def __init__(self, selection: Selection | None = None) -> None:
        super().__init__()
        self.selection = selection or Selection()
        self.selection.changed.connect(self.update)
        self.orbit = Orbit()
        self.caption = ""
        self.bone_colours = _PLAIN
        self.joints_m = nobody()
        self._others_m: Floats = np.empty((0, JOINT_COUNT, 3))
        self._trail_m: Floats | None = None
        self._by_part: Floats | None = None
        self._pressed_at = QPointF()
        self._dragged = False
        self.setMinimumSize(100, 100)

    def sizeHint(self) -> QSize:
        return QSize(340, 340)

    def show_body(
        self,
        joints_m: Floats | None,
        others_m: Floats | None = None,
        trail_m: Floats | None = None,
        floor: Floats | None = None,
    ) -> None:
        """`trail_m` holds the last few bodies, oldest first."""
        self.joints_m = nobody() if joints_m is None else joints_m
        self._others_m = np.empty((0, JOINT_COUNT, 3)) if others_m is None else others_m
        self._trail_m = trail_m
        if np.isfinite(self.joints_m).any():
            self.orbit.follow(self.joints_m, floor)
        self.orbit.include(self._others_m)
        self.update()

    def show_contributions(self, by_part: Floats | None) -> None:
        self._by_part = by_part
        self.bone_colours = _PLAIN if by_part is None else _colours(part_tree.by_bone(by_part))
        self.update()

    def set_mirrored(self, mirrored: bool) -> None:
        self.orbit.mirrored = mirrored
        self.update()

    def refit(self) -> None:
        """Frame the next body afresh."""
        self.orbit.fitted = False

    def reset_view(self) -> None:
        orbit, usual = self.orbit, Orbit()
        orbit.yaw_deg, orbit.pitch_deg, orbit.zoom = usual.yaw_deg, usual.pitch_deg, usual.zoom
        self.update()

    def project(self, points_m: Floats) -> Floats:
        return self.orbit.project(points_m, self.width(), self.height())

    def draw(self, painter: QPainter) -> None:
        rim_m, lines_m = figure.floor_points(
            self.orbit.ground_m, _FLOOR_RADIUS * self.orbit.height_m
        )
        figure.draw_floor(painter, self.project(rim_m), self.project(lines_m))
        flattened_m = self.joints_m.copy()
        flattened_m[:, 1] = self.orbit.ground_m[1]
        figure.draw_shadow(painter, self.project(flattened_m))
        for other in self.project(self._others_m):
            figure.draw_body(painter, other, _DIMMED)
        if self._trail_m is not None and len(self._trail_m):
            trails = self.project(self._trail_m[:, figure.TRAILED])
            figure.draw_trails(painter, trails, theme.TEXT)
        body = self.project(self.joints_m)
        figure.draw_body(painter, body, self.bone_colours, self.selected_bones())
        painter.setFont(theme.font(self.small_px + 1))
        self._draw_lock(painter, body[Joint.Head])
        draw_text(painter, QRectF(10, 0, self.width() - 20, 18), self.caption, theme.MUTED)
        if self._by_part is not None and min(self.width(), self.height()) >= _ROOMY_PX:
            self._draw_legend(painter)

    def selected_bones(self) -> list[int]:
        part = self.selection.part
        return [] if part is None else [BONES.index(bone) for bone in PARTS[part].bones]

    def _draw_lock(self, painter: QPainter, head: Floats) -> None:
        if np.isfinite(self._others_m).any() and np.isfinite(head).all():
            width = 6 * self.small_px
            tag = QRectF(head[0] - width / 2, max(head[1] - 0.07 * head[2] - 22, 0), width, 20)
            fill_rounded(painter, tag, theme.ACCENT, 9)
            draw_text(painter, tag, "following", theme.BACKGROUND, CENTRE)

    def _draw_legend(self, painter: QPainter) -> None:
        line = QRectF(10, self.height() - 22, self.width() - 20, 18)
        draw_text(painter, line, "● against", theme.AGAINST)
        draw_text(painter, line, "for ●", theme.FOR, RIGHT)

    def part_at(self, point: QPointF) -> int | None:
        bone, distance_px = figure.nearest_bone(self.project(self.joints_m), point)
        return part_tree.smallest_part_with(bone) if distance_px <= _CLICK_PX else None

    def bystander_at(self, point: QPointF) -> int | None:
        away_px = [figure.nearest_bone(other, point)[1] for other in self.project(self._others_m)]
        return int(np.argmin(away_px)) if min(away_px, default=np.inf) <= 2 * _CLICK_PX else None

    def tooltip_at(self, point: QPointF) -> str:
        if (part := self.part_at(point)) is not None:
            value = "" if self._by_part is None else f": {self._by_part[part]:+.3f}"
            return part_tree.title(part) + value
        if self.bystander_at(point) is not None:
            return "Click to follow this person."
        return (
            "Drag to orbit, scroll to zoom, and double-click to reset. Click a limb to select it."
        )

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event:
            self._pressed_at, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if not event or not event.buttons() & Qt.MouseButton.LeftButton:
            return
        moved = event.position() - self._pressed_at
        if self._dragged or moved.manhattanLength() > _DRAG_PX:
            self._pressed_at, self._dragged = event.position(), True
            self.orbit.turn(moved.x() * _DEGREES_PER_PX, moved.y() * _DEGREES_PER_PX)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if not event or self._dragged or event.button() != Qt.MouseButton.LeftButton:
            return
        part, other = self.part_at(event.position()), self.bystander_at(event.position())
        if part is None and other is not None:
            self.bystander_clicked.emit(other)
        else:
            self.selection.toggle(part)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        self._dragged = True
        self.reset_view()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event:
            self.orbit.magnify(1.001 ** event.angleDelta().y())
            self.update()


def _colours(by_bone: Floats) -> list[QColor]:
    shares = by_bone / max(np.abs(by_bone).max(), _FULL_COLOUR)
    neutral = theme.mixed(theme.BONE, theme.PANEL, 0.25)
    return [
        theme.mixed(neutral, theme.FOR if share > 0 else theme.AGAINST, abs(share))
        for share in shares.tolist()
    ]
