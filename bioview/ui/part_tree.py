"""The 23 parts as the views lay them out: as rows of a tree, and as bones."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import BONES
from bioview.core.parts import PART_INDEX, PARTS


def _walk(part: int, parent: int | None, seen: set[int]) -> Iterator[tuple[int, int | None]]:
    seen.add(part)
    yield part, parent
    for child in (PART_INDEX[name] for name in PARTS[part].children):
        if child not in seen:
            yield from _walk(child, part, seen)


PARENT_OF = dict(_walk(PART_INDEX["FullBody"], None, set()))
"""In the order of the rows. A part with two parents is listed once, under the first."""

ROWS = tuple(PARENT_OF)

_HAS_BONE = np.array([[bone in part.bones for bone in BONES] for part in PARTS])


@cache
def depth(part: int) -> int:
    parent = PARENT_OF[part]
    return 0 if parent is None else 1 + depth(parent)


def by_bone(by_part: Floats) -> Floats:
    """Share each part's value equally among its bones, which keeps the sum."""
    return (by_part / _HAS_BONE.sum(axis=1)) @ _HAS_BONE


def smallest_part_with(bone: int) -> int:
    return int(min(np.flatnonzero(_HAS_BONE[:, bone]), key=lambda part: len(PARTS[part].bones)))


def title(part: int) -> str:
    """Such as "Right forearm (RightForeArm)": as people say it, and as in exported files."""
    return f"{PARTS[part].label.capitalize()} ({PARTS[part].name})"
