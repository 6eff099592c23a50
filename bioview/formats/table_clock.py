"""Which column of a joint table tells the time, and in what unit."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats import timing
from bioview.formats.joint_names import squashed, words
from bioview.formats.numbers import Rows, to_number
from bioview.formats.options import BadFile
from bioview.formats.table_header import Header
from bioview.formats.text import shown

_TIME = re.compile(
    "time|stamp|elapsed|zeit|temps|tiempo|tempo|hora|clock|ticks|"
    "^(t|ts|s|secs?|seconds|ms|tms|millis|milliseconds|date)$"
)
_NOT_TIMES = {"delta", "dt", "start", "zone", "total", "duration"}
_UNIT = re.compile(r"(?<=\d) ?(s|secs?|ms)$")
_COUNTER = r"frame(s|id|no|nr|num|number|idx|index|count)?"
_PACKED_TIME = re.compile(
    r"(?!\d{5}\.)(20\d\d_?[01]\d_?[0-3]\d_?)?([0-2]?\d)_?([0-5]\d)_?([0-5]\d)"
    r"([._])?((?(1)\d+|(?(5)\d+|\d{3})))"
)
"""From the hour or year to a second's fraction, in a way that would pass for one large number.
Five digits before a point are a spreadsheet's days."""


class Clock(NamedTuple):
    stamps_s: Floats | None = None
    counter: Floats | None = None
    notes: tuple[str, ...] = ()


def read_clock(header: Header, rows: Rows) -> Clock:
    """The finest of the table's clocks, or else its frame numbers."""
    clocks, faults = [], []
    for column in _time_columns(header):
        try:
            clocks.append(column_clock(rows, column, header.headings[column]))
        except BadFile as fault:
            faults.append(fault)
    if timed := [clock for clock in clocks if clock.stamps_s is not None]:
        return max(timed, key=_fineness)
    if faults:
        raise faults[0]
    if (counter := header.find(_COUNTER)) is not None:
        clocks.append(Clock(counter=_stamps(rows, counter)[0]))
    return next((clock for clock in clocks if clock.counter is not None), Clock())


def clock_columns(header: Header) -> list[int]:
    """All that hold times or frame numbers."""
    counter = header.find(_COUNTER)
    return _time_columns(header) + ([] if counter is None else [counter])


def likeliest_clock(rows: Rows, columns: Sequence[int]) -> Clock:
    """Of columns without headings, the first that keeps rising, and times before frame numbers."""
    clocks = []
    for column in columns:
        try:
            clock = column_clock(rows, column, None)
        except BadFile:
            continue  # Text, such as a name or a label.
        stamps = clock.counter if clock.stamps_s is None else clock.stamps_s
        if stamps is not None and _keeps_rising(stamps):
            clocks.append(clock)
    return min(clocks, key=lambda clock: clock.stamps_s is None, default=Clock())


def _keeps_rising(stamps: Floats) -> bool:
    steps = np.diff(stamps)
    return bool((steps > 0).sum() > max(10 * (steps < 0).sum(), len(steps) / 60, 1))


def _time_columns(header: Header) -> list[int]:
    """The plainest heading first, which wins among equally fine clocks."""
    names = [squashed(heading) for heading in header.headings]
    columns = [
        column
        for column, name in enumerate(names)
        if _TIME.search(name) and _NOT_TIMES.isdisjoint(words(header.headings[column]))
    ]
    return sorted(columns, key=lambda column: names[column] != "time")


def _fineness(clock: Clock) -> float:
    assert clock.stamps_s is not None
    return round(len(np.unique(clock.stamps_s)) / len(clock.stamps_s), 1)


def column_clock(rows: Rows, column: int, heading: str | None) -> Clock:
    stamps, is_clock = _stamps(rows, column)
    if _is_out_of_order(stamps) or _is_sorted_as_text(stamps, rows, column):
        raise BadFile(
            f"runs backwards in {shown(heading or '')}. Sort its rows by rising time or, "
            "if they are in order, give the frames a second with --rate."
        )
    return clock_of(stamps, heading, is_clock)


def clock_of(stamps: Floats, heading: str | None, is_clock: bool = False) -> Clock:
    """Times of day are in seconds. Other stamps count frames, or a unit to be found out."""
    if (step := timing.typical_step(stamps)) is None:
        return Clock(stamps) if len(stamps) == 1 else Clock()
    if is_clock:
        return Clock(stamps)
    if tick_s := timing.named_tick_s(words(heading or "")):
        return Clock(stamps * tick_s)
    # Without a heading, small whole steps are the numbers of frames, some of them dropped.
    if 1 <= step <= (1 if heading else 8) and not np.nansum(stamps % 1):
        return Clock(counter=stamps)
    tick_s = timing.guessed_tick_s(step)
    note = f"Its timestamps are taken to count units of {tick_s:g} s (see --rate)."
    return Clock(stamps * tick_s, notes=() if tick_s == 1 else (note,))


def _is_out_of_order(stamps: Floats) -> bool:
    """Newest first, or sorted by something else. Jitter steps back only a little, a clock restarts
    only now and then, and 0 or -1 may stand for a missing stamp."""
    steps = np.diff(known := stamps[np.isfinite(stamps) & ~np.isin(stamps, (0, -1))])
    if (steps < 0).sum() > max(0.75 * len(known), 2):
        return True
    return len(known) > 0 and (steps < -np.ptp(known) / 10).sum() > max(len(known) / 12, 3)


def _is_sorted_as_text(stamps: Floats, rows: Rows, column: int) -> bool:
    """Then 10 comes before 2, which would pass for a clock that was set back."""
    is_set_back = (np.diff(stamps) < 0).any()
    return bool(is_set_back) and (cells := rows.texts(column)) == sorted(cells)


def _stamps(rows: Rows, column: int) -> tuple[Floats, bool]:
    """A column's values, and whether they are times of day, which are in seconds."""
    cells = rows.texts(column)
    if all(map(_PACKED_TIME.fullmatch, cells)):
        cells = [_PACKED_TIME.sub(r"\2:\3:\4.\6", cell) for cell in cells]
    if rows.mark == ".":
        try:
            return _finite(np.array(cells, float)), False
        except ValueError:
            pass  # Not all are plain numbers, so each is looked at below.
    stamps, fractions = np.empty(len(cells)), {}
    for row, cell in enumerate(cells):
        try:
            stamps[row] = to_number(_UNIT.sub("", cell), rows.mark)
        except ValueError:
            stamps[row], fractions[row] = _clock_parts(cell, rows.records[row][0])
    if not fractions:
        return _finite(stamps), False
    clocks = list(fractions)
    stamps[clocks] = timing.with_fractions(stamps[clocks], list(fractions.values()))
    return stamps, True


def _finite(stamps: Floats) -> Floats:
    return np.where(np.abs(stamps) < 1e20, stamps, np.nan)


def _clock_parts(cell: str, line_number: int) -> tuple[float, str]:
    if (parts := timing.clock_parts(cell)) is None:
        raise BadFile(
            f"has {shown(cell)} on line {line_number}, where a time such as 1.25 or 10:46:01.250 "
            "belongs. Correct it, or give the frames a second with --rate."
        )
    return parts
