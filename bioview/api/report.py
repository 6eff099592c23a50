"""An evaluation as one HTML file that needs no script, font or network.

The page is built as a tree, whose writer escapes every text and attribute.
"""

from datetime import date
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import numpy as np

from bioview.api import summary
from bioview.core.files import bundled, written_whole
from bioview.core.parts import PARTS
from bioview.recognition.causes import Case, Stability, case_for, weight_stability
from bioview.recognition.intervals import Share
from bioview.recognition.results import Evaluation, phase_name
from bioview.recognition.splits import subjects_of

_EXPLAINED_CONFUSIONS = 3
_RIGHT, _WRONG, _FOR, _AGAINST = "0 114 178", "213 94 0", "230 140 0", "0 114 178"


def write_report(evaluation: Evaluation, path: Path) -> None:
    title = f"Evaluation of {Path(evaluation.source).name or 'recordings'}"
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("title", title),
        _tag("style", bundled("resources/report.css").read_text(encoding="utf-8")),
    )
    page = _tag("html", head, _tag("body", _tag("h1", title), *_sections(evaluation)), lang="en")
    text = "<!doctype html>\n" + tostring(page, "unicode", method="html")
    with written_whole(path) as partial:
        partial.write_text(text, encoding="utf-8", errors="replace")


def _sections(evaluation: Evaluation) -> list[Element]:
    facts = {**summary.facts(evaluation), "Date": date.today().isoformat()}
    terms = (_tag("div", _tag("dt", name), _tag("dd", text)) for name, text in facts.items())
    cards = (_card(name, value) for name, value in summary.headlines(evaluation).items())
    tables = (summary.pathway_table, summary.event_table, summary.confusion_table)
    return [
        _tag("header", _tag("div", *cards, class_="cards"), _tag("dl", *terms)),
        *(_tag("p", note, class_="note") for note in evaluation.split.notes),
        _columns(*(make(evaluation) for make in tables)),
        _section(
            "Confusion matrix", "Rows are true actions, columns answers.", _matrix(evaluation)
        ),
        *_causes(evaluation),
        _columns(summary.action_table(evaluation), summary.subject_table(evaluation)),
        *_stability(weight_stability(evaluation)),
        *(_folded(table) for table in _appendices(evaluation) if table.rows),
        _tag(
            "footer",
            "Intervals are 95 %, and cover both Wilson's interval and a bootstrap over "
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
    interval = f"95 % interval: {100 * share.low:.1f} to {100 * share.high:.1f}"
    value = _tag("strong", f"{100 * share.value:.1f} %")
    return _tag("div", _tag("span", name), value, _tag("span", interval))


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
    return _tag("td", str(value), _range(value.low, value.value, value.high), class_="share")


def _range(low: float, value: float, high: float) -> Element:
    return _tag("i", class_="range", style=f"--low:{low:.1%};--at:{value:.1%};--high:{high:.1%}")


def _shaded(text: str, rgb: str, strength: float, hint: str) -> Element:
    style = f"background:rgb({rgb}/{strength:.2f})" + ";color:#fff" * (strength > 0.7)
    return _tag("td", text, title=hint, **({"style": style} if strength > 0.005 else {}))


def _grid(columns: list[str], rows: list[tuple[str, list[Element]]]) -> Element:
    header = _tag("tr", _tag("th"), *(_tag("th", _tag("span", name)) for name in columns))
    body = (_tag("tr", _tag("th", name), *cells) for name, cells in rows)
    table = _tag("table", _tag("thead", header), _tag("tbody", *body), class_="grid")
    return _tag("div", table, class_="scrolls")


def _matrix(evaluation: Evaluation) -> Element:
    answers = [said or summary.NO_ANSWER for said in evaluation.answers]

    def cell(true: str, said: str, count: int, total: int) -> Element:
        strength = 0.12 + 0.88 * count / total if count else 0
        hint = f"{true} taken for {said}: {count} of {total}"
        return _shaded(str(count or ""), _RIGHT if true == said else _WRONG, strength, hint)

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
        "blue toward the true action."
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

    rows = [
        (part.label, [cell(index, span) for span in range(len(phases))])
        for index, part in enumerate(PARTS)
    ]
    heading = _tag("h3", f"Why {case.action} and not {case.versus}")
    return _tag("figure", heading, _tag("p", case.reason.capitalize()), _grid(phases, rows))


def _stability(stability: Stability | None) -> list[Element]:
    if stability is None:
        return []
    ranked, rows = stability.ranked_parts(), []
    most = max(high for _, (_, _, high) in ranked)
    for part, (low, mean, high) in ranked:
        text = f"{100 * mean:.1f} %" + f" ({100 * low:.1f} to {100 * high:.1f})" * (low < high)
        bar = _tag("td", text, _range(low / most, mean / most, high / most), class_="share")
        rows.append(_tag("tr", _tag("td", PARTS[part].label), bar))
    table = _tag("table", _tag("tbody", *rows), class_="plain weights")
    return [_section("MKL weights", summary.stability_text(stability), table)]


def _appendices(evaluation: Evaluation) -> list[summary.Table]:
    folds = [
        (fold.name, ", ".join(subjects_of(fold.train)), str(len(fold.train)), str(len(fold.test)))
        for fold in evaluation.split.folds
    ]
    wrong = [
        (clip.name, clip.take.subject or "", clip.label.action, clip.answer or summary.NO_ANSWER)
        for clip in evaluation.clips
        if not clip.is_right
    ]
    fold_header = ("Tested on", "Training subjects", "Training files", "Test files")
    return [
        summary.Table("Folds", fold_header, [*folds]),
        summary.Table("Wrong answers", ("Clip", "Subject", "True action", "Taken for"), [*wrong]),
        summary.Table("Skipped", ("File and cause",), [(text,) for text in evaluation.skipped]),
    ]
