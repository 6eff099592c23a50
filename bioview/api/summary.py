"""An evaluation in words, tables and JSON. The terminal, the report and the window share these."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from bioview import __version__
from bioview.recognition.causes import Stability, weight_stability
from bioview.recognition.intervals import Share
from bioview.recognition.results import FUSED, Evaluation, JudgedStream, file_name
from bioview.recognition.scoring import EventScore
from bioview.recognition.splits import subjects_of

NO_ANSWER = "(no answer)"
IDEA_CAUTION = "An idea that was found on these subjects needs new ones to prove it."

Row = tuple[str | Share, ...]


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: Sequence[Row]


def facts(evaluation: Evaluation) -> dict[str, str]:
    """What it takes to get the same figures again."""
    recipe = evaluation.recipe
    options = recipe.video_options if recipe.preset == "paper" else None
    has_video = any(model.video for model in evaluation.models)
    found = {
        "Data": evaluation.source + " (synthetic)" * evaluation.synthetic,
        "Split": evaluation.split.description,
        "Preset": recipe.preset,
        "Pathways": ", ".join(evaluation.pathways),
        "Video": f"{options.scenario}, {options.attention}" if options and has_video else "",
        "Trained without": ", ".join(recipe.left_out),
        "Seed": str(evaluation.seed),
        "Version": f"bioview {__version__}",
    }
    return {name: text for name, text in found.items() if text}


def headlines(evaluation: Evaluation) -> dict[str, Share]:
    found = {f"Accuracy by {_unit(evaluation)}": evaluation.accuracy()}
    if evaluation.by_frame:
        found["Accuracy by frame"] = evaluation.frame_accuracy()
    if evaluation.streams:
        found["Event F1"] = evaluation.event_shares()["f1"]
    return found


def pathway_table(evaluation: Evaluation) -> Table:
    names = evaluation.pathways + [FUSED] * (len(evaluation.pathways) > 1)
    measures: dict[str, Callable[[str], Share]] = {f"By {_unit(evaluation)}": evaluation.accuracy}
    if evaluation.by_frame:
        measures["By frame"] = evaluation.frame_accuracy
    rows: list[Row] = [(name, *(measure(name) for measure in measures.values())) for name in names]
    return Table("Pathways", ("Pathway", *measures), rows)


def event_table(evaluation: Evaluation) -> Table:
    if not evaluation.streams:
        return Table("Events in streams", (), [])
    score, shares = evaluation.event_score, evaluation.event_shares()
    delay_s = score.median_delay_s
    rows: list[Row] = [
        *((name.capitalize(), value) for name, value in shares.items()),
        ("Hits, misses, false alarms", f"{score.hits}, {score.misses}, {score.false_alarms}"),
        ("False alarms a minute", f"{score.false_alarms_per_minute:.2f}"),
        ("Median delay after the end", "no hits" if delay_s is None else f"{delay_s:+.2f} s"),
    ]
    return Table("Events in streams", ("Events", "Score"), rows)


def event_action_table(evaluation: Evaluation) -> Table:
    scores = evaluation.events_by_action() if evaluation.streams else {}
    return _event_counts("Events by action", "Action", list(scores.items()))


def worst_first(evaluation: Evaluation) -> list[JudgedStream]:
    return sorted(evaluation.streams, key=lambda s: -s.score.misses - s.score.false_alarms)


def stream_table(evaluation: Evaluation) -> Table:
    scores = [(file_name(stream.take), stream.score) for stream in worst_first(evaluation)]
    return _event_counts("Events by file", "File", scores)


def _event_counts(title: str, kind: str, scores: list[tuple[str, EventScore]]) -> Table:
    rows = [
        (name, str(score.hits), str(score.misses), str(score.false_alarms))
        for name, score in scores
    ]
    return Table(title, (kind, "Hits", "Misses", "False alarms"), rows)


def wrong_table(evaluation: Evaluation) -> Table:
    rows = [
        (clip.name, clip.take.subject or "", clip.label.action, clip.answer or NO_ANSWER)
        for clip in evaluation.clips
        if not clip.is_right
    ]
    return Table("Wrong answers", ("Clip", "Subject", "True action", "Taken for"), rows)


def subject_table(evaluation: Evaluation) -> Table:
    return _share_table("Subject", evaluation.by_subject())


def action_table(evaluation: Evaluation) -> Table:
    return _share_table("Action", evaluation.by_action())


def confusion_table(evaluation: Evaluation, most: int = 5) -> Table:
    totals = dict(zip(evaluation.actions, evaluation.confusion.sum(axis=1), strict=True))
    rows = [
        (true, said or NO_ANSWER, f"{count} of {totals[true]}")
        for true, said, count in evaluation.confusions()[:most]
    ]
    return Table("Worst confusions", ("True action", "Taken for", "Clips"), rows)


def stability_text(stability: Stability) -> str:
    if (agreement := stability.agreement) is None:
        return (
            "Each part's share of the weight. Leave out each subject in turn to see how it varies."
        )
    return (
        f"Each part's mean share of the weight, and its range over {len(stability.weights)} folds. "
        f"Two folds give {100 * agreement:.0f} % of their weight to the same cells, on average."
    )


def summary_text(evaluation: Evaluation) -> str:
    """For a terminal."""
    lines = [f"{name}: {value}" for name, value in headlines(evaluation).items()]
    lines += ["Brackets hold 95 % confidence intervals.", ""]
    lines += [f"{name}: {text}" for name, text in facts(evaluation).items()]
    lines += [f"Note: {note}" for note in evaluation.split.notes]
    for make in (pathway_table, event_table, subject_table, confusion_table):
        if (table := make(evaluation)).rows:
            lines += ["", *_aligned([table.header, *table.rows])]
    return "\n".join(lines)


def summary(evaluation: Evaluation) -> dict[str, Any]:
    """For JSON. Shares run from 0 to 1, and intervals are 95 %."""
    split, accuracy = evaluation.split, evaluation.accuracy()
    stability = weight_stability(evaluation)
    return {
        "data": evaluation.source,
        "accuracy": accuracy.value,
        "interval": [accuracy.low, accuracy.high],
        "clips": accuracy.total,
        "frame_accuracy": evaluation.frame_accuracy().value if evaluation.by_frame else None,
        "events": _event_summary(evaluation) if evaluation.streams else None,
        "pathways": {
            name: {
                "clips": asdict(evaluation.accuracy(name)),
                "frames": asdict(evaluation.frame_accuracy(name)) if evaluation.by_frame else None,
            }
            for name in evaluation.pathways
        },
        "subjects": {name: asdict(value) for name, value in evaluation.by_subject().items()},
        "actions": evaluation.actions,
        "answers": evaluation.answers,
        "confusion": evaluation.confusion.tolist(),
        "weight_agreement": stability.agreement if stability else None,
        "split": split.description,
        "subjects_apart": split.subjects_apart,
        "folds": [
            {"train": subjects_of(fold.train), "test": subjects_of(fold.test)}
            for fold in split.folds
        ],
        "preset": evaluation.recipe.preset,
        "seed": evaluation.seed,
        "version": __version__,
        "synthetic": evaluation.synthetic,
        "notes": list(split.notes),
        "skipped": list(evaluation.skipped),
    }


def _event_summary(evaluation: Evaluation) -> dict[str, Any]:
    score, shares = evaluation.event_score, evaluation.event_shares()
    counts = ("hits", "misses", "false_alarms", "false_alarms_per_minute")
    return {
        **{name: getattr(score, name) for name in (*shares, *counts)},
        "median_delay": score.median_delay_s,
        "actions": {
            action: {name: getattr(each, name) for name in counts}
            for action, each in evaluation.events_by_action().items()
        },
        "intervals": {name: [value.low, value.high] for name, value in shares.items()},
    }


def _unit(evaluation: Evaluation) -> str:
    if evaluation.streams:
        return "labelled stretch"
    return "video" if evaluation.by_frame else "clip"


def _share_table(kind: str, shares: dict[str, Share]) -> Table:
    rows = [(name, f"{value.count} of {value.total}", value) for name, value in shares.items()]
    return Table(f"{kind}s", (kind, "Right", "Accuracy"), rows)


def _aligned(rows: list[Row]) -> list[str]:
    texts = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in texts]
