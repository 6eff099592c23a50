"""Which parts and phases tip clips toward one action, and what happens without them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.core.evidence import Explanation
from bioview.core.parts import PARTS, Span
from bioview.recognition.deciding import switch_off
from bioview.recognition.results import Evaluation, JudgedClip


@dataclass(frozen=True, eq=False)
class Case:
    """The skeleton's case for one action against another, averaged over some clips."""

    action: str
    versus: str
    explanation: Explanation
    """Of these two actions alone, in this order."""

    @property
    def cells(self) -> Floats:
        return self.explanation.cells(0, 1)

    @property
    def margin(self) -> float:
        return float(self.explanation.scores[0] - self.explanation.scores[1])

    def strongest(self, against: bool = False) -> tuple[int, int] | None:
        """The map's heaviest row, whose switching off changes most, and that row's best span."""
        cells = -self.cells if against else self.cells
        part = int(cells.sum(axis=1).argmax())
        return (part, int(cells[part].argmax())) if cells[part].sum() > 0 else None

    def reason(self, against: bool = False) -> str:
        return self.explanation.phrase("above all", self.strongest(against))


def case_for(clips: Sequence[JudgedClip], action: str, versus: str) -> Case | None:
    """None if no clip has a skeleton and a model that knows both actions."""
    found = [
        (explanation, [clip.analysis.actions.index(name) for name in (action, versus)])
        for clip in clips
        if (explanation := clip.analysis.explanation) and {action, versus} <= {*clip.model.actions}
    ]
    if not found:
        return None
    mean = replace(
        found[0][0],
        contributions=np.mean([each.contributions[pair] for each, pair in found], axis=0),
        baseline=np.mean([each.baseline[pair] for each, pair in found], axis=0),
        weights=np.mean([each.weights for each, _ in found], axis=0),
        lost_parts=tuple(set.intersection(*(set(each.lost_parts) for each, _ in found))),
    )
    return Case(action, versus, mean)


def rivals(clips: Sequence[JudgedClip]) -> list[str]:
    """For the clips of one cell, the answer and what it beat: the truth, or else the runner-up."""
    totals: dict[str, float] = defaultdict(float)
    for clip in clips:
        for evidence in clip.analysis.evidence.values():
            for name, score in zip(clip.analysis.actions, evidence.scores.tolist(), strict=True):
                totals[name] += score
    ranked = [clips[0].answer, clips[0].label.action, *sorted(totals, key=lambda x: -totals[x])]
    return [name for name in dict.fromkeys(ranked) if name][:2]


def overlapping_parts(part: int) -> set[int]:
    """The part, those inside it and those around it: all that see any of its bones."""
    return {index for index, other in enumerate(PARTS) if other.bones & PARTS[part].bones}


def overlapping_spans(span: Span, spans: Sequence[Span]) -> set[Span]:
    return {other for other in spans if other.start < span.end and span.start < other.end}


def cells_of(parts: Collection[int], phases: Collection[Span], spans: Sequence[Span]) -> Bools:
    """Parts x spans: every cell of some parts, and of some phases."""
    in_part = np.array([index in parts for index in range(len(PARTS))])
    return in_part[:, None] | np.array([span in phases for span in spans], bool)


def rescored(clip: JudgedClip, off: Bools) -> JudgedClip:
    """The clip as its own fold's model judges it with some cells switched off."""
    if clip.analysis.explanation is None or not off.any():
        return clip
    return replace(clip, analysis=switch_off(clip.model, clip.analysis, off))


@dataclass(frozen=True, eq=False)
class Stability:
    """How far the folds agree on the MKL weights that judge clips."""

    weights: Floats
    """Folds x parts x spans."""
    spans: tuple[Span, ...]

    def ranked_parts(self) -> list[tuple[int, tuple[float, float, float]]]:
        """Each part with its least, mean and greatest weight over the folds, heaviest first."""
        by_part = self.weights.sum(axis=2).T
        ends = [(float(each.min()), float(each.mean()), float(each.max())) for each in by_part]
        return sorted(enumerate(ends), key=lambda pair: -pair[1][1])

    @property
    def agreement(self) -> float | None:
        """The share of their weight that two folds give to the same cells, on average."""
        pairs = np.triu_indices(len(self.weights), 1)
        shared = np.minimum(*(self.weights[side] for side in pairs)).sum(axis=(1, 2))
        return float(shared.mean()) if len(shared) else None


def weight_stability(evaluation: Evaluation) -> Stability | None:
    skeletons = [model.skeleton for model in evaluation.models if model.skeleton]
    if not skeletons:
        return None
    return Stability(np.array([each.clip_weights for each in skeletons]), skeletons[0].spans)
