"""The starter's nine actions, each in the many ways that people do it."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.sources.synthetic.choreography import Choreography, aim, dial, limb


def guard(c: Choreography) -> Floats:
    """A fist held before the chest or chin."""
    return c.reach(c.pick(0.12, 0.4), c.pick(-0.35, 0.12), c.pick(0.3, 0.5), c.pick(0.1, 0.6))


def _waving_arm(c: Choreography, largest: float) -> tuple[Floats, Floats, Floats, float]:
    """The arm on its way up, at each end of its swing, and the seconds between the ends."""
    forward = c.pick(5, 35)
    if c.chance(largest):
        low, high = c.pick(65, 135), c.pick(150, 180)
        outer = limb(dial(low, forward * 0.6), dial(low + c.pick(0, 35), forward * 0.6))
        inner = limb(dial(high, forward * 0.6), dial(high + c.pick(10, 65), forward * 0.6))
        rising = limb(aim(55, c.pick(30, 90)), aim(c.pick(65, 115), c.pick(10, 85)))
        return rising, outer, inner, c.pick(0.3, 0.65)
    lift, swing, centre = c.pick(30, 155), c.pick(12, 42), c.pick(160, 200)
    follow, ahead = swing * c.pick(0, 0.45), c.pick(10, 55)
    outer = limb(dial(lift - follow, ahead), dial(centre - swing, forward))
    inner = limb(dial(lift + follow, ahead), dial(centre + swing, forward))
    rising = limb(aim(lift * 0.45, 90 - ahead), aim(95, c.pick(0, 60)))
    return rising, outer, inner, c.pick(0.17, 0.42)


def _sweep(c: Choreography, which: str) -> None:
    """Whole arms, from the sides to over the head, as when hailing a ship."""
    forward, step_s = c.pick(0, 45), c.pick(0.22, 0.55)
    low, top, curl = c.pick(35, 105), c.pick(120, 178), c.pick(5, 110)
    level, outer, inner = (
        limb(dial(lift, forward * lift / top), dial(lift + bend, forward * 0.8))
        for lift, bend in (((low + top) / 2, curl * 0.45), (low, c.pick(0, 25)), (top, curl))
    )
    c.to(step_s * 1.3, **{which: outer})
    for _ in c.repeats(1, 1 if c.chance(0.4) else 2):
        for arm in (level, inner, level, outer):
            c.to(step_s, **{which: arm})
    c.relax(step_s * 1.6)


def _wave(c: Choreography, which: str, largest: float) -> None:
    rising, outer, inner, swing_s = _waving_arm(c, largest)
    rise_s = c.pick(0.2, 0.4)
    one_sided = which == "arm"
    in_parallel = not one_sided and c.chance(0.15)
    trunk = (c.pick(-4, 3), c.pick(-7, 1) * one_sided, 0)
    c.to(rise_s, **{which: rising}).to(rise_s, trunk=trunk, **{which: outer})
    for _ in c.repeats(1, max(2, round(1 / swing_s))):
        for end, opposite in ((inner, outer), (outer, inner)):
            c.to(swing_s, **{which: end}, **({"other_arm": opposite} if in_parallel else {}))
    c.to(rise_s, **{which: rising}).relax(rise_s * 1.3)


def _hello(c: Choreography, which: str) -> None:
    """A brief wave, with the hand held out toward whoever is greeted."""
    out, up, forward = c.pick(0.3, 0.6), c.pick(0.25, 0.85), c.pick(0.3, 0.75)
    swing, swing_s, elbow = c.pick(0.1, 0.3), c.pick(0.15, 0.35), c.pick(0.3, 2)
    ends = [c.reach(out + way * swing, up, forward, elbow) for way in (1, -1)]
    halfway, rise_s = c.reach(out, -0.25, c.pick(0.55, 0.9)), c.pick(0.18, 0.35)
    c.to(rise_s, **{which: halfway}).to(rise_s, **{which: ends[0]})
    for turn in range(1, c.count(3, 7) * c.who.stamina):
        c.to(swing_s, **{which: ends[turn % 2]})
    c.to(rise_s, **{which: halfway}).relax(rise_s * 1.3)


def wave(c: Choreography) -> None:
    if c.strays(0.4):
        _hello(c, "arm")
    elif c.chance(0.2):
        _sweep(c, "arm")
    else:
        _wave(c, "arm", largest=0.25)


def two_hand_wave(c: Choreography) -> None:
    if c.strays(0.15):
        _hello(c, "arms")
    elif c.chance(0.5):
        _sweep(c, "arms")
    else:
        _wave(c, "arms", largest=0.35)


def _wide_clap(c: Choreography) -> None:
    """Once or twice, with the arms swung in from the sides."""
    lift, bend, step_s = c.pick(45, 92), c.pick(0, 30), c.pick(0.14, 0.3)
    apart = limb(aim(lift * c.pick(0.6, 1), c.pick(55, 90)), aim(lift, c.pick(40, 85)))
    closing = limb(aim(lift - bend / 2, 40), aim(lift + bend / 2, 20))
    together = limb(aim(lift - bend, c.pick(-12, 10)), aim(lift + bend, -18 - bend * 0.6))
    for _ in c.repeats(1, 1 if c.chance(0.6) else 2):
        c.to(step_s * 2, arms=apart).to(step_s, arms=closing).to(step_s, arms=together)
    if c.chance(0.5):
        c.to(step_s * 1.6, arms=(apart + closing) / 2)
    c.relax(c.pick(0.4, 0.7))


def clap(c: Choreography) -> None:
    if c.chance(0.3):
        _wide_clap(c)
        return
    up, forward, elbow = c.pick(-0.6, 0.12), c.pick(0.42, 0.8), c.pick(0.3, 1.1)
    gap = c.pick(0.55, 0.95) if c.chance(0.3) else c.pick(0.17, 0.5)
    apart = c.reach(gap, up + c.pick(-0.08, 0.05), forward - gap * 0.15, elbow)
    together = c.reach(c.pick(0.07, 0.16), up, forward, elbow)
    beat_s = 0.08 + gap * c.pick(0.2, 0.6)
    c.to(c.pick(0.35, 0.65), arms=apart, head=(c.pick(0, 15), 0))
    for _ in c.repeats(1 if gap > 0.5 else 2, max(2, round(1 / beat_s))):
        c.to(beat_s * 0.85, arms=together).to(beat_s * 1.15, arms=apart)
    c.relax(c.pick(0.4, 0.7))


def jumping_jack(c: Choreography) -> None:
    top, bend, forward = c.pick(115, 175), c.pick(0, 50), c.pick(0, 22)
    spread, knee, hop = c.pick(11, 24), c.pick(6, 20), c.pick(0.025, 0.07)
    quarter_s, low = c.pick(0.21, 0.3), c.pick(8, 30)
    level = limb(dial(top * 0.52, forward), dial(top * 0.52 + bend * 0.5, forward))
    overhead = limb(dial(top, forward), dial(top + bend, forward))
    down = limb(dial(low, 0), dial(low, forward))
    closed = limb(dial(1, knee), dial(0, -knee))
    apart = limb(dial(spread + 3, knee), dial(spread - 3, -knee))
    c.to(0.25, legs=closed)
    for _ in c.repeats(1, 3):
        c.to(quarter_s, arms=level, legs=limb(dial(spread * 0.6)), hop=hop)
        c.to(quarter_s, arms=overhead, legs=apart, hop=0)
        c.to(quarter_s, arms=level, legs=limb(dial(spread * 0.6)), hop=hop)
        c.to(quarter_s, arms=down, legs=closed, hop=0)
    c.relax(0.3)


def punch(c: Choreography) -> None:
    from_guard = c.chance(0.6)
    drawn_back = c.reach(c.pick(0.35, 0.55), c.pick(-0.6, 0.05), c.pick(0.05, 0.35), c.pick(0.2, 1))
    ready = guard(c) if from_guard else drawn_back
    other = guard(c) if c.chance(0.65 if from_guard else 0.25) else None
    lift, across = c.pick(78, 112), c.pick(-22, 10)
    extended = limb(aim(lift - c.pick(0, 14), across + c.pick(0, 15)), aim(lift + 4, across))
    if c.strays(0.35):  # At a face, with the elbow still bent.
        extended = c.reach(c.pick(-0.1, 0.3), c.pick(0, 0.45), c.pick(0.7, 0.95), c.pick(0.5, 3))
    twist, lean, strike_s = c.pick(8, 42), c.pick(0, 13), c.pick(0.16, 0.38)
    alternates = other is not None and c.chance(0.3)
    c.to(c.pick(0.35, 0.7), arm=ready, other_arm=other, trunk=(0, 0, -twist * 0.35))
    for _ in range(c.count(2, 3) if alternates else 1):
        c.to(strike_s, arm=extended, trunk=(lean, 0, twist)).to(c.pick(0.04, 0.25))
        c.to(strike_s * 1.4, arm=ready if c.chance(0.7) else guard(c), trunk=(lean / 3, 0, 0))
        if alternates:
            c.swap_sides()
    c.relax(c.pick(0.35, 0.65))


def kick(c: Choreography) -> None:
    sideways = c.chance(0.45)
    out = c.pick(50, 100) if sideways else c.pick(-10, 20)
    lift = c.pick(30, 90) if sideways else c.pick(38, 100)
    away = lift * c.pick(0.03, 0.35)
    trunk = (
        (c.pick(-4, 14), -away, c.pick(-20, 20))
        if sideways
        else (-away * 0.7, c.pick(-5, 2), c.pick(-15, 5))
    )
    balance = limb(dial(c.pick(12, 55), c.pick(-15, 20)), dial(c.pick(10, 60), c.pick(10, 55)))
    arms = guard(c) if c.chance(0.3) else balance if c.chance(0.5) else None
    standing = limb(dial(c.pick(-4, 10), c.pick(2, 16)), dial(c.pick(-4, 6), c.pick(-14, 0)))
    step_s = c.pick(0.17, 0.36)
    c.to(c.pick(0.2, 0.4), arms=arms, other_leg=standing, planted=(0, 1))
    # A hard kick turns the hips and carries the body along. A lazy one leaves the knee bent.
    turn, place = c.poses[-1]["turn"], c.place
    pivot, lunge = (c.side * c.pick(0, 50), c.pick(0, 0.25)) if c.strays(0.4) else (0, 0)
    slack = c.pick(20, 70) if c.strays(0.3) else 0
    if not sideways and c.chance(0.35):
        c.to(step_s * 1.3, leg=limb(aim(c.pick(-25, -5)), aim(c.pick(-85, -30))))
    fold = c.pick(55, 110) if c.chance(0.3 if sideways else 0.55) else c.pick(0, 30)
    chambered = limb(aim(lift * 0.75, out * 0.8), aim(lift * 0.75 - fold, out * 0.3))
    c.to(step_s, leg=chambered)
    extended = limb(aim(lift, out), aim(lift - c.pick(0, 18) - slack, out))
    c.to(
        step_s * 0.8, leg=extended, trunk=trunk, turn=turn + pivot, place=np.add(place, (0, lunge))
    )
    c.to(step_s, leg=limb(aim(lift * 0.6, out), aim(lift * 0.6 - fold * 0.7, out * 0.6)))
    c.to(step_s * 1.2, leg=None, trunk=None, turn=turn, place=place).relax(c.pick(0.2, 0.4))


def squat(c: Choreography) -> None:
    depth, knees_out = c.pick(50, 130), c.pick(3, 40)
    legs = limb(aim(depth, knees_out), aim(-depth * c.pick(0.25, 0.45), knees_out))
    choices = (
        limb(aim(c.pick(70, 100), c.pick(-8, 12))),
        limb(aim(c.pick(70, 100), c.pick(-8, 12))),
        limb(aim(c.pick(5, 35), 25), aim(c.pick(20, 70), -5)),
        c.reach(0.08, -0.1, 0.45),
        c.reach(0.42, -0.72, 0.05, elbow_out=3),
    )
    arms, half_s = choices[c.count(0, len(choices) - 1)], c.pick(0.45, 1.1)
    if c.chance(0.3):
        c.to(0.45, arms=arms)
    lean = depth * c.pick(0.1, 0.45)
    if c.strays(0.35):  # A crouch: on the toes, with the knees far forward.
        legs = limb(aim(depth * 0.8, knees_out), aim(-depth * c.pick(0.45, 0.7), knees_out))
        lean += c.pick(0, 15)
    if c.strays(0.3):
        arms = c.reach(c.pick(0.1, 0.6), c.pick(-0.9, 0), c.pick(0.1, 0.6))
    c.to(half_s, legs=legs, arms=arms, trunk=(lean, 0, 0), head=(-lean / 2, 0))
    c.to(0.04 + c.pick(0, 1.1) ** 2).relax(half_s)


def bend(c: Choreography) -> None:
    lean, knee, half_s = c.pick(40, 115), c.pick(0, 1) ** 2 * 45, c.pick(0.5, 1.2)
    legs = limb(dial(3, 8 + knee), dial(2, 8 - knee * 0.55))
    hanging = limb(dial(c.pick(-5, 12), c.pick(-12, 25)), dial(c.pick(-12, 8), c.pick(0, 35)))
    alongside = limb(dial(12, -lean * 0.5), dial(0, c.pick(-25, 5)))
    arm = hanging if c.chance(0.7) else alongside
    if c.strays(0.3):
        arm = c.reach(c.pick(-0.1, 0.4), c.pick(-0.7, -0.3), c.pick(-0.3, 0.3), elbow_out=2)
    other = arm if c.chance(0.65) else alongside
    trunk = (lean, c.pick(-6, 6), c.pick(-5, 15))
    c.to(half_s, trunk=trunk, legs=legs, arm=arm, other_arm=other, head=(c.pick(-25, 20), 0))
    c.to(c.pick(0.04, 0.6)).relax(half_s)


def jog(c: Choreography) -> None:
    knee, heel, step_s = 10 + 65 * c.pick(0, 1) ** 2, c.pick(25, 100), c.pick(0.27, 0.43)
    lifted = limb(dial(2, knee), dial(0, min(knee - heel, -10)))
    standing = limb(dial(1, c.pick(3, 18)), dial(0, c.pick(-22, -6)))
    swing, elbow, out = c.pick(6, 40), c.pick(45, 120), c.pick(8, 25)
    ahead, behind = (
        limb(dial(out, angle - 10), aim(angle - 10 + elbow, c.pick(-35, -5)))
        for angle in (swing, -swing)
    )
    hop, trunk = c.pick(0.008, 0.035), (c.pick(0, 12), 0, swing * c.pick(0.1, 0.45))
    passing = limb(dial(2, knee * 0.45), dial(0, -heel * 0.3))
    c.to(0.3, arms=(ahead + behind) / 2, legs=standing, planted=(0, 0))
    stride = np.array([0, c.pick(0.05, 0.2) if c.who.roams and c.chance(0.3) else 0])
    for _ in c.repeats(3, 7):
        c.to(
            step_s / 2,
            leg=standing,
            other_leg=lifted,
            arm=ahead,
            other_arm=behind,
            trunk=trunk,
            hop=0,
            place=c.place + stride,
        )
        c.to(step_s / 2, legs=passing, arms=(ahead + behind) / 2, hop=hop, place=c.place + stride)
        c.swap_sides()
    c.relax(0.4)


STARTER_MOVES = (wave, two_hand_wave, clap, jumping_jack, punch, kick, squat, bend, jog)
