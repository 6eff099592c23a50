"""aeon's classifiers with their defaults, on hip-centred joints resampled to 64 frames."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from bioview.core.events import Event
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.recognition.skeleton_training import LONGEST_WINDOW_S
from bioview.skeleton.movements import resample

PEERS = ("MiniRocket", "MultiRocket", "DTW 1-NN")
FRAMES = 64
BACKGROUND = ""
MOST_WINDOWS = 3000


def classifier(name: str):
    from aeon.classification.convolution_based import MiniRocketClassifier, MultiRocketClassifier
    from aeon.classification.distance_based import KNeighborsTimeSeriesClassifier

    if name == "DTW 1-NN":
        return KNeighborsTimeSeriesClassifier(distance="dtw")
    kind = MiniRocketClassifier if name == "MiniRocket" else MultiRocketClassifier
    return kind(random_state=0)


def series(recording: Recording, starts_s, ends_s):
    """Windows x 60 x 64, as aeon takes them."""
    movements = resample(recording.time_s, recording.body_m, starts_s, ends_s, FRAMES)
    centred = np.nan_to_num(movements - movements[:, :, :1]).reshape(len(movements), FRAMES, -1)
    # aeon refuses a channel that never varies, as the centred hip would.
    noise = np.random.default_rng(0).normal(0, 1e-5, centred.shape[1:])
    return np.ascontiguousarray((centred + noise).transpose(0, 2, 1), np.float32)


def whole(clips: Sequence[Recording]):
    return np.concatenate([series(clip, clip.time_s[:1], clip.time_s[-1:]) for clip in clips])


def peer_answers(name, train_clips, train_actions, test_clips) -> list[str]:
    """The actions that a peer gives the test clips."""
    fitted = classifier(name).fit(whole(train_clips), np.array(train_actions))
    return fitted.predict(whole(test_clips)).tolist()


class SlidingPeer:
    """A peer on sliding windows with a background class. An event is two decisions that agree."""

    def __init__(self, name: str, takes: Sequence[Take]) -> None:
        lengths_s = [label.end_s - label.start_s for take in takes for label in take.labels]
        self.window_s = float(np.clip(np.median(lengths_s), 1, LONGEST_WINDOW_S))
        step_s = max(0.1, sum(take.recording.duration_s for take in takes) / MOST_WINDOWS)
        windows, actions = [], []
        for take in takes:
            ends_s = np.arange(take.recording.time_s[0], take.recording.time_s[-1], step_s)
            windows.append(series(take.recording, ends_s - self.window_s, ends_s))
            actions += [_completed(take, end_s) for end_s in ends_s]
        self.fitted = classifier(name).fit(np.concatenate(windows), np.array(actions))

    def events(self, recording: Recording) -> list[Event]:
        ends_s = np.arange(recording.time_s[0], recording.time_s[-1], 0.1)
        actions = self.fitted.predict(series(recording, ends_s - self.window_s, ends_s))
        runs = groupby(zip(actions, ends_s, strict=True), key=lambda pair: pair[0])
        timed = [(str(action), [time_s for _, time_s in run]) for action, run in runs]
        return [
            Event(action, times_s[0], times_s[-1], times_s[1], 1.0)
            for action, times_s in timed
            if action != BACKGROUND and len(times_s) > 1
        ]


def _completed(take: Take, time_s: float) -> str:
    """The action whose second half holds a moment."""
    for label in take.labels:
        if (label.start_s + label.end_s) / 2 <= time_s <= label.end_s + 0.1:
            return label.action
    return BACKGROUND
