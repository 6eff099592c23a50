"""Models, recordings and data sets from the names and paths that users give.

Video is imported only for files that hold pictures, so that skeletons never wait for OpenCV.
"""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from bioview.api.arrays import checked, checked_take
from bioview.core.errors import BioviewError
from bioview.core.evidence import PATHWAYS
from bioview.core.files import bundled, is_same_file
from bioview.core.progress import Progress, silent
from bioview.core.recording import Recording
from bioview.core.takes import DataSet
from bioview.formats.datasets import read_data_set
from bioview.formats.model_file import load_model
from bioview.formats.options import AS_FOUND, ReadOptions
from bioview.formats.reading import read_recording
from bioview.formats.subjects import subject_key
from bioview.recognition.model import Model
from bioview.recognition.training import PRESETS, usable
from bioview.sources.cameras import is_camera_url, shown
from bioview.sources.opening import file_of, is_device
from bioview.video.options import check_choice

BUNDLED_MODELS = ("starter", "demo")
_MOST_NOTES = 5

ModelLike = Model | str | Path
RecordingLike = Recording | str | Path
DataLike = DataSet | str | Path
Names = str | int | Iterable[object]
"""Several names or numbers, or one text with commas between them."""


def open_model(model: ModelLike) -> Model:
    """A model from its file, or "starter" or "demo"."""
    if isinstance(model, Model):
        return model
    if model not in BUNDLED_MODELS:
        return load_model(_path(model))
    starter = load_model(bundled("resources/starter.bvmodel"))
    if model == "starter":
        return starter
    # The demo's file holds only what it adds to the starter.
    return replace(starter, video=load_model(bundled("resources/demo.bvmodel")).video)


def open_recording(source: RecordingLike, options: ReadOptions = AS_FOUND) -> Recording:
    """Any readable file, or "demo". Pictures are not looked at yet."""
    if isinstance(source, Recording):
        return checked(source)
    if is_live(source):
        raise BioviewError(
            f"{shown(str(source))} is a live source, and this needs a file. "
            "Make one with 'bioview record', or use 'bioview detect'."
        )
    if isinstance(source, Iterable) and not isinstance(source, str):
        raise BioviewError(
            "This needs one file, and was given a list or an array. "
            "Give a path, or put your arrays in bioview.Recording(time_s, joints_m)."
        )
    return read_recording(file_of(source) if isinstance(source, str) else source, options)


def recording_for(
    model: Model,
    source: RecordingLike,
    options: ReadOptions = AS_FOUND,
    progress: Progress = silent,
) -> Recording:
    """A recording, seen as the model's training takes were seen."""
    recording = open_recording(source, options)
    if model.video and recording.pictures:
        from bioview.video.perception import perceive

        return perceive(recording, model.video.settings, progress)
    if model.video and recording.sights:
        return recording
    if not model.skeleton:
        raise BioviewError(
            f"{recording.name} has no video, and this model knows only "
            f"{' and '.join(model.pathways)}. Give a video, or use a model with a skeleton pathway."
        )
    return with_skeleton(recording, progress)


def with_skeleton(recording: Recording, progress: Progress = silent) -> Recording:
    """The recording with its own skeleton, or else with the pose model's."""
    if recording.joints_m is not None:
        return recording
    from bioview.video.perception import perceive
    from bioview.video.pose_files import pose_problem

    if problem := pose_problem():
        raise BioviewError(f"{recording.name} holds no skeleton. {problem}")
    return perceive(recording, progress=progress)


def open_data_set(
    data: DataLike,
    options: ReadOptions = AS_FOUND,
    subjects: Names | None = None,
    progress: Progress = silent,
) -> DataSet:
    """A labels file or a folder. Pictures are not looked at yet."""
    names = listed_subjects(subjects)
    if not isinstance(data, DataSet):
        return read_data_set(_path(data), options, names, progress)
    takes = data.takes
    if names is not None:
        wanted = set(map(subject_key, names))
        takes = tuple(take for take in takes if subject_key(take.subject) in wanted)
    return replace(data, takes=tuple(map(checked_take, takes)))


def perceived(
    data_set: DataSet,
    preset: str = "default",
    pathways: Sequence[str] | None = None,
    progress: Progress = silent,
    *,
    box: str = "auto",
) -> DataSet:
    """The data set as `train_model` needs it. Videos that cannot be decoded are skipped."""
    filmed = [take.recording for take in data_set.takes if take.recording.pictures]
    if not filmed:
        return data_set
    from bioview.video.perception import perceive_takes, seeing_for
    from bioview.video.pose_files import pose_problem

    seeing = seeing_for(preset, pathways, box)
    needs_pose = seeing.skeleton and any(recording.joints_m is None for recording in filmed)
    if needs_pose and pathways and (problem := pose_problem()):
        raise BioviewError(f"{filmed[0].name} holds no skeleton. {problem}")
    if not (needs_pose or seeing.features):
        return data_set
    takes, messages = perceive_takes(data_set.takes, seeing, progress)
    return replace(data_set, takes=tuple(takes), skipped=(*data_set.skipped, *messages))


def training_data(
    data: DataLike,
    options: ReadOptions = AS_FOUND,
    subjects: Names | None = None,
    preset: str = "default",
    pathways: Sequence[str] | None = None,
    progress: Progress = silent,
    *,
    box: str = "auto",
) -> DataSet:
    """The takes that can be learned from. Each of the others has a message in `skipped`."""
    check_choice("preset", preset, tuple(PRESETS))
    for name in pathways or ():
        check_choice("pathway", name, PATHWAYS)
    data_set = open_data_set(data, options, subjects, progress)
    data_set = perceived(data_set, preset, pathways, progress, box=box)
    takes, messages = usable(data_set.takes)
    skipped = (*data_set.skipped, *messages)
    if not takes:
        first = f" {skipped[0]}" if skipped else " Give a folder of labelled recordings."
        raise BioviewError(f"{data_name(data)} holds nothing to learn from.{first}")
    return replace(data_set, takes=tuple(takes), skipped=skipped)


def data_name(data: DataLike) -> str:
    return "The data set" if isinstance(data, DataSet) else str(data)


def is_live(source: RecordingLike) -> bool:
    return isinstance(source, str) and is_device(source)


def check_apart(source: RecordingLike, output: Path) -> None:
    if is_live(source):
        return
    file = source.path if isinstance(source, Recording) else Path(source)
    if output.exists() and is_same_file(output, file):
        raise BioviewError(f"{output} is the source itself. Write to another name.")


def _path(name: str | Path) -> Path:
    """A URL can hold a password, which a message about a missing file would print."""
    if isinstance(name, str) and is_camera_url(name):
        raise BioviewError(f"{shown(name)} is a URL, and this needs a file. Give its path.")
    return Path(name)


def listed(names: Names | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = str(names).split(",")
    return tuple(dict.fromkeys(filter(None, (str(name).strip() for name in names))))


def listed_subjects(names: Names | None) -> tuple[str, ...] | None:
    """An empty list, as from an unset shell variable, must not pass for "everyone"."""
    if (subjects := listed(names)) == ():
        raise BioviewError(
            "The list of subjects is empty. Name some, as in 1,3,5, or leave it out."
        )
    return subjects


def muted_in(model: Model, names: Names) -> tuple[str, ...]:
    muted = listed(names) or ()
    for name in muted:
        check_choice("pathway", name, tuple(model.pathways))
    if set(muted) == set(model.pathways):
        raise BioviewError("Every pathway of this model is muted. Leave at least one on.")
    return muted


def action_index(model: Model, action: str) -> int:
    check_choice("action", action, tuple(model.actions))
    return model.actions.index(action)


def warn(messages: Iterable[str]) -> None:
    """Pass on what the user should hear. Unless logging is set up, it goes to standard error."""
    for message in messages:
        logging.getLogger("bioview").warning("%s", message)


def warn_notes(recording: Recording) -> None:
    warn(f"{recording.name}: {note}" for note in recording.notes)


def warn_notes_of(data_set: DataSet) -> None:
    """What was assumed or mended in reading, without a line for each of a thousand files."""
    files: dict[str, list[str]] = {}
    for take in data_set.takes:
        for note in take.recording.notes:
            files.setdefault(note, []).append(take.recording.name)
    lines = [
        f"{first}{f' and {len(others)} more' if others else ''}: {note}"
        for note, (first, *others) in files.items()
    ]
    if (more := len(lines) - _MOST_NOTES) > 1:
        lines[_MOST_NOTES:] = [f"There are {more} more notes; 'bioview info FILE' shows a file's."]
    warn(lines)


def warn_skipped(messages: Iterable[str]) -> None:
    warn(f"Skipped: {message}" for message in messages)
