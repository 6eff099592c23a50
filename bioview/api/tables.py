"""Contributions, answers and events as CSV files."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bioview.core.events import Event
from bioview.core.evidence import Explanation
from bioview.core.parts import PARTS
from bioview.formats.csv_text import write_csv
from bioview.live.event_rows import COLUMNS, event_row
from bioview.recognition.results import JudgedClip, moment_of

Explained = tuple[str, Sequence[str], Explanation]
"""A clip's name, the actions of its explanation, and that explanation."""


def write_contributions(explained: Iterable[Explained], path: Path) -> None:
    """A row for each cell and one for the baseline, so that an action's rows sum to its score."""
    write_csv(path, ("clip", "action", "part", "scale", "window", "value"), _rows(explained))


def write_clip_contributions(clips: Iterable[JudgedClip], path: Path) -> None:
    explained = (
        (clip.take.recording.name + moment_of(clip.take, clip.label), clip.analysis.actions, found)
        for clip in clips
        if (found := clip.analysis.explanation)
    )
    write_contributions(explained, path)


def write_answers(clips: Iterable[JudgedClip], path: Path) -> None:
    """A row for each tested clip, from which any score or the matrix can be worked out again."""
    header = ("file", "subject", "start", "end", "action", "answer", "known")
    rows = (
        (
            *(clip.take.recording.name, clip.take.subject, clip.label.start_s, clip.label.end_s),
            *(clip.label.action, clip.answer, clip.analysis.known),
        )
        for clip in clips
    )
    write_csv(path, header, rows)


def _rows(explained: Iterable[Explained]) -> Iterator[tuple[object, ...]]:
    for clip, actions, explanation in explained:
        for index, action in enumerate(actions):
            yield clip, action, "baseline", None, None, float(explanation.baseline[index])
            for part, values in zip(PARTS, explanation.cells(index).tolist(), strict=True):
                for span, value in zip(explanation.spans, values, strict=True):
                    yield clip, action, part.name, span.scale, span.window, value


def write_events(events: Iterable[tuple[str, Event]], path: Path) -> None:
    """Each event comes with the name of its file."""
    write_csv(path, COLUMNS, (event_row(event, file).values() for file, event in events))
