"""The fused memberships of the last seconds, one curve for each action."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PyQt6.QtCore import QSize

from bioview.core.arrays import Floats
from bioview.ui import theme

_SHOWN_S = 20
_NAMED_FROM = 0.3
"""A curve that peaks above this is named at its peak, so that colour is not the only cue."""
_NAME_GAP_S = 3.0
_VISIBLE_FROM = 0.01


class HistoryView(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(background=theme.PANEL, enableMenu=False)
        self.curves: list[pg.PlotCurveItem] = []
        self.names: list[pg.TextItem] = []
        plot = self.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.setRange(xRange=(-_SHOWN_S, 0.9), yRange=(0, 1.22), padding=0)
        plot.setContentsMargins(2, 0, 4, 2)
        seconds = [(-s, f"{s} s ago") for s in range(5, _SHOWN_S, 5)]
        for side, ticks in (("bottom", [*seconds, (0, "now")]), ("left", [(0.5, "0.5"), (1, "1")])):
            axis = plot.getAxis(side)
            axis.setTicks([ticks])
            axis.setPen(theme.LINE)
            axis.setTextPen(theme.MUTED)
            axis.setTickFont(theme.font(11))
        plot.getAxis("left").setWidth(28)
        self.setMinimumSize(200, 70)
        self.setToolTip(f"Each action's fused membership over the last {_SHOWN_S} seconds")

    def sizeHint(self) -> QSize:
        return QSize(500, 130)

    def set_actions(self, actions: Sequence[str]) -> None:
        self.getPlotItem().clear()
        colours = theme.action_colours(actions)
        # Qt draws a pen of one pixel several times faster than any wider one.
        self.curves = [pg.PlotCurveItem(pen=pg.mkPen(c), antialias=True) for c in colours.values()]
        self.names = [pg.TextItem(_short(name), colour) for name, colour in colours.items()]
        for name in self.names:
            name.setFont(theme.font(11))
        for item in (*self.curves, *self.names):
            item.hide()
            self.getPlotItem().addItem(item, ignoreBounds=True)

    def show_history(self, time_s: Floats, memberships: Floats) -> None:
        """`memberships` is decisions x actions."""
        if not len(time_s) or memberships.shape[1] != len(self.curves):
            time_s, memberships = np.zeros(1), np.zeros((1, len(self.curves)))
        ago_s, peaks = time_s - time_s[-1], memberships.max(axis=0)
        named_s: list[float] = []
        for action in np.argsort(-peaks).tolist():
            curve, name, values = self.curves[action], self.names[action], memberships[:, action]
            curve.setVisible(bool(peaks[action] > _VISIBLE_FROM))
            if curve.isVisible():
                curve.setData(ago_s, values)
            peak_s = float(ago_s[values.argmax()])
            clear = all(abs(peak_s - other_s) > _NAME_GAP_S for other_s in named_s)
            name.setVisible(bool(clear and peaks[action] > _NAMED_FROM))
            if name.isVisible():
                named_s.append(peak_s)
                name.setAnchor((-peak_s / -_SHOWN_S + 1, 0.85))
                name.setPos(peak_s, peaks[action])


def _short(name: str) -> str:
    return name if len(name) <= 20 else name[:19] + "…"
