"""What a folder holds before anything is learned from it: files, labels, flags and faults."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from bioview.api.inputs import AS_FOUND, open_data_set
from bioview.core.errors import BioviewError
from bioview.core.progress import Progress, silent
from bioview.core.takes import DataSet, Take
from bioview.formats.app_labels import AppLabels, has_labels, load_labels
from bioview.formats.datasets import recordings_in
from bioview.formats.listed_set import listed_entries
from bioview.formats.options import Ambiguous, ReadOptions
from bioview.formats.quality import Flag, flag_takes
from bioview.formats.subjects import subject_in_name
from bioview.recognition.splits import actions_of, natural_key, subjects_of
from bioview.recognition.training import usable


@dataclass(frozen=True)
class SurveyedFile:
    path: Path
    labelled: AppLabels
    """Whether by the data set or in the app. A file that takes no part has no labels."""
    flags: tuple[Flag, ...] = ()
    is_shared: bool = False
    """Several subjects take turns in it, which labels made in the app cannot say."""
    is_edited: bool = False


@dataclass(frozen=True, eq=False)
class Survey:
    path: Path
    data_set: DataSet
    files: tuple[SurveyedFile, ...]

    def counts(self) -> tuple[list[str], list[str | None], list[list[int]]]:
        """The actions, the subjects, and how many examples each subject has of each action."""
        takes = self.data_set.takes
        found = Counter((label.action, take.subject) for take in takes for label in take.labels)
        unknown = [None] if any(not take.subject for take in takes) else []
        actions, subjects = actions_of(takes), [*subjects_of(takes), *unknown]
        return actions, subjects, [[found[name, who] for who in subjects] for name in actions]

    def name_of(self, file: Path) -> str:
        """Its path from the folder, or from the folder of the labels file."""
        for folder in self.path, self.path.parent:
            if file != folder and file.is_relative_to(folder):
                return str(file.relative_to(folder))
        return str(file)


def survey(path: Path, options: ReadOptions = AS_FOUND, progress: Progress = silent) -> Survey:
    """Unlike training, this accepts a folder in which nothing is labelled yet."""
    try:
        data_set = open_data_set(path, options, progress=progress)
    except BioviewError as error:
        if isinstance(error, Ambiguous) or not _candidates(path):
            raise
        data_set = DataSet((), (str(error),))
    progress("Checking quality", 0, 0)
    by_file: dict[Path, list[tuple[Take, tuple[Flag, ...]]]] = defaultdict(list)
    for take, flags in zip(data_set.takes, flag_takes(data_set.takes), strict=True):
        by_file[take.recording.path or path].append((take, flags))
    files = [_used(file, flagged) for file, flagged in by_file.items()]
    known = {file.resolve() for file in by_file}
    files += [_unused(file) for file in _candidates(path) if file.resolve() not in known]
    files.sort(key=lambda file: natural_key(str(file.path)))
    return Survey(path, _without_empty_skeletons(data_set), tuple(files))


def _candidates(path: Path) -> list[Path]:
    """Files that take no part are listed too, so that they can be labelled or brought back."""
    if path.is_dir():
        listings = [child for child in path.iterdir() if child.stem.lower() == "labels"]
        listed = (
            file for listing in listings if listing.is_file() for file in _candidates(listing)
        )
        return list({file.resolve(): file for file in (*recordings_in(path), *listed)}.values())
    if path.suffix.lower() == ".bvrec" and path.is_file():
        return [path]
    try:
        return list(dict.fromkeys(entry.path for entry in listed_entries(path)[0]))
    except BioviewError:
        return []


def _used(file: Path, flagged: list[tuple[Take, tuple[Flag, ...]]]) -> SurveyedFile:
    takes = [take for take, _ in flagged]
    labels = tuple(label for take in takes for label in take.labels)
    is_stream = takes[0].is_stream or len(takes) > 1 or takes[0].recording.time_s[0] > 0
    return SurveyedFile(
        file,
        AppLabels(labels, takes[0].subject, bool(is_stream)),
        tuple(flag for _, flags in flagged for flag in flags),
        len(subjects_of(takes)) > 1,
        has_labels(file),
    )


def _unused(file: Path) -> SurveyedFile:
    try:
        made = load_labels(file)
    except BioviewError:  # The data set has named it among the skipped.
        made = None
    labelled = made or AppLabels((), subject_in_name(file.stem), is_stream=False)
    return SurveyedFile(file, labelled, is_edited=has_labels(file))


def _without_empty_skeletons(data_set: DataSet) -> DataSet:
    """As training would. Whether a video shows anyone is not known until it is perceived."""
    filmed = [take for take in data_set.takes if take.recording.pictures]
    kept, messages = usable([take for take in data_set.takes if not take.recording.pictures])
    return replace(data_set, takes=(*filmed, *kept), skipped=(*data_set.skipped, *messages))
