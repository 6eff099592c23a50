"""The fused memberships of the last seconds, one curve for each action."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QSize
from PyQt6.QtGui import QResizeEvent

from bioview.core.arrays import Floats
from bioview.ui import theme
from bioview.ui.canvas import magnification

_LONGEST_S = 20
_NAMED_FROM = 0.3
"""A curve that peaks above this is named at its peak, so that colour is not the only cue."""
_ALWAYS_DRAWN = 5
"""Beyond these, curves that stay low would only be a tangle along the axis."""
_AHEAD = 0.05
"""The share of the axis beyond now, which leaves room for that word."""


class HistoryView(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(background=theme.PANEL, enableMenu=False)
        self.curves: list[pg.PlotCurveItem] = []
        self.names: list[pg.TextItem] = []
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.setContentsMargins(2, 0, 4, 2)
        for side in ("bottom", "left"):
            axis = plot.getAxis(side)
            axis.setPen(theme.LINE)
            axis.setTextPen(theme.MUTED)
        plot.getAxis("left").setWidth(30)
        plot.getAxis("left").setTicks([[(0.5, "0.5"), (1, "1")]])
        self.set_length(None)
        self.setMinimumSize(200, 70)
        self.setToolTip("Each action's fused membership over the last seconds")

    def sizeHint(self) -> QSize:
        return QSize(500, 130)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.isVisible():
            self._size_print()

    def _size_print(self) -> None:
        font = theme.font(round(11 * magnification(self)))
        for side in ("bottom", "left"):
            self.getPlotItem().getAxis(side).setTickFont(font)
        for name in self.names:
            name.setFont(font)

    def set_length(self, duration_s: float | None) -> None:
        """A short file fills the width. None is for a live source."""
        self._shown_s = shown_s = min(max(duration_s or _LONGEST_S, 2), _LONGEST_S)
        step_s = 1 if shown_s <= 6 else 2 if shown_s <= 12 else 5
        seconds = [(-s, f"{s} s ago") for s in range(step_s, int(0.95 * shown_s) + 1, step_s)]
        plot = self.getPlotItem()
        plot.getAxis("bottom").setTicks([[*seconds, (0, "now")]])
        plot.setRange(xRange=(-shown_s, _AHEAD * shown_s), yRange=(0, 1.25), padding=0)

    def set_actions(self, actions: Sequence[str]) -> None:
        self.getPlotItem().clear()
        colours = theme.action_colours(actions)
        # Qt draws a pen of one pixel several times faster than any wider one.
        self.curves = [
            pg.PlotCurveItem(pen=pg.mkPen(colour), brush=theme.faded(colour, 0.22), antialias=True)
            for colour in colours.values()
        ]
        self.names = [
            pg.TextItem(_short(name), colour, anchor=(0.5, 0.85))
            for name, colour in colours.items()
        ]
        self._size_print()
        for item in (*self.curves, *self.names):
            item.hide()
            self.getPlotItem().addItem(item, ignoreBounds=True)

    def show_history(self, time_s: Floats, memberships: Floats) -> None:
        """`memberships` is decisions x actions."""
        if not len(time_s) or memberships.shape[1] != len(self.curves):
            time_s, memberships = np.zeros(1), np.zeros((1, len(self.curves)))
        shown = time_s >= time_s[-1] - self._shown_s
        ago_s, memberships = time_s[shown] - time_s[-1], memberships[shown]
        peaks = memberships.max(axis=0)
        taken_s: list[tuple[float, float]] = []
        for rank, action in enumerate(np.argsort(-peaks).tolist()):
            curve, name, values = self.curves[action], self.names[action], memberships[:, action]
            curve.setVisible(bool(rank < _ALWAYS_DRAWN or peaks[action] > _NAMED_FROM))
            if curve.isVisible():
                curve.setData(ago_s, values, fillLevel=0 if peaks[action] > _NAMED_FROM else None)
            left_s, right_s = self._stretch_s(name, float(ago_s[values.argmax()]))
            clear = all(right_s < start_s or end_s < left_s for start_s, end_s in taken_s)
            name.setVisible(bool(clear and peaks[action] > _NAMED_FROM))
            if name.isVisible():
                taken_s.append((left_s, right_s))
                name.setPos((left_s + right_s) / 2, peaks[action])

    def _stretch_s(self, name: pg.TextItem, peak_s: float) -> tuple[float, float]:
        """What a name covers of the time axis: round its peak, but inside the plot."""
        half_s = (name.boundingRect().width() - 4) / 2 * self._shown_s / max(self.width() - 40, 1)
        middle_s = min(max(peak_s, half_s - self._shown_s), _AHEAD * self._shown_s - half_s)
        return middle_s - half_s, middle_s + half_s


def _short(name: str) -> str:
    return name if len(name) <= 20 else name[:19] + "…"
