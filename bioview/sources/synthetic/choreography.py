"""Key poses in time, and the vocabulary that moves are written in.

A limb is a pair of directions, for its upper and lower bone, in (outward, up, forward) of the way
the performer faces. The *lead* side makes one-sided moves, so each is written once for both sides.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from bioview.core.arrays import Floats
from bioview.sources.synthetic.performers import Performer

Pose = dict[str, Floats]
"""Limbs: right_arm, left_arm, right_leg, left_leg. In degrees: trunk (lean, tilt, twist), head
(nod, tilt) and turn. In heights: hop, and place (right, forward). planted: how firmly the right
and left foot hold their spot."""


def aim(lift_deg: float, out_deg: float = 0) -> Floats:
    """Lifted from hanging (90 is level), forward when `out_deg` is 0 and sideways when it is 90."""
    lift, out = np.radians([lift_deg, out_deg])
    return np.array([np.sin(lift) * np.sin(out), -np.cos(lift), np.sin(lift) * np.cos(out)])


def dial(lift_deg: float, forward_deg: float = 0) -> Floats:
    """Like a clock's hand seen from the front (180 is straight up), leaning forward a little."""
    lift, forward = np.radians([lift_deg, forward_deg])
    flat = np.cos(forward)
    return np.array([np.sin(lift) * flat, -np.cos(lift) * flat, np.sin(forward)])


def limb(upper: Floats, lower: Floats | None = None) -> Floats:
    """Straight, unless the lower bone is given."""
    return np.array([upper, upper if lower is None else lower])


def _stance(rng: np.random.Generator) -> Pose:
    out, bend, spread, knee = rng.uniform((3, 0, -5, -4), (20, 32, 8, 12))
    arm = limb(dial(out, rng.uniform(-12, 6)), dial(out * rng.uniform(-0.3, 0.9), bend))
    leg = limb(dial(spread, knee / 2), dial(spread * rng.uniform(0, 1), -knee))
    return {
        "right_arm": arm,
        "left_arm": arm + rng.normal(0, 0.04, (2, 3)),
        "right_leg": leg,
        "left_leg": leg + rng.normal(0, 0.02, (2, 3)),
        "trunk": rng.normal(0, (3, 1, 2)),
        "head": rng.normal((6, 0), (7, 2)),
        "turn": np.zeros(1),
        "hop": np.zeros(1),
        "place": np.zeros(2),
        "planted": np.full(2, 0.5),
    }


class Choreography:
    """A performance being written, one key pose after another."""

    def __init__(self, who: Performer, rng: np.random.Generator) -> None:
        self.who, self.rng = who, rng
        self.stance = _stance(np.random.default_rng([who.seed, 1]))
        self.times_s = [0.0]
        self.poses = [self.stance]
        self.begin(rng, who.left_handed)

    def begin(self, style: np.random.Generator, left: bool) -> None:
        """Start a move. `style` makes its choices, so the same seed repeats a person's way."""
        self._style = style
        self._pace = self.who.tempo * self.rng.uniform(0.9, 1.1)
        self.side = -1 if left else 1
        self._lead, self._other = ("left", "right") if left else ("right", "left")

    @property
    def now_s(self) -> float:
        return self.times_s[-1]

    @property
    def place(self) -> Floats:
        return self.poses[-1]["place"]

    def pick(self, low: float, high: float) -> float:
        """The performer's habit within a range, never quite the same twice."""
        return self._style.uniform(low, high) + self.rng.normal(0, 0.05 * abs(high - low))

    def count(self, low: int, high: int) -> int:
        return int(self._style.integers(low, high + 1))

    def repeats(self, low: int, high: int) -> range:
        return range(self.count(low, high) * self.who.stamina)

    def chance(self, probability: float) -> bool:
        return self._style.random() < probability

    def strays(self, probability: float) -> bool:
        """A chance that only casual performers take."""
        return self.who.casual and self.chance(probability)

    def reach(self, out: float, up: float, forward: float, elbow_out: float = 0.6) -> Floats:
        """The arm that puts its wrist here: arm lengths from midway between the shoulders."""
        build = self.who.build
        target = np.array([out - build.shoulder / build.arm, up, forward])
        distance = np.linalg.norm(target)
        along = target / distance
        upper, lower = build.upper_arm / build.arm, build.forearm / build.arm
        distance = np.clip(distance, 0.3, 0.995)
        cosine = (upper**2 + distance**2 - lower**2) / (2 * upper * distance)
        hint = np.array([elbow_out, -1, -0.35])
        aside = hint - along * (hint @ along)
        elbow = along * cosine + aside / np.linalg.norm(aside) * np.sqrt(1 - cosine**2)
        return limb(elbow, (along * distance - elbow * upper) / lower)

    def to(self, seconds: float, **changes: ArrayLike | None) -> Self:
        """Move to a new pose. None stands for the performer's stance.

        Besides a pose's own keys there are arm, other_arm, arms, leg, other_leg and legs.
        Sideways values (tilt, twist and planted) are given as for someone who leads with the right.
        """
        pose = dict(self.poses[-1])
        for name, value in changes.items():
            for key in self._keys(name):
                pose[key] = self.stance[key] if value is None else self._sided(key, value)
        return self._add(max(seconds, 0.04) / self._pace * self.rng.uniform(0.92, 1.08), pose)

    def hold(self, seconds: float) -> Self:
        """Keep still, for a time that does not depend on the tempo."""
        return self._add(seconds, self.poses[-1]) if seconds > 0 else self

    def relax(self, seconds: float) -> Self:
        return self.to(
            seconds, **dict.fromkeys(("arms", "legs", "trunk", "head", "hop", "planted"))
        )

    def settle(self, seconds: float, **changes: ArrayLike | None) -> None:
        """Take a new stance, which later moves start from and return to."""
        self.stance = self.poses[0]
        self.stance = self.to(seconds, **changes).poses[-1]

    def swap_sides(self) -> None:
        self._lead, self._other, self.side = self._other, self._lead, -self.side

    def sample(self, time_s: Floats) -> Pose:
        """Each value at these times, easing through the key poses without overshoot."""
        keys = {name: np.array([pose[name] for pose in self.poses]) for name in self.stance}
        return {name: PchipInterpolator(self.times_s, keys[name])(time_s) for name in keys}

    def _add(self, seconds: float, pose: Pose) -> Self:
        self.times_s.append(self.now_s + seconds)
        self.poses.append(pose)
        return self

    def _keys(self, name: str) -> tuple[str, ...]:
        if name in ("arms", "legs"):
            return f"right_{name[:-1]}", f"left_{name[:-1]}"
        if name in ("arm", "leg"):
            return (f"{self._lead}_{name}",)
        return (name.replace("other", self._other),)

    def _sided(self, key: str, value: ArrayLike) -> Floats:
        values = np.atleast_1d(np.array(value, float))
        if key in ("trunk", "head"):
            values[1:] *= self.side
        elif key == "planted":
            values = values[:: self.side]
        elif key.endswith("arm"):
            values += self.rng.normal(0, 0.025, values.shape)
        return values
