"""One decision: each pathway's evidence, fused by the fuzzy product."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.evidence import PATHWAYS, Evidence, Explanation
from bioview.core.recording import Recording
from bioview.recognition.analysis import Analysis, State
from bioview.recognition.model import Model
from bioview.recognition.skeleton_pathway import Judgement

_MUTED = "Muted."


def analyse_window(model: Model, window: Recording, muted: Collection[str] = ()) -> Analysis:
    """The action that a stream's last frames complete. It reads `model.history_s` seconds."""
    skeleton = model.skeleton.judge_window(window) if model.skeleton else None
    video = model.video.judge_window(window) if model.video else {}
    return _analysis(model, window, skeleton, video, muted)


def analyse_clip(model: Model, clip: Recording, muted: Collection[str] = ()) -> Analysis:
    """The one action in a clip, which may be repeated or have rest around it."""
    skeleton = model.skeleton.judge_clip(clip) if model.skeleton else None
    video = model.video.judge_clip(clip) if model.video else {}
    return _analysis(model, clip, skeleton, video, muted)


def switch_off(model: Model, analysis: Analysis, off: Bools) -> Analysis:
    """The same decision without some cells' contributions; `off` is parts x spans."""
    if model.skeleton is None or (before := analysis.explanation) is None:
        return analysis
    explanation = replace(before, contributions=np.where(off, 0, before.contributions))
    head = model.skeleton.head(live=not np.array_equal(before.weights, model.skeleton.clip_weights))
    rescored = head.evidence(explanation.scores, analysis.evidence["skeleton"].moving)
    evidence = {**analysis.evidence, "skeleton": rescored}
    return fuse(model.actions, analysis.time_s, evidence, analysis.absent, explanation)


def fuse(
    actions: tuple[str, ...],
    time_s: float,
    evidence: dict[str, Evidence],
    absent: dict[str, str],
    explanation: Explanation | None,
) -> Analysis:
    """Geometric means rank as the product does, and keep their scale when a pathway drops out."""
    heard = {name: each for name, each in evidence.items() if name not in absent}
    if not heard:
        state = State.UNKNOWN if evidence else State.NOBODY
        nothing, never = np.zeros(len(actions)), np.ones(len(actions))
        return Analysis(time_s, state, actions, 0, nothing, never, evidence, absent, explanation)
    # Only the skeleton can tell a held pose from rest, or a person from a moving background.
    judges = [heard["skeleton"]] if "skeleton" in heard else heard.values()
    moving = any(each.moving for each in judges)
    names = [name for name, each in heard.items() if each.moving] or list(heard)
    voters = [heard[name] for name in names]
    # Form and motion read one picture and err together, so the skeleton weighs as much as both.
    weights = np.array([2 if name == "skeleton" and len(names) == 3 else 1 for name in names])
    memberships = _geometric_mean([each.memberships for each in voters], weights)
    thresholds = _geometric_mean([each.thresholds for each in voters], weights)
    best = int(np.lexsort((weights @ [each.scores for each in voters], memberships))[-1])
    if not moving:
        state = State.REST
    else:
        state = State.ACTION if memberships[best] >= thresholds[best] else State.UNKNOWN
    return Analysis(
        time_s, state, actions, best, memberships, thresholds, evidence, absent, explanation
    )


def _geometric_mean(rows: list[Floats], weights: Ints) -> Floats:
    return np.prod(np.array(rows, float) ** (weights[:, None] / weights.sum()), axis=0)


def _analysis(
    model: Model,
    recording: Recording,
    skeleton: Judgement | None,
    video: dict[str, Evidence],
    muted: Collection[str],
) -> Analysis:
    evidence = {"skeleton": skeleton[0], **video} if skeleton else video
    absent = {
        name: _MUTED if name in evidence else _why_absent(name, model, recording)
        for name in PATHWAYS
        if name not in evidence or name in muted
    }
    explanation = skeleton[1] if skeleton else None
    return fuse(model.actions, float(recording.time_s[-1]), evidence, absent, explanation)


def _why_absent(pathway: str, model: Model, recording: Recording) -> str:
    if pathway not in model.pathways:
        return f"This model has no {pathway} pathway."
    if pathway == "skeleton" and recording.joints_m is None:
        return "A skeleton from video needs the pose model: run 'bioview setup'."
    if pathway != "skeleton" and recording.sights is None:
        return "This source has no picture."
    return "Nobody is in view."
