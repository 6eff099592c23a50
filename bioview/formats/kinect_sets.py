"""The files of the public Kinect sets: MSR Action3D, UTKinect, PRECOG and NTU RGB+D."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_COUNT, JOINT_NAMES
from bioview.formats.capture import Capture
from bioview.formats.csv_text import split_cells
from bioview.formats.joint_table import table_points, table_rows
from bioview.formats.layouts import KINECT_V2, ORDERS, RATES_HZ
from bioview.formats.numbers import Rows, number_block
from bioview.formats.options import BadFile, naming
from bioview.formats.people import by_person
from bioview.formats.placing import SENSOR
from bioview.formats.table_header import Header
from bioview.formats.text import MAX_FRAMES, check_count, read_text, shown
from bioview.formats.timing import KINECT_RATE_HZ

_MSR_FOCAL_PX = 285.63
_MSR_CENTRE_PX = (160, 120)
_MSR_DEPTH_UNIT_M = 0.004

UTKINECT_NAME = re.compile(r"joints_(s\d\d_e\d\d)", re.IGNORECASE)
_UTKINECT_SLIPS = {("push", 2556, 3622): ("push", 3556, 3622)}

_PRECOG_ACTIONS = (
    *("right_punch", "left_punch", "front_right_kick", "front_left_kick"),
    *("side_right_kick", "side_left_kick", "back_fist", "elbow_strike"),
)


def is_msr(head: Sequence[str], path: Path) -> bool:
    """Rows of x, y, z and a confidence, under MSR's kind of name or as it spells numbers."""
    is_named = re.search(r"a\d+_s\d+_e\d+_skeleton", path.name)
    number = r"[-+.\deE]+" if is_named else r"-?\d\.\d{7}e[-+]\d{3}"
    return all(re.fullmatch(rf"\s*(?:{number}\s+){{3}}{number}\s*", line) for line in head)


def read_msr(lines: Sequence[str]) -> Capture:
    values, notes = number_block(lines, 4)
    frames, spare = divmod(len(values), JOINT_COUNT)
    if spare and not notes:
        notes = ("The file is cut off in its last frame, which was left out.",)
    points = values[: frames * JOINT_COUNT, :3].reshape(frames, JOINT_COUNT, 3)
    if np.fmax.reduce(points[..., 2], axis=None, initial=0) > 100 and not (points % 1 > 0).any():
        points = _from_screen(points)
    return Capture(points, ORDERS["msr"], SENSOR, rate_hz=RATES_HZ["msr"], notes=notes)


def _from_screen(points: Floats) -> Floats:
    """Undo the projection of the variant that holds pixels and depth."""
    u_px, v_px, depth = np.moveaxis(points, -1, 0)
    z_m = depth * _MSR_DEPTH_UNIT_M
    rays = (u_px - _MSR_CENTRE_PX[0]) / _MSR_FOCAL_PX, (_MSR_CENTRE_PX[1] - v_px) / _MSR_FOCAL_PX
    return np.stack([rays[0] * z_m, rays[1] * z_m, z_m], axis=-1)


def read_utkinect(lines: Sequence[str], path: Path) -> Capture:
    values, notes = number_block(lines, 1 + 3 * JOINT_COUNT)
    ids, points = values[:, 0], values[:, 1:].reshape(-1, JOINT_COUNT, 3)
    spans = tuple(
        (action, int(inside[0]), int(inside[-1]))
        for action, first, last in _utkinect_labels(path)
        if len(inside := np.flatnonzero((first <= ids) & (ids <= last))) > 1
    )
    return Capture(points, JOINT_NAMES, SENSOR, None, ids, KINECT_RATE_HZ, spans, notes)


def _utkinect_labels(path: Path) -> Iterator[tuple[str, int, int]]:
    """Those under the take's name in actionLabel.txt, which lies beside it or one folder up."""
    sources = (folder / "actionLabel.txt" for folder in path.absolute().parents[:2])
    source, take = next(filter(Path.is_file, sources), None), UTKINECT_NAME.match(path.name)
    if not source or not take:
        return
    with naming(source):
        section = re.search(rf"{take[1]}\s*\n((?:\s*\w+:.*\n?)*)", read_text(source), re.IGNORECASE)
    for action, first, last in re.findall(r"(\w+):\s*(\d+)\s+(\d+)", section[1] if section else ""):
        label = action, int(first), int(last)
        yield _UTKINECT_SLIPS.get(label, label)


def is_precog(header: Header, lines: Sequence[str]) -> bool:
    """Kinect's joint names over cells of three numbers, and one more cell without a heading."""
    if tuple(filter(None, header.headings)) != JOINT_NAMES:
        return False
    below = (split_cells(line, header.separator) for line in lines[header.line + 1 :][:20])
    return any("".join(cells[JOINT_COUNT:]) for cells in below)


def read_precog(header: Header, lines: Sequence[str]) -> Capture:
    header = replace(header, headings=(*JOINT_NAMES, "label"))
    rows, notes = table_rows(lines, header)
    capture = Capture(table_points(header, rows), JOINT_NAMES, SENSOR, rate_hz=KINECT_RATE_HZ)
    return replace(capture, spans=tuple(_precog_spans(rows.floats([JOINT_COUNT]))), notes=notes)


def _precog_spans(codes: Floats) -> Iterator[tuple[str, int, int]]:
    actions = dict(enumerate(_PRECOG_ACTIONS, 1))
    for code, run in groupby(enumerate(codes.ravel().tolist()), key=lambda pair: pair[1]):
        frames = [frame for frame, _ in run]
        if code > 0:
            yield actions.get(code, f"action_{code:g}"), frames[0], frames[-1]


def is_ntu(head: Sequence[str]) -> bool:
    """The number of frames, then the number of bodies in the first."""
    return len(head) > 1 and all(line.strip().isdecimal() for line in head[:2])


def read_ntu(lines: Sequence[str]) -> Capture:
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    expected = _count(filled[0])
    check_count(expected, MAX_FRAMES, "frames")
    bodies = list(_ntu_frames(filled))
    starts = [(frame, at) for frame, ats in enumerate(bodies) for at in ats]
    joint_lines = [line for _, at in starts for line in filled[at + 2 : at + 2 + len(KINECT_V2)]]
    points = Rows(joint_lines, " ", 12).floats(range(3), group=3).reshape(-1, len(KINECT_V2), 3)
    ids = [filled[at][1].split()[0] for _, at in starts]
    points = by_person(points, np.array([frame for frame, _ in starts], int), ids, len(bodies))
    cut = f"The file is cut off after {len(bodies)} of its {expected} frames."
    notes = (cut,) if len(bodies) < expected else ()
    return Capture(points, KINECT_V2, SENSOR, rate_hz=KINECT_RATE_HZ, notes=notes)


def _ntu_frames(filled: Sequence[tuple[int, str]]) -> Iterator[range]:
    """For each whole frame, the index of the first line of each body in it."""
    body_lines = 2 + len(KINECT_V2)
    at = 1
    while at < len(filled):
        end = at + 1 + body_lines * _count(filled[at])
        widths = [len(line.split()) for _, line in filled[max(end - 2, at) : end]]
        if end > len(filled) or widths[-1] < min(widths[0], 4):
            return
        yield range(at + 1, end, body_lines)
        at = end


def _count(record: tuple[int, str]) -> int:
    if not re.fullmatch(r"\s*\d{1,12}\s*", record[1]):
        raise BadFile(
            f"has {shown(record[1])} on line {record[0]}, where an NTU skeleton file has a count. "
            "It is damaged or of another kind, so copy it again."
        )
    return int(record[1])
