"""Shares with 95 % confidence intervals that allow for one person's clips being alike."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from math import inf, sqrt
from statistics import NormalDist

_QUANTILE = 0.975
_Z = NormalDist().inv_cdf(_QUANTILE)


@dataclass(frozen=True)
class Share:
    value: float
    low: float
    high: float
    count: int
    total: int

    @property
    def interval_text(self) -> str:
        return f"95 % interval: {100 * self.low:.1f} to {100 * self.high:.1f}"

    def __str__(self) -> str:
        return f"{100 * self.value:.1f} % ({100 * self.low:.1f} to {100 * self.high:.1f})"


def share(tallies: Iterable[tuple[Hashable, int, int]], most_independent: float = inf) -> Share:
    """From rows of (person, successes, trials).

    Wilson's interval, for as many independent trials as the spread between people is worth (Korn
    and Graubard's effective sample size). Of a single person, it speaks for that person alone.
    """
    counts: Counter[Hashable] = Counter()
    totals: Counter[Hashable] = Counter()
    for person, successes, trials in tallies:
        counts[person] += successes
        totals[person] += trials
    count, total = counts.total(), totals.total()
    if not total:
        return Share(0.0, 0.0, 1.0, 0, 0)
    value = count / total
    residuals = [counts[person] - value * trials for person, trials in totals.items() if trials]
    worth = min(total, most_independent, _worth(value, [each / total for each in residuals]))
    return Share(value, *_wilson(value, worth), count, total)


def _worth(value: float, residuals: list[float]) -> float:
    from scipy.special import stdtrit  # Slow to import, and the main window never needs it.

    people, squares = len(residuals), sum(each**2 for each in residuals)
    if people < 2 or not squares:
        return inf
    variance = people / (people - 1) * squares
    doubt = (_Z / float(stdtrit(people - 1, _QUANTILE))) ** 2
    return max(value * (1 - value) / variance * doubt, people)


def _wilson(value: float, trials: float) -> tuple[float, float]:
    centre = value * trials + _Z**2 / 2
    reach = _Z * sqrt(value * (1 - value) * trials + _Z**2 / 4)
    low, high = ((centre + side * reach) / (trials + _Z**2) for side in (-1, 1))
    return min(max(low, 0.0), value), max(min(high, 1.0), value)
