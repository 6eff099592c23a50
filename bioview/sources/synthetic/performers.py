"""Who performs: their build and habits, where they stand, and what watches them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

SENSORS = ("kinect1", "kinect2", "webcam", "mocap")

# Ranges of each length as a share of the height. Trackers disagree more than people do.
_PROPORTIONS = {
    "trunk": (0.25, 0.32),
    "neck": (0.11, 0.16),
    "shoulder": (0.085, 0.12),
    "hip": (0.04, 0.065),
    "upper_arm": (0.135, 0.18),
    "forearm": (0.125, 0.155),
    "hand": (0.035, 0.06),
    "thigh": (0.22, 0.28),
    "shin": (0.2, 0.255),
    "foot": (0.045, 0.08),
}


@dataclass(frozen=True)
class Build:
    """Lengths as shares of the height. `shoulder` and `hip` are half widths."""

    trunk: float
    neck: float
    shoulder: float
    hip: float
    upper_arm: float
    forearm: float
    hand: float
    thigh: float
    shin: float
    foot: float

    @property
    def arm(self) -> float:
        return self.upper_arm + self.forearm


@dataclass(frozen=True)
class Performer:
    seed: int
    """Also fixes their stance, their style in each action and their clothes."""
    build: Build
    height_m: float
    tempo: float
    left_handed: bool
    turn_deg: float
    distance_m: float
    offset_m: float
    """To the side of the sensor's axis."""
    tilt_deg: float
    """How far the sensor looks up or down without knowing it."""
    sensor: str
    noise: float
    """1 is usual for the sensor, and 0 is none."""
    legs_seen: bool = True
    """A webcam on a desk often ends at the hips."""
    roams: bool = False
    """Whether they cross the room as they walk and jog, or keep near their spot."""
    stamina: int = 1
    """How many times longer than usual they keep up a repeated action."""
    casual: bool = False
    """Whether they do an action differently each time, and stray from the form on its cue card."""


def performer(seed: int, **overrides: Any) -> Performer:
    """A random adult or child. Any field can be given instead."""
    rng = np.random.default_rng([seed, 0])
    shares = {name: rng.uniform(*limits) for name, limits in _PROPORTIONS.items()}
    is_child = rng.random() < 0.25
    if is_child:
        shares["neck"] *= 1.15
        shares["thigh"] *= 0.93
        shares["shin"] *= 0.93
    drawn = Performer(
        seed,
        Build(**shares),
        height_m=rng.uniform(1.05, 1.5) if is_child else rng.uniform(1.5, 1.98),
        tempo=float(np.exp(rng.uniform(-0.4, 0.35))),
        left_handed=rng.random() < 0.35,
        turn_deg=rng.triangular(-35, 0, 35),
        distance_m=rng.uniform(2.4, 3.8),
        offset_m=rng.uniform(-0.5, 0.5),
        tilt_deg=rng.triangular(-16, 0, 16),
        sensor=str(rng.choice(SENSORS, p=(0.3, 0.25, 0.3, 0.15))),
        noise=rng.uniform(0.5, 1.6),
    )
    return replace(drawn, **overrides)
