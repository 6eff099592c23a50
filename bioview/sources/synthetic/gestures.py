"""Moves that a visitor might invent. The starter never sees them, so they can be taught."""

import numpy as np

from bioview.sources.synthetic.choreography import Choreography, aim, dial, limb


def swipe(c: Choreography) -> None:
    lift = c.pick(70, 90)
    c.to(0.5, arm=limb(aim(lift, 80)))
    c.to(0.25, arm=limb(aim(lift, 25), aim(lift, 5)))
    c.to(0.25, arm=limb(aim(lift, -20), aim(lift, -65)), trunk=(0, 0, 15)).relax(0.55)


def circle(c: Choreography) -> None:
    radius = c.pick(0.4, 0.55)
    for step, angle in enumerate(np.linspace(0, 2 * np.pi, 9)):
        arm = c.reach(0.35 + radius * np.sin(angle), -radius * np.cos(angle), 0.75)
        c.to(0.16 if step else 0.4, arm=arm)
    c.relax(0.45)


def push(c: Choreography) -> None:
    ready = c.reach(0.38, c.pick(-0.25, -0.05), 0.32)
    c.to(0.5, arms=ready).to(0.4, arms=limb(aim(c.pick(82, 98))), trunk=(8, 0, 0))
    c.to(0.15).to(0.4, arms=ready, trunk=None).relax(0.5)


def t_pose(c: Choreography) -> None:
    c.to(0.6, arms=limb(dial(c.pick(84, 96), 5))).hold(c.pick(1.5, 2.5)).relax(0.7)


def hands_up(c: Choreography) -> None:
    halfway = limb(aim(50, 20), aim(110, 10))
    c.to(0.35, arms=halfway).to(0.35, arms=limb(dial(c.pick(150, 170), 10), dial(178, 5)))
    c.hold(c.pick(1.5, 2.5)).to(0.35, arms=halfway).relax(0.45)


INVENTED_MOVES = (swipe, circle, push, t_pose, hands_up)
