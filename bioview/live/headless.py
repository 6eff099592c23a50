"""Run a source live with no window, for `bioview detect` and `bioview record`."""

import math
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from bioview.core.errors import BioviewError
from bioview.core.events import Event
from bioview.live.outputs import NO_OUTPUTS, OutputSettings
from bioview.live.recorder import Recorder
from bioview.live.session import POLL_S, Session
from bioview.live.snapshot import Rates, Snapshot
from bioview.recognition.model import Model
from bioview.sources.replay import Replay
from bioview.sources.source import Source

_PATIENCE_S = 2.0
"""How long a fault may stand before anything has worked, since no user may be there to mend it."""


def run(
    source: Source,
    model: Model | None = None,
    *,
    on_event: Callable[[Event], None] | None = None,
    on_status: Callable[[str], None] | None = None,
    outputs: OutputSettings = NO_OUTPUTS,
    muted: Collection[str] = (),
    sensitivity: Mapping[str, float] | None = None,
    record_to: Path | None = None,
    video: bool = False,
    force: bool = False,
    duration_s: float | None = None,
) -> Rates:
    """Return when a file ends, after `duration_s` of frames, or on Ctrl-C.

    The callbacks run on this thread. A device that is lost after its first frame is waited for.
    """
    if isinstance(source, Replay):
        source.loop = False
    watch = _Watch(on_event or (lambda _: None), on_status or (lambda _: None))
    with Session(model, timelines=False) as session:
        session.set_muted(muted)
        for action, value in (sensitivity or {}).items():
            session.set_sensitivity(action, value)
        session.outputs.configure(outputs)
        session.listen(on_event=watch.events.put)
        if record_to:
            watch.recorder = session.open_recording(source, record_to, video=video, force=force)
        else:
            session.open(source)
        with suppress(KeyboardInterrupt):
            watch.follow(session, math.inf if duration_s is None else duration_s)
        rates = session.snapshot().rates
    watch.conclude(session.snapshot().notice)
    if on_status and rates.skipped_windows:
        on_status(
            f"Recognition fell behind and skipped {rates.skipped_windows} windows, "
            "so it may have missed events."
        )
    return rates


class _Watch:
    """Passes on events and news, and turns a fault that will not pass into an error."""

    def __init__(self, on_event: Callable[[Event], None], on_status: Callable[[str], None]) -> None:
        self.events: SimpleQueue[Event] = SimpleQueue()
        self.recorder: Recorder | None = None
        self._on_event, self._on_status = on_event, on_status
        self._said = self._fatal = ""
        self._has_worked = False
        self._well_s = time.perf_counter()

    def follow(self, session: Session, duration_s: float) -> None:
        while True:
            with suppress(Empty):
                self._on_event(self.events.get(timeout=POLL_S))
            snapshot = session.snapshot()
            self._judge(snapshot)
            is_long_enough = snapshot.frame is not None and snapshot.frame.time_s >= duration_s
            has_failed = self._fatal or (self.recorder and self.recorder.problem)
            if snapshot.ended or is_long_enough or has_failed:
                return
            self._report(snapshot)

    def conclude(self, notice: str) -> None:
        while not self.events.empty():
            self._on_event(self.events.get())
        if fatal := self._fatal or (self.recorder and self.recorder.problem):
            raise BioviewError(fatal)
        if notice:
            self._on_status(notice)

    def _judge(self, snapshot: Snapshot) -> None:
        now_s = time.perf_counter()
        problem = snapshot.problem or ("" if self._has_worked else _why_unfed(snapshot))
        if not problem:
            self._well_s = now_s
            self._has_worked |= bool(snapshot.analysis if snapshot.model else snapshot.recent)
        elif snapshot.ended or (not self._has_worked and now_s - self._well_s > _PATIENCE_S):
            self._fatal = problem

    def _report(self, snapshot: Snapshot) -> None:
        if snapshot.problem and not self._has_worked:
            return
        if (news := f"{snapshot.status} {snapshot.problem}".strip()) != self._said:
            self._said = news
            self._on_status(news)


def _why_unfed(snapshot: Snapshot) -> str:
    """Why the source can feed none of the model's pathways, or "" if it can."""
    model, frame, analysis = snapshot.model, snapshot.frame, snapshot.analysis
    if not (model and frame and analysis and snapshot.recent):
        return ""
    has_skeleton = snapshot.recent[-1].joints_m is not None
    if (model.skeleton and has_skeleton) or (model.video and frame.picture is not None):
        return ""
    why = analysis.absent.get(model.pathways[0], "")
    return f"{snapshot.source} feeds none of this model's pathways. {why}"
