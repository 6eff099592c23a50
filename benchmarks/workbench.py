"""The workbench on MSR Action3D: how quick its jobs are, and how faithful its explanations."""

import argparse
import logging
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.measuring import timed
from benchmarks.public_sets import data_path
from bioview.api.evaluate import evaluate
from bioview.api.inputs import open_data_set
from bioview.api.survey import survey
from bioview.api.training import train
from bioview.core.body import BONES
from bioview.core.parts import PARTS
from bioview.core.recording import Recording
from bioview.recognition.causes import cells_of, rescored
from bioview.recognition.deciding import analyse_clip
from bioview.recognition.results import Evaluation, JudgedClip
from bioview.recognition.splits import subjects_of
from bioview.recognition.training import train_model

HIDDEN = 3
DRAWS = 4


def without_kernels(clip: JudgedClip, parts: Sequence[int]) -> bool:
    """Whether the clip is still named rightly once the parts are taken out of the model."""
    return rescored(clip, cells_of(parts, (), clip.analysis.explanation.spans)).is_right


def without_movement(clip: JudgedClip, parts: Sequence[int]) -> bool:
    """The same, once their movement is taken out of the input."""
    return analyse_clip(clip.model, frozen(clip.recording, parts)).action == clip.label.action


def frozen(recording: Recording, parts: Sequence[int]) -> Recording:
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
    """For the model's own answer, so that the ranking knows nothing of the label."""
    by_part = clip.analysis.explanation.cells(clip.analysis.best).sum(axis=1)
    return sorted(among, key=lambda part: -by_part[part])[:HIDDEN]


def faithfulness(evaluation: Evaluation) -> None:
    clips, before = evaluation.clips, 100 * evaluation.accuracy().value
    everything = range(len(PARTS))
    # A part without weight costs nothing to hide, which would flatter the ranking.
    weighted = np.flatnonzero(evaluation.models[0].skeleton.clip_weights.sum(axis=1)).tolist()
    # In the input, a large part takes its limbs with it. The smallest share no bone.
    smallest = [index for index, part in enumerate(PARTS) if not part.children]
    print(f"Accuracy with every part: {before:.1f} %. Points lost by hiding {HIDDEN} parts:\n")
    print(f"| hidden from | both drawn from | top-ranked | random, {DRAWS} draws a clip | ratio |")
    print("| --- | --- | --- | --- | --- |")
    for way, is_right, name, among in (
        ("the model", without_kernels, "all", everything),
        ("the model", without_kernels, "with weight", weighted),
        ("the input", without_movement, "that share no bone", smallest),
        ("the input", without_movement, "all", everything),
    ):
        rng = np.random.default_rng(0)
        top = [is_right(clip, top_parts(clip, among)) for clip in clips]
        drawn = [is_right(clip, rng.choice(among, HIDDEN, replace=False)) for clip in clips * DRAWS]
        cost, chance = (before - 100 * np.mean(right) for right in (top, drawn))
        ratio = f"{cost / chance:.1f}" if chance > 0 else "random costs nothing"
        print(f"| {way} | {len(among)} parts, {name} | {cost:.1f} | {chance:.1f} | {ratio} |")


def switching_s(evaluation: Evaluation, now: Callable[[], float]) -> list[float]:
    """From a click on Switch off until the real page has been repainted with the new scores."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from bioview.ui import jobs
    from bioview.ui.app import application, settle_memory
    from bioview.ui.workbench.why_page import WhyPage

    app, page = application(), WhyPage()
    page.resize(1366, 700)
    page.show()
    settle_memory()  # As a launch does.

    def switch() -> None:
        page.what_if.part_button.click()
        page.repaint()

    times_s = []
    for clip in evaluation.clips[::30]:
        page.what_if.restore_button.click()
        page.show_cell(evaluation, [clip], clip)
        app.processEvents()
        times_s.append(timed(switch, now)[0])
    jobs.stop_all()
    return times_s


def speed(folder: Path, trainings: int, now: Callable[[], float]) -> None:
    print("| job | time | baseline | ratio |\n| --- | --- | --- | --- |")
    open_data_set(folder)
    reading_s, opening_s = (timed(partial(job, folder), now)[0] for job in (open_data_set, survey))
    print(f"| opening, with flags | {opening_s:.2f} s | reading alone: {reading_s:.2f} s | |")
    together_s, evaluation = timed(partial(evaluate, folder, leave_one_out=True), now)
    folds = evaluation.split.folds
    job = f"leaving out each subject, reading and tests included ({evaluation.accuracy()})"
    for name, fit in (
        ("as `bioview train` does", lambda fold: train(folder, subjects=subjects_of(fold.train))),
        ("clips only, files already read", lambda fold: train_model(fold.train, streams=False)),
    ):
        apart_s = len(folds) * mean(timed(partial(fit, fold), now)[0] for fold in folds[:trainings])
        baseline = f"ten trainings, {name}: {apart_s:.1f} s ({trainings} timed)"
        print(f"| {job} | {together_s:.1f} s | {baseline} | {together_s / apart_s:.2f} |")
        job = "the same"
    times_s = switching_s(evaluation, now)
    clip = evaluation.clips[0]
    anew_s, _ = timed(partial(analyse_clip, clip.model, clip.recording), now)
    print(
        f"| switching a part off, rescoring and repainting | {1000 * median(times_s):.0f} ms, "
        f"worst {1000 * max(times_s):.0f} | classifying anew, unpainted: {1000 * anew_s:.0f} ms | |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faithfulness", action="store_true", help="measure this, and not speed")
    parser.add_argument("--trainings", type=int, default=1, help="how many of the ten to time")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a busy machine")
    asked = parser.parse_args()
    logging.disable(logging.WARNING)
    folder = data_path("msr_action3d")
    if asked.faithfulness:
        faithfulness(evaluate(folder))
    else:
        speed(folder, asked.trainings, time.process_time if asked.cpu else time.perf_counter)


if __name__ == "__main__":
    main()
