"""One visitor's takes, saved as they are made, and everything needed to forget them again.

A lesson is a folder: `lesson.json`, one recording for each take, a copy of any model of the user's
that it adds to, and under `models` a note of where each model made from it was saved.
"""

import hashlib
import json
import shutil
import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import cattrs

from bioview.core.errors import BioviewError
from bioview.core.events import Label
from bioview.core.files import home_folder, written_whole
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.formats.model_file import load_model, save_model
from bioview.formats.recording_file import read_bvrec
from bioview.formats.recording_file_writer import write_bvrec
from bioview.recognition.model import Model
from bioview.recognition.teaching_rounds import Example

STARTER = "starter"
OWN_MODEL = "base.bvmodel"
LONGEST_NAME = 40
MOST_TAKES = 500
SHORTEST_TAKE_S = 0.3


@dataclass(frozen=True)
class SavedTake:
    file: str
    action: str | None
    """None for movement that should be ignored."""
    start_s: float
    end_s: float
    kept: bool = True


@dataclass(frozen=True)
class Contents:
    name: str
    base: str | None = STARTER
    """What the lesson adds to: the starter, its own copy of a model, a data set, or nothing."""
    takes: tuple[SavedTake, ...] = ()


def lessons_folder() -> Path:
    return home_folder() / "lessons"


def checked_name(text: str) -> str:
    """The name of an action or a visitor, without stray spaces."""
    name = " ".join(text.split())
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise BioviewError(f"A name needs 1 to {LONGEST_NAME} printable characters. Type another.")
    return name


class Lesson:
    """Every change is on disk when its method returns. Any thread may make one."""

    def __init__(self, name: str, base: str | Model | None = STARTER) -> None:
        """A new lesson, which touches the disk with its first take."""
        self.folder = lessons_folder() / uuid.uuid4().hex[:12]
        if base is None or isinstance(base, str):
            self._own_model = None
        else:
            self._own_model, base = base, OWN_MODEL
        self.contents = Contents(checked_name(name), base)
        self.problem = ""
        """Why the lesson can no longer be used, if so. It can always be forgotten."""
        self._on_disk = False
        self._earlier: list[Contents] = []
        self._lock = threading.RLock()

    @classmethod
    def open(cls, folder: Path) -> "Lesson":
        lesson = cls(folder.name[:LONGEST_NAME])
        lesson.folder, lesson._on_disk = folder, True
        index = folder / "lesson.json"
        try:
            lesson.contents = cattrs.structure(json.loads(index.read_bytes()), Contents)
        except (OSError, ValueError, TypeError, cattrs.BaseValidationError):
            lesson.problem = f"{index} is missing or damaged. Forget this lesson, and teach anew."
        return lesson

    @property
    def name(self) -> str:
        return self.contents.name

    @property
    def counts(self) -> dict[str, int]:
        """The number of kept takes of each action."""
        return dict(Counter(t.action for t in self.contents.takes if t.kept and t.action))

    @property
    def has_own_model(self) -> bool:
        return self._own_model is not None or (self.folder / OWN_MODEL).is_file()

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def recording(self, take: SavedTake) -> Recording:
        return read_bvrec(self.folder / take.file)

    def take(self, saved: SavedTake) -> Take:
        """A short stream, and a subject of its own so that it is held out whole in training."""
        recording = replace(self.recording(saved), pictures=None)
        if saved.action is None:
            recording = recording.between(saved.start_s, saved.end_s)
        labels = (Label(saved.action, saved.start_s, saved.end_s),) if saved.action else ()
        return Take(recording, labels, saved.file, is_stream=True)

    def add(self, example: Example) -> SavedTake:
        """Save a take, with its pictures if it has any."""
        recording, action = example.recording, example.action and checked_name(example.action)
        if recording.joints_m is None or recording.duration_s < SHORTEST_TAKE_S:
            raise BioviewError("There is no skeleton to learn from there. Choose another moment.")
        if len(self.contents.takes) >= MOST_TAKES:
            raise BioviewError(f"A lesson holds at most {MOST_TAKES} takes. Start another.")
        first_s, last_s = recording.time_s[[0, -1]].tolist()
        span_s = max(example.start_s, first_s) - first_s, min(example.end_s, last_s) - first_s
        take = SavedTake(f"{uuid.uuid4().hex[:8]}.bvrec", action, *span_s)
        alone = replace(recording, others_m=None, labels=(), events=())
        with self._writing():
            write_bvrec(alone, self.folder / take.file, video=True)
            self._change(takes=(*self.contents.takes, take))
        return take

    def keep(self, takes: Iterable[SavedTake], kept: bool = True) -> None:
        """Keep or drop some takes. A dropped one stays in the lesson, unused."""
        files = {take.file for take in takes}
        self._edit(lambda take: take.file in files, kept=kept)

    def trim(self, take: SavedTake, start_s: float, end_s: float) -> None:
        start_s, end_s = max(start_s, 0), min(end_s, self.recording(take).duration_s)
        if not end_s - start_s >= SHORTEST_TAKE_S - 1e-6:
            raise BioviewError(f"A take lasts at least {SHORTEST_TAKE_S} s. Trim less, or drop it.")
        self._edit(lambda other: other.file == take.file, start_s=start_s, end_s=end_s)

    def rename_action(self, old: str, new: str) -> None:
        self._edit(lambda take: take.action == old, action=checked_name(new))

    def build_on(self, base: str | None) -> None:
        self._change(base=base)

    @property
    def own_model(self) -> Model:
        """The model that the base `OWN_MODEL` stands for."""
        return self._own_model or load_model(self.folder / OWN_MODEL)

    def undo(self) -> None:
        with self._lock:
            if self._earlier:
                undone = self.contents
                self._store(self._earlier[-1])
                remaining = {take.file for take in self._earlier.pop().takes}
                for file in {take.file for take in undone.takes} - remaining:
                    (self.folder / file).unlink(missing_ok=True)

    def export(self, path: Path, write: Callable[[Path], None]) -> None:
        """Write a file that is made from this lesson, so that it is forgotten along with it."""
        with self._writing(), written_whole(path) as partial:
            write(partial)
            (notes := self.folder / "models").mkdir(exist_ok=True)
            note = {"path": str(path.absolute()), "sha256": _digest(partial)}
            with written_whole(notes / f"{uuid.uuid4().hex[:8]}.json") as partial_note:
                partial_note.write_text(json.dumps(note), encoding="ascii")

    def forget(self) -> list[Path]:
        """Delete every take, and each saved model that is still what this lesson wrote."""
        with self._lock:
            removed = []
            try:
                for model in self._exported():
                    model.unlink()
                    removed.append(model)
                if self.folder.exists():
                    shutil.rmtree(self.folder)
                    removed.append(self.folder)
            except OSError as error:
                raise BioviewError(
                    f"{error.filename} could not be deleted: {error.strerror}. "
                    "Close whatever uses it, and forget the visitor again."
                ) from error
            self.contents, self._earlier = replace(self.contents, takes=()), []
            self.problem = f"{self.name} has been forgotten. Start a new lesson."
            return removed

    def _exported(self) -> Iterator[Path]:
        for file in sorted(self.folder.glob("models/[!.]*.json")):
            try:
                note = json.loads(file.read_bytes())
                path, digest = Path(note["path"]), note["sha256"]
            except (ValueError, KeyError, TypeError):
                continue  # A damaged note must not keep the takes from being deleted.
            if path.is_file() and _digest(path) == digest:
                yield path

    def _edit(self, chosen: Callable[[SavedTake], bool], **changes: Any) -> None:
        with self._lock:
            takes = self.contents.takes
            self._change(takes=tuple(replace(t, **changes) if chosen(t) else t for t in takes))

    def _change(self, **changes: Any) -> None:
        with self._lock:
            before, after = self.contents, replace(self.contents, **changes)
            if after != before:
                self._store(after)
                self._earlier.append(before)

    def _store(self, contents: Contents) -> None:
        if self._on_disk:
            with self._writing():
                self._write_index(contents)
        self.contents = contents

    def _write_index(self, contents: Contents) -> None:
        with written_whole(self.folder / "lesson.json") as partial:
            partial.write_text(json.dumps(asdict(contents), indent=1), encoding="ascii")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Hold the lock over a folder that exists. A forgotten one is never made again."""
        with self._lock:
            if self._on_disk and not self.folder.is_dir():
                self.problem = f"{self.name} has been forgotten. Start a new lesson."
            if self.problem:
                raise BioviewError(self.problem)
            if not self._on_disk:
                self._create()
            yield

    def _create(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise BioviewError(
                f"{self.folder} could not be made: {error.strerror}. "
                "Free some space, or set BIOVIEW_HOME to a folder of yours."
            ) from error
        if self._own_model:
            save_model(self._own_model, self.folder / OWN_MODEL)
        self._write_index(self.contents)
        self._on_disk = True


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
