"""What the bundled models learn from, and what the bundled demo shows."""

from dataclasses import replace
from typing import Any

import numpy as np

from bioview.core.takes import Take
from bioview.sources.synthetic.performances import ACTIONS, stream
from bioview.sources.synthetic.performers import Performer, performer

_FIRST_STARTER_SEED = 10_000
"""Far from the seeds of the demo and the tests, so that the starter meets them as strangers."""


def starter_takes(performers: int) -> list[Take]:
    """For each performer, one stream of every action among ordinary and unknown movement."""
    script = [*ACTIONS, *["ordinary"] * 4, "unknown"]
    seeds = range(_FIRST_STARTER_SEED, _FIRST_STARTER_SEED + performers)
    return [
        stream(np.random.default_rng(seed).permutation(script).tolist(), seed, gap_s=(0, 1.6))
        for seed in seeds
    ]


def presenter(**overrides: Any) -> Performer:
    """The performer of the demo and the cue cards."""
    looks = {"height_m": 1.72, "distance_m": 3.0, "offset_m": 0, "turn_deg": 15, "tilt_deg": 0}
    habits = {"tempo": 1, "left_handed": False, "sensor": "kinect2", "noise": 0.4}
    return performer(45, **looks | habits | overrides)


def demo_take() -> Take:
    """Every action once, and something that is none of them. It ends at rest, so that it loops."""
    script = ["wave", "clap", "punch", "jumping_jack", "unknown"]
    script += ["kick", "squat", "two_hand_wave", "bend", "jog"]
    return stream(script, presenter(), gap_s=(0.7, 1.1), pictures=True)


def filmed_takes(performers: int) -> list[Take]:
    """For the demo's form and motion: the presenter on other days, and others in that studio."""
    strangers = [
        performer(_FIRST_STARTER_SEED - 1 - n, distance_m=3.2, offset_m=0, turn_deg=15)
        for n in range(performers // 2)
    ]
    cast = [*(presenter(turn_deg=10 + 3 * n) for n in range(performers // 2)), *strangers]
    script = [*ACTIONS, "unknown"]
    orders = (np.random.default_rng(day).permutation(script).tolist() for day in range(len(cast)))
    return [
        replace(stream(order, who, day + 1, gap_s=(0.6, 1.2), pictures=True), subject=f"day {day}")
        for day, (who, order) in enumerate(zip(cast, orders, strict=True))
    ]
