"""Write a .bvrec recording, whole or while it happens."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np

from bioview.core.errors import BioviewError
from bioview.core.events import Event, Label
from bioview.core.files import check_output, written_whole
from bioview.core.frame import Frame
from bioview.core.progress import Progress, silent
from bioview.core.recording import Recording
from bioview.formats import recording_file_layout as layout

_FRAMES_A_BATCH = 64
_READERS_PATIENCE_S = 60.0
"""A commit waits while any program reads the file, and a slow one must not end the recording."""

Row = tuple[Frame, bytes | None]
"""A frame, and its picture as JPEG if that is to be stored."""


def write_bvrec(
    recording: Recording,
    path: Path,
    *,
    video: bool = False,
    quality: int = layout.JPEG_QUALITY,
    progress: Progress = silent,
) -> None:
    """Write a whole recording, shifted to start at 0, in place of whatever `path` holds."""
    pictures = recording.pictures(0) if video and recording.pictures else None
    jpegs = None if pictures is None else (layout.to_jpeg(each, quality) for each in pictures)
    write_with_jpegs(recording, path, jpegs, progress)


def write_with_jpegs(
    recording: Recording, path: Path, jpegs: Iterable[bytes] | None, progress: Progress = silent
) -> None:
    """The same, for pictures that are compressed already."""
    if not len(recording) or (recording.joints_m is None and jpegs is None):
        raise nothing_to_store(path)
    tables = _Tables(path, origin_s=float(recording.time_s[0]))
    frames = replace(recording, pictures=None).frames()
    rows = zip(frames, chain(jpegs or (), repeat(None)), strict=False)
    with tables.created(recording.labels, recording.synthetic, force=True) as database:
        tables.add_events(database, recording.events)
        while batch := list(islice(rows, _FRAMES_A_BATCH)):
            tables.add_frames(database, batch)
            progress("Writing", tables.frames, len(recording))


def nothing_to_store(path: Path) -> BioviewError:
    return BioviewError(
        f"{path} would be empty: there is no skeleton, and video is stored only when asked for. "
        "Ask for video (--video), or fetch the pose model with 'bioview setup'."
    )


class GrowingFile:
    """A recording that is whole after every `append`, and does not exist before the first.

    Times are stored as seconds after `origin_s`. One thread uses it.
    """

    def __init__(
        self,
        path: Path,
        origin_s: float = 0.0,
        labels: Sequence[Label] = (),
        *,
        synthetic: bool = False,
        force: bool = False,
    ) -> None:
        self._tables = _Tables(path, origin_s)
        self._creation = self._tables.created(labels, synthetic, force)
        self._database: sqlite3.Connection | None = None

    def append(self, rows: Sequence[Row], events: Iterable[Event] = ()) -> None:
        if self._database is None:
            with self._creation as database:
                self._add(database, rows, events)
            with _writing(self._tables.path):
                self._database = layout.connect(self._tables.path, _READERS_PATIENCE_S)
        else:
            with _writing(self._tables.path), self._database:
                self._add(self._database, rows, events)

    def _add(
        self, database: sqlite3.Connection, rows: Sequence[Row], events: Iterable[Event]
    ) -> None:
        self._tables.add_frames(database, rows)
        self._tables.add_events(database, events)

    def close(self) -> None:
        if self._database:
            self._database.close()


@dataclass
class _Tables:
    """Turns frames, labels and events into rows on the file's clock."""

    path: Path
    origin_s: float
    frames: int = 0

    @contextmanager
    def created(
        self, labels: Sequence[Label], synthetic: bool, force: bool
    ) -> Iterator[sqlite3.Connection]:
        """A new file, which takes its name only when the block has ended well."""
        with _writing(self.path), written_whole(self.path) as partial:
            partial.write_bytes(b"")
            with closing(layout.connect(partial)) as database, database:
                database.executescript("PRAGMA journal_mode = MEMORY;" + layout.SCHEMA)
                database.execute("INSERT INTO about VALUES (?, 0, 0)", (bool(synthetic),))
                self._add_labels(database, labels)
                yield database
            check_output(self.path, force)
            # SQLite would apply the journal of a killed recording of the same name to this file.
            Path(f"{self.path}-journal").unlink(missing_ok=True)

    def add_frames(self, database: sqlite3.Connection, rows: Sequence[Row]) -> None:
        if self.frames + len(rows) > layout.MAX_FRAMES:
            raise BioviewError(
                f"{self.path} cannot hold more than {layout.MAX_FRAMES:,} frames. Start another."
            )
        numbered = list(enumerate(rows, self.frames))
        frames = [
            (number, self._shifted(frame.time_s), layout.packed(frame.joints_m), _others(frame))
            for number, (frame, _) in numbered
        ]
        pictures = [(number, jpeg) for number, (_, jpeg) in numbered if jpeg]
        places = [
            (number, *layout.to_place(frame.sight))
            for number, (frame, jpeg) in numbered
            if jpeg and frame.sight and frame.sight.sensed
        ]
        database.executemany("INSERT INTO frames VALUES (?, ?, ?, ?)", frames)
        database.executemany("INSERT INTO pictures VALUES (?, ?)", pictures)
        if places:
            database.execute(layout.PLACES)
            database.executemany("INSERT INTO places VALUES (?, ?, ?)", places)
        has_joints = any(joints for _, _, joints, _ in frames)
        most_bytes = max((len(others or b"") for *_, others in frames), default=0)
        database.execute(
            "UPDATE about SET has_joints = max(has_joints, ?), bystanders = max(bystanders, ?)",
            (has_joints, most_bytes // layout.BODY_BYTES),
        )
        self.frames += len(rows)

    def add_events(self, database: sqlite3.Connection, events: Iterable[Event]) -> None:
        """An event that has ended replaces the row that was written when it was decided."""
        for event in events:
            if event.decided_s >= self.origin_s:
                times_s = map(self._shifted, (event.start_s, event.end_s, event.decided_s))
                row = (event.action, *times_s, float(event.confidence), event.reason)
                database.execute("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?)", row)

    def _add_labels(self, database: sqlite3.Connection, labels: Sequence[Label]) -> None:
        rows = [
            (label.action, self._shifted(label.start_s), self._shifted(label.end_s))
            for label in labels
            if label.end_s >= self.origin_s
        ]
        database.executemany("INSERT INTO labels VALUES (?, ?, ?)", rows)

    def _shifted(self, time_s: float) -> float:
        return max(float(time_s) - self.origin_s, 0.0)


def _others(frame: Frame) -> bytes | None:
    if frame.others_m is None or np.isnan(frame.others_m).all():
        return None
    return layout.packed(frame.others_m[: layout.MAX_BYSTANDERS])


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        fixes = {
            "SQLITE_BUSY": "Close the program that has it open.",
            "SQLITE_READONLY_DBMOVED": "Move or rename a recording only after it has ended.",
        }
        name = getattr(error, "sqlite_errorname", "")
        fix = fixes.get(name, "Free some space, or choose another folder.")
        raise BioviewError(f"{path} could not be written: {error}. {fix}") from error
