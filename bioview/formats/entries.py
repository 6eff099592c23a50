"""What a data set says about one of its files, before the file is read."""

from dataclasses import dataclass, replace
from pathlib import Path

from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.formats.options import BadFile

_OVERRUN_S = 2.0
"""A label may end this long after its file, as when it was widened or rounded."""


@dataclass(frozen=True)
class Entry:
    """Without an action, a file whose `labels` are None is expected to hold its own, and one whose
    `labels` are empty is all background."""

    path: Path
    subject: str | None = None
    action: str | None = None
    """Of the whole file."""
    labels: tuple[Label, ...] | None = None
    are_clips: bool = False
    """Each label is a clip of its own, and the time between them is not background."""
    in_frames: bool = False
    """The labels count frames from 0, not seconds."""
    prefers_own_labels: bool = False
    """The action is only the name of a folder, so labels inside the file count for more."""


def to_takes(entry: Entry, recording: Recording, skipped: list[str]) -> list[Take]:
    """Labels that miss the recording are left out, each with a message in `skipped`."""
    if entry.prefers_own_labels and len(recording.labels) > 1:
        entry = replace(entry, action=None)
    if entry.action and not entry.labels:
        return [Take.clip(recording, entry.action, entry.subject)]
    if entry.labels is None and not recording.labels:
        raise BadFile("has no labels. Label it in the workbench, or list it in a labels.csv.")
    labels = recording.labels if entry.labels is None else _inside(entry, recording, skipped)
    if entry.labels and not labels:
        return []
    recording = replace(recording, notes=recording.notes + _overrun_notes(entry, recording))
    if entry.are_clips:
        cuts = ((recording.between(label.start_s, label.end_s), label) for label in labels)
        return [Take.clip(cut, label.action, entry.subject) for cut, label in cuts]
    if entry.action:
        labels = (Label(entry.action, 0.0, recording.duration_s), *labels)
    return [Take(recording, labels, entry.subject, is_stream=True)]


def _overrun_notes(entry: Entry, recording: Recording) -> tuple[str, ...]:
    """Such labels may count frames, or follow a clock that did not start at 0."""
    end_s = recording.duration_s
    if entry.in_frames or not any(
        label.start_s < end_s < label.end_s - _OVERRUN_S for label in entry.labels or ()
    ):
        return ()
    return ("A label runs on past its end. Check that labels are seconds from the first frame.",)


def _inside(entry: Entry, recording: Recording, skipped: list[str]) -> tuple[Label, ...]:
    labels = []
    for label in entry.labels or ():
        if entry.in_frames:
            frames = (min(int(f), len(recording) - 1) for f in (label.start_s, label.end_s))
            label = Label(label.action, *(float(recording.time_s[frame]) for frame in frames))
        start_s, end_s = max(label.start_s, 0.0), min(label.end_s, recording.duration_s)
        if start_s < end_s and recording.time_s[recording.index_at(end_s)] >= start_s:
            labels.append(Label(label.action, start_s, end_s))
        else:
            skipped.append(
                f"{entry.path} has no frames for '{label.action}' from {label.start_s:g} to "
                f"{label.end_s:g} s: it lasts {recording.duration_s:.2f} s. "
                "Give the label in seconds from the first frame."
            )
    return tuple(sorted(labels, key=lambda label: label.start_s))
