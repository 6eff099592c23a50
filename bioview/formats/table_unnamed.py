"""Tables of bare numbers, whose columns are told by the body that they make."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bioview.core.arrays import Floats
from bioview.formats import anatomy
from bioview.formats.capture import Capture, without_lost, without_unseen
from bioview.formats.csv_text import SEPARATORS, records, split_cells, with_lost_frames
from bioview.formats.layouts import JOINT_COUNTS, ORDERS, numbered
from bioview.formats.numbers import Rows, is_number, to_number
from bioview.formats.options import BadFile
from bioview.formats.placing import UNKNOWN
from bioview.formats.rigs import likeliest_layout
from bioview.formats.table_clock import likeliest_clock
from bioview.formats.text import MAX_COLUMNS, check_count, top_lines
from bioview.formats.timing import stated_rate_hz

_STRIDES = (3, 4, 5, 7, 8, 9)
"""Columns for each joint: x, y, z, and perhaps confidences and a quaternion."""
_MOST_EXTRAS = 4
_GROUPS = re.compile(r"\d[, ]+-?\d+\.\d+ ?[)\]>;]")
"""The end of a point such as (0.1, 0.5, 2.7) or 0.1,0.5,2.7; among others."""
_NO_POINT = re.compile(r"([,;])(?= *\1)")
_ODD_NEGATIVE = re.compile(r"\(\d*[.,]\d+\)|\d*[.,]\d+-")
"""An accountant's, whose column must be refused and not passed over as text."""
_AS_BLANKS = str.maketrans(dict.fromkeys('()[]<>,;"', " "))

_Arrangement = tuple[int, int, int]
"""The columns before the joints, the number of joints, and the columns of each."""


def read_unnamed(lines: Sequence[str]) -> Capture:
    """A row holds a frame, or in a narrow table a joint."""
    if any(map(_GROUPS.search, top_lines(lines)[-20:])):
        lines = [_NO_POINT.sub(" nan" * 3, line).translate(_AS_BLANKS) for line in lines]
    rows, notes = _find_rows(lines).without_cut_end()
    values = _numbers(rows)
    if rows.width >= 3 * JOINT_COUNTS[0]:
        lead, count, stride = _likeliest(values, _wide_arrangements(rows.width))
        spare = [*range(lead), *range(lead + count * stride, rows.width)]
    else:
        count, stride = _period(values), rows.width
        if count not in JOINT_COUNTS:
            raise _no_joints()
        rows = rows.only(range(0, len(rows) - count + 1, count))
        values = values[: len(rows) * count].reshape(len(rows), -1)
        lead = _likeliest(values, ((lead, count, stride) for lead in range(stride - 2)))[0]
        spare = [*range(lead), *range(lead + 3, stride)]
    joints = _joints(values, lead, count, stride)
    points = joints[..., :3]
    if _starts_with_a_clock(points):
        raise BadFile(
            "seems to start with a column of times, and then to lack a column of its joints. "
            "Export it again, or add a header such as time,HipCenter_x,HipCenter_y,HipCenter_z."
        )
    if count == len(ORDERS["mediapipe"]) and stride > 3 and _are_shares(joints[..., 3]):
        points = without_unseen(points, joints[..., 3])
    stamps_s, counter, clock_notes = likeliest_clock(rows, spare)
    first = rows.records[0][0] - 1
    if stamps_s is None and counter is None and rows.width > stride:
        filled = with_lost_frames(lines, first, rows.separator, rows.width)
        if filled != list(lines):
            return read_unnamed(filled)
    rate_hz = stated_rate_hz(lines[:first])
    notes += clock_notes
    return Capture(points, numbered(count), UNKNOWN, stamps_s, counter, rate_hz, notes=notes)


def _period(values: Floats) -> int:
    """After how many rows a table with a row for each joint comes back to the same joint."""
    sample = np.clip(values[np.isfinite(values).any(axis=1)][:2000], -1e9, 1e9)
    sample /= np.fmax.reduce(sample, initial=-1e9) - np.fmin.reduce(sample, initial=1e9) + 1e-9
    lags = range(JOINT_COUNTS[0], min(JOINT_COUNTS[-1] + 1, len(sample)))
    gaps = {
        lag: np.nansum(np.abs(sample[lag:] - sample[:-lag])) / (len(sample) - lag) for lag in lags
    }
    return min(gaps, key=gaps.__getitem__, default=0)


def _starts_with_a_clock(points: Floats) -> bool:
    """Whether the first joint's x only ever rises, and leaves the rest of the body behind."""
    spans = np.nan_to_num(np.fmax.reduce(points[..., 0]) - np.fmin.reduce(points[..., 0]))
    rises = len(points) >= 8 and (np.diff(points[:, 0, 0]) > 0).all()
    return bool(rises and spans[0] > 3 * np.quantile(spans[1:], 0.75))


def _are_shares(values: Floats) -> bool:
    return not ((values < 0) | (values > 1)).any() and bool((values > 0.5).any())


def _numbers(rows: Rows) -> Floats:
    """Rows x columns, with NaN for a column of text."""
    sample = [rows.cells(row) for row in range(0, len(rows), len(rows) // 20 + 1)]
    columns = (["".join(row[at : at + 1]) for row in sample] for at in range(rows.width))
    numeric = [
        at
        for at, cells in enumerate(columns)
        if any(is_number(cell) or _ODD_NEGATIVE.fullmatch(cell) for cell in cells)
    ]
    values = np.full((len(rows), rows.width), np.nan)
    values[:, numeric] = rows.floats(numeric)
    return values


def _find_rows(lines: Sequence[str]) -> Rows:
    """From the first line that has enough numbers for a body, or failing that for a joint."""
    for fewest in 3 * JOINT_COUNTS[0], 3:
        for index, line in enumerate(top_lines(lines)):
            numbers = {s: _number_cells(line, s) for s in SEPARATORS if s in line}
            separator = max(numbers, key=lambda s: len(numbers[s]), default="")
            if len(found := numbers.get(separator, [])) >= fewest and not _only_counts(found):
                width = len(split_cells(line.rstrip(separator), separator))
                width += (len(split_cells(line, separator)) - width) // 3 * 3  # Lost joints.
                check_count(width, MAX_COLUMNS, "columns")
                while index and _is_lost_frame(lines[index - 1], separator, width):
                    index -= 1
                return Rows(records(lines, index, separator), separator, width)
    raise _no_joints()


def _number_cells(line: str, separator: str) -> list[str]:
    return list(filter(is_number, split_cells(line[: 30 * MAX_COLUMNS], separator)[:MAX_COLUMNS]))


def _is_lost_frame(line: str, separator: str, width: int) -> bool:
    """A time, and then a full row of cells without numbers."""
    cells = split_cells(line, separator)
    return len(cells) >= width and is_number(cells[0]) and not is_number(cells[width // 2])


def _no_joints() -> BadFile:
    return BadFile(
        "holds no joints that bioview can find. A joint table starts with a header such as "
        "time,HipCenter_x,HipCenter_y,HipCenter_z. Add one, or export the file as BVH."
    )


def _only_counts(numbers: list[str]) -> bool:
    """A header of column numbers, as pandas writes it."""
    return set(np.diff([to_number(n, "," if "," in n else ".") for n in numbers])) == {1}


def _joints(values: Floats, lead: int, count: int, stride: int) -> Floats:
    """Frames x joints x the columns from each joint's x on."""
    if short := max(lead + count * stride - values.shape[1], 0):
        values = np.pad(values, ((0, 0), (0, short)), constant_values=np.nan)
    return values[:, lead : lead + count * stride].reshape(len(values), count, stride)


def _wide_arrangements(width: int) -> Iterator[_Arrangement]:
    for count in JOINT_COUNTS:
        for stride in _STRIDES:
            if 0 <= (extras := width - count * stride) <= _MOST_EXTRAS:
                yield from ((lead, count, stride) for lead in range(extras, -1, -1))


def _likeliest(values: Floats, arrangements: Iterable[_Arrangement]) -> _Arrangement:
    sample = values[:: len(values) // 200 + 1]

    def misfit(arrangement: _Arrangement) -> float:
        points = anatomy.sample(without_lost(_joints(sample, *arrangement)[..., :3]))
        rig, error = likeliest_layout(points)
        if rig is None:
            return error
        # Starting one column early makes much the same body, but lays it along another axis.
        share = anatomy.shares_upright(rig.body(points))
        return error + 0.1 * (1 - share["y"] - share["-y"] - share["z"] / 2)

    if best := min(arrangements, key=misfit, default=None):
        return best
    raise BadFile(
        f"has {values.shape[1]} columns of numbers without names, which fit no known skeleton. "
        "Add a header such as time,HipCenter_x,HipCenter_y,HipCenter_z."
    )
