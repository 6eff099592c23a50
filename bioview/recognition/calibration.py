"""How to read a machine's scores, learned from examples that it was not fitted to."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.evidence import membership
from bioview.recognition.skeleton_pathway import Head
from bioview.recognition.windows import Windows
from bioview.skeleton.moment_machine import MomentMachine
from bioview.skeleton.movements import STILL_M, reach_m
from bioview.skeleton.paper_machine import PaperMachine

ACCEPT = 0.6
"""The share of an action's usual held-out score that a new performance must reach."""
AMONG_FEW = ((5, 8), (0.7, ACCEPT))
"""That share by the number of actions: an untaught movement's score is split among few rivals."""
STRICTEST = 0.75
"""The same share for an action that held-out background resembles."""
BACKGROUND_QUANTILE = 0.997
UNTESTED_SCORE = 0.8
"""The usual score of an action that has too few examples to hold any out."""
WIDTH_LIMITS = (0.2, 0.45)


def calibrated(machine: MomentMachine | PaperMachine, windows: Windows, held_out: Floats) -> Head:
    """`held_out` has each window's scores from a machine that never saw its fold."""
    reaches_m = reach_m(windows.movements)
    usual, least_reach_m, shortfalls = [], [], []
    for action, targets in enumerate(windows.targets.T):
        own = targets >= targets.max()
        reach = np.quantile(reaches_m[own], 0.1)
        least_reach_m.append(min(STILL_M, reach / 2) if reach > STILL_M else 0.0)
        if len(np.unique(windows.folds[own])) > 1:
            usual.append(np.median(held_out[own, action]))
            shortfalls.extend(np.maximum(1 - held_out[own, action], 0))
        else:
            usual.append(UNTESTED_SCORE)
    width = float(np.clip(np.sqrt(np.mean(np.square(shortfalls or [0.3]))), *WIDTH_LIMITS))
    # One action's few held-out takes are a noisy guide, so it leans halfway toward the others.
    typical = np.clip((np.array(usual) + np.median(usual)) / 2, 0.5, 1)
    # A held pose's score sags as it is held, and it must stay accepted.
    accepted = typical * np.where(least_reach_m, np.interp(len(usual), *AMONG_FEW), ACCEPT)
    if windows.idle.any():
        reached = np.quantile(held_out[windows.idle], BACKGROUND_QUANTILE, axis=0)
        accepted = reached.clip(accepted, STRICTEST * typical)
    return Head(machine, width, membership(accepted, width), np.array(least_reach_m))
