"""The workbench on MSR Action3D: how faithful its explanations are, and how quick its jobs."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from bioview.api.inputs import training_data
from bioview.core.body import BONES
from bioview.core.parts import PARTS
from bioview.core.recording import Recording
from bioview.recognition.causes import case_for, cells_of, rescored, rivals
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.evaluation import cross_validate
from bioview.recognition.results import Evaluation, JudgedClip, Recipe
from bioview.recognition.splits import Split, hold_out, leave_out_in_turn
from bioview.recognition.training import train_model

HIDDEN = 3
DRAWS = 10

Hiding = Callable[[JudgedClip, Sequence[int]], bool]
"""Whether a clip is still named rightly without some parts."""


def dropped(clip: JudgedClip, parts: Sequence[int]) -> bool:
    return rescored(clip, cells_of(parts, (), clip.analysis.explanation.spans)).is_right


def frozen(clip: JudgedClip, parts: Sequence[int]) -> bool:
    return analyse_clip(clip.model, freeze(clip.recording, parts)).action == clip.label.action


def freeze(recording: Recording, parts: Sequence[int]) -> Recording:
    """The parts' bones stay as they were first seen. The others hang from them and move on."""
    before_m = recording.joints_m[:]
    after_m = before_m.copy()
    still = frozenset().union(*(PARTS[part].bones for part in parts))
    for parent, child in BONES:
        bone_m = before_m[:, child] - before_m[:, parent]
        if (parent, child) in still:
            bone_m = bone_m[np.isfinite(bone_m[:, 0]).argmax()]
        after_m[:, child] = after_m[:, parent] + bone_m
    return replace(recording, joints_m=after_m)


def top_parts(clip: JudgedClip, among: Sequence[int]) -> list[int]:
    by_part = clip.analysis.explanation.cells(clip.analysis.best).sum(axis=1)
    return sorted(among, key=lambda part: -by_part[part])[:HIDDEN]


def faithfulness(evaluation: Evaluation) -> None:
    clips, before = evaluation.clips, 100 * evaluation.accuracy().value
    everything = range(len(PARTS))
    # A large part overlaps most others, so freezing one at random often freezes the telling limb.
    smallest = [index for index, part in enumerate(PARTS) if not part.children]
    print(f"Accuracy with every part: {before:.1f} %. Points lost by hiding {HIDDEN} parts:\n")
    print(f"| hidden by | among | top-ranked | random, mean of {DRAWS} draws | ratio |")
    print("| --- | --- | --- | --- | --- |")
    ways: dict[str, Hiding] = {"dropping contributions": dropped, "freezing the input": frozen}
    for way, hide in ways.items():
        for name, among in ("all 23 parts", everything), ("the 14 smallest", smallest):
            rng = np.random.default_rng(0)
            top = [hide(clip, top_parts(clip, among)) for clip in clips]
            chance = [
                hide(clip, rng.choice(among, HIDDEN, replace=False)) for clip in clips * DRAWS
            ]
            costs = [before - 100 * np.mean(right) for right in (top, chance)]
            ratio = f"{costs[0] / costs[1]:.1f}" if costs[1] > 0 else "random costs nothing"
            print(f"| {way} | {name} | {costs[0]:.1f} | {costs[1]:.1f} | {ratio} |")


def seconds(work: Callable[[], object]) -> float:
    start_s = time.perf_counter()
    work()
    return time.perf_counter() - start_s


def speed(split: Split, evaluation: Evaluation) -> None:
    def separately(streams: bool) -> None:
        for fold in split.folds:
            train_model(fold.train, streams=streams)

    def rescore(clip: JudgedClip) -> None:
        off = cells_of(top_parts(clip, range(len(PARTS))), (), clip.analysis.explanation.spans)
        case_for([rescored(clip, off)], *rivals([clip]))

    together_s = seconds(lambda: cross_validate(split, Recipe()))
    print("\n| job | time | leaving out in turn takes |\n| --- | --- | --- |")
    print(
        f"| leaving out each of {len(split.folds)} subjects, tests included | {together_s:.1f} s | |"
    )
    for name, streams in ("as `bioview train` does", True), ("for clips alone", False):
        apart_s = seconds(lambda streams=streams: separately(streams))
        print(f"| ten separate trainings, {name} | {apart_s:.1f} s | {together_s / apart_s:.2f} |")
    rescoring_s = median(seconds(lambda clip=clip: rescore(clip)) for clip in evaluation.clips)
    print(f"| switching parts off and rescoring a clip | {1000 * rescoring_s:.2f} ms | |")


def main() -> None:
    data_set = training_data(Path(os.environ["BIOVIEW_DATA"]) / "msr_action3d")
    evaluation = cross_validate(hold_out(data_set.takes, data_set.test_subjects), Recipe())
    faithfulness(evaluation)
    speed(leave_out_in_turn(data_set.takes, seed=0), evaluation)


if __name__ == "__main__":
    main()
