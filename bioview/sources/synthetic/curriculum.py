"""What the bundled models learn from, and what the bundled demo shows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bioview.core.events import Label
from bioview.core.takes import Take
from bioview.sources.synthetic.performances import ACTIONS, stream
from bioview.sources.synthetic.performers import Performer, performer

_FIRST_STARTER_SEED = 10_000
"""Far from the seeds of the demo and the tests, so that the starter meets them as strangers."""
_FILM_HZ = 20
_RATES_HZ = (12, 15, 30, 30)
_LEAD_IN_S, _SHORTEST_CLIP_S = 0.5, 1.1
_NEED_LEGS = ("kick", "jumping_jack")
REPEATED = ("wave", "two_hand_wave", "clap", "jumping_jack", "jog")
# The wave has the most forms, and its small ones are the most like other movements of an arm.
_LIVE_ACTIONS = (*ACTIONS, "wave", "wave", "wave", "clap", "jog", "kick")
_LIVE_BACKGROUND = ("ordinary", "unknown", "flourish", "scribble") * 5 + (
    "new_stance",
    "footwork",
) * 2
_EDGE_SHARE, _LONGEST_EDGE_S = 0.2, 0.36
_BRIEF_WAVE_S = 1.95


def starter_takes(performers: int) -> list[Take]:
    """For naming clips: each performer's stream of the actions, and clips cut from it."""
    takes = []
    for who, rng in _cast(performers):
        script = _shuffled([*ACTIONS, *["ordinary", "unknown"] * 4], who, rng)
        take = stream(script, who, gap_s=(0, 1.6), rate_hz=rng.choice(_RATES_HZ))
        takes += [take, *_middles(take, rng)]
    return takes


def starter_streams(performers: int) -> list[Take]:
    """For spotting: visitors who repeat themselves and mostly do something else."""
    takes = []
    for who, rng in _cast(performers):
        script = []
        for move in _shuffled([*_LIVE_ACTIONS, *_LIVE_BACKGROUND], who, rng):
            is_stroke = move in ACTIONS and move not in REPEATED
            script += [move] * (rng.choice((1, 1, 2, 3)) if is_stroke else 1)
        gap_s = (0, rng.choice((0.4, 1.6, 2.5)))
        take = stream(script, who, gap_s=gap_s, rate_hz=rng.choice(_RATES_HZ))
        labels = tuple(each for label in take.labels for each in _with_opening(_core(label)))
        takes.append(replace(take, labels=labels))
    return takes


def _cast(performers: int) -> Iterator[tuple[Performer, np.random.Generator]]:
    for seed in range(_FIRST_STARTER_SEED, _FIRST_STARTER_SEED + performers):
        rng, who = np.random.default_rng(seed), performer(seed, roams=True, casual=True)
        legs_seen = who.sensor != "webcam" or rng.random() < 0.5
        yield replace(who, legs_seen=legs_seen, stamina=int(rng.choice((1, 1, 1, 2, 3)))), rng


def _shuffled(moves: list[str], who: Performer, rng: np.random.Generator) -> list[str]:
    shown = [move for move in moves if who.legs_seen or move not in _NEED_LEGS]
    return [shown[index] for index in rng.permutation(len(shown))]


def _core(label: Label) -> Label:
    """Without getting ready and relaxing, which look alike whatever comes between them."""
    edge_s = min(_EDGE_SHARE * (label.end_s - label.start_s), _LONGEST_EDGE_S)
    return replace(label, start_s=label.start_s + edge_s, end_s=label.end_s - edge_s)


def _with_opening(label: Label) -> list[Label]:
    """A long wave begins as a whole brief one does, so its opening must count as a wave too."""
    opening = replace(label, end_s=label.start_s + _BRIEF_WAVE_S)
    return [opening, label] if label.action == "wave" and opening.end_s < label.end_s else [label]


def _middles(take: Take, rng: np.random.Generator) -> list[Take]:
    """People often trim a clip of a repeated action so that it shows no beginning or end."""
    clips = []
    for label in take.labels:
        room_s = label.end_s - label.start_s - 2 * _LEAD_IN_S
        if label.action in REPEATED and room_s > _SHORTEST_CLIP_S:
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
