"""What people do between actions: stand, fidget, walk about, and gesture without meaning to."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.sources.synthetic.choreography import Choreography, aim, dial, limb


def rest(c: Choreography) -> None:
    c.hold(c.pick(2, 4))


def _settle_arms(c: Choreography) -> None:
    """Folded, on the hips, clasped, behind the back, in the pockets or holding a phone."""
    postures = (
        c.reach(-0.15, -0.42, 0.3, elbow_out=1),
        c.reach(0.36, -0.72, 0.05, elbow_out=3),
        c.reach(0.06, -0.82, 0.28),
        c.reach(0.1, -0.8, -0.25, elbow_out=2),
        c.reach(0.3, -0.85, 0.12, elbow_out=2),
        c.reach(0.08, c.pick(-0.5, -0.15), 0.5),
    )
    which = "arms" if c.chance(0.75) else "arm"
    c.to(c.pick(0.5, 1.1), **{which: postures[c.count(0, len(postures) - 1)]})
    c.hold(c.pick(1, 3.5)).relax(c.pick(0.5, 1.1))


def _touch_head(c: Choreography) -> None:
    """Scratch, push up glasses, drink, or answer the phone."""
    which = "arm" if c.chance(0.85) else "arms"
    halfway = c.reach(0.3, -0.35, 0.5)
    out, up, forward = c.pick(0.05, 0.28), c.pick(0, 0.5), c.pick(0.1, 0.35)
    elbow, step_s = c.pick(0.2, 2), c.pick(0.3, 0.55)
    c.to(step_s, **{which: halfway})
    c.to(
        step_s, head=(c.pick(-12, 20), c.pick(-5, 10)), **{which: c.reach(out, up, forward, elbow)}
    )
    for _ in range(c.count(1, 6)):
        c.to(0.3, **{which: c.reach(out, up + c.pick(-0.03, 0.03), forward, elbow)})
    c.to(step_s, **{which: halfway}).relax(step_s)


def _talk(c: Choreography) -> None:
    def hand() -> Floats:
        return c.reach(c.pick(0.25, 0.7), c.pick(-0.75, -0.35), c.pick(0.3, 0.6))

    both = c.chance(0.6)
    for _ in range(c.count(2, 5)):
        c.to(c.pick(0.4, 0.9), arm=hand(), other_arm=hand() if both else None)
    c.relax(0.7)


def _shift_weight(c: Choreography) -> None:
    for _ in range(c.count(1, 3)):
        lean = c.pick(2, 7)
        c.to(
            c.pick(0.6, 1.3),
            leg=limb(dial(-lean)),
            other_leg=limb(dial(lean + 3, c.pick(0, 18)), dial(lean, c.pick(-25, 0))),
            trunk=(c.pick(-5, 16), c.pick(-10, 8), c.pick(-30, 30)),
            head=(c.pick(-10, 30), c.pick(-10, 10)),
        ).hold(c.pick(0.2, 1.2))
        c.swap_sides()
    c.relax(0.8)


def _walk(c: Choreography) -> None:
    """A few steps to another spot near the first: ahead, back or aside, or turning to go there."""
    start = c.poses[-1]["place"]
    way = np.array([c.pick(-0.45, 0.45), c.pick(-0.3, 0.4)]) - start
    steps = max(2, round(float(np.linalg.norm(way)) / 0.16))
    turn = -np.degrees(np.arctan2(*way)) if c.chance(0.5) else c.pick(-20, 20)
    stride, swing, step_s = c.pick(6, 22), c.pick(2, 20), c.pick(0.48, 0.7)
    passing = limb(dial(2, stride + 5), dial(0, -stride * 1.8))
    for step in range(steps):
        c.to(step_s / 2, leg=passing, other_leg=None, place=start + way * (step + 0.5) / steps)
        c.to(
            step_s / 2,
            leg=limb(dial(3, stride), dial(2, stride * 0.7)),
            other_leg=limb(dial(3, -stride * 0.6), dial(2, -stride * 1.2)),
            arm=limb(dial(9, -swing), dial(5, 10 - swing)),
            other_arm=limb(dial(9, swing * 0.6), dial(3, 15 + swing * 1.3)),
            place=start + way * (step + 1) / steps,
            turn=turn * min(1, (step + 1) / 2),
            planted=(0, 0),
        )
        c.swap_sides()
    c.to(0.5 + abs(turn) / 150, legs=None, arms=None, turn=c.pick(-10, 10)).relax(0.2)


def _point(c: Choreography) -> None:
    lift, out = c.pick(45, 125), c.pick(0, 95)
    c.to(c.pick(0.7, 1.2), arm=limb(aim(lift - c.pick(0, 30), out), aim(lift, out)))
    c.hold(c.pick(0.8, 2)).relax(c.pick(0.7, 1.2))


def _swing_arms(c: Choreography) -> None:
    for _ in range(c.count(1, 3)):
        swing, twist = c.pick(8, 28), c.pick(0, 25)
        for way in (1, -1):
            arms = limb(dial(12, way * swing), dial(10, way * swing + 18))
            c.to(c.pick(0.45, 0.7), arms=arms, trunk=(0, 0, way * twist))
    c.relax(0.6)


_ORDINARY = (
    *(_settle_arms, _touch_head, _walk) * 2,
    _talk,
    _shift_weight,
    _point,
    _swing_arms,
)


def ordinary(c: Choreography) -> None:
    _ORDINARY[c.count(0, len(_ORDINARY) - 1)](c)


def unknown(c: Choreography) -> None:
    """A deliberate gesture that is none of the actions: a few random poses of one or both arms."""

    def arm() -> Floats:
        lift, out = c.pick(25, 150), c.pick(-15, 100)
        return limb(aim(lift, out), aim(lift + c.pick(-10, 50), out - c.pick(0, 1) ** 2 * 110))

    which = ("arm", "arms", "each")[c.count(0, 2)]
    for _ in range(c.count(1, 3)):
        arms = {"arm": arm(), "other_arm": arm()} if which == "each" else {which: arm()}
        c.to(c.pick(0.5, 1), trunk=(c.pick(-6, 12), c.pick(-14, 14), c.pick(-25, 25)), **arms)
        c.hold(c.pick(0.1, 1.5) * c.chance(0.6))
    c.relax(c.pick(0.6, 1))


def nobody(c: Choreography) -> None:
    """The performer waits out of sight."""
    c.hold(2)


BACKGROUND_MOVES = (rest, ordinary, unknown, nobody)
