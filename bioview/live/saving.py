"""Save a stretch that has already happened, without holding up the stream."""

import math
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.formats.app_labels import old_labels_note
from bioview.formats.recording_file_writer import write_bvrec, write_with_jpegs
from bioview.live.ring import Jpegs
from bioview.live.threads import failure
from bioview.recognition.events import last_tick_s

Span = tuple[float | None, float | None]
"""From and to, in seconds. None is the recording's own start or end."""


def _cut(recording: Recording, start_s: float | None, end_s: float | None) -> Recording:
    """A stretch from a tick of the decision clock on, with the events decided in it."""
    first_s = float(recording.time_s[0]) if start_s is None else start_s
    tick_s = last_tick_s(first_s)
    stretch = recording.between(tick_s, math.inf if end_s is None else end_s)
    if not len(stretch):
        raise BioviewError("That stretch holds no frame. Choose a longer one.")
    time_s = np.array(stretch.time_s)
    time_s[0], last_s = last_tick_s(float(time_s[0])), float(time_s[-1])
    events = tuple(
        replace(event, end_s=last_s if event.ongoing else min(event.end_s, last_s))
        for event in stretch.events
        if event.decided_s <= last_s
    )
    return replace(stretch, time_s=time_s, events=events)


def start_saving(
    recording: Recording,
    span_s: Span,
    path: Path,
    video: bool,
    on_end: Callable[[str], None],
) -> threading.Thread:
    """`on_end` gets one sentence on how it went. The program does not end before the file has."""

    def save() -> None:
        try:
            duration_s = _save(recording, span_s, path, video)
        except Exception as error:  # noqa: BLE001 - the top of a thread, which must report
            on_end(failure(f"Saving {path}", error))
        else:
            on_end(f"Saved {duration_s:.1f} s to {path}. {old_labels_note(path)}".strip())

    thread = threading.Thread(target=save, name="bioview-saving", daemon=False)
    thread.start()
    return thread


def _save(recording: Recording, span_s: Span, path: Path, video: bool) -> float:
    stretch = _cut(recording, *span_s)
    if video and isinstance(recording.pictures, Jpegs):
        first = int(np.searchsorted(recording.time_s, stretch.time_s[0]))
        write_with_jpegs(stretch, path, recording.pictures.data[first:])
    else:
        write_bvrec(stretch, path, video=video)
    return stretch.duration_s
