"""What the bundled models learn from, and what the bundled demo shows."""

from dataclasses import replace
from typing import Any

import numpy as np

from bioview.core.takes import Take
from bioview.sources.synthetic.performances import ACTIONS, stream
from bioview.sources.synthetic.performers import Performer, performer

_FIRST_STARTER_SEED = 10_000
"""Far from the seeds of the demo and the tests, so that the starter meets them as strangers."""
_FILM_HZ = 20
_LEAD_IN_S, _SHORTEST_CLIP_S = 0.5, 1.1
_NEED_LEGS = ("kick", "jumping_jack")
_REPEATED = ("wave", "two_hand_wave", "clap", "jumping_jack", "jog")


def starter_takes(performers: int) -> list[Take]:
    """For each performer, a stream of the actions among other movement, and clips cut from it."""
    seeds = range(_FIRST_STARTER_SEED, _FIRST_STARTER_SEED + performers)
    return [take for seed in seeds for take in _lesson_by(seed)]


def _lesson_by(seed: int) -> list[Take]:
    rng, who = np.random.default_rng(seed), performer(seed, roams=True)
    legs_seen = who.sensor != "webcam" or rng.random() < 0.5
    who = replace(who, legs_seen=legs_seen, stamina=int(rng.choice((1, 1, 1, 2, 3))))
    shown = [action for action in ACTIONS if who.legs_seen or action not in _NEED_LEGS]
    script = rng.permutation([*shown, *["ordinary", "unknown"] * 4]).tolist()
    take = stream(script, who, gap_s=(0, 1.6), rate_hz=rng.choice((12, 15, 30, 30)))
    return [take, *_middles(take, rng)]


def _middles(take: Take, rng: np.random.Generator) -> list[Take]:
    """People often trim a clip of a repeated action so that it shows no beginning or end."""
    clips = []
    for label in take.labels:
        room_s = label.end_s - label.start_s - 2 * _LEAD_IN_S
        if label.action in _REPEATED and room_s > _SHORTEST_CLIP_S:
            length_s = rng.uniform(_SHORTEST_CLIP_S, min(room_s, 4))
            start_s = label.start_s + _LEAD_IN_S + rng.uniform(0, room_s - length_s)
            middle = take.recording.between(start_s, start_s + length_s)
            clips.append(Take.clip(middle, label.action, take.subject))
    return clips


def presenter(**overrides: Any) -> Performer:
    """The performer of the demo and the cue cards."""
    looks = {"height_m": 1.72, "distance_m": 3.0, "offset_m": 0, "turn_deg": 15, "tilt_deg": 0}
    habits = {"tempo": 1, "left_handed": False, "sensor": "kinect2", "noise": 0.4}
    return performer(45, **looks | habits | overrides)


def demo_take() -> Take:
    """Some actions, and something that is none of them. It ends at rest, so that it loops."""
    script = ["wave", "clap", "punch", "jumping_jack", "unknown", "kick", "squat"]
    return _located(stream(script, presenter(), gap_s=(0.6, 0.9), pictures=True))


def filmed_takes(days: int) -> list[Take]:
    """For the demo's form and motion: the presenter on other days, turned a little."""
    takes = []
    for day in range(1, days + 1):
        script = np.random.default_rng(day).permutation([*ACTIONS, "unknown"]).tolist()
        who = presenter(turn_deg=5 + 5 * day)
        take = stream(script, who, day, gap_s=(0.5, 0.9), rate_hz=_FILM_HZ, pictures=True)
        takes.append(replace(_located(take), subject=f"day {day}"))
    return takes


def _located(take: Take) -> Take:
    """With the joints placed in the picture, as a Kinect does, so that no pose model is needed."""
    from bioview.sources.synthetic.picture import sight_of  # OpenCV is slow to import.

    sights = [sight_of(joints_m) for joints_m in take.recording.body_m]
    return replace(take, recording=replace(take.recording, sights=sights))
