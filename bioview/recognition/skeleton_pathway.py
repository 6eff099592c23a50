"""The skeleton pathway of a trained model: from joints to evidence and its explanation."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.evidence import Evidence, Explanation, membership
from bioview.core.parts import PARTS, Span
from bioview.core.recording import Recording
from bioview.recognition.untrimmed import performances_s
from bioview.skeleton.moment_machine import MomentMachine
from bioview.skeleton.movements import STILL_M, bursts, performance, reach_m, resample
from bioview.skeleton.paper_machine import PaperMachine
from bioview.skeleton.postures import postures

_PRESENCE_S = 0.3
_MOST_REPEATS = 12
_REPEATS_S = 60.0
_SPLIT_MARGIN = 0.1
_PART_BONES = np.array([[bone in part.joints[1:] for bone in range(20)] for part in PARTS])

Judgement = tuple[Evidence, Explanation]


@dataclass(frozen=True, eq=False)
class Head:
    """A classifier, with what held-out examples say about reading its scores."""

    machine: MomentMachine | PaperMachine
    width: float
    thresholds: Floats
    least_reach_m: Floats
    """For each action, the movement below which the body is at rest instead. Held poses have 0."""

    def evidence(self, scores: Floats, moving: bool) -> Evidence:
        return Evidence(scores, membership(scores, self.width), self.thresholds, moving)

    def judge(self, recording: Recording, spans_s: Floats) -> Judgement:
        """The mean verdict on some stretches of a recording."""
        (starts_s, ends_s), frames = spans_s.T, self.machine.frames
        movements = resample(recording.time_s, recording.body_m, starts_s, ends_s, frames)
        bones = postures(movements)
        contributions = self.machine.contributions(movements, bones).mean(axis=0)
        lost = np.flatnonzero(~(_PART_BONES @ np.isfinite(bones[:, 0, :, 0]).any(axis=0)))
        # An unseen part is taken to be in its usual pose. That counts, but it is no evidence.
        baseline = self.machine.baseline + contributions[:, lost].sum(axis=(1, 2))
        contributions[:, lost] = 0
        explanation = Explanation(
            contributions,
            baseline,
            self.machine.weights,
            self.machine.spans,
            float(spans_s.min()),
            float(spans_s.max()),
            tuple(lost.tolist()),
            tuple(map(tuple, spans_s.tolist())),
        )
        scores = explanation.scores
        return self.evidence(scores, self.is_active(scores, reach_m(movements).max())), explanation

    def is_active(self, scores: Floats, reach: float) -> bool:
        """Whether the body moves, or keeps still in a pose that nearly passes for an action."""
        best = scores.argmax()
        near = membership(scores[best], self.width) >= self.thresholds[best] ** 2
        return bool(reach >= (self.least_reach_m[best] if near else STILL_M))


@dataclass(frozen=True, eq=False)
class SkeletonPathway:
    clip: Head
    """Names a whole action, whatever its length."""
    stream: Head | None
    """Names the action that the last `window_s` seconds complete."""
    window_s: float
    durations_s: Floats
    """The median length of each action."""

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.clip.machine.spans

    @property
    def clip_weights(self) -> Floats:
        return self.clip.machine.weights

    @property
    def stream_weights(self) -> Floats:
        return self.head(live=True).machine.weights

    def head(self, live: bool) -> Head:
        return self.stream if live and self.stream else self.clip

    def judge_window(self, window: Recording) -> Judgement | None:
        end_s = window.time_s[-1]
        if not window.between(end_s - _PRESENCE_S, end_s).frames_with_body:
            return None
        return self.head(live=True).judge(window, np.array([[end_s - self.window_s, end_s]]))

    def judge_clip(self, clip: Recording) -> Judgement | None:
        """The clip as one action or, where that fits clearly better, as repeats of one."""
        if not clip.frames_with_body:
            return None
        whole, *splits = (self.clip.judge(clip, spans_s) for spans_s in self._readings(clip))
        best = max([whole, *splits], key=_certainty)
        return best if _certainty(best) > _certainty(whole) + _SPLIT_MARGIN else whole

    def _readings(self, clip: Recording) -> list[Floats]:
        """Ways to cut a clip into performances: whole, at returns or rests, or in equal pieces."""
        start_s, end_s = performance(clip.time_s, clip.body_m)
        readings = [np.array([[start_s, end_s]])]
        if len(found_s := performances_s(clip.between(-np.inf, start_s + _REPEATS_S))):
            readings.append(found_s[:_MOST_REPEATS])
        shortest_s = 0.75 * float(np.median(self.durations_s))
        most = int((end_s - start_s) / max(shortest_s, 0.3))
        if most < 2:
            return readings
        found_s = np.array(bursts(clip.time_s, clip.body_m)).reshape(-1, 2)
        found_s = found_s[np.diff(found_s)[:, 0] > shortest_s / 2]
        if len(found_s):
            readings.append(found_s[:_MOST_REPEATS])
        for pieces in np.unique(np.geomspace(2, most, 6).round().astype(int)):
            edges_s = np.linspace(start_s, end_s, pieces + 1)
            readings.append(np.column_stack([edges_s[:-1], edges_s[1:]])[:_MOST_REPEATS])
        return readings


def _certainty(judgement: Judgement) -> float:
    """How far the best score stands above the next, or above nothing."""
    *_, second, first = np.sort(np.append(judgement[0].scores, 0))
    return float(first - second)
