"""An evaluation as one HTML file that needs no script, font or network.

The page is built as a tree, whose writer escapes every text and attribute.
"""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import numpy as np

from bioview.api import summary
from bioview.core.files import bundled, written_whole
from bioview.core.parts import PARTS
from bioview.recognition.causes import Case, Stability, case_for, weight_stability
from bioview.recognition.intervals import Share
from bioview.recognition.results import Evaluation, JudgedClip, phase_name
from bioview.recognition.splits import subjects_of

_EXPLAINED_CONFUSIONS = 3
_EXPLAINED_PARTS = 10
_RIGHT, _WRONG, _FOR, _AGAINST = "0 114 178", "213 94 0", "230 140 0", "0 114 178"


@dataclass(frozen=True)
class Idea:
    """What came of doing without some parts or phases, in one cell of the matrix and overall."""

    left_out: list[str]
    cell: list[JudgedClip]
    outcomes: dict[str, Evaluation]

    def right_in_cell(self, outcome: Evaluation) -> str:
        cell = {(clip.take, clip.label) for clip in self.cell}
        here = [clip.is_right for clip in outcome.clips if (clip.take, clip.label) in cell]
        return f"{sum(here)} of {len(here)}"


def write_report(evaluation: Evaluation, path: str | Path, idea: Idea | None = None) -> None:
    title = f"Evaluation of {Path(evaluation.source).resolve().name or 'recordings'}"
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", title),
        _tag("style", bundled("resources/report.css").read_text(encoding="utf-8")),
    )
    body = _tag("body", _tag("h1", title), *_sections(evaluation, idea))
    page = _tag("html", head, body, lang="en")
    text = "<!doctype html>\n" + tostring(page, "unicode", method="html")
    with written_whole(Path(path)) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")


def _sections(evaluation: Evaluation, idea: Idea | None) -> list[Element]:
    facts = {**summary.facts(evaluation), "Date": date.today().isoformat()}
    terms = (_tag("div", _tag("dt", name), _tag("dd", text)) for name, text in facts.items())
    cards = (_card(name, value) for name, value in summary.headlines(evaluation).items())
    return [
        _tag("header", _tag("div", *cards, class_="cards"), _tag("dl", *terms)),
        *(_tag("p", note, class_="note") for note in evaluation.split.notes),
        _columns(summary.pathway_table(evaluation), summary.confusion_table(evaluation)),
        _columns(summary.event_table(evaluation), summary.event_action_table(evaluation)),
        _section(
            "Confusion matrix", "Rows are true actions, columns answers.", _matrix(evaluation)
        ),
        *_causes(evaluation),
        *([_idea(idea)] if idea else []),
        _columns(summary.action_table(evaluation), summary.subject_table(evaluation)),
        *_stability(weight_stability(evaluation)),
        *(_folded(table) for table in _appendices(evaluation) if table.rows),
        _tag(
            "footer",
            "Intervals are Wilson's at 95 %, widened for the spread between "
            f"{'subjects' if evaluation.split.subjects_apart else 'files'}.",
        ),
    ]


def _tag(tag: str, *content: Element | str, **attributes: str) -> Element:
    """`content` is one text, followed by any number of elements."""
    element = Element(tag, {key.rstrip("_"): value for key, value in attributes.items()})
    element.text = "".join(item for item in content if isinstance(item, str))
    element.extend([item for item in content if not isinstance(item, str)])
    return element


def _section(title: str, caption: str, *content: Element) -> Element:
    return _tag("section", _tag("h2", title), _tag("p", caption, class_="caption"), *content)


def _card(name: str, share: Share) -> Element:
    value = _tag("strong", f"{100 * share.value:.1f} %")
    return _tag("div", _tag("span", name), value, _tag("span", share.interval_text))


def _columns(*tables: summary.Table) -> Element:
    sections = (
        _tag("section", _tag("h2", each.title), _table(each)) for each in tables if each.rows
    )
    return _tag("div", *sections, class_="columns")


def _folded(table: summary.Table) -> Element:
    return _tag("details", _tag("summary", f"{table.title} ({len(table.rows)})"), _table(table))


def _table(table: summary.Table) -> Element:
    header = _tag("tr", *(_tag("th", text) for text in table.header))
    rows = (_tag("tr", *map(_cell, row)) for row in table.rows)
    return _tag("table", _tag("thead", header), _tag("tbody", *rows), class_="plain")


def _cell(value: str | Share) -> Element:
    if isinstance(value, str):
        return _tag("td", value)
    return _ranged(value.low, value.value, value.high)


def _ranged(low: float, value: float, high: float, most: float = 1.0) -> Element:
    """A figure, and a bar that runs from 0 to `most`."""
    ends = _tag("small", f"{100 * low:.1f} to {100 * high:.1f}" if low < high else "")
    style = f"--low:{low / most:.1%};--at:{value / most:.1%};--high:{high / most:.1%}"
    pieces = _tag("b", f"{100 * value:.1f} %"), ends, _tag("i", class_="range", style=style)
    return _tag("td", _tag("div", *pieces, class_="share"))


def _shaded(text: str, rgb: str, strength: float, hint: str) -> Element:
    style = f"background:rgb({rgb}/{strength:.2f})" + (";color:#fff" if strength > 0.7 else "")
    return _tag("td", text, title=hint, **({"style": style} if strength > 0.005 else {}))


def _grid(columns: list[str], rows: list[tuple[str, list[Element]]]) -> Element:
    header = _tag("tr", _tag("th"), *(_tag("th", _tag("span", name)) for name in columns))
    body = (_tag("tr", _tag("th", name), *cells) for name, cells in rows)
    table = _tag("table", _tag("thead", header), _tag("tbody", *body), class_="grid")
    return _tag("div", table, class_="scrolls")


def _matrix(evaluation: Evaluation) -> Element:
    answers = [said or summary.NO_ANSWER for said in evaluation.answers]

    def cell(true: str, said: str, count: int, total: int) -> Element:
        if not count:
            return _tag("td")
        strength = 0.12 + 0.88 * count / total
        hint = f"{true} taken for {said}: {count} of {total}"
        return _shaded(str(count), _RIGHT if true == said else _WRONG, strength, hint)

    rows = [
        (true, [cell(true, *pair, sum(counts)) for pair in zip(answers, counts, strict=True)])
        for true, counts in zip(evaluation.actions, evaluation.confusion.tolist(), strict=True)
    ]
    return _grid(answers, rows)


def _causes(evaluation: Evaluation) -> list[Element]:
    worst = [(true, said) for true, said, _ in evaluation.confusions()[:_EXPLAINED_CONFUSIONS]]
    cases = [case_for(evaluation.cell(true, said), said, true) for true, said in worst if said]
    if not (maps := [_case(case) for case in cases if case]):
        return []
    caption = (
        "The skeleton's score for the wrong answer minus that for the true action, split by part "
        "and phase and averaged over the confused clips. Orange pulls toward the wrong answer, "
        f"blue toward the true action. Each map has the {_EXPLAINED_PARTS} parts that count most."
    )
    return [_section("Why", caption, _tag("div", *maps, class_="cases"))]


def _case(case: Case) -> Element:
    cells, phases = case.cells, [phase_name(span) for span in case.explanation.spans]
    shares = cells / max(np.abs(cells).max(), 1e-9)

    def cell(part: int, span: int) -> Element:
        hint = f"{PARTS[part].label}, {phases[span]}: {cells[part, span]:+.3f}"
        return _shaded(
            "", _FOR if cells[part, span] > 0 else _AGAINST, abs(shares[part, span]), hint
        )

    def total(part: int) -> Element:
        return _tag("td", f"{cells[part].sum():+.2f}", class_="total")

    counting = np.argsort(-np.abs(cells).sum(axis=1))[:_EXPLAINED_PARTS].tolist()
    rows = [
        (PARTS[part].label, [*(cell(part, span) for span in range(len(phases))), total(part)])
        for part in sorted(counting, key=lambda part: -cells[part].sum())
    ]
    heading = _tag("h3", f"Why {case.action} and not {case.versus}")
    finding = _tag("p", f"Gap {case.margin:+.3f}: {case.reason()}.")
    return _tag("figure", heading, finding, _grid([*phases, "in all"], rows))


def _idea(idea: Idea) -> Element:
    first = idea.cell[0]
    said = "rightly named" if first.is_right else f"taken for {first.answer or summary.NO_ANSWER}"
    header = ("Named rightly", f"Clips of {first.label.action} that were {said}", "All clips")
    rows = [
        (name, idea.right_in_cell(outcome), outcome.accuracy())
        for name, outcome in idea.outcomes.items()
    ]
    table = summary.Table("Test of an idea", header, rows)
    caption = f"Without: {', '.join(idea.left_out)}. {summary.IDEA_CAUTION}"
    return _section(table.title, caption, _table(table))


def _stability(stability: Stability | None) -> list[Element]:
    if stability is None:
        return []
    ranked = stability.ranked_parts()
    most = max(high for _, (_, _, high) in ranked)
    rows = (
        _tag("tr", _tag("td", PARTS[part].label), _ranged(*ends, most)) for part, ends in ranked
    )
    table = _tag("table", _tag("tbody", *rows), class_="plain weights")
    return [_section("MKL weights", summary.stability_text(stability), table)]


def _appendices(evaluation: Evaluation) -> list[summary.Table]:
    folds = [
        (fold.name, ", ".join(subjects_of(fold.train)), str(len(fold.train)), str(len(fold.test)))
        for fold in evaluation.split.folds
    ]
    fold_header = ("Tested on", "Training subjects", "Training files", "Test files")
    return [
        summary.Table("Folds", fold_header, folds),
        summary.wrong_table(evaluation),
        summary.stream_table(evaluation),
        summary.Table("Skipped", ("File and cause",), [(text,) for text in evaluation.skipped]),
    ]
