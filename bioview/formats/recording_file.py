"""Read a .bvrec recording: its times at once, and its joints and pictures as they are needed."""

import math
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, overload

import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.body import nobody
from bioview.core.errors import BioviewError
from bioview.core.events import Event, Label
from bioview.core.recording import Recording, Rows
from bioview.core.sight import Sight
from bioview.formats import recording_file_layout as layout

_READ_AT_ONCE_FRAMES = 20_000
_PICTURES_A_QUERY = 16
_NOT_OURS = "is not a bioview recording. Open the original file, or make one with 'bioview record'."


def read_bvrec(path: Path) -> Recording:
    with _reading(path) as database:
        # One transaction, so that a file that is still being recorded is read at one instant.
        database.execute("BEGIN")
        _check_version(path, database)
        time_s = _times(path, database)
        synthetic, has_joints, bystanders = _about(database)
        has_video = database.execute("SELECT 1 FROM pictures LIMIT 1").fetchone()
        has_places = database.execute("PRAGMA table_info(places)").fetchall()
        labels, events = _labels(database, float(time_s[-1])), _events(database)
    place, count = path.absolute(), len(time_s)
    return Recording(
        time_s,
        _rows(_Bodies(place, count, "joints", ())) if has_joints else None,
        _rows(_Bodies(place, count, "others", (bystanders,))) if bystanders else None,
        _Pictures(place, count) if has_video else None,
        _Places(place, range(count)) if has_video and has_places else None,
        labels=labels,
        events=events,
        path=path,
        synthetic=synthetic,
    )


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection for one query or two, so that any thread can read and no lock is held."""
    try:
        with closing(layout.connect(path)) as database:
            yield database
    except (sqlite3.Error, ValueError, TypeError) as error:
        raise BioviewError(f"{path} {_cause(path, error)}") from error


def _cause(path: Path, error: Exception) -> str:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if not path.is_file():
        return "is not there, or is not a file. Check its name."
    if code == sqlite3.SQLITE_NOTADB:
        return _NOT_OURS
    if code == sqlite3.SQLITE_BUSY:
        return "is locked by another program. Close it there, and try again."
    if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
        return "cannot be opened. Copy it, and any -journal file beside it, to a folder of yours."
    return f"is damaged or cut short ({error}). Copy it again from where it was recorded."


def _check_version(path: Path, database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != layout.APPLICATION_ID:
        raise BioviewError(f"{path} {_NOT_OURS}")
    if (version := database.execute("PRAGMA user_version").fetchone()[0]) > layout.VERSION:
        raise BioviewError(
            f"{path} was written by a newer bioview (format {version}; this one reads "
            f"{layout.VERSION}). Update bioview to open it."
        )


def _times(path: Path, database: sqlite3.Connection) -> Floats:
    (last,) = database.execute("SELECT max(frame) FROM frames").fetchone()
    if last is None:
        raise ValueError("it has no frames")
    if last >= layout.MAX_FRAMES:
        raise BioviewError(
            f"{path} has more than {layout.MAX_FRAMES:,} frames, which is the most that bioview "
            "opens. Record shorter stretches."
        )
    query = database.execute("SELECT frame, time_s FROM frames ORDER BY time_s")
    table = np.fromiter(query, [("frame", np.int64), ("time_s", np.float64)])
    if not np.array_equal(table["frame"], np.arange(last + 1)):
        raise ValueError("frames are missing or out of order")
    if not np.isfinite(table["time_s"]).all():
        raise ValueError("a frame has no time")
    return table["time_s"] - table["time_s"][0]


def _about(database: sqlite3.Connection) -> tuple[bool, bool, int]:
    query = "SELECT synthetic, has_joints, bystanders FROM about"
    synthetic, has_joints, bystanders = database.execute(query).fetchone()
    if bystanders not in range(layout.MAX_BYSTANDERS + 1):
        raise ValueError("the number of people is wrong")
    return bool(synthetic), bool(has_joints), bystanders


def _labels(database: sqlite3.Connection, last_s: float) -> tuple[Label, ...]:
    """Labels are written first, so a recording that was stopped early has some past its end."""
    query = "SELECT action, start_s, end_s FROM labels WHERE start_s <= ? ORDER BY rowid"
    return tuple(
        Label(str(action), _finite(start_s), min(_finite(end_s), last_s))
        for action, start_s, end_s in database.execute(query, (last_s,))
    )


def _events(database: sqlite3.Connection) -> tuple[Event, ...]:
    query = "SELECT action, start_s, end_s, decided_s, confidence, reason FROM events ORDER BY 4"
    return tuple(
        Event(str(action), _finite(start), _finite(end), _finite(decided), _finite(sure), str(why))
        for action, start, end, decided, sure, why in database.execute(query)
    )


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError("a label or event has no time")
    return value


@dataclass(frozen=True)
class _Bodies:
    """One column of bodies, read from the file a slice at a time."""

    path: Path
    frames: int
    column: str
    people: tuple[int, ...]

    def __getitem__(self, rows: slice, /) -> Floats:
        wanted = range(self.frames)[rows]
        if not wanted:
            return nobody(0, *self.people)
        first, last = sorted((wanted[0], wanted[-1]))
        return self._read(first, last)[:: wanted.step]

    def _read(self, first: int, last: int) -> Floats:
        query = f"SELECT {self.column} FROM frames WHERE frame BETWEEN ? AND ? ORDER BY frame"
        empty = nobody(*self.people).astype(layout.COORDINATE).tobytes()
        packed = bytearray()
        with _reading(self.path) as database:
            for (blob,) in database.execute(query, (first, last)):
                size = len(blob or b"")
                if size % layout.BODY_BYTES or size > len(empty):
                    raise ValueError("a body has the wrong size")
                packed += (blob or b"") + empty[size:]
            shape = (last - first + 1, *nobody(*self.people).shape)
            bodies_m = np.frombuffer(packed, layout.COORDINATE).reshape(shape)
        bodies_m[np.isinf(bodies_m)] = np.nan
        return bodies_m


def _rows(bodies: _Bodies) -> Rows:
    return bodies[:] if bodies.frames <= _READ_AT_ONCE_FRAMES else bodies


@dataclass(frozen=True)
class _Places(Sequence[Sight]):
    """Where a depth sensor placed people in the pictures. A slice reads nothing until used."""

    path: Path
    frames: range

    def __len__(self) -> int:
        return len(self.frames)

    @overload
    def __getitem__(self, index: int) -> Sight: ...

    @overload
    def __getitem__(self, index: slice) -> Self: ...

    def __getitem__(self, index: int | slice) -> Sight | Self:
        if isinstance(index, slice):
            return type(self)(self.path, self.frames[index])
        frame = self.frames[index]
        return next(iter(_Places(self.path, range(frame, frame + 1))))

    def __iter__(self) -> Iterator[Sight]:
        ends = sorted((self.frames.start, self.frames.stop))
        with _reading(self.path) as database:
            query = "SELECT frame, joints, boxes FROM places WHERE frame BETWEEN ? AND ?"
            found = {row[0]: layout.from_place(*row[1:]) for row in database.execute(query, ends)}
        return (found.get(frame) or Sight(None, sensed=True) for frame in self.frames)


@dataclass(frozen=True)
class _Pictures:
    """Yields a picture for every frame: its own, else the last before it, else the first of all."""

    path: Path
    frames: int

    def __call__(self, first: int) -> Iterator[Picture]:
        for start in range(first, self.frames, _PICTURES_A_QUERY):
            with _reading(self.path) as database:
                frames = range(start, min(start + _PICTURES_A_QUERY, self.frames))
                jpegs = [self._jpeg(database, frame) for frame in frames]
            yield from map(self._decoded, jpegs)

    @staticmethod
    def _jpeg(database: sqlite3.Connection, frame: int) -> bytes:
        query = (
            "SELECT jpeg FROM pictures WHERE frame <= max(?, (SELECT min(frame) FROM pictures)) "
            "ORDER BY frame DESC LIMIT 1"
        )
        return database.execute(query, (frame,)).fetchone()[0]

    def _decoded(self, jpeg: bytes) -> Picture:
        try:
            return layout.from_jpeg(jpeg)
        except (ValueError, TypeError) as error:
            raise BioviewError(f"{self.path} {_cause(self.path, error)}") from error
