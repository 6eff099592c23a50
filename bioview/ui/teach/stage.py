"""The prompt that covers the window during a round, large enough to read from two metres."""

from dataclasses import dataclass

from PyQt6.QtCore import QEvent, QObject, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QResizeEvent, QShortcut
from PyQt6.QtWidgets import QWidget

from bioview.core.frame import Frame
from bioview.recognition.teaching_rounds import Phase, Round
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, Canvas, draw_text, fill_rounded, round_pen
from bioview.ui.skeleton_view import SkeletonView
from bioview.ui.teach.loop import Animation, Loop
from bioview.ui.widgets import button

_GO = theme.PATHWAY_COLOURS["motion"]


@dataclass(frozen=True)
class Prompt:
    headline: str
    detail: str
    colour: QColor


def prompt_for(round_: Round) -> Prompt:
    if round_.phase is Phase.NO_SKELETON:
        return Prompt(
            "No skeleton", "Fetch the pose model first: run 'bioview setup'.", theme.DANGER
        )
    if round_.phase is Phase.NOBODY:
        return Prompt("Step into view", "Face the camera, two metres away.", theme.WARNING)
    if round_.phase is Phase.COUNTDOWN:
        return Prompt(str(round_.countdown), "Step back, and stand at ease.", theme.ACCENT)
    if round_.action is None:
        return Prompt(f"{round_.countdown} s", "Fidget, chat, walk about. Do no action.", _GO)
    if round_.phase is Phase.OVERRUN:
        return Prompt("Relax", "Stand at ease for a moment between takes.", theme.WARNING)
    if round_.taken >= round_.wanted:
        return Prompt("Thank you", "That is all.", _GO)
    detail = f"Take {round_.taken + 1} of {round_.wanted}\nDo it once, then stand at ease."
    if round_.phase is Phase.MOVING:
        return Prompt("Recording", detail, theme.DANGER)
    return Prompt("Again!" if round_.taken else "Go!", detail, _GO)


LEARNING = Prompt("Learning…", "This takes a moment.", theme.ACCENT)
LEARNED = Prompt("Try it!", "It has been learned.", _GO)


class Stage(Canvas):
    stop_requested = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.title, self.prompt = "", LEARNING
        self.takes: list[Loop] = []
        self._slots = 0
        self.body = SkeletonView()
        self.body.setParent(self)
        self.body.orbit.yaw_deg = 0
        self.stop_button = button("Stop (Esc)", self.stop_requested.emit)
        self.stop_button.setParent(self)
        QShortcut(QKeySequence(Qt.Key.Key_Escape), self).activated.connect(self.stop_requested)
        Animation(self)

    def cover(self, window: QWidget, title: str, slots: int, mirrored: bool) -> None:
        self.title, self._slots, self.takes = title, slots, []
        self.body.set_mirrored(mirrored)
        self.body.refit()
        self.setParent(window)
        window.installEventFilter(self)
        self.setGeometry(window.rect())
        self.show()
        self.raise_()
        self.stop_button.setFocus()

    def show_frame(self, frame: Frame | None) -> None:
        if frame is None:
            self.body.show_body(None)
        else:
            self.body.show_body(frame.joints_m, floor=frame.floor)

    def event(self, event: QEvent | None) -> bool:
        """A name that is typed too early must not rewind or mirror the window beneath."""
        if isinstance(event, QKeyEvent) and event.text().isalnum():
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if isinstance(watched, QWidget) and isinstance(event, QResizeEvent):
            self.setGeometry(watched.rect())
        elif event and event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.raise_()  # A panel that is brought up meanwhile would show through.
        return False

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.body.setGeometry(self._area(0.01, 0.02, 0.36, 0.96).toRect())
        self.stop_button.adjustSize()
        self.stop_button.move(self.width() - self.stop_button.width() - 12, 12)

    def draw(self, painter: QPainter) -> None:
        unit_px = min(self.height(), self.width() * 0.6)
        painter.setFont(theme.font(round(0.085 * unit_px), bold=True))
        draw_text(painter, self._area(0.39, 0.06, 0.59, 0.13), self.title, theme.TEXT, CENTRE)
        headline = self.prompt.headline
        painter.setFont(theme.font(round(unit_px * min(0.26, 1.5 / len(headline))), bold=True))
        draw_text(painter, self._area(0.39, 0.2, 0.59, 0.27), headline, self.prompt.colour, CENTRE)
        detail = self.prompt.detail
        painter.setFont(theme.font(round(unit_px * (0.058 if len(detail) < 64 else 0.039))))
        painter.setPen(theme.TEXT)
        painter.drawText(
            self._area(0.4, 0.47, 0.57, 0.2), CENTRE | Qt.TextFlag.TextWordWrap, detail
        )
        painter.setFont(theme.font(round(0.07 * unit_px), bold=True))
        for slot in range(self._slots):
            self._draw_slot(painter, slot)

    def _draw_slot(self, painter: QPainter, slot: int) -> None:
        share = min(0.59 / self._slots, 0.15)
        left = 0.685 + share * (slot - self._slots / 2)
        area = self._area(left, 0.69, share, 0.27).adjusted(4, 0, -4, 0)
        fill_rounded(painter, area, theme.RAISED, 10)
        if slot < len(self.takes):
            painter.setPen(round_pen(_GO, 3))
            painter.drawRoundedRect(area, 10, 10)
            self.takes[slot].draw(painter, area.adjusted(6, 6, -6, -6), _GO)
        else:
            draw_text(painter, area, str(slot + 1), theme.FAINT, CENTRE)

    def _area(self, left: float, top: float, width: float, height: float) -> QRectF:
        across, down = self.width(), self.height()
        return QRectF(left * across, top * down, width * across, height * down)
