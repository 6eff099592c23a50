"""Each action's fuzzy membership: fused, and by pathway, with a switch that mutes each."""

from collections.abc import Collection, Sequence

from PyQt6.QtCore import QPointF, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter
from PyQt6.QtWidgets import QCheckBox, QWidget

from bioview.core.evidence import PATHWAYS
from bioview.recognition.analysis import Analysis, State
from bioview.ui import theme, widgets
from bioview.ui.canvas import CENTRE, RIGHT, Canvas, draw_text, fill_rounded

_MARGIN_PX = 10
_HEADER_PX = 18
_LEAST_ROW_PX, _LEGIBLE_ROW_PX = 12, 15


class MembershipBars(Canvas):
    """The bars run from 0 to 1, and the tick on each is the threshold."""

    action_clicked = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self.pathways: Sequence[str] = ()
        self.analysis: Analysis | None = None
        self._muted: Collection[str] = ()
        self._explained: str | None = None
        self.setMinimumWidth(240)

    def set_actions(self, actions: Sequence[str], pathways: Sequence[str]) -> None:
        # One pathway is the fused result over again.
        self.names, self.pathways = actions, pathways if len(pathways) > 1 else ()
        self.setMinimumHeight(_HEADER_PX + _LEAST_ROW_PX * len(actions) + 4)
        self.show_message("" if actions else "Choose a model to see its actions.")
        self.show_analysis(None, (), None)

    def show_analysis(
        self, analysis: Analysis | None, muted: Collection[str], explained: str | None
    ) -> None:
        fits = analysis is not None and analysis.actions == tuple(self.names)
        self.analysis, self._muted, self._explained = analysis if fits else None, muted, explained
        self.update()

    @property
    def _pathway_px(self) -> float:
        return 4.3 * self.small_px

    def row_rect(self, action: int) -> QRectF:
        height = min((self.height() - _HEADER_PX - 4) / len(self.names), 4 * self.small_px)
        return QRectF(0, _HEADER_PX + action * height, self.width(), height)

    def action_at(self, point: QPointF) -> int | None:
        return next((i for i in range(len(self.names)) if self.row_rect(i).contains(point)), None)

    def draw(self, painter: QPainter) -> None:
        if not self.names:
            return
        right = self.width() - _MARGIN_PX - self._pathway_px * len(self.pathways)
        size_px = min(0.85 * self.row_rect(0).height(), right / 20, 1.4 * self.small_px)
        painter.setFont(theme.font(max(round(size_px), 10)))
        widest = max(painter.fontMetrics().horizontalAdvance(name) for name in self.names)
        left = _MARGIN_PX + min(widest + 2, 0.5 * right) + 8
        for action in range(len(self.names)):
            self._draw_row(painter, action, left, right)
        painter.setFont(theme.font(self.small_px))
        fused = "fused" if self.pathways else "membership, and its threshold"
        draw_text(painter, QRectF(left, 0, right - left, _HEADER_PX), fused, theme.MUTED)
        for column, pathway in enumerate(self.pathways):
            self._draw_pathway(painter, pathway, right + column * self._pathway_px)

    def _draw_row(self, painter: QPainter, action: int, left: float, right: float) -> None:
        row, analysis, name = self.row_rect(action), self.analysis, self.names[action]
        if name == self._explained:
            painter.fillRect(row, theme.LINE)
        colour = theme.action_colour(action)
        leads = analysis is not None and analysis.known and analysis.best == action
        area = QRectF(_MARGIN_PX, row.top(), left - _MARGIN_PX - 8, row.height())
        draw_text(painter, area, name, theme.TEXT if leads else theme.MUTED, RIGHT)
        value_px = 3 * self.small_px
        track = _track(row, left, right - left - value_px, 0.62)
        if analysis is None:
            painter.fillRect(track, theme.RAISED)
            return
        value = float(analysis.memberships[action])
        _draw_bar(painter, track, value, colour)
        if analysis.state is not State.NOBODY:
            threshold = float(analysis.thresholds[action])
            tick_x = int(track.left() + track.width() * threshold)
            ink = theme.BACKGROUND if value > threshold else theme.MUTED
            painter.fillRect(QRectF(tick_x, track.top(), 1, track.height()), ink)
        area = QRectF(track.right(), row.top(), value_px, row.height())
        painter.save()
        painter.setFont(theme.font(min(painter.font().pixelSize(), self.small_px + 2)))
        draw_text(painter, area, f"{value:.2f}", theme.TEXT if leads else theme.FAINT, CENTRE)
        painter.restore()

    def _draw_pathway(self, painter: QPainter, pathway: str, left: float) -> None:
        evidence = self.analysis.evidence.get(pathway) if self.analysis else None
        width = self._pathway_px
        has_say = evidence is not None and pathway not in self._muted
        colour = theme.PATHWAY_COLOURS[pathway] if has_say else theme.FAINT
        draw_text(painter, QRectF(left - 2, 0, width + 6, _HEADER_PX), pathway, colour, CENTRE)
        for action in range(len(self.names)):
            track = _track(self.row_rect(action), left + 4, width - 6, 0.4)
            _draw_bar(
                painter, track, float(evidence.memberships[action]) if evidence else 0, colour
            )

    def tooltip_at(self, point: QPointF) -> str:
        action, analysis = self.action_at(point), self.analysis
        if action is None or analysis is None:
            return "Memberships are absolute, so all can be low together."
        fused, threshold = analysis.memberships[action], analysis.thresholds[action]
        return "\n".join(
            [
                f"{self.names[action]}: {fused:.2f}, and accepted from {threshold:.2f}",
                *(f"{name}: {e.memberships[action]:.2f}" for name, e in analysis.evidence.items()),
                "Click to explain this action.",
            ]
        )

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and (action := self.action_at(event.position())) is not None:
            self.action_clicked.emit(self.names[action])


def _track(row: QRectF, left: float, width: float, share: float) -> QRectF:
    height = round(share * min(row.height(), 40))
    return QRectF(round(left), round(row.center().y() - height / 2), round(width), height)


def _draw_bar(painter: QPainter, track: QRectF, value: float, colour: QColor) -> None:
    painter.fillRect(track, theme.RAISED)
    if (width := value * track.width()) > 0.5:
        fill_rounded(painter, QRectF(track.x(), track.y(), width, track.height()), colour, 2)


class MembershipsPanel(QWidget):
    muted_changed = pyqtSignal(frozenset)

    def __init__(self) -> None:
        super().__init__()
        self.bars = MembershipBars()
        self.switches = {pathway: self._switch(pathway) for pathway in PATHWAYS}
        self.controls = widgets.holding(widgets.row(*self.switches.values(), spacing=8))
        self.absent = widgets.ElidedLabel(role="caption")
        self.absent.setContentsMargins(_MARGIN_PX, 0, _MARGIN_PX, 3)
        self.setLayout(widgets.column(widgets.scrolling(self.bars), self.absent, spacing=0))

    def sizeHint(self) -> QSize:
        return QSize(380, 300)

    def legible_px(self) -> int:
        """The height at which every action's name is easy to read."""
        return _HEADER_PX + _LEGIBLE_ROW_PX * len(self.bars.names) + 22 * bool(self.bars.pathways)

    def _switch(self, pathway: str) -> QCheckBox:
        switch = QCheckBox(pathway)
        switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        switch.setToolTip(f"Untick to mute the {pathway} pathway, and see how the others manage")
        switch.clicked.connect(self._on_switched)
        return switch

    def _on_switched(self) -> None:
        off = (name for name, switch in self.switches.items() if not switch.isChecked())
        self.muted_changed.emit(frozenset(off))

    def set_actions(self, actions: Sequence[str], pathways: Sequence[str]) -> None:
        self.bars.set_actions(actions, pathways)
        self.absent.setVisible(len(pathways) > 1)

    def show_analysis(
        self, analysis: Analysis | None, muted: Collection[str], explained: str | None
    ) -> None:
        self.bars.show_analysis(analysis, muted, explained)
        absent = analysis.absent if analysis else {}
        reasons = (
            why for name, why in absent.items() if name in self.bars.pathways and name not in muted
        )
        self.absent.setText(" ".join(dict.fromkeys(reasons)))

    def show_muted(self, pathways: Sequence[str], muted: Collection[str]) -> None:
        heard = [name for name in pathways if name not in muted]
        for name, switch in self.switches.items():
            switch.setVisible(name in pathways and len(pathways) > 1)
            switch.setChecked(name not in muted)
            switch.setEnabled(heard != [name])
