"""Spotting actions in files and live sources, and recording them."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path

from bioview.api.inputs import (
    AS_FOUND,
    ModelLike,
    Names,
    RecordingLike,
    action_index,
    check_apart,
    is_live,
    muted_in,
    open_model,
    open_recording,
    recording_for,
    warn,
    warn_notes,
)
from bioview.core.errors import BioviewError
from bioview.core.events import Event
from bioview.core.files import check_output
from bioview.core.progress import Progress, silent
from bioview.core.recording import Recording
from bioview.formats.options import ReadOptions
from bioview.live import headless
from bioview.live.outputs import NO_OUTPUTS, Outputs, OutputSettings
from bioview.recognition.analysis import Analysis
from bioview.recognition.events import spot
from bioview.recognition.model import Model
from bioview.sources.opening import open_source
from bioview.sources.replay import Replay
from bioview.sources.source import Source

Sensitivity = float | Mapping[str, float] | None
"""From 0 to 1, for every action or for some. Higher finds more; the default is 0.5."""

ONE_AT_A_TIME = "Only one source can run live or in real time. Give it on its own."

_RECEIVER_WAIT_S = 5.0


def detect(
    model: ModelLike,
    source: RecordingLike,
    *,
    sensitivity: Sensitivity = None,
    muted: Names = (),
    outputs: OutputSettings | Outputs = NO_OUTPUTS,
    on_event: Callable[[Event], object] | None = None,
    real_time: bool = False,
    duration_s: float | None = None,
    options: ReadOptions = AS_FOUND,
    progress: Progress = silent,
) -> list[Event]:
    """Spot actions from past frames only, and return the events once the source has ended.

    A file is read at full speed unless `real_time` is set, and several can share open `Outputs`.
    A device runs until `duration_s` or Ctrl-C. `on_event` gets each event twice: `ongoing` when it
    is decided, and again at its end.
    """
    model = open_model(model)
    levels, silenced = sensitivities(model, sensitivity), muted_in(model, muted)
    if isinstance(outputs, OutputSettings):
        check_outputs(outputs, [source])
    ended: list[Event] = []

    def announce(event: Event) -> None:
        if not event.ongoing:
            ended.append(event)
        if on_event:
            on_event(event)

    if real_time or is_live(source):
        if isinstance(outputs, Outputs):
            raise BioviewError(ONE_AT_A_TIME)
        headless.run(
            _paced(source, options, duration_s),
            model,
            on_event=announce,
            on_status=_tell,
            outputs=outputs,
            muted=silenced,
            sensitivity=levels,
            duration_s=duration_s,
        )
        return ended
    recording = recording_for(model, _start_of(source, options, duration_s), options, progress)
    warn_notes(recording)
    name = recording.name if isinstance(source, Recording) else str(source)
    with Outputs(outputs) if isinstance(outputs, OutputSettings) else nullcontext(outputs) as sink:
        decisions = spot(model, recording, silenced, levels)
        for event in _sent(decisions, recording, name, sink, progress):
            announce(event)
    return ended


def record(
    source: RecordingLike,
    output: str | Path,
    *,
    model: ModelLike | None = None,
    video: bool = False,
    duration_s: float | None = None,
    options: ReadOptions = AS_FOUND,
    force: bool = False,
) -> None:
    """Write a .bvrec until the source ends, `duration_s` or Ctrl-C. A file plays at its real pace.

    With a `model`, its events are stored too. Pictures are stored only with `video`.
    """
    path = Path(output)
    if path.suffix.lower() != ".bvrec":
        raise BioviewError(
            f"{path} does not end in .bvrec. Record to such a file; "
            "'bioview convert' then makes a joint table of it."
        )
    check_output(path, force)
    check_apart(source, path)
    headless.run(
        _paced(source, options, duration_s),
        None if model is None else open_model(model),
        on_status=_tell,
        record_to=path,
        video=video,
        force=force,
        duration_s=duration_s,
    )
    if not path.exists():
        raise BioviewError(f"{path} was not written: no frame came. Check the source.")


def sensitivities(model: Model, asked: Sensitivity) -> dict[str, float]:
    """The levels that were asked for, by action."""
    if asked is None:
        return {}
    levels = dict(asked) if isinstance(asked, Mapping) else dict.fromkeys(model.actions, asked)
    for action, level in levels.items():
        action_index(model, action)
        if not 0 <= level <= 1:
            raise BioviewError(f"The sensitivity is {level}. Give a level from 0 to 1.")
    return levels


def check_outputs(settings: OutputSettings, sources: Iterable[RecordingLike]) -> None:
    if (settings.memberships or settings.joints) and not settings.osc:
        raise BioviewError("Memberships and joints are sent over OSC. Add --osc HOST:PORT.")
    if settings.csv:
        for source in sources:
            check_apart(source, Path(settings.csv))


def _sent(
    decisions: Iterator[tuple[Analysis, list[Event]]],
    recording: Recording,
    name: str,
    outputs: Outputs,
    progress: Progress,
) -> Iterator[Event]:
    """Each event of a file, once it has gone to the outputs with all that came before it."""
    if not outputs.await_receiver(_RECEIVER_WAIT_S):
        warn(["No LSL receiver has connected, and it will miss the markers sent until it does."])
    frames, frames_sent = recording.frames(), 0
    for analysis, events in decisions:
        frames_read = recording.index_at(analysis.time_s) + 1
        progress("Spotting actions", frames_read, len(recording))
        while outputs.settings.joints and frames_sent < frames_read:
            outputs.send_frame(next(frames))
            frames_sent += 1
        outputs.send_analysis(analysis)
        for event in events:
            outputs.send_event(event, name)
            yield event
        if outputs.problem:
            raise BioviewError(outputs.problem)


def _start_of(source: RecordingLike, options: ReadOptions, duration_s: float | None) -> Recording:
    recording = open_recording(source, options)
    if duration_s is None:
        return recording
    if not duration_s >= 0:
        raise BioviewError(f"The duration is {duration_s}. Give 0 or more seconds.")
    return recording.between(recording.time_s[0], recording.time_s[0] + duration_s)


def _paced(source: RecordingLike, options: ReadOptions, duration_s: float | None) -> Source:
    if is_live(source):
        return open_source(str(source), options)
    recording = _start_of(source, options, duration_s)
    warn_notes(recording)
    return Replay(recording)


def _tell(status: str) -> None:
    logging.getLogger("bioview").info("%s", status)
