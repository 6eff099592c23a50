"""One source and its threads: capture -> (seeing) -> ring buffer -> worker."""

import math
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from bioview.core.events import Event
from bioview.core.frame import Frame
from bioview.core.sight import Seeing, Sight
from bioview.formats.recording_file_layout import from_jpeg, to_jpeg
from bioview.live.capture import Capture
from bioview.live.choices import Choices
from bioview.live.journal import Journal
from bioview.live.lookout import Look, Lookout
from bioview.live.recorder import Recorder
from bioview.live.ring import Arrival, Ring
from bioview.live.survey import Survey
from bioview.live.worker import OnDecision, Worker
from bioview.recognition.analysis import Analysis
from bioview.recognition.events import DROPOUT_S, is_due
from bioview.sources.replay import Replay
from bioview.sources.source import Source

TRAIL_S = 1.0
SILENCE_S = DROPOUT_S
"""A device that has sent nothing for this long is not showing anyone."""
_LONGEST_UNSEEN_S = 0.3


class Pipeline:
    """Frames reach `on_frame` in order, and decisions reach `on_decision`, from its own threads.

    A seek gives it a new ring. Work in hand on the old one ends there, where nobody looks.
    """

    def __init__(
        self,
        source: Source,
        choices: Choices,
        on_frame: Callable[[Frame], None] | None = None,
        on_decision: OnDecision | None = None,
    ) -> None:
        self.source, self.choices = source, choices
        self.replay = source if isinstance(source, Replay) else None
        self.ring = Ring()
        self.leg: int | None = None
        self.shown: Arrival | None = None
        self.seen_with: Seeing | None = None
        self.recorder: Recorder | None = None
        self.survey: Survey | None = None
        self.ended = False
        self.lock = threading.RLock()
        self._on_frame, self._on_decision = on_frame, on_decision
        self._sight: Sight | None = None
        self._looked = self._finished = self._stopped = False
        self.worker = Worker(self.ring, choices, self._decided, self._mind_silence)
        self.lookout = Lookout(self._seen)
        self.capture = Capture(source, self._captured, self._idle)
        self.capture_thread: threading.Thread | None = None

    @property
    def threads(self) -> list[threading.Thread]:
        stages = (self.worker, self.lookout, self.survey, self.recorder)
        threads = [self.capture_thread, *(stage.thread for stage in stages if stage)]
        return [thread for thread in threads if thread]

    @property
    def paused(self) -> bool:
        return self.replay is not None and not self.replay.playing

    @property
    def silent(self) -> bool:
        return self.replay is None and (self.capture.silent_s or 0.0) > SILENCE_S

    def start(self, after: "Pipeline | None" = None) -> None:
        self.capture_thread = self.capture.start(after.capture_thread if after else None)

    def add_survey(self, known: Journal | None = None, seen_with: Seeing | None = None) -> None:
        """Give a replay its timeline, which is `known` if it was once live."""
        if self.replay:
            self.survey = Survey(self.replay, self.choices, known, seen_with)

    def choose(self, choices: Choices, *, look_again: bool = False) -> None:
        with self.lock:
            is_new = look_again or choices.model is not self.choices.model
            self.choices = choices
            self.worker.choose(choices)
            if look_again:
                self.lookout.look_again()
            if self.survey:
                self.survey.choose(choices, look_again=look_again)
            if is_new and self.replay:
                self.replay.show_again()
            elif self.paused:
                self.worker.look()

    def forget_past(self) -> None:
        with self.lock:
            self.ring, self.shown, self._sight = Ring(), None, None
            self.worker.begin(self.ring)

    def stop(self) -> None:
        """Ask every thread to end, without waiting for any."""
        with self.lock:
            self._stopped = True
            self.stop_recording()
            self.worker.stop()
        self.capture.stop()
        self.lookout.stop()
        if self.survey:
            self.survey.stop()

    def stop_recording(self, why: str = "") -> None:
        """It takes no more frames, and ends when those that it has have had their decisions."""
        with self.lock:
            if self.recorder and not self.recorder.stopped:
                self.recorder.stop(why)
                self.worker.catch_up(then=partial(self._finish_recording, self.recorder))

    def _finish_recording(self, recorder: Recorder) -> None:
        try:
            recorder.add_events(self.worker.last_events())
        finally:
            recorder.finish()

    def _captured(self, frame: Frame, arrived_s: float) -> None:
        seeing = self._seeing_for(frame)
        arrival = self._packed(Arrival(frame, arrived_s, scrubbed=self.paused), seeing)
        lead_in = self._begin_leg(arrival, seeing)
        with self.lock:
            self._looked = self._finished = self.ended = False
            if seeing is None:
                self._sight = None
            if seeing is None or frame.joints_m is not None:
                self._admit(arrival, seen=seeing is None)
            elif self._is_stale(frame):
                self.shown = arrival
            if seeing:
                self.seen_with = seeing
                self.lookout.put(Look(self.ring, arrival, seeing, lead_in))

    def _seeing_for(self, frame: Frame) -> Seeing | None:
        if frame.picture is None:
            return None
        if self.survey:
            return self.survey.seeing(self.choices)
        return self.choices.seeing(has_skeleton=frame.joints_m is not None)

    def _packed(self, arrival: Arrival, seeing: Seeing | None) -> Arrival:
        frame, recorder = arrival.frame, self.recorder
        filming = recorder is not None and recorder.video and not recorder.stopped
        if frame.picture is None or (self.replay and not filming):
            return arrival
        jpeg = to_jpeg(frame.picture)
        if filming and seeing:
            # Seeing what is stored, and not the original, lets the file give the same events.
            frame = replace(frame, picture=from_jpeg(jpeg))
        return replace(arrival, frame=frame, jpeg=jpeg)

    def _begin_leg(self, first: Arrival, seeing: Seeing | None) -> Iterable[Frame]:
        """After a seek, fill a new ring with what came before. Returns what has yet to be seen."""
        if self.replay is None or self.replay.leg_read == self.leg:
            return ()
        time_s, recording = first.frame.time_s, self.replay.recording
        before = recording.between(time_s - max(self.choices.history_s, TRAIL_S), time_s - 1e-9)
        ring = Ring()
        if seeing is None or before.joints_m is not None:
            for frame in replace(before, pictures=None).frames():
                ring.put(Arrival(frame, first.arrived_s))
        with self.lock:
            if self.leg is not None:
                self.stop_recording("Playback jumped, which ends a recording.")
            self.ring, self.leg, self._sight, self.shown = ring, self.replay.leg_read, None, first
            self.worker.begin(ring)
        return before.frames() if self.paused and len(before) else ()

    def _is_stale(self, frame: Frame) -> bool:
        """While the pose model loads or hangs, the picture moves on without it."""
        seen_s = self.ring.newest_s
        return seen_s is None or frame.time_s - seen_s > _LONGEST_UNSEEN_S

    def _seen(self, ring: Ring, arrival: Arrival) -> None:
        with self.lock:
            if ring is self.ring:
                self._sight = arrival.frame.sight
                self._admit(arrival, seen=True)

    def _admit(self, arrival: Arrival, seen: bool) -> None:
        """A frame with a skeleton of its own comes here twice: at once, and when it is seen."""
        frame, previous_s = arrival.frame, self.ring.newest_s
        if self._stopped:
            return
        is_new = self.ring.put(arrival, seen=seen)
        if (is_new or self.paused) and not (self.shown and self.shown.frame.time_s > frame.time_s):
            borrows = not seen and self._sight is not None
            self.shown = (
                replace(arrival, frame=replace(frame, sight=self._sight)) if borrows else arrival
            )
        if is_new:
            self._pass_on(
                arrival, due=is_due(-math.inf if previous_s is None else previous_s, frame.time_s)
            )
        if self.paused:
            self._looked = True
            self.worker.look()

    def _pass_on(self, arrival: Arrival, due: bool) -> None:
        if self.recorder:
            self.recorder.add_frame(arrival, due)
        if due and not arrival.scrubbed:
            self.worker.decide(arrival)
        if self._on_frame:
            self._on_frame(arrival.frame)

    def _idle(self) -> None:
        with self.lock:
            if self.paused and not self._looked:
                self._looked = True
                self.worker.look()
            is_over = self.capture.gave_up or (self.replay is not None and self.replay.ended)
            if is_over and (self.capture.gave_up or not (self._finished or self.lookout.busy)):
                self._finished = True
                self.worker.finish(then=self._end)

    def _mind_silence(self) -> None:
        """The worker does this, because the capture thread may be stuck opening the device."""
        with self.lock:
            if self.silent and not (self._finished or self.lookout.busy):
                self._finished = True
                self.worker.finish()

    def _end(self) -> None:
        with self.lock:
            if self._finished:
                self.stop_recording()
                self.ended = True

    def _decided(self, analysis: Analysis | None, events: Sequence[Event]) -> None:
        if self.recorder:
            self.recorder.add_events(filter(None, (*events, self.worker.open_event)))
        if self._on_decision:
            self._on_decision(analysis, events)
