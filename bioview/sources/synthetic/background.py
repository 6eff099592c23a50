"""What people do between actions: stand, fidget, walk about, and gesture without meaning to."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.sources.synthetic.choreography import Choreography, aim, dial, limb
from bioview.sources.synthetic.sensors import wander


def rest(c: Choreography) -> None:
    c.hold(c.pick(2, 4))


def _resting_arms(c: Choreography) -> tuple[Floats, ...]:
    """Folded, on the hips, clasped, behind the back, in the pockets or holding a phone."""
    return (
        c.reach(-0.15, -0.42, 0.3, elbow_out=1),
        c.reach(0.36, -0.72, 0.05, elbow_out=3),
        c.reach(0.06, -0.82, 0.28),
        c.reach(0.1, -0.8, -0.25, elbow_out=2),
        c.reach(0.3, -0.85, 0.12, elbow_out=2),
        c.reach(0.08, c.pick(-0.5, -0.15), 0.5),
    )


def _settle_arms(c: Choreography) -> None:
    postures = _resting_arms(c)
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
    """A few steps ahead, back or aside, or turning to go there; some carry a thing."""
    start, far = c.place, c.who.roams and c.chance(0.6)
    way = np.array([c.pick(-0.45, 0.45), c.pick(-0.3, 0.4)]) - start
    if far:
        way *= c.pick(0.9, 1.8) / np.linalg.norm(way)
    steps = int(np.clip(np.linalg.norm(way) / (0.3 if far else 0.16), 2, 8))
    turn = -np.degrees(np.arctan2(*way)) if far or c.chance(0.5) else c.pick(-20, 20)
    stride, swing, step_s = c.pick(6, 22) + 10 * far, c.pick(2, 20), c.pick(0.48, 0.8)
    holding = c.reach(0.25, c.pick(-0.7, -0.3), 0.5) if c.chance(0.2) else None
    passing = limb(dial(2, stride + 5), dial(0, -stride * 1.8))
    for step in range(steps):
        c.to(step_s / 2, leg=passing, other_leg=None, place=start + way * (step + 0.5) / steps)
        back = limb(dial(9, -swing), dial(5, 10 - swing))
        forth = limb(dial(9, swing * 0.6), dial(3, 15 + swing * 1.3))
        c.to(
            step_s / 2,
            leg=limb(dial(3, stride), dial(2, stride * 0.7)),
            other_leg=limb(dial(3, -stride * 0.6), dial(2, -stride * 1.2)),
            arm=back if holding is None else holding,
            other_arm=forth if holding is None else holding,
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


def _sit(c: Choreography) -> None:
    seated = limb(aim(c.pick(70, 90), 12), aim(c.pick(-15, 15)))
    halfway = limb(aim(50, 12), aim(-15))
    lap, lean, step_s = c.reach(0.25, -0.7, 0.45), c.pick(15, 40), c.pick(0.5, 1)
    c.to(step_s, legs=halfway, trunk=(lean, 0, 0), arms=lap)
    c.to(step_s, legs=seated, trunk=(c.pick(-8, 10), 0, 0)).hold(c.pick(2.5, 4))
    c.to(step_s, legs=halfway, trunk=(lean, 0, 0)).relax(step_s)


_ORDINARY = (
    *(_settle_arms, _touch_head, _walk) * 2,
    _talk,
    _shift_weight,
    _point,
    _swing_arms,
    _walk,
)


def ordinary(c: Choreography) -> None:
    _ORDINARY[c.count(0, len(_ORDINARY) - 1)](c)


def _throw(c: Choreography) -> None:
    """Overarm, or a blow from above."""
    twist, step_s = c.pick(5, 35), c.pick(0.14, 0.3)
    back = limb(dial(c.pick(70, 150), c.pick(0, 50)), dial(c.pick(165, 200), c.pick(-55, 0)))
    c.to(0.35, arm=c.reach(0.45, -0.1, 0.4)).to(c.pick(0.3, 0.6), arm=back, trunk=(-4, 0, -twist))
    c.to(step_s, arm=limb(aim(c.pick(100, 135), 15), aim(c.pick(115, 150), 5)))
    through = limb(aim(c.pick(20, 55), c.pick(-35, 5)))
    c.to(step_s * 1.4, arm=through, trunk=(c.pick(0, 22), 0, twist)).relax(c.pick(0.4, 0.7))


def _draw(c: Choreography) -> None:
    """Strokes in the air, or reaching for things."""
    for _ in range(c.count(2, 4)):
        spot = c.pick(-0.3, 0.9), c.pick(-0.5, 0.6), c.pick(0.55, 0.8)
        c.to(c.pick(0.4, 0.75), arm=c.reach(*spot))
    c.relax(c.pick(0.5, 0.8))


def _hold_head(c: Choreography) -> None:
    on_head = c.reach(c.pick(0.15, 0.35), c.pick(0.25, 0.65), c.pick(0, 0.3), c.pick(0.5, 3))
    halfway, step_s = c.reach(c.pick(0.3, 0.6), -0.2, 0.5), c.pick(0.25, 0.5)
    c.to(step_s, arms=halfway).to(step_s, arms=on_head).hold(c.pick(0.3, 1.5))
    c.to(step_s, arms=halfway).relax(step_s)


def _strike_poses(c: Choreography) -> None:
    """A few random poses of one or both arms."""

    def arm() -> Floats:
        lift, out = c.pick(25, 150), c.pick(-15, 100)
        return limb(aim(lift, out), aim(lift + c.pick(-10, 50), out - c.pick(0, 1) ** 2 * 110))

    which = ("arm", "arms", "each")[c.count(0, 2)]
    for _ in range(c.count(1, 3)):
        arms = {"arm": arm(), "other_arm": arm()} if which == "each" else {which: arm()}
        c.to(c.pick(0.5, 1), trunk=(c.pick(-6, 12), c.pick(-14, 14), c.pick(-25, 25)), **arms)
        c.hold(c.pick(0.1, 1.5) * c.chance(0.6))
    c.relax(c.pick(0.6, 1))


_UNKNOWN = (_strike_poses, _strike_poses, _strike_poses, _throw, _draw, _draw, _hold_head, _sit)


def unknown(c: Choreography) -> None:
    """A deliberate movement that is none of the actions."""
    _UNKNOWN[c.count(0, len(_UNKNOWN) - 1)](c)


def new_stance(c: Choreography) -> None:
    """Another way to stand, which lasts through the actions that follow."""
    ready = c.reach(c.pick(0.15, 0.5), c.pick(-0.7, 0), c.pick(0.3, 0.55))
    arms = (*_resting_arms(c), *[ready] * 4, *[None] * 5)
    arm = arms[c.count(0, len(arms) - 1)]
    spread, stride, knee = c.pick(-2, 14), c.pick(0, 1) ** 2 * 18, c.pick(0, 1) ** 2 * 18
    leg, other_leg = (
        limb(dial(spread, ahead + knee), dial(spread, ahead - knee)) for ahead in (stride, -stride)
    )
    c.settle(
        c.pick(0.5, 1.1),
        arm=arm,
        other_arm=arm if c.chance(0.8) else None,
        leg=leg,
        other_leg=other_leg,
        trunk=(c.pick(-5, 10), c.pick(-4, 4), c.pick(-15, 15)),
    )


def flourish(c: Choreography) -> None:
    """One or both hands pass through random places, at any speed."""
    which = ("arm", "arm", "arms")[c.count(0, 2)]
    step_s, inmost = c.pick(0.25, 0.7), -0.4 if which == "arm" else 0.15
    vigour = c.pick(0, 1)
    for _ in range(c.count(2, 5)):
        arm = c.reach(c.pick(inmost, 1), c.pick(-0.7, 0.9), c.pick(0.15, 1), c.pick(0.2, 2))
        trunk = vigour * np.array([c.pick(-8, 20), c.pick(-12, 12), c.pick(-40, 40)])
        c.to(step_s * c.pick(0.8, 1.4), trunk=trunk, **{which: arm})
        c.hold(c.pick(0.1, 0.8) * c.chance(0.25))
    c.relax(c.pick(0.4, 0.8))


def scribble(c: Choreography) -> None:
    """A hand follows a random curve without stopping."""
    step_s, size = c.pick(0.08, 0.16), c.pick(0.25, 0.5)
    centre = c.pick(0.1, 0.5), c.pick(-0.2, 0.3), c.pick(0.5, 0.8)
    path = centre + wander(c.rng, (c.count(8, 20), 3), 1.3) * (size, size, 0.15)
    for step, spot in enumerate(path.clip((-0.5, -0.8, 0.3), 1)):
        c.to(step_s if step else c.pick(0.35, 0.6), arm=c.reach(*spot))
    c.relax(c.pick(0.4, 0.7))


def footwork(c: Choreography) -> None:
    """Steps to any side, long or crossed, with heels flicked up and the body turning."""
    start, way = c.place, np.array([c.pick(-0.25, 0.25), c.pick(-0.15, 0.15)])
    turn, step_s = c.pick(-100, 100), c.pick(0.2, 0.5)
    steps = c.count(2, 5)
    for step in range(1, steps + 1):
        out, ahead, heel = c.pick(-15, 22), c.pick(-15, 30), c.pick(15, 100)
        c.to(step_s, leg=limb(dial(out / 2, c.pick(0, 25)), aim(-heel, c.pick(-50, 50))))
        c.to(
            step_s,
            leg=limb(dial(out, ahead)),
            other_leg=limb(dial(out, -ahead), dial(out, -ahead - c.pick(0, 25))),
            place=start + way * step,
            turn=turn * step / steps,
        )
        c.swap_sides()
    if c.chance(0.4):
        _fall_apart(c)
    c.to(0.8, legs=None, turn=0).relax(0.3)


def _fall_apart(c: Choreography) -> None:
    """What a tracker makes of someone at the edge of its view: limbs that jump about."""

    def guess() -> Floats:
        return limb(*(aim(c.pick(0, 1) ** 2 * 130, c.pick(-180, 180)) for _ in range(2)))

    for _ in range(c.count(2, 6)):
        limbs = {name: guess() for name in ("arm", "other_arm", "leg", "other_leg")}
        c.to(c.pick(0.05, 0.2), turn=c.pick(-90, 90), **limbs).hold(c.pick(0, 1) ** 2)


def nobody(c: Choreography) -> None:
    """The performer waits out of sight."""
    c.hold(2)


BACKGROUND_MOVES = (rest, ordinary, unknown, nobody, new_stance, flourish, footwork, scribble)
