"""Postures that training invents: other people's ways of doing an example, and non-examples."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_COUNT
from bioview.core.body import Joint as J
from bioview.skeleton.postures import LIMBS

TURN_RAD = (0.16, 0.15, 0.04)
POSTURE_RAD = 0.1
AMPLITUDE = 0.2
HANDLESS_SHARE = 0.2
"""Some rigs end at the wrist, and the hand is then taken to follow the forearm."""
JITTER = 0.015
CROP = (-0.1, 0.2)
"""The share of a clip that a looser or tighter cut takes off each end."""
WARP = 0.08
DECOY_SIZE = 1.2

# Bones that move as one: the trunk, and the upper and lower half of each limb.
_SEGMENTS = np.zeros(JOINT_COUNT, int)
for _index, (_upper, *_lower) in enumerate(LIMBS):
    _SEGMENTS[_upper], _SEGMENTS[_lower] = 2 * _index + 1, 2 * _index + 2
_SEGMENT_COUNT = 1 + 2 * len(LIMBS)


def varied(postures: Floats, rng: np.random.Generator) -> Floats:
    """The same movements with another size of gesture, bearing, camera angle and sensor noise."""
    count = len(postures)
    means = postures.mean(axis=1, keepdims=True)
    gains = np.exp(AMPLITUDE * _normal(rng, count, 1, _SEGMENT_COUNT, 1))[:, :, _SEGMENTS]
    bearing = POSTURE_RAD * _normal(rng, count, _SEGMENT_COUNT, 3)[:, _SEGMENTS]
    turns = bearing + np.array(TURN_RAD, "f4") * _normal(rng, count, 1, 3)
    bones = (means + gains * (postures - means)).transpose(0, 2, 1, 3)
    bones = bones @ _small_rotations(turns)
    handless = rng.random(count) < HANDLESS_SHARE
    for *_, wrist, hand in LIMBS[:2]:
        bones[handless, hand] = bones[handless, wrist]
    return _jittered(bones.transpose(0, 2, 1, 3), rng)


def recut(postures: Floats, rng: np.random.Generator) -> Floats:
    """The same clips, cut a little earlier or later, with one half slower than the other."""
    count, frames = postures.shape[:2]
    even = np.linspace(0, 1, frames)
    uneven = even + rng.normal(0, WARP, (count, 1)) * np.sin(np.pi * even)
    head, tail = rng.uniform(*CROP, (2, count, 1))
    at = (head + (1 - head - tail) * uneven).clip(0, 1) * (frames - 1)
    before = at.astype(int).clip(max=frames - 2)
    rows, shares = np.arange(count)[:, None], (at - before).astype(np.float32)[..., None, None]
    return (1 - shares) * postures[rows, before] + shares * postures[rows, before + 1]


def frozen(postures: Floats, rng: np.random.Generator) -> Floats:
    """Each movement's first pose, held."""
    return _jittered(np.repeat(postures[:, :1], postures.shape[1], axis=1), rng)


def decoys(postures: Floats, rng: np.random.Generator) -> Floats:
    """Movements that mean nothing: from each one's first pose, limbs wander at random."""
    count, frames = postures.shape[:2]
    phases = np.linspace(0, np.pi, frames, dtype=np.float32)[:, None] * np.arange(6, dtype="f4")
    fading = np.arange(1, 7, dtype="f4") ** -rng.uniform(0.3, 2, (count, 1, 1)).astype("f4")
    paths = (np.cos(phases) * fading) @ _normal(rng, count, 6, _SEGMENT_COUNT * 3)
    paths = paths.reshape(count, frames, _SEGMENT_COUNT, 3)
    paths[:, :, 2::2] += paths[:, :, 1::2]  # A forearm goes where its upper arm takes it.
    together = rng.random(count) < 0.4
    paths[together, :, 3:5] = paths[together, :, 1:3] * np.array([-1, 1, 1], "f4")
    chances = np.array([0.25, 0.55, 0.55, 0.15, 0.15])
    active = rng.random((count, len(chances))) < chances
    active[together, 1:3] = True
    sizes = active * [0.3, 1, 1, 0.4, 0.4] * rng.uniform(0.1, DECOY_SIZE, (count, 1))
    sizes = sizes[:, (np.arange(_SEGMENT_COUNT) + 1) // 2].astype("f4")
    moves = (paths * sizes[:, None, :, None])[:, :, _SEGMENTS]
    moves[:, :, [J.ShoulderLeft, J.ShoulderRight, J.HipLeft, J.HipRight]] *= 0.3
    moves[:, :, 0] = 0.5 * (moves[:, :, 0] - moves[:, :, 0].mean(axis=1, keepdims=True))
    return _jittered(postures[:, :1] + moves, rng)


def _normal(rng: np.random.Generator, *shape: int) -> Floats:
    return rng.standard_normal(shape, np.float32)


def _small_rotations(vectors: Floats) -> Floats:
    """Rodrigues' formula to second order."""
    cross = np.cross(vectors[..., None, :], np.eye(3, dtype=np.float32))
    return np.eye(3, dtype=np.float32) + cross + cross @ cross / 2


def _jittered(postures: Floats, rng: np.random.Generator) -> Floats:
    levels = JITTER * rng.standard_exponential((len(postures), 1, 1, 1), np.float32)
    result = rng.random(postures.shape, np.float32)
    result -= 0.5
    result *= levels
    result *= 3.5
    result += postures
    bones = result[:, :, 1:]
    bones /= np.sqrt(np.einsum("...i,...i", bones, bones))[..., None] + 1e-6
    return result
