"""The stretches of labelled recordings that the skeleton pathway learns from."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.takes import Take
from bioview.recognition.untrimmed import pieces_s
from bioview.skeleton.movements import performance, resample

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Windows:
    movements: Floats
    targets: Floats
    """Windows x actions, from 0 to 1."""
    folds: Ints
    lengths_s: Floats
    plain: Bools
    """Whether a window is as a live run would cut it, and not replayed at another tempo."""
    idle: Bools
    """Whether it ends well outside every label."""

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: Bools | Ints) -> "Windows":
        return Windows(*(column[rows] for column in vars(self).values()))


def joined(*pieces: Windows) -> Windows:
    columns = zip(*(vars(piece).values() for piece in pieces), strict=True)
    return Windows(*map(np.concatenate, columns))


def clip_windows(
    takes: Sequence[Take], actions: Sequence[str], frames: int, cut: bool = False
) -> Windows:
    """Each label as one movement, without its rest. With `cut`, an endless one also in pieces."""
    movements, indices, lengths_s = [], [], []
    for take in takes:
        for label in take.labels:
            clip = take.cut(label)
            whole_s = performance(clip.time_s, clip.body_m)
            starts_s, ends_s = np.array([whole_s, *(pieces_s(clip, *whole_s) if cut else ())]).T
            movements.append(resample(clip.time_s, clip.body_m, starts_s, ends_s, frames))
            lengths_s.extend(ends_s - starts_s)
            indices.append(actions.index(label.action))
    origins = np.repeat(np.arange(len(indices)), list(map(len, movements)))
    targets = np.eye(len(actions), dtype=np.float32)[indices][origins]
    folds, plain = np.concatenate(label_folds(takes))[origins], np.ones(len(origins), bool)
    return Windows(np.concatenate(movements), targets, folds, np.array(lengths_s), plain, ~plain)


def label_folds(takes: Sequence[Take]) -> list[Ints]:
    """For each take, its labels' folds: by person where an action has several, else by turn."""
    people = {
        subject: index for index, subject in enumerate(dict.fromkeys(t.subject for t in takes))
    }
    folds_of: dict[str, set[int]] = defaultdict(set)
    for take in takes:
        for label in take.labels:
            folds_of[label.action].add(people[take.subject] % FOLDS)
    turns: Counter[str] = Counter()

    def fold(take: Take, action: str) -> int:
        turns[action] += 1
        return (people[take.subject] if len(folds_of[action]) > 1 else turns[action]) % FOLDS

    return [np.array([fold(take, label.action) for label in take.labels], int) for take in takes]
