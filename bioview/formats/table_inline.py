"""Logs without a header, in which each joint's name stands before its numbers."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from bioview.formats.capture import Capture
from bioview.formats.joint_names import is_joint
from bioview.formats.numbers import Rows
from bioview.formats.placing import UNKNOWN
from bioview.formats.table_clock import likeliest_clock
from bioview.formats.table_long import gathered
from bioview.formats.text import top_lines

_NAME = re.compile(r"(?:(?:left|right) )?[a-z][a-z_]*(?: (?:left|right)\b)?", re.IGNORECASE)
_NUMBER = r"-?\d+(?:{}\d+)?(?:[eE][-+]?\d+)?|[Nn]a[Nn]"
_STAMP = re.compile(r"\d+:\d+:[\d:.]*\d|\d+(?:\.\d+)?")
_FEWEST_JOINTS = 6
_SAMPLE_CHARACTERS = 100_000
_STAMP_COLUMNS = 6


def read_inline(lines: Sequence[str]) -> Capture | None:
    """None unless the lines are like ``0.03,Head,0.1,0.6,2.5`` or ``Head: X=0.1 Y=0.6 Z=2.5``."""
    sample = "\n".join(top_lines(lines))[:_SAMPLE_CHARACTERS]
    counts = Counter(_NAME.findall(sample))
    known = [name for name, count in counts.items() if count > 1 and is_joint(name)]
    if len(known) < _FEWEST_JOINTS:
        return None
    split = re.compile(rf"(?<![A-Za-z_])({'|'.join(known)})(?![A-Za-z_])").split
    mark = "." if len(re.findall(r"\d\.\d", sample)) > sum(counts[name] for name in known) else ","
    numbers_in = re.compile(_NUMBER.format(re.escape(mark))).findall
    joints, values, leads, above = [], [], [], ""
    for line_number, line in enumerate(lines, 1):
        lead, *rest = split(line)
        if not rest and line.strip():
            above = line
        for name, text in zip(rest[::2], rest[1::2], strict=True):
            if len(numbers := numbers_in(text)) >= 3:
                joints.append(name)
                values.append(" ".join(numbers[:5]).replace(",", "."))
                leads.append((line_number, lead if lead.strip(" \t([") else above))
    if not joints:
        return None
    skip = _whole_columns(values[:1000])
    places = np.array([(text.split()[skip:] + ["nan"] * 3)[:3] for text in values], float)
    nothing = [""] * len(joints)
    names, points, firsts = gathered(joints, places, nothing, [lead for _, lead in leads])
    stamps = [(number, _stamps_in(lead, mark)) for number, lead in map(leads.__getitem__, firsts)]
    clock = likeliest_clock(Rows(stamps, " ", _STAMP_COLUMNS), range(_STAMP_COLUMNS))
    return Capture(points, names, UNKNOWN, clock.stamps_s, clock.counter, notes=clock.notes)


def _whole_columns(values: list[str]) -> int:
    """How many whole numbers, such as a tracking state, stand between a name and its place."""
    places = (next((at for at, n in enumerate(text.split()) if "." in n), None) for text in values)
    return min((at for at in places if at is not None), default=0)


def _stamps_in(lead: str, mark: str) -> str:
    return " ".join(_STAMP.findall(lead.replace(mark, "."))[-_STAMP_COLUMNS:])
