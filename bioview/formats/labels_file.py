"""Labels files: file,action,subject,start,end."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bioview.formats.csv_text import (
    SEPARATORS,
    is_comment,
    records,
    split_cells,
    unguarded,
)
from bioview.formats.joint_names import squashed, words
from bioview.formats.numbers import decimal_mark, to_number
from bioview.formats.options import BadFile, naming
from bioview.formats.subjects import plain_name, plain_subject
from bioview.formats.text import read_text, shown, top_lines
from bioview.formats.timing import clock_seconds

HEADINGS = ("file", "action", "subject", "start", "end")
BACKGROUND = "(background)"
"""In place of an action, for a file that shows none."""
MAX_LABELS_BYTES = 100_000_000

_SECONDS = r"(time)?(in)?(s|secs?|seconds?|ms|msec|ssmsec|h{0,2}mm?ss)?"
_SPELLINGS = {
    "file": r"(media|video)?file(name|path)?s?|path|recording|video|clip",
    "action": r"(actions?|class|gesture|activity|behaviou?r|label)(name|label)?",
    "subject": r"(subj|subjects?|person|participant|actor|performer|user|patient|player)"
    r"(id|name|no|number)?",
    "start": rf"(t|time)?(start|begin|onset|from|in){_SECONDS}",
    "end": rf"(t|time)?(end|stop|offset|to|out){_SECONDS}",
}
_SPAN_WORD = re.compile(r"^(?!.*name).*\b(start|begin|onset|end|stop|first|last|from frame|t 0\b)")
_CLOCK = re.compile(r"(\d+:){1,2}\d+([.,]\d+|:\d{3})?")
"""Not a time code, whose last number counts frames at an unknown rate."""
_NO_SUBJECT = {"", "-", "na", "n/a", "#n/a", "nan", "null"}


@dataclass(frozen=True)
class Row:
    line: int
    file: str
    action: str
    subject: str | None
    span_s: tuple[float, float] | None
    """None when the whole file is one clip."""
    unread: tuple[str, ...]
    """The cells under other headings."""


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    headings: list[str]
    columns: dict[str, int]


def is_labels_file(lines: Sequence[str]) -> bool:
    header = _find_header(lines)
    return header is not None and len(header.headings) < 30


def read_labels_file(path: Path) -> tuple[list[Row], list[str]]:
    """The rows, and a message for each row that cannot be used."""
    with naming(path):
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise BadFile("is a spreadsheet. Save it as CSV.")
        lines = read_text(path, MAX_LABELS_BYTES).split("\n")
        header = _checked(_find_header(lines))
        table = [
            (number, split_cells(line, header.separator)) for number, line in _body(lines, header)
        ]
    times = [column for name, column in header.columns.items() if name in ("start", "end")]
    mark = decimal_mark(cells[c] for _, cells in table for c in times if c < len(cells))
    rows, faults = [], []
    for number, cells in table:
        try:
            rows.append(_row(number, cells, header, mark))
        except BadFile as fault:
            faults.append(f"{path}, line {number}, {fault.args[0]}")
    return rows, faults


def _find_header(lines: Sequence[str]) -> _Header | None:
    for index, line in enumerate(top_lines(lines)):
        for separator in SEPARATORS if re.search(_SPELLINGS["file"], line[:2000].lower()) else ():
            headings = split_cells(line[:2000].lstrip("#"), separator)
            columns = _columns(headings)
            is_prose = separator == " " and len(columns) < len(headings) - 1
            if "file" in columns and "action" in columns and not is_prose:
                return _Header(index, separator, headings, columns)
    return None


def _columns(headings: Sequence[str]) -> dict[str, int]:
    """The documented heading wins over another word for the same thing."""
    names = list(map(squashed, headings))
    columns = {}
    for role, pattern in _SPELLINGS.items():
        if matches := [column for column, name in enumerate(names) if re.fullmatch(pattern, name)]:
            columns[role] = names.index(role) if role in names else matches[0]
    return columns


def _checked(header: _Header | None) -> _Header:
    if header is None:
        raise BadFile(
            "is not a labels file: no line names the columns 'file' and 'action'. "
            f"Start it with {','.join(HEADINGS)}, or give the folder of a data set."
        )
    names = list(map(squashed, header.headings))
    if twice := [role for role in HEADINGS if names.count(role) > 1]:
        raise BadFile(f"has two columns called {twice[0]}. Remove one.")
    lacking = [role for role in ("start", "end") if role not in header.columns]
    has_spans = any(_SPAN_WORD.search(" ".join(words(heading))) for heading in header.headings)
    if len(lacking) == 1 or (lacking and has_spans):
        raise BadFile(
            f"has no column '{lacking[0]}' in seconds, among {', '.join(header.headings)}. "
            "Give both 'start' and 'end' in seconds, or neither."
        )
    return header


def _body(lines: Sequence[str], header: _Header) -> Iterator[tuple[int, str]]:
    for number, line in records(lines, header.line + 1, header.separator):
        if line != lines[header.line] and not is_comment(line, header.separator):
            yield number, line


def _row(number: int, cells: list[str], header: _Header, mark: str) -> Row:
    if any(cells[len(header.headings) :]):
        raise BadFile(
            f"has {len(cells)} cells under {len(header.headings)} headings. "
            "Put quotes around a name or number that holds the separator."
        )
    text = dict.fromkeys(HEADINGS, "") | {
        role: unguarded(cells[c]) for role, c in header.columns.items() if c < len(cells)
    }
    if not text["file"]:
        raise BadFile("names no file. Fill that in on every line.")
    start_s, end_s = (_seconds(text[role], role, header, mark) for role in ("start", "end"))
    is_whole = math.isnan(start_s) and math.isnan(end_s)
    if not is_whole and not start_s < end_s:
        raise BadFile(
            f"runs from {shown(text['start'])} to {shown(text['end'])}. "
            "Give a start and a later end, or neither."
        )
    subject = None if text["subject"].lower() in _NO_SUBJECT else plain_subject(text["subject"])
    span_s = None if is_whole else (start_s, end_s)
    action = BACKGROUND if text["action"].lower() == BACKGROUND else plain_name(text["action"])
    unread = tuple(
        cell
        for column, (heading, cell) in enumerate(zip(header.headings, cells, strict=False))
        if heading and cell and column not in header.columns.values()
    )
    return Row(number, text["file"], action, subject, span_s, unread)


def _seconds(cell: str, role: str, header: _Header, mark: str) -> float:
    in_ms = cell and re.search("(?<!ss)ms(ec)?$", squashed(header.headings[header.columns[role]]))
    try:
        seconds = to_number(re.sub(r"(?<=\d)\s*(s|sec)$", "", cell), mark) / (1000 if in_ms else 1)
    except ValueError:
        clock_s = clock_seconds(cell) if _CLOCK.fullmatch(cell) else None
        seconds = math.inf if clock_s is None else clock_s
    if math.isinf(seconds):
        raise BadFile(f"has {shown(cell)} as its {role}. Give seconds, such as 12{mark}5.")
    return seconds
