"""Tables of bare numbers, whose columns are told by the body that they make."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats import anatomy
from bioview.formats.capture import Capture, without_lost, without_unseen
from bioview.formats.csv_text import SEPARATORS, records, split_cells
from bioview.formats.layouts import ORDERS, numbered
from bioview.formats.numbers import Rows, is_number
from bioview.formats.options import BadFile
from bioview.formats.placing import UNKNOWN
from bioview.formats.rigs import likeliest_layout
from bioview.formats.table_clock import Clock, column_clock
from bioview.formats.table_header import HEADER_LINES
from bioview.formats.text import MAX_COLUMNS, MAX_FRAMES, check_count

_COUNTS = sorted({len(order) for order in ORDERS.values()})
_STRIDES = (3, 4, 5, 7, 8)
"""Columns for each joint: x, y, z, and perhaps confidences and a quaternion."""
_MOST_EXTRAS = 4


def read_unnamed(lines: Sequence[str]) -> Capture:
    rows, notes = _find_rows(lines).without_cut_end()
    check_count(len(rows), MAX_FRAMES, "rows")
    first = rows.cells(0)
    numeric = [column for column in range(rows.width) if is_number(first[column])]
    values = np.full((len(rows), rows.width), np.nan)
    values[:, numeric] = rows.floats(numeric)
    lead, count, stride = _arrangement(values)
    joints = _joints(values, lead, count, stride)
    points = joints[..., :3]
    if count == len(ORDERS["mediapipe"]) and stride in (4, 5):
        points = without_unseen(points, joints[..., 3])
    clock = _clock(rows, [*range(lead), *range(lead + count * stride, rows.width)])
    capture = Capture(points, numbered(count), UNKNOWN, clock.stamps_s, clock.counter)
    return replace(capture, notes=notes + clock.notes)


def _find_rows(lines: Sequence[str]) -> Rows:
    for index, line in enumerate(lines[:HEADER_LINES]):
        for separator in SEPARATORS:
            cells = split_cells(line[: 30 * MAX_COLUMNS].rstrip(separator), separator)
            numbers = [cell for cell in cells[:MAX_COLUMNS] if is_number(cell)]
            if len(numbers) >= 3 * _COUNTS[0] and not _only_counts(numbers):
                return Rows(records(lines, index, separator), separator, len(cells))
    raise BadFile(
        "holds no joints that bioview can find. A joint table starts with a header such as "
        "time,HipCenter_x,HipCenter_y,HipCenter_z. Add one, or export the file as BVH."
    )


def _only_counts(numbers: list[str]) -> bool:
    """A header of column numbers, as pandas writes it."""
    return all(map(str.isdecimal, numbers)) and set(np.diff(list(map(float, numbers)))) == {1}


def _joints(values: Floats, lead: int, count: int, stride: int) -> Floats:
    return values[:, lead : lead + count * stride].reshape(len(values), count, stride)


def _arrangements(width: int) -> Iterator[tuple[int, int, int]]:
    for count in _COUNTS:
        for stride in _STRIDES:
            if 0 <= (extras := width - count * stride) <= _MOST_EXTRAS:
                yield from ((lead, count, stride) for lead in range(extras, -1, -1))


def _arrangement(values: Floats) -> tuple[int, int, int]:
    """The columns before the joints, the number of joints, and the columns of each."""
    sample = values[:: len(values) // 200 + 1]

    def misfit(arrangement: tuple[int, int, int]) -> float:
        points = without_lost(_joints(sample, *arrangement)[..., :3])
        return likeliest_layout(anatomy.sample(points))[1]

    if best := min(_arrangements(values.shape[1]), key=misfit, default=None):
        return best
    raise BadFile(
        f"has {values.shape[1]} columns of numbers without names, which fit no known skeleton. "
        "Add a header such as time,HipCenter_x,HipCenter_y,HipCenter_z."
    )


def _clock(rows: Rows, columns: Sequence[int]) -> Clock:
    """The first spare column that keeps rising, with times preferred to frame numbers."""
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
