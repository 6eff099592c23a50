"""What the header says: the recognised action, or why there is none."""

import math
from dataclasses import dataclass

from PyQt6.QtGui import QColor

from bioview.core.events import Event
from bioview.core.frame import Frame
from bioview.live.snapshot import Snapshot
from bioview.recognition.analysis import Analysis, State
from bioview.recognition.events import DECISIONS_A_SECOND
from bioview.recognition.model import Model
from bioview.ui import theme
from bioview.ui.canvas import clock

_LINGER_S = 0.7
"""How long an action's name stays up after its end, while the body is still coming to rest."""
PATIENCE_S = 1.2
"""Every action begins as a movement that fits nothing, so none is called unknown sooner."""

Words = tuple[str, str, QColor]
_STATES: dict[State, Words] = {
    State.NOBODY: ("Nobody there", "Nobody is in view.", theme.MUTED),
    State.REST: ("At rest", "Someone is there, and keeping still.", theme.MUTED),
    State.UNKNOWN: ("Unknown movement", "This is none of the model's actions.", theme.TEXT),
    State.ACTION: ("Watching", "It may be an action, but it is too early to say.", theme.MUTED),
}
_MUTED = ("Muted", "This source has no picture, so it needs the skeleton pathway.", theme.WARNING)
_WRONG_MODEL = (
    "Wrong model",
    "It needs video, and this source has none. Open another model.",
    theme.WARNING,
)
_NO_SKELETON = ("No skeleton", "This model reads skeletons. See the Skeleton panel.", theme.WARNING)
_UNCONFIRMED = "This moment fits it best, but no event has been announced for it."
_LOADING = "Loading the model. One of the paper preset takes several seconds."
_GETTING_READY = "Loading the recogniser. A first launch compiles it, which takes up to a minute."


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


class Narrator:
    """Puts each snapshot into words, which hold still while a stream plays."""

    def __init__(self) -> None:
        self._has_decided = False
        self._undecided_since_s = math.inf
        self._called_unknown = False

    def verdict_of(self, snapshot: Snapshot) -> Verdict:
        words = self._words(snapshot)
        # Without a pose model, someone who keeps still cannot be told from nobody.
        adds_nothing = words in (_STATES[State.NOBODY], _NO_SKELETON)
        hint = "" if adds_nothing and "nobody" in snapshot.hint.casefold() else snapshot.hint
        return Verdict(*words, hint, _badges(snapshot))

    def _words(self, snapshot: Snapshot) -> Words:
        frame, model, analysis = snapshot.frame, snapshot.model, snapshot.analysis
        if frame is None:
            return "Waiting", snapshot.status, theme.MUTED
        if model is None:
            return "No model", snapshot.status, theme.MUTED
        if misfit := _misfit(model, frame, snapshot.muted):
            return misfit
        if analysis is None:
            if snapshot.problem or (self._has_decided and snapshot.rates.delay_s < PATIENCE_S):
                return "Waiting", snapshot.status, theme.MUTED
            return "Getting ready", _LOADING if self._has_decided else _GETTING_READY, theme.MUTED
        self._has_decided = True
        event = _as_logged(snapshot) or _lingering(snapshot, analysis)
        if event and event.action in analysis.actions:
            self._start_afresh()
            return _spoken(event.action), sentence(event), _colour(analysis, event.action)
        state = self._steadied(analysis)
        if not _is_paused(snapshot):
            return _STATES[state]
        if analysis.known:
            return f"{_spoken(analysis.action)}?", _UNCONFIRMED, _colour(analysis, analysis.action)
        begun = any(e.start_s <= analysis.time_s < e.decided_s for e in snapshot.events)
        return _STATES[State.ACTION if begun else analysis.state]

    def _steadied(self, analysis: Analysis) -> State:
        if analysis.state in (State.REST, State.NOBODY):
            self._start_afresh()
            return analysis.state
        has_begun_to_fit = self._called_unknown and analysis.state is State.ACTION
        if has_begun_to_fit or analysis.time_s < self._undecided_since_s:
            self._undecided_since_s, self._called_unknown = analysis.time_s, False
        waited = analysis.time_s - self._undecided_since_s >= PATIENCE_S
        self._called_unknown |= waited and analysis.state is State.UNKNOWN
        return State.UNKNOWN if self._called_unknown else State.ACTION

    def _start_afresh(self) -> None:
        self._undecided_since_s = math.inf


def _spoken(action: str) -> str:
    return action.replace("_", " ")


def _colour(analysis: Analysis, action: str) -> QColor:
    return theme.action_colour(analysis.actions.index(action))


def _misfit(model: Model, frame: Frame, muted: frozenset[str]) -> Words | None:
    """Why no pathway can say anything of this source, whoever is in view."""
    heard = set(model.pathways) - muted
    if frame.picture is None and frame.sight is None and "skeleton" not in heard:
        return _MUTED if model.skeleton else _WRONG_MODEL
    if frame.joints_m is None and frame.sight is not None and heard == {"skeleton"}:
        return _NO_SKELETON
    return None


def _as_logged(snapshot: Snapshot) -> Event | None:
    """An event takes the confidence and reason of its best moment, which may be still to come."""
    if (current := snapshot.current) is None:
        return None
    return next((e for e in reversed(snapshot.events) if e.decided_s == current.decided_s), current)


def _lingering(snapshot: Snapshot, analysis: Analysis) -> Event | None:
    if analysis.state in (State.REST, State.NOBODY):
        return None
    now_s = analysis.time_s
    last = next((event for event in reversed(snapshot.events) if event.decided_s <= now_s), None)
    # An event ends on a decision, and a paused frame can lie between that one and the next.
    linger_s = 1 / DECISIONS_A_SECOND if _is_paused(snapshot) and not snapshot.ended else _LINGER_S
    return last if last and now_s <= max(last.end_s, last.decided_s) + linger_s else None


def _is_paused(snapshot: Snapshot) -> bool:
    return snapshot.playback is not None and not snapshot.playback.playing


def _badges(snapshot: Snapshot) -> tuple[str, ...]:
    playback, is_cut_off = snapshot.playback, snapshot.problem and snapshot.analysis is None
    shown = {
        "LIVE": playback is None and snapshot.frame is not None and not is_cut_off,
        "REPLAY": playback is not None and not playback.rewound,
        "REWOUND": playback is not None and playback.rewound,
        "SYNTHETIC": snapshot.synthetic,
        "RECORDING": snapshot.recording_to is not None,
    }
    return tuple(badge for badge, applies in shown.items() if applies)
