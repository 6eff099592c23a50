"""Put together a snapshot of a running pipeline, and say in words how it is doing."""

import time
from dataclasses import replace

from bioview.core.events import Event
from bioview.live.journal import Journal
from bioview.live.pipeline import TRAIL_S, Pipeline
from bioview.live.snapshot import Playback, Rates, Snapshot
from bioview.live.survey import Timeline
from bioview.live.worker import Findings
from bioview.sources import people
from bioview.sources.replay import Replay

_BEHIND_S = 1.0
_HOLD_S = 0.1


class Steadier:
    """For the few milliseconds that a seek takes, keeps the last frame with its own analysis."""

    def __init__(self) -> None:
        self._held: tuple[Pipeline, Snapshot, float] | None = None

    def steadied(self, pipeline: Pipeline, snapshot: Snapshot) -> Snapshot:
        now_s = time.perf_counter()
        if snapshot.settled:
            self._held = (pipeline, snapshot, now_s)
        elif self._held:
            held_from, held, held_s = self._held
            if held_from is pipeline and held.model is snapshot.model and now_s < held_s + _HOLD_S:
                return replace(held, playback=snapshot.playback, settled=False, ended=False)
        return snapshot


def observe(pipeline: Pipeline, *, rewound: bool = False) -> Snapshot:
    with pipeline.lock:
        ring, shown, leg, choices = pipeline.ring, pipeline.shown, pipeline.leg, pipeline.choices
    source, replay, findings = pipeline.source, pipeline.replay, pipeline.worker.findings
    frame = shown.frame if shown else None
    snapshot = Snapshot(
        source=source.name,
        mirror_view=source.mirror_view,
        synthetic=replay is not None and replay.recording.synthetic,
        model=choices.model,
        muted=choices.muted,
        sensitivity=choices.sensitivity,
        frame=frame,
        arrived_s=shown.arrived_s if shown else 0.0,
        recent=ring.frames(frame.time_s - TRAIL_S, frame.time_s) if frame else (),
        playback=_playback(pipeline, replay, rewound) if replay else None,
        rates=rates(pipeline),
        status=_status(pipeline, rewound),
        hint=source.hint or (people.hint(frame) if frame and not replay else ""),
        problem=problem(pipeline),
        ended=pipeline.ended,
    )
    is_this_run = findings.ring is ring and (replay is None or leg == replay.leg)
    fits = is_this_run and findings.choices.model is choices.model
    snapshot = replace(snapshot, events=findings.journal.events if is_this_run else ())
    snapshot = _with_findings(snapshot, pipeline, findings if fits else None)
    return replace(snapshot, settled=fits and _is_settled(snapshot, pipeline, findings))


def rates(pipeline: Pipeline) -> Rates:
    worker = pipeline.worker
    delay_s = max(worker.delay_s, worker.busy_s)
    dropped = pipeline.lookout.dropped
    return Rates(pipeline.capture.rate.hz, worker.rate.hz, delay_s, worker.skipped, dropped)


def problem(pipeline: Pipeline) -> str:
    behind = pipeline.worker.busy_s > _BEHIND_S and pipeline.worker.findings.analysis is not None
    faults = (
        pipeline.capture.problem,
        pipeline.silent and f"{pipeline.source.name} has stopped sending. Check its cable.",
        pipeline.lookout.problem,
        pipeline.worker.findings.problem,
        behind and "Recognition is falling behind. Close other programs, or mute a pathway.",
        pipeline.survey and pipeline.survey.timeline.problem,
    )
    return next((fault for fault in faults if fault), "")


def timeline_of(pipeline: Pipeline) -> Timeline | None:
    """The file's timeline, unless it is still that of earlier choices."""
    timeline = pipeline.survey.timeline if pipeline.survey else None
    return timeline if timeline and timeline.choices is pipeline.choices else None


def _with_findings(snapshot: Snapshot, pipeline: Pipeline, findings: Findings | None) -> Snapshot:
    """A file's timeline answers for the time that it has reached, and the worker for the rest."""
    timeline = timeline_of(pipeline)
    time_s = snapshot.frame.time_s if snapshot.frame else 0.0
    journal = findings.journal if findings else Journal(bounded=True)
    events, current = snapshot.events, findings.current if findings else None
    if timeline:
        events = timeline.journal.events if timeline.complete else _joined(timeline, events)
        if timeline.complete or timeline.journal.reached_s >= time_s:
            journal, current = timeline.journal, timeline.journal.current_at(time_s)
    snapshot = replace(snapshot, events=events, history=journal.history(time_s))
    if findings is None or pipeline.silent:
        return snapshot
    return replace(snapshot, analysis=findings.analysis, current=current)


def _joined(timeline: Timeline, played: tuple[Event, ...]) -> tuple[Event, ...]:
    known, reached_s = timeline.journal.events, timeline.journal.reached_s
    return known + tuple(event for event in played if event.decided_s > reached_s)


def _is_settled(snapshot: Snapshot, pipeline: Pipeline, findings: Findings) -> bool:
    frame, analysis, playback = snapshot.frame, findings.analysis, snapshot.playback
    if playback is None or snapshot.problem:
        return True
    if playback.playing:
        return snapshot.model is None or analysis is not None
    if frame is None or frame.time_s != playback.position_s or pipeline.lookout.busy:
        return False
    is_this_moment = analysis is not None and analysis.time_s == frame.time_s
    return snapshot.model is None or (is_this_moment and findings.looked_with is pipeline.choices)


def _playback(pipeline: Pipeline, replay: Replay, rewound: bool) -> Playback:
    recording, timeline, share = replay.recording, timeline_of(pipeline), 0.0
    if timeline and timeline.complete:
        share = 1.0
    elif timeline and recording.duration_s:
        done_s = timeline.journal.reached_s - float(recording.time_s[0])
        share = min(max(done_s / recording.duration_s, 0.0), 0.999)
    return Playback(
        recording, replay.position_s, replay.playing, replay.speed, replay.loop, rewound, share
    )


def _status(pipeline: Pipeline, rewound: bool) -> str:
    name, capture, replay = pipeline.source.name, pipeline.capture, pipeline.replay
    if capture.gave_up:
        return f"Cannot read {name}."
    if rewound:
        return f"Rewound: the last minute of {name}, which is still live."
    if replay:
        doing = "Playing" if replay.playing else "At the end of" if replay.ended else "Paused in"
        return f"{doing} {name}."
    if capture.problem:
        return f"Trying {name} again…"
    if capture.silent_s is None:
        return f"Opening {name}…"
    return f"Waiting for {name}…" if pipeline.silent else f"Live from {name}."
