"""The thread that decides. It makes up for a hiccup, and skips to the newest window when slow."""

import copy
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import NamedTuple

from bioview.core.events import Event
from bioview.core.recording import Recording
from bioview.live.choices import Choices
from bioview.live.clocks import RateMeter
from bioview.live.journal import Journal
from bioview.live.memory import Heap
from bioview.live.ring import Arrival, Ring
from bioview.live.threads import failure, started
from bioview.recognition.analysis import Analysis
from bioview.recognition.deciding import analyse_window
from bioview.recognition.events import EventDetector

_SIGHT_WAIT_S = 0.06
_QUIET_S = 0.25
CATCH_UP_S = 0.2
"""Windows that waited are decided in turn if that takes no longer, so that no event is lost."""
_MOST_WAITING = 30

OnDecision = Callable[[Analysis | None, Sequence[Event]], None]


@dataclass(frozen=True, eq=False)
class Findings:
    """The worker's results, with the ring and the choices that they belong to."""

    ring: Ring
    choices: Choices
    journal: Journal
    analysis: Analysis | None = None
    current: Event | None = None
    problem: str = ""
    looked_with: Choices | None = None
    """The choices behind the last analysis of a paused moment."""


class _Due(NamedTuple):
    time_s: float
    arrived_s: float


class Worker:
    """Other threads only leave orders, which are carried out in turn between decisions.

    `on_quiet` is called while no order comes.
    """

    def __init__(
        self, ring: Ring, choices: Choices, on_decision: OnDecision, on_quiet: Callable[[], None]
    ) -> None:
        self.findings = Findings(ring, choices, Journal(bounded=True))
        self.rate = RateMeter()
        self.delay_s = 0.0
        self.skipped = 0
        self._on_decision, self._on_quiet = on_decision, on_quiet
        self._orders: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._takes_orders = True
        self._detector: EventDetector | None = None
        self._due: deque[_Due] = deque(maxlen=_MOST_WAITING)
        self._costs_s = deque([0.0], maxlen=3)
        self._look_wanted = False
        self._stopped = False
        self._busy_since_s: float | None = None
        self._heap = Heap()
        self.thread = started("worker", self._run)

    @property
    def busy_s(self) -> float:
        """How long the work in hand has taken so far."""
        since_s = self._busy_since_s
        return 0.0 if since_s is None else perf_counter() - since_s

    @property
    def open_event(self) -> Event | None:
        """As it stands after the latest decision, for `on_decision` to read."""
        return self._detector.current if self._detector else None

    def last_events(self) -> list[Event]:
        """What the stream would still report if it ended here, for `catch_up`'s caller to read."""
        return copy.deepcopy(self._detector).finish() if self._detector else []

    def begin(self, ring: Ring) -> None:
        """Start afresh on another run of frames."""
        self._order(partial(self._begin, ring))

    def choose(self, choices: Choices) -> None:
        self._order(partial(self._choose, choices))

    def decide(self, due: Arrival) -> None:
        """Analyse the window that ends with this frame, and look for events."""
        self._order(partial(self._note_due, _Due(due.frame.time_s, due.arrived_s)))

    def look(self) -> None:
        """Analyse the newest moment for showing alone, as when the stream is paused."""
        self._order(partial(setattr, self, "_look_wanted", True))

    def catch_up(self, then: Callable[[], None]) -> None:
        """Call `then` once every frame so far has had its decision."""
        self._order(self._decide)
        self._order(then)

    def finish(self, then: Callable[[], None] | None = None) -> None:
        """End the event in progress, since no more frames are coming for now."""
        self.catch_up(self._finish)
        if then:
            self._order(then)

    def stop(self) -> None:
        self.finish()
        self._order(partial(setattr, self, "_stopped", True))
        self._takes_orders = False

    def _order(self, step: Callable[[], None]) -> None:
        if self._takes_orders:
            self._orders.put(step)

    def _run(self) -> None:
        while not self._stopped:
            try:
                order = self._orders.get(timeout=_QUIET_S)
            except Empty:
                order = self._on_quiet
            self._busy_since_s = perf_counter()
            self._attempt(order)
            if self._orders.empty() and not self._stopped:
                self._attempt(self._decide)
            if self._orders.empty() and not self._stopped:
                self._attempt(self._look)
            self._busy_since_s = None
            self._heap.tidy()
        del self._on_decision, self._on_quiet  # See `threads.started`.

    def _attempt(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as error:  # noqa: BLE001 - the top of a thread, which must report
            problem = failure("Recognition", error)
            self.findings = replace(self.findings, analysis=None, current=None, problem=problem)

    def _begin(self, ring: Ring) -> None:
        self._due.clear()
        self._look_wanted = False
        try:
            self._finish()
        finally:
            self.findings = Findings(ring, self.findings.choices, Journal(bounded=True))

    def _choose(self, choices: Choices) -> None:
        if choices.model is self.findings.choices.model:
            self.findings = replace(self.findings, choices=choices)
            return
        try:
            self._finish()
        finally:
            journal = self.findings.journal.copy(with_decisions=False)
            self.findings = Findings(self.findings.ring, choices, journal)

    def _note_due(self, due: _Due) -> None:
        self.skipped += len(self._due) == _MOST_WAITING
        self._due.append(due)

    def _decide(self) -> None:
        while self._due:
            while len(self._due) > 1 and len(self._due) * min(self._costs_s) >= CATCH_UP_S:
                self._due.popleft()
                self.skipped += 1
            self._decide_on(self._due.popleft())

    def _decide_on(self, due: _Due) -> None:
        findings = self.findings
        if (model := findings.choices.model) is None:
            return
        if model.video:
            findings.ring.await_sight(due.time_s, due.arrived_s + _SIGHT_WAIT_S - perf_counter())
        begun_s = perf_counter()
        analysis = self._analysis_at(due.time_s)
        self._costs_s.append(perf_counter() - begun_s)
        if analysis is None:
            return
        self._detector = detector = self._detector or EventDetector(model)
        detector.sensitivity.update(findings.choices.sensitivity)
        events = detector.update(analysis)
        findings.journal.add(analysis, events)
        self._on_decision(analysis, events)
        self.delay_s = perf_counter() - due.arrived_s
        self.rate.tick()
        self.findings = replace(findings, analysis=analysis, current=detector.current, problem="")

    def _look(self) -> None:
        wanted, self._look_wanted = self._look_wanted, False
        if wanted and (time_s := self.findings.ring.newest_s) is not None:
            findings, analysis = self.findings, self._analysis_at(time_s)
            self.findings = replace(
                findings, analysis=analysis, problem="", looked_with=findings.choices
            )

    def _analysis_at(self, time_s: float) -> Analysis | None:
        choices = self.findings.choices
        frames = self.findings.ring.frames(time_s - choices.history_s, time_s)
        if choices.model is None or not frames:
            return None
        return analyse_window(choices.model, Recording.from_frames(frames), choices.muted)

    def _finish(self) -> None:
        detector, self._detector = self._detector, None
        if detector and (events := detector.finish()):
            self.findings.journal.add_events(events)
            self.findings = replace(self.findings, current=None)
            self._on_decision(None, events)
