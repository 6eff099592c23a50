"""Choosing where a take starts and ends."""

from PyQt6.QtCore import QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QDialog, QFormLayout, QSlider, QWidget

from bioview.api.teach_lesson import SHORTEST_TAKE_S, SavedTake
from bioview.core.recording import Recording
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, Canvas, draw_text, fill_rounded
from bioview.ui.teach.loop import Animation, Loop
from bioview.ui.teach.takes_view import title_of
from bioview.ui.widgets import button, column, row

_STEPS_A_SECOND = 20
_LEAST_STEPS = round(SHORTEST_TAKE_S * _STEPS_A_SECOND) + 1


class TrimDialog(QDialog):
    trimmed = pyqtSignal(float, float)

    def __init__(self, parent: QWidget, take: SavedTake, recording: Recording) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Trim a take of {title_of(take.action)}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._preview = _Preview(recording)
        steps = round(recording.duration_s * _STEPS_A_SECOND)
        self.start, self.end = (_slider(steps, at_s) for at_s in (take.start_s, take.end_s))
        self.start.valueChanged.connect(self._moved)
        self.end.valueChanged.connect(self._moved)
        form = QFormLayout()
        form.addRow("Start", self.start)
        form.addRow("End", self.end)
        done = button("Trim", self.accept, role="primary")
        done.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), done)
        self.setLayout(column(self._preview, form, buttons, margin=12, spacing=10))
        self.accepted.connect(lambda: self.trimmed.emit(*self._span_s))
        self._preview.show_span(*self._span_s)

    @property
    def _span_s(self) -> tuple[float, float]:
        return self.start.value() / _STEPS_A_SECOND, self.end.value() / _STEPS_A_SECOND

    def _moved(self) -> None:
        """One handle pushes the other along, so that a take never gets too short."""
        if self.sender() is self.start:
            self.end.setValue(max(self.end.value(), self.start.value() + _LEAST_STEPS))
        self.start.setValue(min(self.start.value(), self.end.value() - _LEAST_STEPS))
        self.end.setValue(max(self.end.value(), self.start.value() + _LEAST_STEPS))
        self._preview.show_span(*self._span_s)


def _slider(steps: int, at_s: float) -> QSlider:
    slider = QSlider(Qt.Orientation.Horizontal)
    slider.setRange(0, steps)
    slider.setValue(round(at_s * _STEPS_A_SECOND))
    return slider


class _Preview(Canvas):
    """The first pose, the take playing, and the last pose."""

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self._recording = recording
        self.setMinimumSize(560, 280)
        self.show_span(0, recording.duration_s)
        Animation(self)

    def show_span(self, start_s: float, end_s: float) -> None:
        self._loop = Loop(self._recording.between(start_s, end_s))
        self._panes = (
            (f"Starts at {start_s:.2f} s", start_s, theme.BONE),
            (f"{end_s - start_s:.2f} s", None, theme.ACCENT),
            (f"Ends at {end_s:.2f} s", end_s, theme.BONE),
        )

    def draw(self, painter: QPainter) -> None:
        width = self.width() / len(self._panes)
        for index, (caption, at_s, colour) in enumerate(self._panes):
            pane = QRectF(index * width + 3, 0, width - 6, self.height())
            fill_rounded(painter, pane, theme.RAISED, 8)
            self._loop.draw(painter, pane.adjusted(8, 8, -8, -28), colour, at_s)
            draw_text(
                painter, pane.adjusted(0, pane.height() - 28, 0, 0), caption, theme.TEXT, CENTRE
            )
