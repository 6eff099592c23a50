"""The thread that goes through a whole file ahead of its playback, for the timeline."""

import threading
import time
from dataclasses import dataclass, replace

from bioview.core.errors import Cancelled
from bioview.core.sight import Seeing
from bioview.live.choices import Choices
from bioview.live.journal import Journal
from bioview.live.threads import failure, started
from bioview.recognition.events import spot
from bioview.sources.replay import Replay

_WORK_AT_A_TIME_S = 0.01
_REST_FOR_WORK = {"playing": 2.0, "paused": 0.1}


@dataclass(frozen=True, eq=False)
class Timeline:
    choices: Choices
    journal: Journal
    complete: bool = False
    problem: str = ""


class Survey:
    """Sees the pictures first if they are needed, and gives the result to the replay.

    `known` is a timeline that needs no computing, and `seen_with` says how the pictures have been
    seen already. While the file plays, the survey rests for twice as long as it works.
    """

    def __init__(
        self,
        replay: Replay,
        choices: Choices,
        known: Journal | None = None,
        seen_with: Seeing | None = None,
    ) -> None:
        self.timeline = Timeline(choices, known or Journal(bounded=False), known is not None)
        self._replay, self._original = replay, replay.recording
        self._wanted = choices
        self._seen_with = seen_with
        self._stopped = False
        self._rested_s = 0.0
        self._changed = threading.Condition()
        self.thread = started("survey", self._run)

    def seeing(self, choices: Choices) -> Seeing | None:
        """How the file's pictures have yet to be seen, if at all."""
        seeing = choices.seeing(has_skeleton=self._original.joints_m is not None)
        return seeing if self._original.pictures and seeing != self._seen_with else None

    def choose(self, choices: Choices, *, look_again: bool = False) -> None:
        with self._changed:
            self._wanted = choices
            if look_again:
                self._seen_with = None
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify()

    def _run(self) -> None:
        while choices := self._next():
            self.timeline = timeline = Timeline(choices, Journal(bounded=False))
            try:
                self._perceive(choices)
                self._spot(timeline)
                self.timeline = replace(timeline, complete=True)
            except Cancelled:
                continue
            except Exception as error:  # noqa: BLE001 - the top of a thread, which must report
                problem = failure("Going through the file", error)
                self.timeline = replace(timeline, complete=True, problem=problem)

    def _next(self) -> Choices | None:
        with self._changed:
            while self.timeline.complete and self.timeline.choices is self._wanted:
                if self._stopped:
                    return None
                self._changed.wait()
            return None if self._stopped else self._wanted

    def _perceive(self, choices: Choices) -> None:
        if (seeing := self.seeing(choices)) is None:
            return
        from bioview.video.perception import perceive

        def progress(stage: str, done: int, total: int) -> None:
            self._give_way(still_wanted=self.seeing(self._wanted) == seeing)

        self._replay.recording = perceive(self._original, seeing, progress)
        self._seen_with = seeing
        self._replay.show_again()

    def _spot(self, timeline: Timeline) -> None:
        choices = timeline.choices
        if choices.model is None:
            return
        recording = replace(self._replay.recording, pictures=None)
        for analysis, events in spot(choices.model, recording, choices.muted, choices.sensitivity):
            timeline.journal.add(analysis, events)
            self._give_way(still_wanted=self._wanted is choices)

    def _give_way(self, still_wanted: bool) -> None:
        if self._stopped or not still_wanted:
            raise Cancelled
        if (worked_s := time.thread_time() - self._rested_s) > _WORK_AT_A_TIME_S:
            rest_s = worked_s * _REST_FOR_WORK["playing" if self._replay.playing else "paused"]
            with self._changed:
                self._changed.wait(min(rest_s, 0.25))
            self._rested_s = time.thread_time()
