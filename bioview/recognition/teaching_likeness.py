"""Telling a teacher that two actions are too alike, and in which part of the body."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from bioview.core.arrays import Bools, Floats
from bioview.core.parts import PARTS
from bioview.core.recording import Recording
from bioview.recognition.analysis import Analysis
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.model import Model
from bioview.skeleton.movements import resample
from bioview.skeleton.postures import BONE_LENGTHS_M, postures

_PHASES, _FRAMES_A_PHASE = 6, 6
_APART = 1.5
"""Two actions are distinct when they lie this many times further apart than their own takes do."""
_TYPICAL_SCORE = 0.6
_LEAST_SPREAD_M = 0.05
_MOST_OF_THE_MOVEMENT = 0.6


@dataclass(frozen=True)
class Likeness:
    first: str
    second: str
    part: int
    """The index in `PARTS` of the smallest part that does most of the moving."""

    def __str__(self) -> str:
        return (
            f"“{self.first}” and “{self.second}” are too alike: both are mostly the "
            f"{PARTS[self.part].label}, moving the same way. Change what it does in one of them."
        )


def alike_pairs(clips: Mapping[str, Sequence[Recording]]) -> list[Likeness]:
    """Pairs of taught actions whose takes are hardly further from each other's than their own."""
    bones_m = {action: _bones_m(takes) for action, takes in clips.items() if takes}
    found = []
    for (first, first_m), (second, second_m) in combinations(bones_m.items(), 2):
        both_m = np.concatenate([first_m, second_m])
        is_first = np.arange(len(both_m)) < len(first_m)
        if _separation(_distances_m(both_m), is_first) < _APART:
            found.append(Likeness(first, second, _moving_part(both_m)))
    return found


def alike_to_known(clips: Mapping[str, Sequence[Recording]], known: Model) -> list[Likeness]:
    """New actions that a model which never saw them mostly takes for one of its own."""
    found = []
    for action, takes in clips.items():
        if action in known.actions or not takes:
            continue
        analyses = [analyse_clip(known, take) for take in takes]
        votes = Counter(analysis.action for analysis in analyses if _is_typical(analysis))
        for other, count in votes.most_common(1):
            if count > len(takes) * 0.75:
                found.append(Likeness(action, other, _moving_part(_bones_m(takes))))
    return found


def _is_typical(analysis: Analysis) -> bool:
    """Being accepted is not enough: teaching mends a model that is merely lenient."""
    skeleton = analysis.evidence.get("skeleton")
    return skeleton is not None and skeleton.scores[analysis.best] > _TYPICAL_SCORE


def _bones_m(clips: Sequence[Recording]) -> Floats:
    """Takes x frames x 20 x 3: each bone of a standard build, and the body's travel in row 0."""
    frames = _PHASES * _FRAMES_A_PHASE
    movements = [
        resample(clip.time_s, clip.joints_m[:], clip.time_s[:1], clip.time_s[-1:], frames)
        for clip in clips
        if clip.joints_m is not None
    ]
    return postures(np.concatenate(movements)) * np.r_[1, BONE_LENGTHS_M[1:]][:, None]


def _distances_m(bones_m: Floats) -> Floats:
    """By each phase's mean pose and spread, which do not depend on the beat of a repeated move."""
    phases_m = bones_m.reshape(len(bones_m), _PHASES, _FRAMES_A_PHASE, -1)
    outlines_m = np.concatenate([phases_m.mean(axis=2), phases_m.std(axis=2)], axis=2)
    squares = [np.nansum((outlines_m - outline_m) ** 2, axis=(1, 2)) for outline_m in outlines_m]
    return np.sqrt(np.array(squares) / _PHASES)


def _separation(distances_m: Floats, is_first: Bools) -> float:
    """How much further the other action's takes typically are than an action's own."""
    same = is_first[:, None] == is_first
    within_m = distances_m[same & ~np.eye(len(same), dtype=bool)]
    spread_m = np.median(within_m) if len(within_m) else 2 * _LEAST_SPREAD_M
    return float(np.median(distances_m[~same]) / max(spread_m, _LEAST_SPREAD_M))


def _moving_part(bones_m: Floats) -> int:
    by_bone = np.nan_to_num(bones_m.var(axis=1).sum(axis=2)).mean(axis=0)
    by_part = np.array([sum(by_bone[child] for _, child in part.bones) for part in PARTS])
    enough = np.flatnonzero(by_part >= _MOST_OF_THE_MOVEMENT * by_part.max())
    return int(min(enough, key=lambda index: (len(PARTS[index].bones), -by_part[index])))
