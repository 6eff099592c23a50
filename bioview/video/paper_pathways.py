"""Yousefi and Loo's form and motion pathways, once trained (sections 3.3 and 3.6)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioview.core.arrays import Floats, Ints
from bioview.core.evidence import Evidence, membership
from bioview.core.sight import Sight
from bioview.video.active_basis import Templates
from bioview.video.gabor import CELLS
from bioview.video.glimpses import Glimpses
from bioview.video.maps import CROP_PX, DIRECTIONS, FLOW_S, mirrored_form
from bioview.video.synergetic import at_start, evolve, normalised

ATTENDING_STEPS = 5
"""The competition is read early, while the losers still have something to say to the fusion."""
LEAST_LOG = -30.0
"""One wild frame must not veto a whole clip."""


@dataclass(frozen=True, eq=False)
class TemplatePathway:
    templates: Templates
    """The same number for each action, in the actions' order."""
    adjoints: Floats
    """Actions x the elements of all templates."""
    attention: Floats
    means: Floats
    deviations: Floats
    """Of each action's own order parameter, on people who were left out."""
    thresholds: Floats
    either_side: bool

    def judge_clip(self, glimpses: Glimpses, rows: Ints) -> Evidence:
        scores = self._scores(glimpses, rows)
        return _over_frames(scores, self._memberships(scores), self.thresholds)

    def judge_window(self, glimpses: Glimpses, rows: Ints) -> Evidence:
        """Single frames flicker from action to action, so some of the last are judged together."""
        return _at_onset(self.judge_clip(glimpses, rows[::-2][::-1]), glimpses, rows)

    def strokes(self, action: int) -> Floats:
        """The action's template that stands out most from the background."""
        own = self._own(action)
        return self.templates.strokes(own[self.templates.weights[own].sum(axis=1).argmax()])

    def matched_strokes(self, form: NDArray[Any], action: int) -> Floats:
        score, strokes = self.templates.best_sketch(form, self._own(action))
        other, image = self.templates.best_sketch(mirrored_form(form), self._own(action))
        flipped = image * (-1, 1, -1, 1, 1) + (1, 0, 0, 0, 0)
        return flipped if self.either_side and other > score else strokes

    def _own(self, action: int) -> Ints:
        return np.arange(len(self.templates.weights)).reshape(len(self.means), -1)[action]

    def _scores(self, glimpses: Glimpses, rows: Ints) -> Floats:
        responses = template_responses(self.templates, glimpses, rows, self.either_side)
        order = (normalised(responses) @ self.adjoints.T).max(axis=0)
        return attended(order, self.attention) / self.means

    def _memberships(self, scores: Floats) -> Floats:
        """Equation 15, one-sided."""
        return membership(scores, self.deviations / self.means)


@dataclass(frozen=True, eq=False)
class FlowPathway:
    means: Floats
    deviations: Floats
    """Actions x directions, of the square roots of the mean flows."""
    thresholds: Floats
    either_side: bool

    def judge_clip(self, glimpses: Glimpses, rows: Ints) -> Evidence:
        flows = np.array([four_flows(glimpses.sights[row]) for row in rows])
        return _over_frames(*self.fuzzified(flows), self.thresholds)

    def judge_window(self, glimpses: Glimpses, rows: Ints) -> Evidence:
        return _at_onset(self.judge_clip(glimpses, rows), glimpses, rows)

    def fuzzified(self, flows: Floats) -> tuple[Floats, Floats]:
        """Equation 16's product of four Gaussians, each divided by its width: scores, memberships.

        Without that factor the action with the widest Gaussians would win nearly every frame.
        """
        sides = np.array([flows, flows[:, (1, 0, 2, 3)]][: 1 + self.either_side])
        squares = (((sides[:, :, None] - self.means) / self.deviations) ** 2).sum(axis=-1).min(0)
        volumes = self.deviations.prod(axis=1)
        return 2 - np.sqrt(squares / 4), np.exp(-squares / 2) * volumes.min() / volumes


def four_flows(sight: Sight) -> Floats:
    assert sight.motion is not None
    return np.sqrt(sight.motion.mean(axis=(1, 2), dtype=float))


def attended(order: Floats, attention: Floats) -> Floats:
    """The order parameters after a short competition, at the strength with which they began."""
    strength = np.linalg.norm(np.maximum(order, 0), axis=-1, keepdims=True)
    return strength * evolve(at_start(order), attention, ATTENDING_STEPS)


def template_responses(
    templates: Templates, glimpses: Glimpses, rows: Ints, either_side: bool
) -> Floats:
    """Sides x rows x elements: what the templates find, followed through these frames."""
    sights = [glimpses.sights[row] for row in rows]
    forms, drifts = np.array([s.form for s in sights]), _drifts(sights, glimpses.time_s[rows])
    sides = [(forms, drifts), (mirrored_form(forms), drifts * (-1, 1))][: 1 + either_side]
    return np.array([templates.follow(*side)[1] for side in sides])


def _drifts(sights: list[Sight], time_s: Floats) -> Floats:
    """Rows x 2: how many cells the person moved within the crop since the row before."""
    motion = np.array([sight.motion for sight in sights], float).mean(axis=(2, 3))
    areas = np.array([max(sight.change, 0.02) for sight in sights])
    elapsed_s = np.diff(time_s, prepend=time_s[0])
    flow_px = motion @ DIRECTIONS * (elapsed_s / FLOW_S / areas)[:, None]
    crops = np.array([sight.crop_px for sight in sights])
    middles = crops[:, :2] + crops[:, 2:] / 2
    followed = np.diff(middles, axis=0, prepend=middles[:1]) / crops[:, 2:]
    return CELLS * (flow_px / CROP_PX - followed)


def _at_onset(evidence: Evidence, glimpses: Glimpses, rows: Ints) -> Evidence:
    """The first moments of a movement need a closer match."""
    return replace(evidence, thresholds=evidence.thresholds ** (glimpses.maturity(rows) ** 4))


def _over_frames(scores: Floats, memberships: Floats, thresholds: Floats) -> Evidence:
    """The fuzzy product over a clip's frames, as a geometric mean."""
    logs = np.log(np.maximum(memberships, np.exp(LEAST_LOG)))
    return Evidence(scores.mean(axis=0), np.exp(logs.mean(axis=0)), thresholds)
