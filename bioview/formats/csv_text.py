"""Cells of CSV text: how they are split, and how they are written so that text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from bioview.core.files import written_whole
from bioview.formats.options import BadFile

SEPARATORS = ("\t", ";", ",", "|", " ")
"""A space stands for any run of blanks."""

# Spreadsheets run a cell that starts like this. Apostrophes already in front of it get one more,
# so that taking one away always restores the text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")

Table = Iterable[Iterable[object]]


def write_csv(path: Path, header: Sequence[str], rows: Table) -> None:
    """Write a whole file, with the byte order mark that Excel needs to show accents."""
    with written_whole(path) as partial, partial.open("w", encoding="utf-8-sig", newline="") as out:
        _write(out, header, rows)


def csv_text(header: Sequence[str], rows: Table) -> str:
    out = io.StringIO()
    _write(out, header, rows)
    return out.getvalue()


def _write(out: TextIO, header: Sequence[str], rows: Table) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_guarded, header))
    writer.writerows(map(_guarded, row) for row in rows)


def _guarded(cell: object) -> object:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) else cell
    return None if isinstance(cell, float) and math.isnan(cell) else cell


def unguarded(cell: str) -> str:
    """The text that `write_csv` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def split_cells(line: str, separator: str) -> list[str]:
    """The cells of one record, without their quotes and the blanks around them."""
    if '"' not in line:
        return line.split() if separator == " " else [c.strip() for c in line.split(separator)]
    if separator == " ":
        line = line.replace("\t", " ").strip()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise BadFile(f"has a quote that is not closed ({error}). Remove it.") from error
    return [cell.strip() for cell in cells]


def records(lines: Sequence[str], first: int, separator: str) -> list[tuple[int, str]]:
    """The records from line index `first` on that are not blank, each with its line number.

    A quoted cell can hold line breaks, so a record can span lines.
    """
    mark = re.escape(separator)
    cell = rf'(?> *"(?:[^"]|"")*+"[^{mark}]*+|(?! *")[^{mark}]*+)'
    closed = re.compile(rf"{cell}(?:{mark}{cell})*+").fullmatch
    found = []
    numbered = enumerate(lines[first:], first + 1)
    for number, line in numbered:
        if '"' in line and not closed(line):
            line = _joined(line, number, numbered)
        if line.strip(' \t,;|"\xa0'):
            found.append((number, line))
    return found


def with_lost_frames(lines: Sequence[str], first: int, separator: str, width: int) -> list[str]:
    """Where only the count of rows tells the time, a run of empty cells is time without a body.
    One such row is a spacer, and those at the end are a spreadsheet's padding."""
    empty, lost = (separator.join([cell] * width) for cell in ("", "nan"))
    last = next(at for at in reversed(range(len(lines))) if lines[at] not in ("", empty))
    filled = list(lines)
    for at in range(first, last):
        if lines[at] == empty == lines[at + 1]:
            filled[at] = filled[at + 1] = lost
    return filled


def is_comment(line: str, separator: str) -> bool:
    """A file called #1.csv, or an error such as #N/A in the first cell, is no comment."""
    return line.startswith("#") and (line[1:2] in " #" or line.count(separator) == 0)


def _joined(start: str, number: int, rest: Iterable[tuple[int, str]]) -> str:
    pieces = [start]
    for _, line in rest:
        pieces.append(line)
        if line.count('"') % 2:
            return "\n".join(pieces)
    if len(pieces) > 1 and any(pieces[1:]):
        raise BadFile(f"has a quote on line {number} that is never closed. Remove or close it.")
    return start
