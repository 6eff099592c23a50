"""A live run as the window and the command line steer it, with no Qt."""

import threading
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from bioview.core.errors import BioviewError
from bioview.core.files import check_output, is_same_file
from bioview.core.recording import Recording
from bioview.live.audience import Audience
from bioview.live.choices import Choices
from bioview.live.observing import Steadier, observe, problem, rates, timeline_of
from bioview.live.outputs import Outputs
from bioview.live.pipeline import Pipeline
from bioview.live.recorder import Recorder
from bioview.live.saving import start_saving
from bioview.live.snapshot import Snapshot
from bioview.live.threads import join_all
from bioview.recognition.model import Model
from bioview.sources.replay import Replay
from bioview.sources.source import Source

POLL_S = 0.02
CLOSE_WITHIN_S = 1.0
_SURVEY_AHEAD_S = 300.0


class Session:
    """One thread calls its methods, and none of them waits except `settle` and `close`.

    Rewinding plays a frozen copy of the ring buffer through a second pipeline. The live one goes
    on behind it, and alone feeds the outputs, the recorder and the listeners.
    """

    def __init__(self, model: Model | None = None, *, timelines: bool = True) -> None:
        """With `timelines`, the events of a whole file are found ahead of its playback."""
        self.outputs = Outputs()
        self._audience = Audience(self.outputs)
        self.listen = self._audience.listen
        self._timelines = timelines
        self._choices = Choices(model)
        self._live: Pipeline | None = None
        self._rewound: Pipeline | None = None
        self._ending: list[threading.Thread] = []
        self._notice = ""
        self._steadier = Steadier()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self, source: Source) -> None:
        earlier = self._live
        self._replace(source).start(after=earlier)

    def close(self) -> None:
        """End every thread, or soon give up on one that is stuck. A file is always finished."""
        live = self._live
        self._stop()
        join_all(self._ending, CLOSE_WITHIN_S)
        if live and live.recorder:
            live.recorder.finish()
            live.recorder.thread.join(0.2)
        self.outputs.close()

    def snapshot(self) -> Snapshot:
        choices, shown = self._choices, self._shown
        if shown is None or self._live is None:
            idle = Snapshot(model=choices.model, muted=choices.muted, notice=self._notice)
            return replace(idle, sensitivity=choices.sensitivity)
        snapshot = self._steadier.steadied(shown, observe(shown, rewound=shown is self._rewound))
        recorder = self._live.recorder
        return replace(
            snapshot,
            rates=rates(self._live),
            problem=snapshot.problem or problem(self._live) or self.outputs.problem,
            mirror_view=self._live.source.mirror_view,
            notice=self._notice,
            recording_to=recorder.path if recorder and not recorder.stopped else None,
        )

    @property
    def model(self) -> Model | None:
        return self._choices.model

    def set_model(self, model: Model | None) -> None:
        kept = {
            action: value
            for action, value in self._choices.sensitivity.items()
            if model and action in model.actions
        }
        muted = self._choices.muted & set(model.pathways if model else ())
        heard = model is not None and muted != set(model.pathways)
        self._choose(Choices(model, muted if heard else frozenset(), kept))

    def set_muted(self, pathways: Iterable[str]) -> None:
        self._choose(replace(self._choices, muted=frozenset(pathways)))

    def set_sensitivity(self, action: str, value: float) -> None:
        sensitivity = {**self._choices.sensitivity, action: min(max(value, 0.0), 1.0)}
        self._choose(replace(self._choices, sensitivity=sensitivity))

    def hold_events(self, held: bool) -> None:
        """Keep new events from the outputs, as while someone performs takes."""
        self._audience.holds_events = held

    def look_again(self) -> None:
        """Load the pose model afresh, as when it has just been fetched."""
        self._choose(replace(self._choices), look_again=True)

    def lock_onto(self, other: int) -> None:
        if self._shown:
            self._shown.source.lock_onto(other)

    def pick(self, x_px: float, y_px: float) -> None:
        if self._shown:
            self._shown.source.pick(x_px, y_px)
            self._shown.lookout.follow(x_px, y_px)

    def play(self) -> None:
        if replay := self._replay:
            replay.play()

    def pause(self) -> None:
        if replay := self._replay or self.rewind():
            replay.pause()

    def step(self, frames: int) -> None:
        if replay := self._replay or self.rewind():
            replay.step(frames)

    def seek(self, time_s: float) -> bool:
        """False for a moment of a live run that is no longer held. It then shows the nearest."""
        if (replay := self._replay or self.rewind()) is None:
            return False
        replay.seek(time_s)
        return self._rewound is None or bool(time_s >= replay.recording.time_s[0])

    def set_speed(self, speed: float) -> None:
        if replay := self._replay:
            replay.set_speed(speed)

    def set_loop(self, loop: bool) -> None:
        if replay := self._replay:
            replay.loop = loop

    def rewind(self) -> Replay | None:
        """Freeze the last minute of a device, paused at its end."""
        live = self._live
        if live is None or self._replay or live.ring.newest_s is None:
            return self._replay
        replay = Replay(live.ring.frozen(), name=live.source.name)
        replay.pause()
        replay.seek(replay.recording.time_s[-1])
        self._rewound = Pipeline(replay, self._choices)
        self._rewound.add_survey(live.worker.findings.journal.copy(), live.seen_with)
        self._rewound.start()
        return replay

    def go_live(self) -> None:
        self._retire(self._rewound)
        self._rewound, self._steadier = None, Steadier()

    def forget_past(self) -> None:
        """Drop a device's last minute and its events. Recording and the outputs go on."""
        self.go_live()
        if self._live and not self._live.replay:
            self._live.forget_past()

    def between(self, start_s: float, end_s: float) -> Recording:
        return self._stretch().between(start_s, end_s)

    def save_stretch(
        self,
        path: Path,
        start_s: float | None = None,
        end_s: float | None = None,
        *,
        video: bool = False,
        force: bool = False,
    ) -> None:
        stretch = replace(self._stretch(), events=self.snapshot().events)
        check_output(path, force)
        self._check_unused(path)
        self._notice = ""
        self._ending.append(start_saving(stretch, (start_s, end_s), path, video, self._announce))

    def start_recording(self, path: Path, *, video: bool = False, force: bool = False) -> Recorder:
        if (live := self._live) is None:
            raise BioviewError(f"There is nothing to record to {path}. Open a source first.")
        return self._record(live, path, video, force)

    def open_recording(self, source: Source, path: Path, *, video: bool, force: bool) -> Recorder:
        """Open a source and record it from its very first frame."""
        earlier, live = self._live, self._replace(source)
        recorder = self._record(live, path, video, force)
        live.start(after=earlier)
        return recorder

    def stop_recording(self) -> None:
        if self._live:
            self._live.stop_recording()

    def settle(self, time_s: float) -> Snapshot:
        """Wait until all is exactly as it is at a time: paused in a file, or reached live."""
        if replay := self._replay:
            replay.pause()
            while not self._is_surveyed(time_s + _SURVEY_AHEAD_S):
                time.sleep(POLL_S)
            replay.seek(time_s)
        while True:
            snapshot = self.snapshot()
            if snapshot.problem and (snapshot.ended or snapshot.frame is None):
                raise BioviewError(snapshot.problem)
            if snapshot.settled and snapshot.frame and (replay or snapshot.frame.time_s >= time_s):
                return snapshot
            time.sleep(POLL_S)

    @property
    def _shown(self) -> Pipeline | None:
        return self._rewound or self._live

    @property
    def _replay(self) -> Replay | None:
        return self._shown.replay if self._shown else None

    def _is_surveyed(self, until_s: float) -> bool:
        if self._shown is None or self._shown.survey is None:
            return True
        timeline = timeline_of(self._shown)
        return timeline is not None and (timeline.complete or timeline.journal.reached_s > until_s)

    def _stretch(self) -> Recording:
        if replay := self._replay:
            return replay.recording
        if self._live is None or self._live.ring.newest_s is None:
            raise BioviewError("No frame has come yet. Open a source, and wait for its picture.")
        return self._live.ring.frozen()

    def _record(self, live: Pipeline, path: Path, video: bool, force: bool) -> Recorder:
        original = live.replay.recording if live.replay else None
        self._check_unused(path)
        recorder = Recorder(path, self._announce, video=video, force=force, original=original)
        with live.lock:
            if live.recorder:
                live.stop_recording()
                self._ending.append(live.recorder.thread)
            live.recorder, self._notice = recorder, ""
        return recorder

    def _check_unused(self, path: Path) -> None:
        """Even with leave to replace it, a file in use would be lost, and its user with it."""
        live = self._live
        replay, recorder = (live.replay, live.recorder) if live else (None, None)
        if replay and is_same_file(path, replay.recording.path):
            raise BioviewError(f"{path} is the file that is playing. Choose another name.")
        if recorder and recorder.writing and is_same_file(path, recorder.path):
            raise BioviewError(f"{path} is being recorded. Choose another name.")

    def _choose(self, choices: Choices, look_again: bool = False) -> None:
        self._choices = choices
        for pipeline in filter(None, (self._live, self._rewound)):
            pipeline.choose(choices, look_again=look_again)

    def _replace(self, source: Source) -> Pipeline:
        self._stop()
        on_decision = partial(self._audience.tell_decision, source.name)
        self._live = Pipeline(source, self._choices, self._audience.tell_frame, on_decision)
        if self._timelines:
            self._live.add_survey()
        return self._live

    def _stop(self) -> None:
        self.go_live()
        self._retire(self._live)
        self._live = None

    def _retire(self, pipeline: Pipeline | None) -> None:
        if pipeline:
            pipeline.stop()
            self._ending = [t for t in (*self._ending, *pipeline.threads) if t.is_alive()]

    def _announce(self, notice: str) -> None:
        self._notice = notice
