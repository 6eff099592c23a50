"""Labelled recordings, as training and evaluation see them."""

from collections.abc import Iterable
from dataclasses import dataclass

from bioview.core.events import Label
from bioview.core.recording import Recording


@dataclass(frozen=True, eq=False)
class Take:
    """One file of a data set.

    A *clip* is one action from end to end, and has that one label. In a *stream*, the time outside
    every label is background; a stream without labels is all background.
    """

    recording: Recording
    labels: tuple[Label, ...]
    subject: str | None = None
    is_stream: bool = False

    @classmethod
    def clip(cls, recording: Recording, action: str, subject: str | None = None) -> "Take":
        start_s, end_s = float(recording.time_s[0]), float(recording.time_s[-1])
        return cls(recording, (Label(action, start_s, end_s),), subject)

    def cut(self, label: Label) -> Recording:
        return self.recording.between(label.start_s, label.end_s)


def label_lengths_s(takes: Iterable[Take]) -> dict[str, list[float]]:
    """For each action, in order of first appearance."""
    lengths_s: dict[str, list[float]] = {}
    for label in (label for take in takes for label in take.labels):
        lengths_s.setdefault(label.action, []).append(label.end_s - label.start_s)
    return lengths_s


@dataclass(frozen=True, eq=False)
class DataSet:
    takes: tuple[Take, ...]
    skipped: tuple[str, ...] = ()
    """One message for each file or label that could not be used, with its name and the cause."""
    test_subjects: tuple[str, ...] = ()
    """Those that a public set's usual protocol tests on."""
