"""A data set that a labels file lists."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bioview.core.events import Label
from bioview.formats.entries import Entry
from bioview.formats.labels_file import BACKGROUND, Row, read_labels_file
from bioview.formats.subjects import folded, usual_spellings


def listed_entries(path: Path) -> tuple[list[Entry], list[str]]:
    """The entries, and a message for each row that cannot be used."""
    rows, skipped = read_labels_file(path)
    if not (rows or skipped):
        skipped.append(f"{path} lists no files under its header. Add a line for each.")
    actions = usual_spellings(row.action for row in rows)
    subjects = usual_spellings(row.subject for row in rows if row.subject)
    finder = _Finder(path.parent)
    by_file: dict[Path, list[Row]] = defaultdict(list)
    for row in rows:
        if not row.action:
            advice = f"Fill that in, or write {BACKGROUND} if the file shows none."
            skipped.append(f"{path}, line {row.line}, names no action. {advice}")
            continue
        row = replace(row, action=actions[row.action], subject=subjects.get(row.subject or ""))
        by_file[finder.find(row.file)].append(row)
    entries: list[Entry] = []
    for file, its_rows in by_file.items():
        if clash := _clash(its_rows):
            skipped.append(
                f"{path}, lines {clash}, disagree about {file}. Remove one of them, "
                "or give their seconds under the headings 'start' and 'end'."
            )
        else:
            entries += _entries(file, its_rows)
    return entries, skipped


def _clash(rows: list[Row]) -> str | None:
    """The lines that give one whole file to two actions or people, or that differ in other cells,
    which are likely times under headings such as début and fin."""
    whole = {(row.action, row.subject, row.unread): row.line for row in rows if row.span_s is None}
    return " and ".join(map(str, list(whole.values())[:2])) if len(whole) > 1 else None


def _entries(file: Path, rows: list[Row]) -> Iterator[Entry]:
    """One, unless people take turns in the file. Then each label is a clip of its own person."""
    people = list(dict.fromkeys(row.subject for row in rows if row.subject))
    shared = len(people) > 1
    by_subject: dict[str | None, list[Row]] = defaultdict(list)
    for row in rows:
        by_subject[row.subject if shared else next(iter(people), None)].append(row)
    for subject, own in by_subject.items():
        named = [row for row in own if row.action != BACKGROUND]
        labels = tuple(dict.fromkeys(Label(r.action, *r.span_s) for r in named if r.span_s))
        action = next((row.action for row in named if row.span_s is None), None)
        yield Entry(file, subject, action, labels, are_clips=shared)


class _Finder:
    """Finds files as Windows and macOS would, so that a labels file works on every system, and
    without the endings that those hide."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._found: dict[str, Path] = {}
        self._same: dict[str, Path] = {}
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, name: str) -> Path:
        """The same path for every way of writing one file."""
        if name not in self._found:
            path = self._folder / name
            if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on overlong names)
                path = self._loosely(self._folder / name.replace("\\", "/"))
            self._found[name] = self._same.setdefault(
                os.path.normcase(os.path.realpath(path)), path
            )
        return self._found[name]

    def _loosely(self, path: Path) -> Path:
        found = Path()
        for part in path.parts:
            exists = os.path.exists(found / part)  # noqa: PTH110
            found = found / part if exists else self._listing(found).get(folded(part), found / part)
        return found

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            try:
                paths = list(folder.iterdir())
            except OSError:
                paths = []
            stems = Counter(path.stem for path in paths)
            by_stem = {folded(path.stem): path for path in paths if stems[path.stem] == 1}
            self._listings[folder] = by_stem | {folded(path.name): path for path in paths}
        return self._listings[folder]
