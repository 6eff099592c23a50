"""Shares with 95 % confidence intervals that allow for one person's clips being alike."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

_TAIL = 0.025
_RESAMPLES = 2000


@dataclass(frozen=True)
class Share:
    value: float
    low: float
    high: float
    count: int
    total: int

    def __str__(self) -> str:
        return f"{100 * self.value:.1f} % ({100 * self.low:.1f} to {100 * self.high:.1f})"


def share(tallies: Iterable[tuple[Hashable, int, int]], seed: int) -> Share:
    """From rows of (person, successes, trials).

    The interval covers both Wilson's, which holds for few trials but takes them as independent,
    and a bootstrap over people, which does not but says little when the people are few.
    """
    counts: Counter[Hashable] = Counter()
    totals: Counter[Hashable] = Counter()
    for person, successes, trials in tallies:
        counts[person] += successes
        totals[person] += trials
    count, total = counts.total(), totals.total()
    if not total:
        return Share(0.0, 0.0, 1.0, 0, 0)
    rows = [(counts[person], trials) for person, trials in totals.items() if trials]
    ends = (*_wilson(count, total), *_bootstrap(rows, seed))
    return Share(count / total, max(min(ends), 0.0), min(max(ends), 1.0), count, total)


def _wilson(count: int, total: int) -> tuple[float, float]:
    z = NormalDist().inv_cdf(1 - _TAIL)
    centre = count + z**2 / 2
    reach = z * sqrt(count * (total - count) / total + z**2 / 4)
    return (centre - reach) / (total + z**2), (centre + reach) / (total + z**2)


def _bootstrap(rows: list[tuple[int, int]], seed: int) -> list[float]:
    drawn = np.random.default_rng(seed).choice(rows, (_RESAMPLES, len(rows))).sum(axis=1)
    return np.quantile(drawn[:, 0] / drawn[:, 1], [_TAIL, 1 - _TAIL]).tolist()
