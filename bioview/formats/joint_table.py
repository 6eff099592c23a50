"""Tables of joint positions, from bioview, a spreadsheet or a home-made recorder."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_NAMES
from bioview.core.errors import BioviewError
from bioview.core.files import written_whole
from bioview.core.recording import Recording
from bioview.formats.capture import Capture, without_unseen
from bioview.formats.csv_text import is_comment, records, split_cells, with_lost_frames
from bioview.formats.joint_names import squashed
from bioview.formats.numbers import Rows, is_number
from bioview.formats.options import BadFile
from bioview.formats.people import by_person, frames_of
from bioview.formats.placing import OWN_TABLE, UNKNOWN
from bioview.formats.subjects import folded
from bioview.formats.table_clock import Clock, clock_columns, read_clock
from bioview.formats.table_header import Header, triple
from bioview.formats.table_long import gathered
from bioview.formats.text import MAX_JOINTS, check_count
from bioview.formats.timing import clock_seconds, stated_rate_hz

_BODY_ID = r"(body|tracking|skeleton|person|user|player)(id|index|idx|no|number)|body|person"
_VISIBILITY = re.compile(r"(.*?)v(?:is|isibility)?|v(?:isibility|is)?(.+)")
_BLOCK_FRAMES = 2048
_HEADINGS = ("time", *(f"{name}_{axis}" for name in JOINT_NAMES for axis in "xyz"))


def read_joint_table(header: Header, lines: Sequence[str], needs_clock: bool) -> Capture:
    if not clock_columns(header):
        lines = with_lost_frames(lines, header.line + 1, header.separator, len(header.headings))
    rows, notes = table_rows(lines, header)
    names, points = tuple(header.points), table_points(header, rows)
    if header.joint_column is not None:
        joints = rows.texts(header.joint_column)
        clocks = [rows.texts(column) for column in clock_columns(header)] or [[""] * len(rows)]
        moments = list(zip(*(map(folded, clock) for clock in clocks), strict=True))
        names, points, firsts = gathered(joints, points[:, 0], _ids(header, rows), moments)
        rows = rows.only(firsts)
    stamps_s, counter, clock_notes = read_clock(header, rows) if needs_clock else Clock()
    if len(set(ids := _ids(header, rows)) - {""}) > 1:
        frames = frames_of(ids, counter if stamps_s is None else stamps_s)
        points = by_person(points, frames, ids, frames.max() + 1)
        firsts = np.unique(frames, return_index=True)[1]
        stamps_s, counter = (None if s is None else s[firsts] for s in (stamps_s, counter))
    rate_hz = stated_rate_hz(lines[: header.line])
    space = OWN_TABLE if _is_own(header) else UNKNOWN
    return Capture(points, names, space, stamps_s, counter, rate_hz, notes=notes + clock_notes)


def _is_own(header: Header) -> bool:
    """Its time and joints are headed as `write_joint_table` heads them. Some may be left out."""
    own = {heading.lower() for heading in _HEADINGS}
    headings = [heading.lower() for heading in header.headings]
    return "time" in headings and all(headings[x] in own for x, _, _ in header.points.values())


def _ids(header: Header, rows: Rows) -> list[str]:
    column = header.find(_BODY_ID)
    return [""] * len(rows) if column is None else rows.texts(column)


def table_rows(lines: Sequence[str], header: Header) -> tuple[Rows, tuple[str, ...]]:
    """The rows of data, without comments, repeats of the header, a row of units or a footer."""
    heading = lines[header.line]
    width = len(header.headings)
    found = [
        (number, line)
        for number, line in records(lines, header.line + 1, header.separator)
        if line != heading and not is_comment(line, header.separator)
    ]
    first = next((i for i, (_, line) in enumerate(found) if _is_data(line, header)), len(found))
    while len(found) > first and not _is_data(found[-1][1], header):
        found.pop()
    if first >= len(found):
        raise BadFile("has a header but no rows of numbers under it. Record or export it again.")
    return Rows(found[first:], header.separator, width).without_cut_end()


def _is_data(line: str, header: Header) -> bool:
    cells = split_cells(line, header.separator)
    is_remark = len(cells) < 4 and any(letter.isalpha() for letter in line)
    if is_remark or squashed("".join(cells[:1])) in ("total", "sum", "mean", "average"):
        return False
    firsts = (word for cell in cells for word in triple(cell).split()[:1])
    return any(is_number(w) or w.lower() == "nan" or clock_seconds(w) is not None for w in firsts)


def table_points(header: Header, rows: Rows) -> Floats:
    """Rows x points x 3."""
    check_count(len(header.points), MAX_JOINTS, "joints")
    columns = [column for xyz in header.points.values() for column in xyz]
    if columns[0] == columns[1]:
        rows = _spread(rows, columns[::3])
        columns = list(range(rows.width))
    points = rows.floats(columns, group=3).reshape(len(rows), -1, 3)
    visibility = _visibility_columns(header)
    return without_unseen(points, rows.floats(visibility)) if visibility else points


def _spread(rows: Rows, columns: Sequence[int]) -> Rows:
    """Give x, y and z a column each, where one cell holds all three."""

    def spread(row: int) -> str:
        cells = rows.cells(row) + [""] * rows.width
        return " ".join(triple(cells[column]) or "nan nan nan" for column in columns)

    lines = [(number, spread(row)) for row, (number, _) in enumerate(rows.records)]
    return Rows(lines, " ", 3 * len(columns))


def _visibility_columns(header: Header) -> list[int]:
    """MediaPipe's, for every point or for none."""
    found: dict[str, list[int]] = {}
    for column, heading in enumerate(header.headings):
        if named := _VISIBILITY.fullmatch(squashed(heading)):
            found.setdefault(named[1] or named[2] or "", []).append(column)
    if len(unnamed := found.get("", [])) == len(header.points):
        return unnamed
    columns = [
        found.get(n) or found.get(n.replace("world", "")) for n in map(squashed, header.points)
    ]
    return [column[0] for column in columns if column] if all(columns) else []


def write_joint_table(recording: Recording, path: Path) -> None:
    """Write the performer's joints to a hundredth of a millimetre, with lost ones left empty."""
    if recording.joints_m is None or not len(recording):
        raise BioviewError(
            f"{recording.name} has no skeleton to write as a joint table. "
            "For a video, fetch the pose model with 'bioview setup' first."
        )
    line = "%.7f" + ",%.5f" * (len(_HEADINGS) - 1) + "\n"
    with written_whole(path) as partial, partial.open("w", encoding="ascii", newline="") as out:
        out.write(",".join(_HEADINGS) + "\n")
        for start in range(0, len(recording), _BLOCK_FRAMES):
            rows = slice(start, start + _BLOCK_FRAMES)
            time_s = recording.time_s[rows] - recording.time_s[0]
            values = np.column_stack([time_s, recording.joints_m[rows].reshape(len(time_s), -1)])
            out.write((line * len(values) % tuple(values.ravel().tolist())).replace("nan", ""))
