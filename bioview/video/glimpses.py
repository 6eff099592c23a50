"""The frames of a recording in which form and motion were measured, and which of them to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.core.errors import BioviewError
from bioview.core.recording import Recording
from bioview.core.sight import Seeing, Sight
from bioview.core.takes import Take

SPACING_S = 0.075
"""Frames closer together than this say little that is new."""
BACKGROUND = -1

_STIR_S = 0.3
_ONSET_S, _FIRST_GLIMPSE_S = 0.4, 0.1
_LEAST_STIR, _MOST_STIR = 0.002, 0.01
_MARGIN_S = 0.3
"""So near a label, a frame is neither the action nor background."""


@dataclass(frozen=True, eq=False)
class Glimpses:
    time_s: Floats
    sights: tuple[Sight, ...]

    @classmethod
    def of(cls, recording: Recording, settings: Seeing) -> "Glimpses":
        """Sights that were taken in another way, as before a change of model, are passed over."""
        kept = {
            row: sight
            for row, sight in enumerate(recording.sights or ())
            if sight and fits(sight, settings)
        }
        return cls(recording.time_s[list(kept)], tuple(kept.values()))

    def __len__(self) -> int:
        return len(self.sights)

    @cached_property
    def stir(self) -> Floats:
        """For each frame, the mean share of the crop that has been moving lately."""
        totals = np.cumsum([0, *(sight.change for sight in self.sights)])
        firsts = np.searchsorted(self.time_s, self.time_s - _STIR_S, "right")
        return (totals[1:] - totals[firsts]) / (np.arange(1, len(totals)) - firsts)

    def maturity(self, rows: Ints) -> float:
        """Up to 1, as these rows come to hold enough of a movement to name it."""
        span_s = float(self.time_s[rows[-1]] - self.time_s[rows[0]])
        return min((span_s + _FIRST_GLIMPSE_S) / _ONSET_S, 1)

    def spaced(self, rows: Ints) -> Ints:
        """Some of these rising rows, about SPACING_S apart, ending with the last."""
        if not len(rows):
            return rows
        ticks = (self.time_s[rows[-1]] - self.time_s[rows]) // SPACING_S
        return rows[np.diff(ticks, append=-1) != 0]


def fits(sight: Sight, settings: Seeing) -> bool:
    same = (sight.seeing.box, sight.seeing.features) == (settings.box, settings.features)
    return same and sight.form is not None


def evenly(rows: Ints, most: int) -> Ints:
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).astype(int)]


@dataclass(frozen=True, eq=False)
class Example:
    """One labelled action, or all the background of one take."""

    glimpses: Glimpses
    rows: Ints
    action: int
    subject: str | None

    @property
    def sights(self) -> list[Sight]:
        return [self.glimpses.sights[row] for row in self.rows]


def examples_of(
    takes: Sequence[Take], actions: Sequence[str], settings: Seeing
) -> tuple[list[Example], float]:
    """The moving frames of each label and of the background, and the stir that counts as moving."""
    whole = [example for take in takes for example in _examples(take, actions, settings)]
    peaks: dict[int, list[float]] = {action: [] for action in range(len(actions))}
    for example in whole:
        if example.action != BACKGROUND:
            peaks[example.action].append(example.glimpses.stir[example.rows].max())
    if unseen := [actions[action] for action, values in peaks.items() if not values]:
        raise BioviewError(
            f"Nobody was seen in the video of '{unseen[0]}', so its form and motion cannot be "
            "learned. Record it again, or train with '--pathways skeleton'."
        )
    gentlest = min(float(np.median(values)) for values in peaks.values())
    least_stir = float(np.clip(0.15 * gentlest, _LEAST_STIR, _MOST_STIR))
    return [moving for example in whole if (moving := _moving(example, least_stir))], least_stir


def held_out_groups(examples: Sequence[Example]) -> Ints:
    """For each example, what to leave out with it: its person, or else only itself."""
    subjects = [example.subject for example in examples]
    if None in subjects or len(set(subjects)) < 2:
        return np.arange(len(examples))
    return np.unique(np.array(subjects), return_inverse=True)[1]


def can_be_held_out(actions: Ints, groups: Ints) -> np.ndarray:
    """Whether each example's action is still known once its group is left out."""
    shared = [action for action in set(actions) if len(set(groups[actions == action])) > 1]
    return np.isin(actions, shared) & (actions != BACKGROUND)


def _examples(take: Take, actions: Sequence[str], settings: Seeing) -> list[Example]:
    glimpses = Glimpses.of(take.recording, settings)
    free = np.full(len(glimpses), take.is_stream)
    found = []
    for label in take.labels:
        ends_s = np.array([label.start_s, np.nextafter(label.end_s, np.inf)])
        rows = np.arange(*np.searchsorted(glimpses.time_s, ends_s))
        free[slice(*np.searchsorted(glimpses.time_s, ends_s + _MARGIN_S * np.array([-1, 2])))] = 0
        found.append(Example(glimpses, rows, actions.index(label.action), take.subject))
    found.append(Example(glimpses, np.flatnonzero(free), BACKGROUND, take.subject))
    return [example for example in found if len(example.rows)]


def _moving(example: Example, least_stir: float) -> Example | None:
    """Rest around an action is not part of it. An action that is only a held pose stays whole."""
    rows = example.rows[example.glimpses.stir[example.rows] >= least_stir]
    if not len(rows) and example.action == BACKGROUND:
        return None
    rows = example.glimpses.spaced(rows if len(rows) else example.rows)
    return Example(example.glimpses, rows, example.action, example.subject)
