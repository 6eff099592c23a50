"""The default form and motion pathways: snapshot neurons, with memberships set on unseen people."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bioview.core.arrays import Floats, Ints
from bioview.core.evidence import Evidence, membership
from bioview.core.progress import Progress, tracked
from bioview.video.glimpses import (
    BACKGROUND,
    SPACING_S,
    Example,
    Glimpses,
    can_be_held_out,
    evenly,
    held_out_groups,
)
from bioview.video.snapshots import Snapshots, fit_snapshots

MOST_SNAPSHOTS = 2400
RECENT_S = 1.0
"""A live score is a mean over the frames of so long."""

_MATURING_S = 0.6
_NARROWEST = 0.2


@dataclass(frozen=True)
class Fuzzifier:
    """From order parameters to memberships."""

    typical: float
    """What an unseen person's true action usually scores."""
    width: float
    least_score: float

    def evidence(self, order: Floats) -> Evidence:
        scores = np.asarray(order, float) / self.typical
        thresholds = membership(np.full(len(scores), self.least_score), self.width)
        return Evidence(scores, membership(scores, self.width), thresholds)


_UNTRIED = Fuzzifier(0.7, 0.3, 0.6)
"""For when no action was shown twice, so that nothing can be held out."""


@dataclass(frozen=True, eq=False)
class SnapshotPathway:
    populations: tuple[Snapshots, ...]
    for_clips: Fuzzifier
    for_streams: Fuzzifier

    def judge_clip(self, glimpses: Glimpses, rows: Ints) -> Evidence:
        return self.for_clips.evidence(_over_clip(self._scores(glimpses, rows)))

    def judge_window(self, glimpses: Glimpses, rows: Ints) -> Evidence:
        recent = _over_time(self._scores(glimpses, rows), glimpses.time_s[rows])
        return self.for_streams.evidence(glimpses.maturity(rows) * recent[-1])

    def _scores(self, glimpses: Glimpses, rows: Ints) -> Floats:
        return np.mean([each.scores(glimpses, rows) for each in self.populations], axis=0)


def fit_default(
    examples: Sequence[Example],
    action_count: int,
    names: Sequence[str],
    either_side: bool,
    progress: Progress,
) -> dict[str, SnapshotPathway]:
    examples = _thinned(examples)
    lengths = [len(example.rows) for example in examples]
    actions, groups = np.array([example.action for example in examples]), held_out_groups(examples)
    classes = (np.repeat(actions, lengths)[:, None] == np.arange(action_count)).astype(np.float32)
    has_limbs = examples[0].glimpses.sights[0].seeing.box == "pose"
    layers = {"form": ("edges", "limbs") if has_limbs else ("edges",), "motion": ("flow",)}
    pathways = {}
    for name in tracked(names, "Learning form and motion", progress):
        fits = [
            fit_snapshots(layer, examples, classes, np.repeat(groups, lengths), either_side)
            for layer in layers[name]
        ]
        held_out = np.split(np.mean([fit[1] for fit in fits], axis=0), np.cumsum(lengths)[:-1])
        fuzzifiers = _fuzzifiers(examples, held_out, can_be_held_out(actions, groups))
        pathways[name] = SnapshotPathway(tuple(fit[0] for fit in fits), *fuzzifiers)
    return pathways


def _thinned(examples: Sequence[Example]) -> list[Example]:
    """At most MOST_SNAPSHOTS rows. The actions with most rows give up some first."""
    actions = np.array([example.action for example in examples])
    lengths = np.array([len(example.rows) for example in examples])
    kinds = sorted(set(actions.tolist()), key=lambda action: lengths[actions == action].sum())
    shares = {kind: max(len(kinds) // 3, 1) if kind == BACKGROUND else 1 for kind in kinds}
    kept: list[Example] = []
    room = MOST_SNAPSHOTS
    for kind in kinds:
        quota = room * shares[kind] // sum(shares.values())
        # Held-out scores are means over an example, so each one kept needs several rows.
        chosen = evenly(np.flatnonzero(actions == kind), max(quota // 4, 1))
        share = min(quota / lengths[chosen].sum(), 1)
        for example in (examples[index] for index in chosen):
            rows = evenly(example.rows, max(int(share * len(example.rows)), 1))
            kept.append(replace(example, rows=rows))
            room -= len(rows)
        del shares[kind]
    return kept


def _over_clip(scores: Floats) -> Floats:
    """All movements begin alike, so the first moments count for less."""
    moved_s = np.arange(1, len(scores) + 1) * SPACING_S
    return np.average(scores, axis=0, weights=-np.expm1(-moved_s / _MATURING_S))


def _over_time(scores: Floats, time_s: Floats) -> Floats:
    """For each row, a mean of the last RECENT_S that fades with age."""
    ages_s = time_s[:, None] - time_s
    weights = np.where(ages_s >= 0, np.maximum(RECENT_S - ages_s, 0), 0)
    return weights @ scores / weights.sum(axis=1, keepdims=True)


def _fuzzifiers(
    examples: Sequence[Example], held_out: Sequence[Floats], fair: np.ndarray
) -> tuple[Fuzzifier, Fuzzifier]:
    """For clips and for streams, from the scores of frames whose person was left out."""
    if not fair.any():
        return _UNTRIED, _UNTRIED
    whole, live, background = [], [], [np.zeros(1)]
    for example, scores, is_fair in zip(examples, held_out, fair, strict=True):
        recent = _over_time(scores, example.glimpses.time_s[example.rows])
        if is_fair:
            whole.append(_over_clip(scores)[example.action])
            live.append(recent[len(recent) // 3 :, example.action])
        elif example.action == BACKGROUND:
            background.append(recent.max(axis=1))
    peaks = np.array([scores.max() for scores in live])
    stray = float(np.quantile(np.concatenate(background), 0.98))
    return (
        _fuzzifier(np.array(whole), float(np.quantile(whole, 0.05)), 0.5, 0.7),
        _fuzzifier(np.concatenate(live), max(float(np.quantile(peaks, 0.1)), stray), 0.68, 0.75),
    )


def _fuzzifier(true: Floats, least: float, lowest: float, highest: float) -> Fuzzifier:
    typical = max(float(np.median(true)), 0.3)
    # Only the lower half of the scores falls short, and it sets a one-sided Gaussian's width.
    width = float(np.sqrt(2 * np.mean(np.maximum(1 - true / typical, 0) ** 2)))
    return Fuzzifier(
        typical, max(width, _NARROWEST), float(np.clip(least / typical, lowest, highest))
    )
