"""Fitting the skeleton pathway: one head for whole clips, and one for live windows."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from bioview.core.arrays import Bools
from bioview.core.errors import BioviewError
from bioview.core.parts import PARTS, Span
from bioview.core.progress import Progress, silent
from bioview.core.takes import Take, label_lengths_s
from bioview.recognition.calibration import calibrated
from bioview.recognition.examples import CLIP_LANDMARKS, STREAM_LANDMARKS, examples_from
from bioview.recognition.live_windows import stream_windows
from bioview.recognition.mirroring import half_mirrored, partners, with_mirror_images
from bioview.recognition.skeleton_pathway import Head, SkeletonPathway
from bioview.recognition.stitching import as_streams
from bioview.recognition.windows import Windows, clip_windows
from bioview.skeleton.cell_spaces import TYPICAL_DISTANCE
from bioview.skeleton.moment_machine import MomentMachine, fit_moment_machine
from bioview.skeleton.paper_machine import PaperMachine, clear_windows, fit_paper_machine

WINDOW_SCALE = 1.3
"""A live window's length, in typical actions."""
WINDOW_LIMITS_S = (1.0, 2.5)
LONGEST_WINDOW_S = 4.0
"""A window outgrows its limit only to hold one typical action."""
WINDOWS_A_LABEL = 16
WINDOWS_A_SECOND = 3
"""Long actions, and long stretches between labels, need more windows than the labels ask for."""
WINDOW_LIMITS = (900, 30_000)
PAPER_WINDOWS = 900
CLIP_EXAMPLES = 2400


@dataclass(frozen=True)
class SkeletonOptions:
    """For the default preset."""

    clip_landmarks: int = CLIP_LANDMARKS
    stream_landmarks: int = STREAM_LANDMARKS
    """Fewer give a smaller and quicker model."""
    typical_distance: float = TYPICAL_DISTANCE
    """Less widens the kernels, for people who are unlike all of the examples."""


def fit_skeleton(
    takes: Sequence[Take],
    actions: Sequence[str],
    preset: str,
    without_parts: Sequence[int],
    without_spans: Sequence[Span],
    streams: bool,
    progress: Progress,
    options: SkeletonOptions,
) -> SkeletonPathway:
    paper = preset == "paper"
    kind = PaperMachine if paper else MomentMachine
    allowed = _allowed_cells(kind.spans, without_parts, without_spans)

    def fit_head(windows: Windows, live: bool, progress: Progress) -> Head:
        if paper:
            windows = windows[clear_windows(windows.targets)] if live else windows
            machine = fit_paper_machine(
                windows.movements, windows.targets, allowed, progress, windows.folds, live
            )
            return calibrated(machine, windows, machine.held_out)
        most = options.stream_landmarks if live else options.clip_landmarks
        examples = examples_from(windows, live, CLIP_EXAMPLES, most)
        fitted, held_out = fit_moment_machine(examples, allowed, progress, options.typical_distance)
        return calibrated(fitted, windows, held_out[: len(windows)])

    clips = clip_windows(takes, actions, kind.frames, cut=not paper)
    durations_s = np.array([np.median(clips.lengths_s[own > 0]) for own in clips.targets.T])

    def live_windows(rng: np.random.Generator) -> tuple[Windows, float]:
        stitched = as_streams(takes, rng)
        count = PAPER_WINDOWS if paper else _window_count(len(clips), stitched)
        window_s = _window_s(_typical_length_s(stitched))
        return stream_windows(stitched, actions, window_s, kind.frames, count, rng), window_s

    if not streams:
        learned = clips if paper else with_mirror_images(clips, partners(clips, allowed, progress))
        window_s = _window_s(float(np.median(durations_s)))
        return SkeletonPathway(fit_head(learned, False, progress), None, window_s, durations_s)
    rng = np.random.default_rng(0)
    if paper:  # It keeps every core busy by itself.
        clip = fit_head(clips, False, progress)
        windows, window_s = live_windows(rng)
        return SkeletonPathway(clip, fit_head(windows, True, progress), window_s, durations_s)
    with threadpool_limits(1), ThreadPoolExecutor(1) as beside:
        pairs = beside.submit(partners, clips, allowed, silent)
        windows, window_s = live_windows(rng)
        fitting = beside.submit(fit_head, with_mirror_images(clips, pairs.result()), False, silent)
        windows = half_mirrored(windows, pairs.result(), rng)
        stream = fit_head(windows, True, progress)
        return SkeletonPathway(fitting.result(), stream, window_s, durations_s)


def _allowed_cells(
    spans: Sequence[Span], without_parts: Sequence[int], without_spans: Sequence[Span]
) -> Bools:
    allowed = np.tile([span not in without_spans for span in spans], (len(PARTS), 1))
    allowed[list(without_parts)] = False
    if not allowed.any():
        raise BioviewError("Every part is switched off. Leave at least one on to train with.")
    return allowed


def _window_count(clips: int, streams: Sequence[Take]) -> int:
    total_s = sum(stream.recording.duration_s for stream in streams)
    return int(np.clip(max(WINDOWS_A_LABEL * clips, WINDOWS_A_SECOND * total_s), *WINDOW_LIMITS))


def _typical_length_s(streams: Sequence[Take]) -> float:
    return float(np.median([np.median(each) for each in label_lengths_s(streams).values()]))


def _window_s(typical_s: float) -> float:
    usual_s = float(np.clip(WINDOW_SCALE * typical_s, *WINDOW_LIMITS_S))
    return max(usual_s, min(typical_s, LONGEST_WINDOW_S))
