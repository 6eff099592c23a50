"""Save a stretch that has already happened, without holding up the stream."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from bioview.core.errors import BioviewError, Cancelled
from bioview.core.files import check_output
from bioview.core.recording import Recording
from bioview.formats.recording_file_writer import write_bvrec
from bioview.live.recorder import last_tick_s
from bioview.live.threads import failure, started


def check_not_playing(path: Path, playing: Recording | None) -> None:
    source = playing.path if playing else None
    if source and source.exists() and path.exists() and path.samefile(source):
        raise BioviewError(f"{path} is the file that is playing. Choose another name.")


def cut(recording: Recording, start_s: float | None, end_s: float | None) -> Recording:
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


class Saving:
    """Refuses a bad path at once. `on_end` gets one sentence on how the writing went."""

    def __init__(
        self,
        recording: Recording,
        span_s: tuple[float | None, float | None],
        path: Path,
        on_end: Callable[[str], None],
        *,
        video: bool,
        force: bool,
    ) -> None:
        check_output(path, force)
        check_not_playing(path, recording)
        stretch = cut(recording, *span_s)
        self._deadline_s = math.inf
        self.thread = started("saving", lambda: on_end(self._save(stretch, path, video)))

    def _save(self, stretch: Recording, path: Path, video: bool) -> str:
        try:
            write_bvrec(stretch, path, video=video, progress=self._carry_on)
        except Cancelled:
            return f"{path} was not saved."
        except Exception as error:  # noqa: BLE001 - the top of a thread, which must report
            return failure(f"Saving {path}", error)
        return f"Saved {stretch.duration_s:.1f} s to {path}."

    def cancel_after(self, seconds: float) -> None:
        self._deadline_s = time.perf_counter() + seconds

    def _carry_on(self, stage: str, done: int, total: int) -> None:
        if time.perf_counter() > self._deadline_s:
            raise Cancelled
