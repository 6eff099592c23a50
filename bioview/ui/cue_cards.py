"""Animated cards that show a visitor what to try."""

import math
from collections.abc import Mapping, Sequence

from PyQt6.QtCore import QPointF, QRectF, QSize
from PyQt6.QtGui import QPainter, QShowEvent

from bioview.core.progress import Progress
from bioview.core.recording import Recording
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, Canvas, draw_text, fill_rounded, fitting_px, round_pen
from bioview.ui.jobs import Job
from bioview.ui.teach.loop import Animation, Loop

_GAP_PX = 6
_ASPECT = 0.9
_MOST_CARDS = 24
_FROM_THE_SIDE = ("punch", "kick", "squat", "bend", "jog")


class CueCards(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.actions_shown: tuple[str, ...] = ()
        self.loops: dict[str, Loop] = {}
        self._examples: dict[str, Loop] = {}
        self._current: str | None = None
        self._job: Job | None = None
        Animation(self)
        self.setMinimumSize(120, 90)
        self.set_actions(())

    def sizeHint(self) -> QSize:
        return QSize(360, 300)

    def set_actions(self, actions: Sequence[str]) -> None:
        self.actions_shown = tuple(actions[:_MOST_CARDS])
        self.show_message("" if actions else "Choose a model to see the actions that it knows.")

    def set_examples(self, clips: Mapping[str, Recording]) -> None:
        """Takes to show for actions that have been taught."""
        self._examples = {action: Loop(clip) for action, clip in clips.items()}

    def set_current(self, action: str | None) -> None:
        self._current = action

    def showEvent(self, event: QShowEvent | None) -> None:
        if self._job is None:
            self._job = Job(_performed, self)
            self._job.succeeded.connect(self.loops.update)
            self._job.start()

    def draw(self, painter: QPainter) -> None:
        for index, (action, card) in enumerate(zip(self.actions_shown, self._cards(), strict=True)):
            colour, lit = theme.action_colour(index), action == self._current
            fill_rounded(painter, card, theme.mixed(theme.RAISED, colour, 0.25 * lit), 8)
            if lit:
                painter.setPen(round_pen(colour, 3))
                painter.drawRoundedRect(card, 8, 8)
            name, text_px = action.replace("_", " "), round(min(max(card.width() / 8.5, 11), 24))
            caption = card.adjusted(3, 0, -3, 0)
            fits = fitting_px(name, caption.width(), text_px, 9, True) >= 0.9 * text_px
            lines = [name] if fits else _in_two(name)
            size_px = min(fitting_px(line, caption.width(), text_px, 9, True) for line in lines)
            painter.setFont(theme.font(size_px, True))
            if loop := self._examples.get(action) or self.loops.get(action):
                caption.setTop(card.bottom() - (0.6 + 1.1 * len(lines)) * text_px)
                loop.draw(painter, card.adjusted(4, 4, -4, -caption.height()), colour)
            for place, line in enumerate(lines):
                down_px = 1.1 * text_px * (place - (len(lines) - 1) / 2)
                draw_text(painter, caption.translated(0, down_px), line, theme.TEXT, CENTRE)

    def tooltip_at(self, point: QPointF) -> str:
        cards = zip(self.actions_shown, self._cards(), strict=True)
        return next((action for action, card in cards if card.contains(point)), "")

    def _cards(self) -> list[QRectF]:
        """The grid that makes the cards largest."""
        count = len(self.actions_shown)
        width, height = self.width() - _GAP_PX, self.height() - _GAP_PX

        def size_px(columns: int) -> float:
            return min(width / columns / _ASPECT, height / math.ceil(count / columns))

        columns = max(range(1, count + 1), key=size_px)
        across, down = width / columns, height / math.ceil(count / columns)
        corners = ((index % columns * across, index // columns * down) for index in range(count))
        return [QRectF(x, y, across, down).adjusted(_GAP_PX, _GAP_PX, 0, 0) for x, y in corners]


def _in_two(name: str) -> list[str]:
    """Split at the space nearest the middle, if there is one."""
    spaces = (at for at, letter in enumerate(name) if letter == " ")
    at = min(spaces, key=lambda at: abs(at - len(name) / 2), default=None)
    return [name] if at is None else [name[:at], name[at + 1 :]]


def _performed(progress: Progress) -> dict[str, Loop]:
    from bioview.sources.synthetic import ACTIONS, clip  # SciPy is slow to import.
    from bioview.sources.synthetic.curriculum import presenter

    who = presenter(noise=0, turn_deg=0)
    return {
        action: Loop(clip(action, who).recording, 55 if action in _FROM_THE_SIDE else 10)
        for action in ACTIONS
    }
