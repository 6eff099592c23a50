"""What one pathway makes of a movement."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.parts import PART_INDEX, PARTS, Span

PATHWAYS = ("skeleton", "form", "motion")

_WITHIN = np.array([[inner.bones <= outer.bones for inner in PARTS] for outer in PARTS], float)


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
    stretches_s: tuple[tuple[float, float], ...] = ()
    """The start and end of each performance that was read. A clip of repeats has several."""

    @property
    def scores(self) -> Floats:
        return self.baseline + self.contributions.sum(axis=(1, 2))

    def cells(self, action: int, versus: int | None = None) -> Floats:
        """Parts x spans: the case for one action, or for it against another."""
        against = 0 if versus is None else self.contributions[versus]
        return self.contributions[action] - against

    def strongest(self, action: int, versus: int | None = None) -> tuple[int, int] | None:
        """The smallest part that, with the parts in it, holds most of the case; and its best span.

        Each step down the hierarchy goes to a child that holds most of what the children do,
        and a fair share of its parent's case.
        """
        cells = self.cells(action, versus)
        totals = cells.sum(axis=1).clip(0)
        branches = _WITHIN @ totals
        part = len(PARTS) - 1
        if branches[part] <= 0:
            return None
        while children := [PART_INDEX[name] for name in PARTS[part].children]:
            child = max(children, key=branches.__getitem__)
            together = _WITHIN[children].max(axis=0) @ totals
            if branches[child] <= max(0.6 * together, 0.3 * branches[part]):
                break
            part = child
        return part, int((_WITHIN[part] @ cells).argmax())

    def reason(self, action: int, versus: int | None = None) -> str:
        """One plain phrase, such as "mostly the right forearm, in the second half"."""
        return self.phrase("mostly", self.strongest(action, versus))

    def phrase(self, lead: str, cell: tuple[int, int] | None) -> str:
        if cell is None:
            return "no part stands out"
        return f"{lead} the {PARTS[cell[0]].label}, {self.spans[cell[1]].label}"
