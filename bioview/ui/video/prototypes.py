"""What the video pathways have learned of each action."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PyQt6.QtCore import QPointF, QRect, QRectF, Qt
from PyQt6.QtGui import QPainter, QPen, QTransform

from bioview.core.arrays import Floats
from bioview.recognition.analysis import Analysis
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, RIGHT, Canvas, draw_text, fill_rounded, fitting_px
from bioview.ui.video.marks import draw_arrows, draw_strokes

if TYPE_CHECKING:
    from bioview.recognition.model import Model
    from bioview.video.overlays import Prototype

_MARGIN_PX, _HEADER_PX, _NAME_PX, _GAP_PX = 6, 18, 17, 4
_LEGEND = "Strokes: the edges that mark it out. Arrows: where its flow is strongest."
_MOST_ARROWS, _LONGEST_ARROW = 10, 0.15


class PrototypesView(Canvas):
    """A tile for each action, with a frame round the one that is recognised."""

    def __init__(self) -> None:
        super().__init__()
        self._actions: tuple[str, ...] = ()
        self._prototypes: Sequence[Prototype] = ()
        self._recognised: int | None = None
        self.setMinimumSize(160, 110)
        self.set_model(None)

    def set_model(self, model: Model | None) -> None:
        self._recognised = None
        if model is None or model.video is None:
            self._actions, self._prototypes = (), ()
            why = "No model is loaded." if model is None else "This model reads skeletons alone."
            self.show_message(f"{why} One trained on video has a prototype for each action.")
        else:
            self._actions, self._prototypes = model.actions, model.video.prototypes
            self.show_message("")
        self.update()

    def show_analysis(self, analysis: Analysis | None) -> None:
        recognised = None
        if analysis and analysis.known and analysis.actions == self._actions:
            recognised = analysis.best
        for index in {recognised} ^ {self._recognised}:
            if index is not None:
                self.update(self._surround(index))
        self._recognised = recognised

    def _surround(self, index: int) -> QRect:
        return (self.tile(index) | self._name_rect(index)).adjusted(-3, -3, 3, 2).toAlignedRect()

    def tile(self, index: int) -> QRectF:
        """An action's square. Its name goes below."""
        side, columns, pitch = self._grid()
        row, column = divmod(index, columns)
        left = _MARGIN_PX + (column + 0.5) * pitch - side / 2
        return QRectF(left, _HEADER_PX + 2 + row * (side + _GAP_PX + _NAME_PX), side, side)

    def _grid(self) -> tuple[float, int, float]:
        """The largest squares that fit: their side, how many go across, and how far apart."""
        count = len(self._actions)
        width, height = self.width() - 2 * _MARGIN_PX, self.height() - _HEADER_PX - _MARGIN_PX
        side, columns = max(
            (min(width / across, height / math.ceil(count / across) - _NAME_PX), across)
            for across in range(1, count + 1)
        )
        return max(side - _GAP_PX, 4), columns, width / columns

    def draw(self, painter: QPainter) -> None:
        self._draw_header(painter)
        for index in range(len(self._actions)):
            if self._surround(index).intersects(self.exposed):
                self._draw_tile(painter, index)
        if self._recognised is not None:
            painter.setPen(QPen(theme.action_colour(self._recognised), 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.tile(self._recognised), 4, 4)

    def tooltip_at(self, point: QPointF) -> str:
        for index, action in enumerate(self._actions):
            if self.tile(index).adjusted(0, 0, 0, _NAME_PX).contains(point):
                return f"{action}\n{_LEGEND}"
        return ""

    def _draw_header(self, painter: QPainter) -> None:
        painter.setFont(theme.font(self.small_px + 1))
        line = QRectF(_MARGIN_PX, 0, self.width() - 2 * _MARGIN_PX, _HEADER_PX)
        if any(len(prototype.strokes) for prototype in self._prototypes):
            draw_text(painter, line, "Learned Gabor strokes", theme.PATHWAY_COLOURS["form"])
        if any(len(prototype.arrows) for prototype in self._prototypes):
            draw_text(painter, line, "Main flow", theme.PATHWAY_COLOURS["motion"], RIGHT)

    def _draw_tile(self, painter: QPainter, index: int) -> None:
        tile, prototype = self.tile(index), self._prototypes[index]
        fill_rounded(painter, tile, theme.BACKGROUND, 4)
        to_view = QTransform.fromTranslate(tile.x(), tile.y()).scale(tile.width(), tile.height())
        width_px = max(1.0, tile.width() / 80)
        painter.setClipRect(tile)
        draw_strokes(painter, prototype.strokes, to_view, theme.PATHWAY_COLOURS["form"], width_px)
        draw_arrows(
            painter,
            _strongest(prototype.arrows),
            to_view,
            theme.PATHWAY_COLOURS["motion"],
            width_px,
        )
        painter.setClipping(False)
        name, line = self._actions[index], self._name_rect(index)
        painter.setFont(theme.font(fitting_px(name, line.width(), self.small_px, 9)))
        draw_text(painter, line, name, theme.TEXT, CENTRE)

    def _name_rect(self, index: int) -> QRectF:
        tile, width = self.tile(index), self._grid()[2] - 2
        return QRectF(tile.center().x() - width / 2, tile.bottom() + 1, width, _NAME_PX)


def _strongest(arrows: Floats) -> Floats:
    """A few arrows, scaled so that a slow action's are as legible as a quick one's."""
    lengths = np.hypot(arrows[:, 2], arrows[:, 3])
    scale = _LONGEST_ARROW / lengths.max(initial=1e-9)
    return arrows[np.argsort(lengths)[-_MOST_ARROWS:]] * (1, 1, scale, scale)
