"""Labels made in the app. They are kept in small labels files, so originals never change."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from bioview.core.errors import BioviewError
from bioview.core.events import Label
from bioview.core.files import home_folder
from bioview.formats.csv_text import write_csv
from bioview.formats.labels_file import BACKGROUND, HEADINGS, read_labels_file
from bioview.formats.options import naming

_SUFFIX = ".labels.csv"


@dataclass(frozen=True)
class AppLabels:
    labels: tuple[Label, ...]
    subject: str | None = None
    is_stream: bool = True
    """False for a clip: one label, which covers the whole file. Without a label, a stream is
    all background, and a clip is left out of its data set."""


def _beside(recording: Path) -> Path:
    return recording.with_name(recording.name + _SUFFIX)


def _apart(recording: Path) -> Path:
    """For a recording in a folder that cannot be written to."""
    key = hashlib.sha256(os.fsencode(os.path.realpath(recording))).hexdigest()[:24]
    return home_folder() / "labels" / f"{key}{_SUFFIX}"


def has_labels(recording: Path) -> bool:
    return _stored(recording) is not None


def old_labels_note(written: Path) -> str:
    """For a file that has just been written, where an earlier one of its name was labelled."""
    if (stored := _stored(written)) is None:
        return ""
    return f"It takes over the labels in {stored}. Delete that file if they no longer fit."


def _stored(recording: Path) -> Path | None:
    places = _apart(recording), _beside(recording)
    return next(filter(os.path.isfile, places), None)


def load_labels(recording: Path, duration_s: float = 0.0) -> AppLabels | None:
    """What was saved for a recording. A clip's label ends at `duration_s`."""
    if (stored := _stored(recording)) is None:
        return None
    rows, faults = read_labels_file(stored)
    if faults:
        raise BioviewError(faults[0])
    named = [row for row in rows if row.action not in ("", BACKGROUND)]
    labels = tuple(Label(row.action, *(row.span_s or (0.0, duration_s))) for row in named)
    is_stream = any(row.span_s or row.action == BACKGROUND for row in rows)
    return AppLabels(labels, next((row.subject for row in rows), None), is_stream)


def save_labels(recording: Path, made: AppLabels) -> None:
    is_clip = not made.is_stream and len(made.labels) == 1
    rows = [
        (recording.name, label.action, made.subject, *(() if is_clip else _span_s(label)))
        for label in made.labels
    ] or [(recording.name, BACKGROUND if made.is_stream else "", made.subject)]
    apart = _apart(recording)
    try:
        write_csv(_beside(recording), HEADINGS, rows)
    except BioviewError:
        with naming(apart.parent):
            apart.parent.mkdir(parents=True, exist_ok=True)
        write_csv(apart, HEADINGS, rows)
    else:
        apart.unlink(missing_ok=True)


def _span_s(label: Label) -> tuple[float, float]:
    """A labels file wants a later end, which a label on a single frame lacks."""
    return float(label.start_s), float(max(label.end_s, label.start_s + 1e-6))


def forget_labels(recording: Path) -> None:
    """Go back to the labels that the recording or its data set has of its own."""
    for stored in _apart(recording), _beside(recording):
        with naming(stored):
            if stored.is_file():
                stored.unlink()
