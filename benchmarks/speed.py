"""Speed of the default preset on one core, beside its peers in the same run.

    python -m benchmarks.speed [decision] [detect] [training] [large]

Needs BIOVIEW_DATA. `large` trains on 5,000 synthetic clips.
"""

import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import ODD, clips_of, split
from benchmarks.measuring import BIOVIEW, measured, timed
from benchmarks.peers import classifier, series, whole
from benchmarks.public_sets import data_path
from bioview.core.recording import Recording
from bioview.formats.model_file import load_model, save_model
from bioview.formats.recording_file_writer import write_bvrec
from bioview.recognition.deciding import analyse_window
from bioview.recognition.events import EventDetector
from bioview.recognition.training import train_model
from bioview.sources import synthetic

ROCKETS = ("MiniRocket", "MultiRocket")


@cache
def msr_model():
    return train_model(split("msr_action3d", ODD)[0])


@cache
def msr_peer(name: str):
    clips, actions = clips_of(split("msr_action3d", ODD)[0])
    return timed(lambda: classifier(name).fit(whole(clips), np.array(actions)))


def decider(model):
    detector = EventDetector(model)
    return lambda window: detector.update(analyse_window(model, window))


def median_ms(deciders) -> list[float]:
    """Of one decision on each of 300 live windows. The deciders take turns, ten windows each."""
    stream = split("precog", ODD)[1][0].recording
    windows = [stream.between(end_s - 2.5, end_s) for end_s in np.linspace(3, 6, 10)]
    with threadpool_limits(1):
        rounds = [
            [[timed(partial(decide, window))[0] for window in windows] for decide in deciders]
            for _ in range(31)
        ]
    return (1000 * np.median(rounds[1:], axis=(0, 2))).tolist()


def decision(folder: Path) -> str:
    def peer(name):
        fitted = msr_peer(name)[1]
        return lambda window: fitted.predict(series(window, window.time_s[:1], window.time_s[-1:]))

    ours, mini, multi = median_ms([decider(msr_model()), *map(peer, ROCKETS)])
    return f"{ours:.2f} ms | MiniRocket {mini:.2f} ms, MultiRocket {multi:.2f} ms"


def detect(folder: Path) -> str:
    train, test = split("precog", ODD)
    joints_m = np.concatenate([take.recording.body_m for take in test] * 20)[: 30 * 3600]
    recording = Recording(np.arange(len(joints_m)) / 30, joints_m)
    save_model(train_model(train), model := folder / "kicks.bvmodel")
    write_bvrec(recording, path := folder / "long.bvrec")
    seconds, peak_gb = measured(*BIOVIEW, "detect", model, path)
    minutes, times = recording.duration_s / 60, recording.duration_s / seconds
    return f"{times:.0f} x real time on {minutes:.0f} min, {peak_gb:.2f} GB | real time"


def training(folder: Path) -> str:
    msr_model()
    takes, data = split("msr_action3d", ODD)[0], data_path("msr_action3d")
    both_s, clips_s = (timed(partial(train_model, takes, streams=s))[0] for s in (True, False))
    options = ("--subjects", "1,3,5,7,9", "-o", folder / "msr.bvmodel")
    seconds, peak_gb = measured(*BIOVIEW, "train", data, *options)
    clips, actions = clips_of(takes)
    peers = []
    for name in ROCKETS:
        msr_peer(name)
        fit_s = timed(partial(classifier(name).fit, whole(clips), np.array(actions)))[0]
        peers.append(f"{name} {fit_s:.1f} s")
    return (
        f"command {seconds:.1f} s, {peak_gb:.2f} GB; API {both_s:.1f} s, clips only {clips_s:.1f} s"
        f" | clips only: {', '.join(peers)}"
    )


def large(folder: Path) -> str:
    data = folder / "large"
    for number, take in enumerate(synthetic.clips((*synthetic.ACTIONS, "swipe"), range(125), 4)):
        (data / take.labels[0].action).mkdir(parents=True, exist_ok=True)
        write_bvrec(take.recording, data / take.labels[0].action / f"{number}.bvrec")
    seconds, peak_gb = measured(*BIOVIEW, "train", data, "-o", path := folder / "large.bvmodel")
    small_ms, large_ms = median_ms([decider(msr_model()), decider(load_model(path))])
    return (
        f"{seconds:.0f} s, {peak_gb:.2f} GB, decision {large_ms:.2f} ms"
        f" | decision after 291 clips {small_ms:.2f} ms"
    )


def main() -> None:
    rows = {row.__name__: row for row in (decision, detect, training, large)}
    print("| what | bioview | beside |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or rows:
            print(f"| {name} | {rows[name](Path(folder))} |", flush=True)


if __name__ == "__main__":
    main()
