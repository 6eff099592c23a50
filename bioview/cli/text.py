"""Results as people read them. Each function takes the object that --json would print."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bioview.core.parts import PART_INDEX, PARTS, Span

if TYPE_CHECKING:
    from bioview.recognition.model import Model

Row = dict[str, Any]

_BAR_WIDTH = 16
_STRONGEST_CELLS = 5


def saved(path: Path, model: "Model") -> str:
    return (
        f"Saved {path}. Actions: {', '.join(model.actions)}. Pathways: {', '.join(model.pathways)}."
    )


def classification(row: Row) -> str:
    best = f"{row['action']} ({row['memberships'][row['action']]:.2f})"
    verdict = best if row["known"] else f"{row['state']}; the nearest action is {best}"
    return f"{row['file']}: {verdict}"


def event(row: Row) -> str:
    return (
        f"{row['file']}: {row['start']:7.2f} to {row['end']:7.2f} s  {row['action']} "
        f"({row['confidence']:.2f}), decided at {row['decided']:.2f} s"
    )


def reasons(row: Row) -> str:
    cells = [cell for cell in row["contributions"] if cell["value"]]
    by_part: dict[str, float] = {}
    for cell in cells:
        by_part[_label(cell["part"])] = by_part.get(_label(cell["part"]), 0) + cell["value"]
    strongest = {
        f"{_label(cell['part'])}, {Span(cell['scale'], cell['window']).label}": cell["value"]
        for cell in sorted(cells, key=lambda cell: -abs(cell["value"]))[:_STRONGEST_CELLS]
    }
    action, versus = row["action"], row["versus"]
    lead = f"Why {action}" + (f" and not {versus}" if versus else "")
    if versus and row["score"] < 0:
        lead = f"{versus} scores higher. What speaks for {action}"
    lines = [
        f"{lead}: {row['reason']}.",
        f"Score {row['score']:+.3f} = baseline {row['baseline']:+.3f} "
        f"+ parts {row['score'] - row['baseline']:+.3f}, "
        f"for the movement from {row['start']:.2f} to {row['end']:.2f} s.",
    ]
    for heading, values in ("By part", by_part), ("The strongest parts and spans", strongest):
        lines += ["", f"{heading}:", *_bars(values)] if values else []
    return "\n".join(lines)


def info(row: Row) -> str:
    describe = {"recording": _recording, "model": _model, "data set": _data_set}[row["kind"]]
    facts = [(name, value) for name, value in describe(row) if value != ""]
    kind = "synthetic " * row.get("synthetic", False) + row["kind"]
    return "\n".join([f"{row['file']}: a {kind}", *(f"  {n + ':':<11}{v}" for n, v in facts)])


def lesson(row: Row) -> str:
    return f"{row['name']}: {_counts(row['takes']) or 'no takes'}"


def _recording(row: Row) -> list[tuple[str, object]]:
    return [
        ("frames", row["frames"]),
        ("duration", f"{row['duration']:.2f} s"),
        ("rate", f"{row['rate']:.1f} Hz"),
        ("joints", f"{row['joints']} of 20" if row["joints"] else "no skeleton"),
        ("people", row["people"] or ""),
        ("video", "yes" if row["has_video"] else "no"),
        ("labels", _counts(Counter(label["action"] for label in row["labels"])) or "none"),
        ("events", row["events"] or ""),
        *(("note", note) for note in row["notes"]),
    ]


def _model(row: Row) -> list[tuple[str, object]]:
    heaviest = Counter[str](row["weights"]).most_common(3)
    return [
        ("actions", ", ".join(row["actions"])),
        ("preset", row["preset"]),
        ("pathways", ", ".join(row["pathways"])),
        ("history", f"{row['history']:.1f} s for each live decision"),
        ("weights", ", ".join(f"{_label(part)} {100 * share:.0f} %" for part, share in heaviest)),
    ]


def _data_set(row: Row) -> list[tuple[str, object]]:
    return [
        ("files", row["files"]),
        ("duration", f"{row['duration']:.0f} s"),
        ("video", "yes" if row["has_video"] else "no"),
        ("actions", _counts(row["actions"])),
        ("subjects", _counts(row["subjects"])),
        *(("skipped", message) for message in row["skipped"]),
    ]


def _label(part: str) -> str:
    return PARTS[PART_INDEX[part]].label


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.items())


def _bars(values: Mapping[str, float]) -> list[str]:
    width, largest = max(map(len, values)), max(map(abs, values.values())) or 1
    return [
        f"  {name:<{width}}  {value:+.3f}  "
        f"{'+-'[value < 0] * round(_BAR_WIDTH * abs(value) / largest)}".rstrip()
        for name, value in sorted(values.items(), key=lambda item: -item[1])
    ]
