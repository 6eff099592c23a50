"""Tiny movements whose class is plain from one joint."""

import numpy as np

from bioview.core.body import Joint

POSE = np.random.default_rng(0).normal(0, 0.4, (20, 3))
MOVERS = (Joint.HandRight, Joint.HandLeft, Joint.FootRight)


def movements(labels, seed):
    """A still body but for one joint, which circles. Background moves none."""
    rng = np.random.default_rng(seed)
    made = []
    for label in labels:
        phase = np.linspace(0, rng.uniform(8, 11), rng.integers(20, 40))
        joints_m = POSE + rng.normal(0, 0.002, (len(phase), 20, 3))
        if label >= 0:
            joints_m[:, MOVERS[label], :2] += 0.4 * np.c_[np.sin(phase), 1 - np.cos(phase)]
        made.append(joints_m)
    return made


LABELS = np.arange(12) % 3
TRAINING, UNSEEN = movements(LABELS, 1), movements([0, 1, 2], 2)
