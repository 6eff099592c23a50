"""Rows of text as numbers, however they are spelled."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats.csv_text import split_cells
from bioview.formats.options import BadFile
from bioview.formats.text import shown

_BLOCK_ROWS = 2048
_MISSING = re.compile(
    r"|--?|\?|<?n/?a>?|null|none|nil|-?∞|(-?1[.,])?#[a-z][a-z/0]*[!?]?|-?nan\(\w*\)", re.IGNORECASE
)
"""Including a spreadsheet's #N/A and #DIV/0!, and Visual C's -1.#IND and -nan(ind)."""
_USUAL_MISSING = re.compile("#N/A|NA|None|null")
_SPELLING = str.maketrans({"\u2212": "-", "\u2013": "-", "\u2019": "'"})
_LEFT_OVER = re.compile(r"(?<=\d)[,;]$")
"""Of a second separator, as in ``0,1, 0,5`` or at the end of a line."""
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([ ',.])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_DECIMALS = re.compile(r"[-+]?[\d.,' ]*([.,])\d+(?:[eE][-+]?\d+)?")


def decimal_mark(cells: Iterable[str]) -> str:
    """The point or the comma, whichever more of these cells use."""
    marks = [found[1] for cell in cells if (found := _DECIMALS.fullmatch(cell))]
    return "," if 2 * marks.count(",") > len(marks) else "."


def to_number(cell: str, mark: str = ".") -> float:
    """NaN for a cell that says "missing". Raises ValueError for text, and for a number such as
    1,234 among decimal points, which could mean two things."""
    cell = unicodedata.normalize("NFKC", cell).translate(_SPELLING).lstrip("'")
    cell = _LEFT_OVER.sub("", cell)
    if _MISSING.fullmatch(cell):
        return math.nan
    if (grouped := _GROUPED.fullmatch(cell)) and grouped[1] != mark:
        if grouped[1] in ".," and cell.count(",") + cell.count(".") == 1:
            raise ValueError(cell)
        cell = cell.replace(grouped[1], "")
    return float(cell.replace(",", "."))


def is_number(cell: str) -> bool:
    try:
        return not math.isnan(to_number(cell, "," if "," in cell else "."))
    except ValueError:
        return False


@dataclass(frozen=True, eq=False)
class Rows:
    """The body of a table. It stays text until a column is asked for."""

    records: Sequence[tuple[int, str]]
    """Line numbers and their text."""
    separator: str
    width: int

    def __len__(self) -> int:
        return len(self.records)

    def cells(self, row: int) -> list[str]:
        return split_cells(self.records[row][1], self.separator)

    @cached_property
    def mark(self) -> str:
        sample = range(0, len(self), len(self) // 8 + 1)
        has_commas = any("," in cell for row in sample for cell in self.cells(row))
        return decimal_mark(c for row in sample for c in self.cells(row)) if has_commas else "."

    def only(self, rows: Iterable[int]) -> "Rows":
        return Rows([self.records[row] for row in rows], self.separator, self.width)

    def texts(self, column: int) -> list[str]:
        at = None if self.separator == " " else self.separator
        rows = (
            split_cells(line, self.separator) if '"' in line else line.split(at, column + 1)
            for _, line in self.records
        )
        return [cells[column].strip() if column < len(cells) else "" for cells in rows]

    def floats(self, columns: Sequence[int], group: int = 1) -> Floats:
        """Rows x columns. A row may stop early, but only after a whole `group` of the columns."""
        values = np.empty((len(self), len(columns)))
        for start in range(0, len(self), _BLOCK_ROWS):
            rows = range(start, min(start + _BLOCK_ROWS, len(self)))
            try:
                values[start : rows.stop] = self._plain_floats(rows, columns)
            except ValueError:
                values[start : rows.stop] = [self._row_floats(r, columns, group) for r in rows]
        return values

    def _plain_floats(self, rows: range, columns: Sequence[int]) -> Floats:
        """NumPy's parser, for rows of equal length in which every number is spelled plainly."""
        lines = [line for _, line in self.records[rows.start : rows.stop]]
        if self.mark == ",":
            if self.separator == "," or any("." in line for line in lines):
                raise ValueError("the commas or points mean two things")
            lines = [line.replace(",", ".") for line in lines]
        if (at := self.separator) == " ":
            values = np.loadtxt(lines, comments=None, ndmin=2)
            return values.reshape(len(lines), self.width)[:, columns]
        if any(line.rstrip(at + " ").count(at) >= self.width for line in lines):
            raise ValueError("a row may be too long")
        load = partial(np.loadtxt, delimiter=at, usecols=columns, comments=None, quotechar='"')
        try:
            return load(lines, ndmin=2)
        except ValueError:
            empty, lost = at + at, f"{at}nan{at}"
            filled = [(line + at).replace(empty, lost).replace(empty, lost) for line in lines]
            return load([_USUAL_MISSING.sub("nan", line) for line in filled], ndmin=2)

    def _row_floats(self, row: int, columns: Sequence[int], group: int) -> list[float]:
        number, cells = self.records[row][0], self.cells(row)
        if any(cells[self.width :]):
            hint = " If commas are decimal marks there, separate the columns with semicolons."
            raise BadFile(
                f"has {len(cells)} values on line {number}, where {self.width} belong. "
                f"Mend that line or the header.{hint if self.separator == ',' else ''}"
            )
        if len(cells) < self.width and sum(column < len(cells) for column in columns) % group:
            raise BadFile(
                f"has only {len(cells)} of {self.width} values on line {number}. "
                "Complete that line, or remove it."
            )
        return [self._number(cells[c], number) if c < len(cells) else math.nan for c in columns]

    def _number(self, cell: str, line_number: int) -> float:
        try:
            return to_number(cell, self.mark)
        except ValueError:
            raise BadFile(
                f"has {shown(cell)} on line {line_number}, where a number such as 1{self.mark}25 "
                "belongs. Correct it, or leave it empty."
            ) from None

    def without_cut_end(self) -> tuple["Rows", tuple[str, ...]]:
        """Drop a last row that stops short, as when its writer was interrupted, and say so."""
        if len(self) < 2 or len(self.cells(-1)) >= min(self.width, len(self.cells(-2))):
            return self, ()
        note = f"The file is cut off in line {self.records[-1][0]}, which was left out."
        return self.only(range(len(self) - 1)), (note,)


def number_block(
    lines: Sequence[str], width: int, first: int = 0
) -> tuple[Floats, tuple[str, ...]]:
    """The lines from index `first` on, each of `width` numbers between blanks, and any notes."""
    numbered = [(n, line) for n, line in enumerate(lines[first:], first + 1) if line.strip()]
    rows, notes = Rows(numbered, " ", width).without_cut_end()
    return rows.floats(range(width), group=width), notes
