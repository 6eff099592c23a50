"""Saying what a file holds, and writing it in another format."""

import os
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from bioview.api.inputs import (
    AS_FOUND,
    BUNDLED_MODELS,
    ModelLike,
    RecordingLike,
    check_apart,
    open_data_set,
    open_model,
    open_recording,
    warn,
    warn_notes,
    with_skeleton,
)
from bioview.core.body import JOINT_COUNT, JOINT_NAMES
from bioview.core.errors import BioviewError
from bioview.core.files import check_output
from bioview.core.parts import PARTS
from bioview.core.progress import Progress, silent
from bioview.core.recording import Recording, Rows
from bioview.core.takes import DataSet
from bioview.formats.app_labels import old_labels_note
from bioview.formats.joint_table import write_joint_table
from bioview.formats.options import ReadOptions
from bioview.formats.recording_file_writer import write_bvrec
from bioview.recognition.model import Model

_BLOCK_FRAMES = 10_000


def info(
    file: RecordingLike | ModelLike | DataSet,
    *,
    options: ReadOptions = AS_FOUND,
    progress: Progress = silent,
) -> dict[str, Any]:
    """What a recording, a model or a data set holds, ready for JSON. `kind` says which it is."""
    if isinstance(file, Recording):
        return _recording_info(open_recording(file))
    if isinstance(file, Model):
        return _model_info(file)
    if isinstance(file, DataSet) or _names_data_set(file):
        return _data_set_info(open_data_set(file, options, progress=progress))
    if _names_model(file):
        return _model_info(open_model(file))
    return _recording_info(open_recording(file, options))


def convert(
    source: RecordingLike,
    output: str | Path,
    *,
    video: bool = False,
    options: ReadOptions = AS_FOUND,
    force: bool = False,
    progress: Progress = silent,
) -> None:
    """Write a recording (.bvrec) or a joint table (.csv). A video's skeleton comes from its pose.

    Pictures are stored only with `video`, and only in a recording.
    """
    path = Path(output)
    is_table = _is_table(path, video)
    check_output(path, force)
    check_apart(source, path)
    recording = _to_store(open_recording(source, options), video, progress)
    if is_table:
        write_joint_table(recording, path)
    else:
        write_bvrec(recording, path, video=video, progress=progress)
    warn_notes(recording)
    if note := old_labels_note(path):
        warn([f"{path} was labelled before. {note}"])
    if is_table and (recording.labels or recording.others_m is not None):
        warn([f"{path} holds one body and no labels. Convert to .bvrec to keep everything."])
    if recording.pictures and not (video or is_table):
        warn([f"{path} holds the skeleton and no pictures. Add --video to store them too."])


def _is_table(path: Path, video: bool) -> bool:
    if path.suffix.lower() not in (".bvrec", ".csv"):
        raise BioviewError(f"{path} is of no kind that bioview writes. End it in .bvrec or .csv.")
    if video and path.suffix.lower() == ".csv":
        raise BioviewError(f"{path} cannot hold video. End it in .bvrec, or leave out --video.")
    return path.suffix.lower() == ".csv"


def _to_store(recording: Recording, video: bool, progress: Progress) -> Recording:
    if video and recording.pictures:
        if recording.joints_m is not None:
            return recording
        from bioview.video.pose_files import pose_problem

        return recording if pose_problem() else with_skeleton(recording, progress)
    recording = with_skeleton(recording, progress)
    if not _seen(recording.joints_m, len(recording)).any():
        raise BioviewError(
            f"{recording.name} shows nobody, so there is no skeleton to write. "
            "Give a file with one person in view."
        )
    return recording


def _names_data_set(file: str | Path) -> bool:
    is_folder = os.path.isdir(file)  # noqa: PTH112 (Path.is_dir raises on overlong names)
    return file not in BUNDLED_MODELS and (is_folder or Path(file).name.lower() == "labels.csv")


def _names_model(file: str | Path) -> bool:
    """A model may be saved under any name. The demo is one too, but as a FILE it is a recording."""
    if file in BUNDLED_MODELS:
        return file != "demo"
    if Path(file).suffix.lower() == ".bvmodel":
        return True
    try:
        return Path(file).is_file() and zipfile.Path(file, "model.json").exists()
    except (OSError, zipfile.BadZipFile):
        return False


def _seen(bodies_m: Rows | None, frames: int) -> np.ndarray:
    """Bodies x joints: whether each is ever seen. A long file is read a block at a time."""
    if bodies_m is None or not frames:
        return np.zeros((1, JOINT_COUNT), bool)
    blocks = (bodies_m[start : start + _BLOCK_FRAMES] for start in range(0, frames, _BLOCK_FRAMES))
    seen = [np.isfinite(block[..., 0]).any(axis=0) for block in blocks]
    return np.any(seen, axis=0).reshape(-1, JOINT_COUNT)


def _recording_info(recording: Recording) -> dict[str, Any]:
    (joints,) = _seen(recording.joints_m, len(recording))
    others = _seen(recording.others_m, len(recording))
    return {
        "kind": "recording",
        "frames": len(recording),
        "duration": recording.duration_s,
        "rate": recording.rate_hz,
        "joints": int(joints.sum()),
        "joint_names": [name for name, seen in zip(JOINT_NAMES, joints, strict=True) if seen],
        "people": int(joints.any() + others.any(axis=1).sum()),
        "has_video": recording.pictures is not None,
        "labels": [
            {"action": label.action, "start": float(label.start_s), "end": float(label.end_s)}
            for label in recording.labels
        ],
        "events": len(recording.events),
        "synthetic": recording.synthetic,
        "notes": list(recording.notes),
    }


def _model_info(model: Model) -> dict[str, Any]:
    weights = model.skeleton.clip_weights.sum(axis=1).tolist() if model.skeleton else []
    return {
        "kind": "model",
        "actions": list(model.actions),
        "preset": model.preset,
        "pathways": list(model.pathways),
        "history": float(model.history_s),
        "weights": {part.name: weight for part, weight in zip(PARTS, weights, strict=False)},
        "synthetic": model.synthetic,
    }


def _data_set_info(data_set: DataSet) -> dict[str, Any]:
    takes = data_set.takes
    return {
        "kind": "data set",
        "files": len(takes),
        "duration": sum(take.recording.duration_s for take in takes),
        "actions": dict(Counter(label.action for take in takes for label in take.labels)),
        "subjects": dict(Counter(take.subject for take in takes if take.subject)),
        "has_video": any(take.recording.pictures for take in takes),
        "skipped": list(data_set.skipped),
    }
