"""The synergetic network's order parameters, competing until one action is left."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QPainter, QPen

from bioview.core.arrays import Floats
from bioview.recognition.analysis import Analysis, State
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, RIGHT, Canvas, draw_text
from bioview.video.synergetic import compete

if TYPE_CHECKING:
    from bioview.recognition.model import Model

_NAMED = 5
_LINE_PX = 16
_NO_CONTEST = {
    State.NOBODY: "Nobody is seen, so no actions compete.",
    State.REST: "At rest. The actions compete once there is movement.",
}


class OrderParametersView(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._analysis: Analysis | None = None
        self.curves: Floats = np.zeros((0, 0))
        """Steps x actions."""
        self.setMinimumSize(180, 80)
        self.setToolTip(
            "Each action's order parameter starts from its fused membership, scaled to unit\n"
            "length. It feeds itself and inhibits the others, until only one is left."
        )
        self.set_model(None)

    def set_model(self, model: Model | None) -> None:
        self._waiting = "Waiting for a decision" if model else "No model is loaded"
        self.show_analysis(None)

    def show_analysis(self, analysis: Analysis | None) -> None:
        self._analysis = analysis
        if analysis is None:
            self.show_message(f"{self._waiting}. The actions' order parameters compete here.")
        elif analysis.state in _NO_CONTEST:
            self.show_message(_NO_CONTEST[analysis.state])
        elif not analysis.memberships.any():
            self.show_message("Every membership is zero, so no actions compete.")
        else:
            self.curves = compete(analysis.memberships)
            self.show_message("")
            self.update()

    def draw(self, painter: QPainter) -> None:
        if (analysis := self._analysis) is None:
            return
        names_px = min(12 * self.small_px, 0.4 * self.width())
        plot = QRectF(32, 10, self.width() - 38 - names_px, self.height() - 30)
        ranked = np.argsort(-analysis.memberships, kind="stable").tolist()
        self._draw_axes(painter, plot)
        self._draw_curves(painter, plot, ranked)
        self._draw_names(painter, plot, ranked, analysis)

    def _draw_axes(self, painter: QPainter, plot: QRectF) -> None:
        painter.setFont(theme.font(self.small_px))
        for value in (0, 0.5, 1):
            y = round(plot.bottom() - value * plot.height()) + 0.5
            painter.setPen(QPen(theme.RAISED if value else theme.LINE, 1))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            draw_text(painter, QRectF(0, y - 8, 27, 16), f"{value:g}", theme.MUTED, RIGHT)
        below = QRectF(plot.left(), plot.bottom() + 3, plot.width(), _LINE_PX)
        draw_text(painter, below, "0", theme.MUTED)
        draw_text(painter, below, "step", theme.MUTED, CENTRE)
        draw_text(painter, below, str(len(self.curves) - 1), theme.MUTED, RIGHT)

    def _draw_curves(self, painter: QPainter, plot: QRectF, ranked: list[int]) -> None:
        xs = np.linspace(plot.left(), plot.right(), len(self.curves)).tolist()
        ys = plot.bottom() - plot.height() * np.clip(self.curves, 0, 1)
        for rank, action in reversed(list(enumerate(ranked))):
            colour = theme.action_colour(action) if rank < _NAMED else theme.FAINT
            points = list(map(QPointF, xs, ys[:, action].tolist()))
            painter.setPen(QPen(colour, 1 if rank else 2.5))
            painter.drawPolyline(points)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(points[0], 2.5, 2.5)

    def _draw_names(
        self, painter: QPainter, plot: QRectF, ranked: list[int], analysis: Analysis
    ) -> None:
        """The winner by the top of its curve, and the runners-up by the foot of theirs."""
        line = QRectF(plot.right() + 6, plot.top() - 8, self.width() - plot.right() - 10, _LINE_PX)
        painter.setFont(theme.font(self.small_px + 1, bold=True))
        draw_text(painter, line, analysis.actions[ranked[0]], theme.action_colour(ranked[0]))
        painter.setFont(theme.font(self.small_px))
        verdict = "wins" if analysis.known else "wins, too weakly"
        draw_text(painter, line.translated(0, _LINE_PX), verdict, theme.MUTED)
        fitting = min(_NAMED, int(plot.height() // _LINE_PX))
        for row, action in enumerate(reversed(ranked[1:fitting])):
            line.moveTop(plot.bottom() - 10 - row * _LINE_PX)
            draw_text(painter, line, analysis.actions[action], theme.action_colour(action))
