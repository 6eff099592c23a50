"""Where two pictures differ."""

import cv2
import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.sight import Box
from bioview.video.pictures import shrunk

_WORKING_PIXELS = 320 * 240
_CHANGED_LEVELS = 12
_SMALLEST_SHARE = 0.0006
_LARGEST_SHARE = 0.6
"""Of the picture: less is noise, and more is the light or the camera changing."""


def small_grey(picture: Picture) -> Picture:
    """The picture as it is compared with others."""
    return shrunk(np.asarray(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)), _WORKING_PIXELS)


def blurred_difference(earlier: Picture, later: Picture) -> Picture:
    return np.asarray(cv2.absdiff(*(cv2.GaussianBlur(p, (5, 5), 1) for p in (earlier, later))))


def moving_extent(difference: Picture, last_px: Box | None) -> Floats | None:
    """Left, top, right and bottom of the largest cluster of change, favouring the last one."""
    changed = (difference > _CHANGED_LEVELS).view(np.uint8)
    changed = np.asarray(cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)))
    if not _SMALLEST_SHARE < cv2.countNonZero(changed) / changed.size < _LARGEST_SHARE:
        return None
    reach = max(changed.shape[0] // 8, 1)
    joined = cv2.dilate(changed, np.ones((2 * reach + 1, reach | 1), np.uint8))
    _, clusters = cv2.connectedComponents(joined)
    rows, columns = np.nonzero(changed)
    members = np.asarray(clusters, int)[rows, columns]
    near = np.abs(columns - last_px[0] - last_px[2] / 2) < last_px[3] / 2 if last_px else 0 * rows
    chosen = members == np.bincount(members, 1 + 3 * near).argmax()
    if chosen.sum() < _SMALLEST_SHARE * changed.size:
        return None
    low, high = np.percentile([columns[chosen], rows[chosen]], (1, 99), axis=1)
    return np.concatenate([low, high + 1])
