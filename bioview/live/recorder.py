"""The thread that writes a live run to a .bvrec, twice a second."""

import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bioview.core.events import Event
from bioview.core.files import check_output
from bioview.core.recording import Recording
from bioview.formats.app_labels import old_labels_note
from bioview.formats.recording_file_writer import GrowingFile, Row, nothing_to_store
from bioview.live.ring import Arrival
from bioview.live.threads import failure
from bioview.recognition.events import last_tick_s

COMMIT_EVERY_S = 0.5
MOST_WAITING_FRAMES = 2000


class Recorder:
    """Adding never waits for the disk. `on_end` gets one sentence on how the recording ended.

    `original` is the recording that is being played, whose labels and synthetic mark are kept.
    The program does not end before all that was added is on the disk.
    """

    def __init__(
        self,
        path: Path,
        on_end: Callable[[str], None],
        *,
        video: bool = False,
        force: bool = False,
        original: Recording | None = None,
    ) -> None:
        check_output(path, force)
        self.path, self.video = path, video
        self.problem = ""
        self.writing = True
        self.stopped = self._finished = False
        self._on_end, self._force, self._original = on_end, force, original
        self._origin_s: float | None = None
        self._last_s = 0.0
        self._rows: list[Row] = []
        self._events: list[Event] = []
        self._lost_frames = 0
        self._written_s: float | None = None
        self._why = ""
        self._changed = threading.Condition()
        self.thread = threading.Thread(target=self._run, name="bioview-recorder", daemon=False)
        self.thread.start()

    def add_frame(self, arrival: Arrival, due: bool) -> None:
        """The file starts with a frame that a decision is `due` on, held from that tick."""
        frame, jpeg = arrival.without_picture().frame, arrival.jpeg if self.video else None
        with self._changed:
            if self.stopped or (self._origin_s is None and not due):
                return
            self._last_s = frame.time_s
            if self._origin_s is None:
                self._origin_s = last_tick_s(frame.time_s)
                frame = replace(frame, time_s=self._origin_s)
                self._changed.notify()
            if len(self._rows) < MOST_WAITING_FRAMES:
                self._rows.append((frame, jpeg))
            else:
                self._lost_frames += 1
            if self._is_pressing():
                self._changed.notify()

    def add_events(self, events: Iterable[Event]) -> None:
        """Each takes the place of its earlier self, so an open event is stored as it stands."""
        with self._changed:
            if self._origin_s is not None and not self._finished:
                self._events += [event for event in events if event.decided_s <= self._last_s]

    def stop(self, why: str = "") -> None:
        """Take no more frames. The events of the last ones can come until `finish`."""
        with self._changed:
            self._why = self._why if self.stopped else why
            self.stopped = True

    def finish(self) -> None:
        with self._changed:
            self.stopped = self._finished = True
            self._changed.notify()

    def _run(self) -> None:
        try:
            self._record()
        except Exception as error:  # noqa: BLE001 - the top of a thread, which must report
            self.problem = f"Recording stopped. {failure('Writing', error)}{self._what_is_kept()}"
            self.finish()
        self._rows, self.writing = [], False
        self._on_end(self.problem or self._outcome())

    def _record(self) -> None:
        with self._changed:
            while not (self._rows or self._is_over()):
                self._changed.wait(COMMIT_EVERY_S)
        if self._origin_s is None:
            return
        first, jpeg = self._rows[0]
        if first.joints_m is None and not (jpeg or self.video):
            raise nothing_to_store(self.path)
        with closing(self._file(self._origin_s)) as file:
            while not self._commit(file, self._origin_s):
                with self._changed:
                    self._changed.wait_for(self._is_pressing, COMMIT_EVERY_S)

    def _is_over(self) -> bool:
        return self._finished or not threading.main_thread().is_alive()

    def _is_pressing(self) -> bool:
        return self._is_over() or len(self._rows) >= MOST_WAITING_FRAMES // 4

    def _file(self, origin_s: float) -> GrowingFile:
        labels = self._original.labels if self._original else ()
        synthetic = bool(self._original and self._original.synthetic)
        return GrowingFile(self.path, origin_s, labels, synthetic=synthetic, force=self._force)

    def _commit(self, file: GrowingFile, origin_s: float) -> bool:
        """Write all that waits, and say whether it was the last."""
        with self._changed:
            rows, events, was_last = self._rows, self._events, self._is_over()
            self._rows, self._events = [], []
        if rows or events:
            file.append(rows, events)
        if rows:
            self._written_s = rows[-1][0].time_s - origin_s
        return was_last

    def _what_is_kept(self) -> str:
        return "" if self._written_s is None else f" The first {self._written_s:.1f} s are kept."

    def _outcome(self) -> str:
        if self._written_s is None:
            return f"No frame came, so {self.path} was not written."
        lost = f"The disk was too slow for {self._lost_frames} frames." if self._lost_frames else ""
        saved = f"Recorded {self._written_s:.1f} s to {self.path}."
        return " ".join(filter(None, (self._why, saved, lost, old_labels_note(self.path))))
