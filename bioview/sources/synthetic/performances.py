"""Clips and labelled streams of the synthetic performer. The same seeds give the same frames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.events import Label
from bioview.core.recording import Recording
from bioview.core.takes import Take
from bioview.sources.synthetic.actions import STARTER_MOVES
from bioview.sources.synthetic.background import BACKGROUND_MOVES
from bioview.sources.synthetic.choreography import Choreography, Pose
from bioview.sources.synthetic.gestures import INVENTED_MOVES
from bioview.sources.synthetic.kinematics import true_joints
from bioview.sources.synthetic.performers import Performer, performer
from bioview.sources.synthetic.sensors import sensed, wander

ACTIONS = tuple(move.__name__ for move in STARTER_MOVES)
INVENTED = tuple(move.__name__ for move in INVENTED_MOVES)

_MOVES = {move.__name__: move for move in (*STARTER_MOVES, *INVENTED_MOVES, *BACKGROUND_MOVES)}
_NUMBERS = {name: number for number, name in enumerate(_MOVES)}
_SWAY = {"right_arm": 0.022, "left_arm": 0.022, "right_leg": 0.006, "left_leg": 0.006}
_SWAY |= {"trunk": 0.7, "head": 2.0, "turn": 1.0}


def clip(
    action: str,
    who: Performer | int = 0,
    seed: int = 0,
    *,
    rate_hz: float = 30,
    pictures: bool = False,
) -> Take:
    """One action from end to end, by a performer or by the one with this seed."""
    take = stream([action], who, seed, gap_s=(0.02, 0.2), rate_hz=rate_hz, pictures=pictures)
    return Take.clip(take.recording, action, take.subject)


def stream(
    script: Sequence[str | float],
    who: Performer | int = 0,
    seed: int = 0,
    *,
    gap_s: tuple[float, float] = (1.0, 2.5),
    rate_hz: float = 30,
    pictures: bool = False,
) -> Take:
    """Moves in order, with a gap of rest around each. A number is that many seconds of rest.

    Background moves, such as "rest", "ordinary", "unknown" and "nobody", get no label.
    """
    who = who if isinstance(who, Performer) else performer(who)
    if pictures:
        who = replace(who, tilt_deg=0)  # The camera is level, so `picture.project` fits the joints.
    rng = np.random.default_rng([who.seed, seed, *(_NUMBERS.get(str(s), 0) for s in script[:8])])
    choreography = Choreography(who, rng)
    moves = _write(choreography, script, gap_s)
    time_s = np.arange(int(choreography.now_s * rate_hz) + 1) / rate_hz
    true_m = true_joints(_swaying(choreography.sample(time_s), rate_hz, rng), who)
    joints_m = sensed(true_m, who, rate_hz, rng)
    for move in moves:
        if move.action == "nobody":
            away = (move.start_s <= time_s) & (time_s <= move.end_s)
            true_m[away] = joints_m[away] = np.nan
    labels = tuple(move for move in moves if move.action in ACTIONS + INVENTED)
    recording = Recording(time_s, joints_m, labels=labels, synthetic=True)
    if pictures:
        recording = replace(recording, pictures=_film(true_m, who))
    return Take(recording, labels, str(who.seed), is_stream=True)


def clips(
    actions: Sequence[str] = ACTIONS,
    subjects: Iterable[int] = range(4),
    repeats: int = 2,
    **options: Any,
) -> list[Take]:
    return [
        clip(action, subject, seed, **options)
        for subject in subjects
        for action in actions
        for seed in range(repeats)
    ]


def streams(
    actions: Sequence[str] = ACTIONS,
    subjects: Iterable[int] = range(4),
    repeats: int = 2,
    **options: Any,
) -> list[Take]:
    """One stream a subject: the actions in a random order, with ordinary movement among them."""
    script = [*actions, *["ordinary"] * (1 + len(actions) // 4)] * repeats
    return [
        stream(np.random.default_rng(subject).permutation(script).tolist(), subject, **options)
        for subject in subjects
    ]


def _write(
    c: Choreography, script: Sequence[str | float], gap_s: tuple[float, float]
) -> list[Label]:
    moves = []
    for item in script:
        if not isinstance(item, str):
            c.hold(item)
            continue
        c.hold(c.rng.uniform(*gap_s))
        # A person has one way of doing each action, but many ways of doing nothing.
        habit = np.random.default_rng([c.who.seed, 3, _NUMBERS[item]])
        if item in ACTIONS + INVENTED and not c.who.casual:
            c.begin(habit, c.who.left_handed)
        else:
            c.begin(c.rng, c.rng.random() < 0.5)
        start_s = c.now_s
        _MOVES[item](c)
        moves.append(Label(item, start_s, c.now_s))
    c.hold(c.rng.uniform(*gap_s) + 0.04)
    return moves


def _swaying(pose: Pose, rate_hz: float, rng: np.random.Generator) -> Pose:
    """Nobody keeps quite still, nor moves quite as they meant to."""
    return pose | {
        name: pose[name] + size * wander(rng, pose[name].shape, 0.5 * rate_hz)
        for name, size in _SWAY.items()
    }


def _film(true_m: Floats, who: Performer) -> Callable[[int], Iterator[Picture]]:
    from bioview.sources.synthetic.picture import Studio  # OpenCV is slow to import.

    studio = Studio(who)
    return lambda first: map(studio.draw, true_m[first:])
