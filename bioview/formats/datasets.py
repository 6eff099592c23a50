"""Data sets: a labels file, a public set, a folder for each action, or labelled recordings."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bioview.core.errors import BioviewError
from bioview.core.progress import Progress, silent, tracked
from bioview.core.takes import DataSet, Take
from bioview.formats import app_labels
from bioview.formats.action_folders import by_folder, check_nesting, is_sorted_by_action
from bioview.formats.entries import Entry, to_takes
from bioview.formats.listed_set import listed_entries
from bioview.formats.options import AS_FOUND, Ambiguous, BadFile, ReadOptions, naming
from bioview.formats.public_sets import KTH, find_public_set, kth_entries
from bioview.formats.reading import SUFFIXES, VIDEO_SUFFIXES, read_original
from bioview.formats.subjects import (
    is_numbered_subject,
    subject_in_name,
    subject_key,
    usual_spellings,
)
from bioview.formats.text import check_count

MAX_FILES = 250_000

_LABELS_NAMES = ("labels.csv", "labels.tsv", "labels.txt")
_NOT_RECORDINGS = re.compile(
    r"[.~].*|__macosx|(.*\.)?labels\.\w+|(readme|licen[cs]e|notes?|copying)\b.*\.txt|"
    r"actionlabel\.txt|00sequences\.txt",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Plan:
    entries: list[Entry]
    skipped: list[str] = field(default_factory=list)
    test_subjects: tuple[str, ...] = ()


def read_data_set(
    path: Path | str,
    options: ReadOptions = AS_FOUND,
    subjects: Collection[str] | None = None,
    progress: Progress = silent,
) -> DataSet:
    """Read the takes of all subjects, or of some. A bad file is named in `skipped`."""
    path = Path(path)
    with naming(path):
        plan = _plan(path, options)
        check_count(len(plan.entries), MAX_FILES, "files")
        entries = _with_app_labels(plan)
        takes = _read(
            _of_subjects(entries, subjects, plan.skipped), options, plan.skipped, progress
        )
        if not (takes := _spelled_alike(takes, entries)):
            raise _nothing_usable(plan.skipped)
    present = {take.subject for take in takes}
    tested = tuple(subject for subject in plan.test_subjects if subject in present)
    return DataSet(tuple(takes), tuple(plan.skipped), tested)


def recordings_in(folder: Path) -> list[Path]:
    """Every file in a folder and below it whose name says that it may be a recording."""
    found: list[Path] = []
    visited, count = set(), 0
    for parent, folders, files in os.walk(folder, followlinks=True):
        visited.add(Path(parent).resolve())
        folders[:] = [
            name
            for name in folders
            if not _NOT_RECORDINGS.fullmatch(name) and Path(parent, name).resolve() not in visited
        ]
        with naming(folder):
            check_count(count := count + len(files) + 1, 2 * MAX_FILES, "or more files")
        found += [
            Path(parent, name)
            for name in files
            if name.lower().endswith(SUFFIXES) and not _NOT_RECORDINGS.fullmatch(name)
        ]
    return sorted(found)


def _plan(path: Path, options: ReadOptions) -> _Plan:
    path.stat()
    if path.name.lower() in ("00sequences.txt", "actionlabel.txt"):
        return _folder_plan(path.parent, options)
    if path.suffix.lower() in (".bvrec", *VIDEO_SUFFIXES) and path.is_file():
        return _Plan([Entry(path)])
    if not path.is_dir():
        return _Plan(*listed_entries(path))
    children = {child.name.lower(): child for child in path.iterdir()}
    if labels := next((children[name] for name in _LABELS_NAMES if name in children), None):
        return _listed_plan(labels)
    inside = [child for name, child in children.items() if not _NOT_RECORDINGS.fullmatch(name)]
    if len(inside) == 1 and _holds_a_set(inside[0]):
        return _plan(inside[0], options)
    return _folder_plan(path, options)


def _listed_plan(labels: Path) -> _Plan:
    """What a folder's labels file lists, and whatever else there was labelled in the app."""
    entries, skipped = listed_entries(labels)
    listed = {os.path.realpath(entry.path) for entry in entries}
    labelled = filter(app_labels.has_labels, recordings_in(labels.parent))
    return _Plan(
        entries + [Entry(f) for f in labelled if os.path.realpath(f) not in listed], skipped
    )


def _holds_a_set(only_child: Path) -> bool:
    """Unpacking an archive often puts a data set one folder down. That folder is not a set's only
    subject, nor its only action with the files of s01, s02 and so on."""
    if only_child.is_symlink() or not only_child.is_dir():
        return False
    children = list(only_child.iterdir())
    if any(child.name.lower() in _LABELS_NAMES for child in children):
        return True
    return not is_numbered_subject(only_child.name) and any(
        not is_numbered_subject(folder.name) or any(map(Path.is_dir, folder.iterdir()))
        for folder in filter(Path.is_dir, children)
    )


def _folder_plan(folder: Path, options: ReadOptions) -> _Plan:
    files = recordings_in(folder)
    if not (found := find_public_set(files)):
        check_nesting(entries := [by_folder(folder, Entry(file)) for file in files])
        return _Plan(entries)
    public, entries = found
    homes = {entry.path.parent for entry in entries}
    others = [file for file in files if not public.entry(file)]
    if is_sorted_by_action(folder, entries):
        entries = [by_folder(folder, entry) for entry in entries + list(map(Entry, others))]
    else:
        others = [file for file in others if file.parent in homes or app_labels.has_labels(file)]
        entries += [Entry(file, subject_in_name(file.stem)) for file in others]
    if public is KTH:
        entries = kth_entries(entries, folder, options.scenario)
    return _Plan(entries, [], tuple(map(str, public.test_subjects)))


def _with_app_labels(plan: _Plan) -> list[Entry]:
    """Labels made in the app replace all that the data set says about their file."""
    entries: list[Entry] = []
    replaced = set()
    for entry in plan.entries:
        try:
            made = app_labels.load_labels(entry.path)
        except BioviewError as error:
            plan.skipped.append(str(error))
            continue
        if made is None:
            entries.append(entry)
        elif entry.path not in replaced:
            replaced.add(entry.path)
            subject = made.subject or entry.subject
            if made.is_stream:
                entries.append(Entry(entry.path, subject, labels=made.labels))
            elif made.labels:
                entries.append(Entry(entry.path, subject, made.labels[0].action))
            else:
                plan.skipped.append(f"{entry.path} is not labelled, or was left out in the app.")
    return entries


def _spelled_alike(takes: list[Take], entries: Sequence[Entry]) -> list[Take]:
    """Or else Wave would be told from wave, and Anna would train a model that is tested on anna.

    Every entry has a say, so that a name does not change with the subjects who are chosen.
    """
    listed = [entry.action for entry in entries if entry.action]
    listed += [label.action for entry in entries for label in entry.labels or ()]
    recorded = {label.action for take in takes for label in take.labels}
    actions = usual_spellings(listed + sorted(recorded.difference(listed)))
    subjects = usual_spellings(entry.subject for entry in entries if entry.subject)

    def respelled(take: Take) -> Take:
        labels = tuple(replace(label, action=actions[label.action]) for label in take.labels)
        recording = replace(take.recording, labels=labels)
        return Take(recording, labels, subjects.get(take.subject or ""), take.is_stream)

    return list(map(respelled, takes))


def _of_subjects(
    entries: list[Entry], subjects: Collection[str] | None, skipped: list[str]
) -> list[Entry]:
    if subjects is None or not entries:
        return entries
    wanted = {subject_key(subject): str(subject) for subject in subjects}
    kept = [entry for entry in entries if entry.subject and subject_key(entry.subject) in wanted]
    known = sorted({e.subject for e in entries if e.subject}, key=lambda name: (len(name), name))
    present = set(map(subject_key, known))
    absent = ", ".join(given for subject, given in wanted.items() if subject not in present)
    advice = f"Choose from {', '.join(known[:40])}." if known else "Add a 'subject' column."
    if not kept:
        raise BadFile(f"has no subject {absent}. {advice}")
    if absent:
        skipped.append(f"The data set has no subject {absent}. {advice}")
    return kept


def _read(
    entries: Sequence[Entry], options: ReadOptions, skipped: list[str], progress: Progress
) -> list[Take]:
    takes: list[Take] = []
    question = None
    for entry in tracked(entries, "Reading", progress):
        try:
            with naming(entry.path):
                takes += to_takes(entry, read_original(entry.path, options), skipped)
        except BioviewError as error:
            skipped.append(str(error))
            question = question or (error if isinstance(error, Ambiguous) else None)
    if question and not takes:
        raise question
    return takes


def _nothing_usable(skipped: Sequence[str]) -> BadFile:
    if not skipped:
        return BadFile(
            "holds no recordings. Give a labels file, a folder with a subfolder for each action, "
            "or a public data set."
        )
    others = f" (and {len(skipped) - 1} more like it)" if len(skipped) > 1 else ""
    return BadFile(f"holds nothing that can be used{others}: {skipped[0]}")
