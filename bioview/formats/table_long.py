"""Tables with a row for each joint, gathered into bodies."""

from collections.abc import Hashable, Sequence

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.formats.people import rounds
from bioview.formats.subjects import usual_spellings
from bioview.formats.text import MAX_JOINTS, check_count


def gathered(
    joints: Sequence[str], places: Floats, ids: Sequence[str], moments: Sequence[Hashable]
) -> tuple[tuple[str, ...], Floats, Ints]:
    """The joints' names, bodies x joints x 3, and each body's first row.

    Each row has a joint's name and place, a person's id, and what it says about the time.
    """
    joints = list(map(usual_spellings(joints).__getitem__, joints))
    names = [name for name in dict.fromkeys(joints) if name]
    check_count(len(names), MAX_JOINTS, "joints")
    if all(map(str.isdecimal, names)):
        names.sort(key=float)
    index = {name: at for at, name in enumerate(names)} | {"": len(names)}
    columns = np.array([index[joint] for joint in joints])
    bodies = _numbered(list(zip(ids, moments, strict=True)))
    if not _is_one_body_each(bodies, columns):
        bodies = _by_repeats(joints, ids)
    firsts = np.unique(bodies, return_index=True)[1]
    check_count(len(firsts) * len(names), 10 * len(joints) + 10_000, "places for joints")
    points = np.full((len(firsts), len(names) + 1, 3), np.nan)
    points[bodies, columns] = places
    return tuple(names), points[:, :-1], firsts


def _numbered(keys: Sequence[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _is_one_body_each(bodies: Ints, columns: Ints) -> bool:
    """Not so where a coarse clock gives many bodies one time, or a fine one each joint its own."""
    has_repeats = len(np.unique(bodies * (columns.max() + 1) + columns)) < len(bodies)
    return not has_repeats and bodies.max() < 1.5 * np.bincount(columns).max()


def _by_repeats(joints: Sequence[str], ids: Sequence[str]) -> Ints:
    """A person's next body begins where one of their joints comes again."""
    rows_of: dict[str, list[int]] = {}
    for row, person in enumerate(ids):
        rows_of.setdefault(person, []).append(row)
    turns = np.empty(len(joints), int)
    for rows in rows_of.values():
        turns[rows] = rounds(joints[row] for row in rows)
    return _numbered(list(zip(ids, turns.tolist(), strict=True)))
