"""Labels made in the app. They are kept in small labels files, so originals never change."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from bioview.core.errors import BioviewError
from bioview.core.events import Label
from bioview.core.files import home_folder
from bioview.formats.csv_text import write_csv
from bioview.formats.labels_file import HEADINGS, read_labels_file
from bioview.formats.options import naming

SUFFIX = ".labels.csv"


@dataclass(frozen=True)
class AppLabels:
    labels: tuple[Label, ...]
    subject: str | None = None
    is_stream: bool = True
    """False for a clip: one label, which covers the whole file."""


def _beside(recording: Path) -> Path:
    return recording.with_name(recording.name + SUFFIX)


def _apart(recording: Path) -> Path:
    """For a recording in a folder that cannot be written to."""
    key = hashlib.sha256(bytes(recording.resolve())).hexdigest()[:24]
    return home_folder() / "labels" / f"{key}{SUFFIX}"


def load_labels(recording: Path, duration_s: float = 0.0) -> AppLabels | None:
    """What was saved for a recording. A clip's label ends at `duration_s`."""
    with naming(recording):
        stored = next(filter(Path.is_file, (_apart(recording), _beside(recording))), None)
    if stored is None:
        return None
    rows, faults = read_labels_file(stored)
    if faults:
        raise BioviewError(faults[0])
    named = [row for row in rows if row.action]
    labels = tuple(Label(row.action, *(row.span_s or (0.0, duration_s))) for row in named)
    is_clip = len(named) == 1 and named[0].span_s is None
    return AppLabels(labels, next((row.subject for row in rows), None), not is_clip)


def save_labels(recording: Path, made: AppLabels) -> None:
    is_clip = not made.is_stream and len(made.labels) == 1
    rows = [
        (recording.name, label.action, made.subject, *(() if is_clip else _span_s(label)))
        for label in made.labels
    ] or [(recording.name, "", made.subject)]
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
