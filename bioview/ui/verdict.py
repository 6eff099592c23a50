"""The recognised action, in letters that can be read from across a room."""

from dataclasses import dataclass

from PyQt6.QtCore import QRectF, QSize
from PyQt6.QtGui import QColor, QFontMetrics, QPainter
from PyQt6.QtWidgets import QSizePolicy

from bioview.core.events import Event
from bioview.live.snapshot import Snapshot
from bioview.recognition.analysis import Analysis, State
from bioview.ui import theme
from bioview.ui.canvas import CENTRE, Canvas, clock, draw_text, fill_rounded

HEIGHT_PX = 88
_LINGER_S = 1.0
"""How long an action's name stays up after its end, while the body is still coming to rest."""
_DETAILS = {
    State.NOBODY: "Step into view to begin.",
    State.REST: "Someone is there, and keeping still.",
    State.UNKNOWN: "This is none of the actions that the model knows.",
    State.ACTION: "It may be an action, but it is too early to say.",
}


@dataclass(frozen=True)
class Verdict:
    headline: str
    detail: str
    colour: QColor
    hint: str = ""
    badges: tuple[str, ...] = ()


def sentence(event: Event) -> str:
    reason = f": {event.reason}" if event.reason else ""
    return f"Recognised at {clock(event.decided_s)} with confidence {event.confidence:.2f}{reason}."


def verdict_of(snapshot: Snapshot) -> Verdict:
    analysis, badges = snapshot.analysis, _badges(snapshot)
    if snapshot.frame is None:
        return Verdict("Waiting", snapshot.status, theme.MUTED, snapshot.hint, badges)
    if analysis is None:
        headline = "No model" if snapshot.model is None else "Watching"
        return Verdict(headline, snapshot.status, theme.MUTED, snapshot.hint, badges)
    event = snapshot.current or _lingering(snapshot, analysis)
    if event and event.action in analysis.actions:
        colour = theme.action_colour(analysis.actions.index(event.action))
        name = event.action.replace("_", " ")
        return Verdict(name, sentence(event), colour, snapshot.hint, badges)
    state = analysis.state
    headline = "Watching" if state is State.ACTION else state.value.capitalize()
    colour = theme.TEXT if state is State.UNKNOWN else theme.MUTED
    return Verdict(headline, _DETAILS[state], colour, snapshot.hint, badges)


def _lingering(snapshot: Snapshot, analysis: Analysis) -> Event | None:
    if analysis.state in (State.REST, State.NOBODY):
        return None
    now_s = analysis.time_s
    last = next((event for event in reversed(snapshot.events) if event.decided_s <= now_s), None)
    return last if last and now_s <= last.end_s + _LINGER_S else None


def _badges(snapshot: Snapshot) -> tuple[str, ...]:
    playback = snapshot.playback
    shown = {
        "LIVE": playback is None and snapshot.frame is not None,
        "REPLAY": playback is not None and not playback.rewound,
        "REWOUND": playback is not None and playback.rewound,
        "SYNTHETIC": snapshot.synthetic,
        "RECORDING": snapshot.recording_to is not None,
    }
    return tuple(badge for badge, applies in shown.items() if applies)


_BADGE_COLOURS = {
    "LIVE": theme.PATHWAY_COLOURS["motion"],
    "SYNTHETIC": theme.WARNING,
    "RECORDING": theme.DANGER,
}


class VerdictView(Canvas):
    """Everything in it grows with its height."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict = Verdict("", "", theme.MUTED)
        self.setFixedHeight(HEIGHT_PX)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(420, self.height())

    def show_verdict(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.setAccessibleName(verdict.headline)
        self.update()

    def draw(self, painter: QPainter) -> None:
        verdict, unit = self.verdict, self.height() / HEIGHT_PX
        painter.fillRect(QRectF(0, 0, 6 * unit, self.height()), verdict.colour)
        left, right = 20 * unit, self._draw_badges(painter, unit)
        if verdict.hint.casefold() != "nobody in view" or verdict.headline != "Nobody there":
            right = self._draw_hint(painter, right, unit)
        headline = QRectF(left, 0, right - left, 66 * unit)
        painter.setFont(theme.font(_fitting_px(verdict.headline, headline, 60 * unit), bold=True))
        draw_text(painter, headline, verdict.headline, verdict.colour)
        painter.setFont(theme.font(round(15 * unit)))
        detail = QRectF(left + 2, 66 * unit, self.width() - left - 12, 20 * unit)
        draw_text(painter, detail, verdict.detail, theme.MUTED)

    def _draw_badges(self, painter: QPainter, unit: float) -> float:
        """Stack them at the right, and give the edge of the room that is left."""
        painter.setFont(theme.font(round(11 * unit), bold=True))
        left = self.width() - 102 * unit
        for row, badge in enumerate(self.verdict.badges):
            area = QRectF(left, (7 + 21 * row) * unit, 92 * unit, 18 * unit)
            colour = _BADGE_COLOURS.get(badge, theme.ACCENT)
            fill_rounded(painter, area, theme.faded(colour, 0.18), 9 * unit)
            draw_text(painter, area, badge, colour, CENTRE)
        return left - 12 * unit

    def _draw_hint(self, painter: QPainter, right: float, unit: float) -> float:
        if not self.verdict.hint:
            return right
        painter.setFont(theme.font(round(20 * unit), bold=True))
        width = min(painter.fontMetrics().horizontalAdvance(self.verdict.hint) + 2, 0.45 * right)
        draw_text(
            painter, QRectF(right - width, 0, width, 66 * unit), self.verdict.hint, theme.WARNING
        )
        return right - width - 12 * unit

    def tooltip_at(self, point: object) -> str:
        return f"{self.verdict.headline}\n{self.verdict.detail}\n{self.verdict.hint}".strip()


def _fitting_px(text: str, area: QRectF, largest_px: float) -> int:
    """A long name shrinks to half the size before it is cut short."""
    width_px = QFontMetrics(theme.font(round(largest_px), bold=True)).horizontalAdvance(text)
    return int(largest_px * min(max(0.97 * area.width() / max(width_px, 1), 0.5), 1))
