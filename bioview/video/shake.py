"""How far the camera moved between two pictures."""

import cv2
import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.sight import Box

_GRID = (np.indices((9, 6)).reshape(2, -1).T + 0.5) / (9, 6)
_FEWEST_POINTS = 6
_AGREEMENT_PX = 0.5


def camera_shift(earlier: Picture, later: Picture, person_px: Box | None) -> Floats:
    """The background's travel in pixels between grey pictures; zero where it has no texture."""
    points = (_GRID * earlier.shape[::-1]).astype(np.float32)
    if person_px:
        offsets = points - person_px[:2]
        points = points[((offsets < 0) | (offsets > person_px[2:])).any(axis=1)]
    if len(points) < _FEWEST_POINTS:
        return np.zeros(2)
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        earlier, later, points, points.copy(), winSize=(15, 15), maxLevel=2, minEigThreshold=3e-4
    )
    tracked = found[:, 0] == 1
    shifts = (np.asarray(moved, float) - points)[tracked]
    if len(shifts) < _FEWEST_POINTS:
        return np.zeros(2)
    agree = np.abs(shifts - np.median(shifts, axis=0)).max(axis=1) < _AGREEMENT_PX
    # Against a bare wall only the person has texture, and they do not span the picture.
    if agree.sum() < _FEWEST_POINTS or np.ptp(points[tracked][agree, 0]) < 0.4 * later.shape[1]:
        return np.zeros(2)
    return np.median(shifts[agree], axis=0)
