"""From labelled takes to a model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bioview.core.errors import BioviewError
from bioview.core.events import Label
from bioview.core.evidence import PATHWAYS
from bioview.core.parts import Span
from bioview.core.progress import Progress, silent, tracked
from bioview.core.recording import Recording
from bioview.core.takes import Take, label_lengths_s
from bioview.recognition.model import Model, outlasting
from bioview.recognition.skeleton_training import SkeletonOptions, fit_skeleton
from bioview.recognition.untrimmed import as_performances, labelled_closely
from bioview.video.options import VideoOptions
from bioview.video.pathways import fit_video

PRESETS = ("default", "paper")
MAX_ACTIONS = 500
MAX_EXAMPLES = 200_000
LEAST_FRAMES = 3


def train_model(
    takes: Sequence[Take],
    preset: str = "default",
    pathways: Sequence[str] | None = None,
    *,
    without_parts: Sequence[int] = (),
    without_spans: Sequence[Span] = (),
    streams: bool = True,
    skeleton_options: SkeletonOptions | None = None,
    video_options: VideoOptions | None = None,
    progress: Progress = silent,
) -> Model:
    """Train the named pathways, or all that the takes can feed. The same takes give the same model.

    Without `streams` the model is for whole clips only, and trains several times faster.
    """
    if preset not in PRESETS:
        raise BioviewError(f"There is no preset '{preset}'. Choose {' or '.join(PRESETS)}.")
    takes, _ = usable(takes)
    actions = _actions(takes)
    if preset == "paper" and len(actions) < 2:
        raise BioviewError(
            f"The paper preset only tells actions apart, and every example is of '{actions[0]}'. "
            "Add another action, or use the default preset."
        )
    names = _pathways(takes, actions, pathways)
    if preset == "default":
        takes = list(map(as_performances, tracked(takes, "Finding performances", progress)))
    skeleton = video = None
    if "skeleton" in names:
        fed, chosen = _feeding(takes, "skeleton"), skeleton_options or SkeletonOptions()
        skeleton = fit_skeleton(
            fed, actions, preset, without_parts, without_spans, streams, progress, chosen
        )
    if seeing := [name for name in names if name != "skeleton"]:
        options = video_options or VideoOptions()
        video = fit_video(_feeding(takes, seeing[0]), actions, preset, seeing, progress, options)
    lengths_s = dict(sorted(label_lengths_s(map(labelled_closely, takes)).items()))
    durations_s = tuple(float(np.median(each)) for each in lengths_s.values())
    synthetic = all(take.recording.synthetic for take in takes)
    model = Model(actions, preset, skeleton, video, durations_s, synthetic)
    return replace(model, open_ended=outlasting(lengths_s, model.history_s))


def usable(takes: Sequence[Take]) -> tuple[list[Take], list[str]]:
    """The takes that can be learned from, and a message for each file or label that cannot."""
    kept, messages = [], []
    for take in takes:
        name = take.recording.name
        if not _feeds_any(take.recording):
            messages.append(
                f"{name} shows a person in fewer than {LEAST_FRAMES} frames. "
                "Record it again, or remove it."
            )
            continue
        empty = dict.fromkeys(x for x in take.labels if not _feeds_any(take.cut(x)))
        messages += [_empty_label(name, label) for label in empty]
        labels = tuple(label for label in take.labels if label not in empty)
        kept.append(replace(take, labels=labels) if empty else take)
    return kept, messages


def _empty_label(name: str, label: Label) -> str:
    return (
        f"{name} shows a person in fewer than {LEAST_FRAMES} frames from {label.start_s:g} to "
        f"{label.end_s:g} s, where '{label.action}' is labelled. Check that label's times."
    )


def _feeds(recording: Recording, pathway: str) -> bool:
    if pathway == "skeleton":
        return recording.frames_with_body >= LEAST_FRAMES
    seen = [s for s in recording.sights or () if s and s.box_px and s.seeing.features]
    return len(seen) >= LEAST_FRAMES


def _feeds_any(recording: Recording) -> bool:
    return any(_feeds(recording, pathway) for pathway in PATHWAYS)


def _feeding(takes: Sequence[Take], pathway: str) -> list[Take]:
    return [
        replace(take, labels=tuple(x for x in take.labels if _feeds(take.cut(x), pathway)))
        for take in takes
        if _feeds(take.recording, pathway)
    ]


def _actions(takes: Sequence[Take]) -> tuple[str, ...]:
    names = [label.action for take in takes for label in take.labels]
    actions = tuple(sorted(set(names)))
    if not actions:
        raise BioviewError(
            "There is no labelled example with a person in it to learn from. "
            "Check the labels and the chosen subjects."
        )
    if len(actions) > MAX_ACTIONS or len(names) > MAX_EXAMPLES:
        raise BioviewError(
            f"There are {len(names):,} examples of {len(actions):,} actions, and the limits are "
            f"{MAX_EXAMPLES:,} and {MAX_ACTIONS}. Train on a part of the data."
        )
    return actions


def _pathways(
    takes: Sequence[Take], actions: Sequence[str], asked: Sequence[str] | None
) -> list[str]:
    if unknown := [name for name in asked or () if name not in PATHWAYS]:
        raise BioviewError(
            f"There is no pathway '{unknown[0]}'. Choose from {', '.join(PATHWAYS)}."
        )
    unfed = {
        name: set(actions) - {label.action for t in _feeding(takes, name) for label in t.labels}
        for name in PATHWAYS
        if not asked or name in asked
    }
    fed = [name for name, missing in unfed.items() if not missing]
    if not fed or (asked and len(fed) < len(unfed)):
        name, missing = next((name, missing) for name, missing in unfed.items() if missing)
        need = (
            "a skeleton (from video, that takes the pose model: run 'bioview setup')"
            if name == "skeleton"
            else "video"
        )
        raise BioviewError(
            f"The {name} pathway needs {need}, and no example of '{min(missing)}' has that. "
            "Add such examples, or choose other pathways with --pathways."
        )
    return fed
