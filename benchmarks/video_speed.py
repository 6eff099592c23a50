"""The cost of a 640x480 frame on one core: seeing it, and deciding ten times a second.

    python -m benchmarks.video_speed

It needs BIOVIEW_DATA and the pose model. `benchmarks.window` times the same with the window open.
"""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.public_sets import data_path
from bioview.api.inputs import training_data
from bioview.core.frame import Frame
from bioview.core.recording import Recording
from bioview.formats.video import read_video
from bioview.recognition.deciding import analyse_window
from bioview.recognition.events import is_due
from bioview.recognition.model import Model
from bioview.recognition.training import train_model
from bioview.video.eyes import Eyes

FORM_AND_MOTION = ("form", "motion")
RECIPES = {
    "form and motion, motion box (target 6 ms)": ("default", FORM_AND_MOTION, "motion"),
    "the same, paper preset": ("paper", FORM_AND_MOTION, "motion"),
    "all pathways, pose box (target 33 ms)": ("default", None, "pose"),
}


def watcher(model: Model) -> Callable[[Frame, Frame], None]:
    eyes = Eyes(replace(model.seeing, skeleton=bool(model.skeleton)))
    recent: deque[Frame] = deque(maxlen=round(30 * model.history_s) + 1)

    def watch(earlier: Frame, frame: Frame) -> None:
        recent.append(eyes.see(frame))
        if is_due(earlier.time_s, frame.time_s):
            analyse_window(model, Recording.from_frames(recent))

    return watch


def farneback(earlier: Frame, frame: Frame) -> None:
    greys = (
        cv2.resize(cv2.cvtColor(each.picture, cv2.COLOR_BGR2GRAY), (320, 240))
        for each in (earlier, frame)
    )
    cv2.calcOpticalFlowFarneback(*greys, None, 0.5, 3, 15, 3, 5, 1.2, 0)


def row(what: str, work: Callable[[Frame, Frame], None], frames: Sequence[Frame]) -> str:
    """The first second warms up."""
    spent_ms = []
    for pair in pairwise(frames):
        start_s = time.thread_time()
        work(*pair)
        spent_ms.append(1000 * (time.thread_time() - start_s))
    mean_ms, slow_ms = np.mean(spent_ms[30:]), np.percentile(spent_ms[30:], 95)
    return f"| {what} | {mean_ms:.1f} | {slow_ms:.1f} | {1000 / mean_ms:.0f} |"


def main() -> None:
    cv2.setNumThreads(1)
    pictures = list(read_video(data_path("videos/intel/book.mkv")).pictures(0))[15:85]
    to_and_fro = 2 * (pictures + pictures[::-1])
    frames = [Frame(index / 30, picture=picture) for index, picture in enumerate(to_and_fro)]
    print("| what | mean CPU ms a frame | 95th percentile | frames a second |")
    print("| --- " * 4 + "|")
    for what, (preset, pathways, box) in RECIPES.items():
        takes = training_data(
            data_path("florence3d"), subjects="1,2", preset=preset, pathways=pathways, box=box
        ).takes
        model = train_model(takes, preset, pathways)
        with threadpool_limits(1):
            print(row(what, watcher(model), frames), flush=True)
    print(row("baseline: OpenCV's Farneback flow alone, at 320x240", farneback, frames))


if __name__ == "__main__":
    main()
