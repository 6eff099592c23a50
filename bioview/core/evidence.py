"""What one pathway makes of a movement."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.parts import PARTS, Span

PATHWAYS = ("skeleton", "form", "motion")


@dataclass(frozen=True, eq=False)
class Evidence:
    """Each array has one value for each of the model's actions."""

    scores: Floats
    """About 1 for a typical example of the action."""
    memberships: Floats
    """From 0 to 1, and absolute: all can be low together."""
    thresholds: Floats
    """The membership above which this pathway alone would accept the action."""
    moving: bool = True


def membership(scores: Floats, width: float | Floats) -> Floats:
    """A one-sided Gaussian centred on 1, so that a very good match is not punished."""
    return np.exp(-0.5 * (np.maximum(1 - scores, 0) / width) ** 2)


@dataclass(frozen=True, eq=False)
class Explanation:
    """The skeleton's scores, split by part and time: baseline + contributions = score, exactly."""

    contributions: Floats
    """Actions x parts x spans, signed."""
    baseline: Floats
    weights: Floats
    """Parts x spans: the learned MKL weights behind these contributions. They sum to 1."""
    spans: tuple[Span, ...]
    start_s: float
    end_s: float
    lost_parts: tuple[int, ...] = ()
    """Parts that were out of view, and so contribute nothing."""

    @property
    def scores(self) -> Floats:
        return self.baseline + self.contributions.sum(axis=(1, 2))

    def cells(self, action: int, versus: int | None = None) -> Floats:
        """Parts x spans: the case for one action, or for it against another."""
        against = 0 if versus is None else self.contributions[versus]
        return self.contributions[action] - against

    def reason(self, action: int, versus: int | None = None) -> str:
        """The smallest part and the shortest span that nearly match the strongest ones."""
        cells = self.cells(action, versus)
        by_part = cells.sum(axis=1)
        if by_part.max() <= 0:
            return "no part stands out"
        strong = np.flatnonzero(by_part >= 0.6 * by_part.max())
        part = min(strong, key=lambda index: (len(PARTS[index].bones), -by_part[index]))
        return f"mostly the {PARTS[part].label}, {self.spans[cells[part].argmax()].label}"
