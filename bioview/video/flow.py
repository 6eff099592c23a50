"""Optical flow in the person's layer, as four rectified directions (section 3.2)."""

import cv2
import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.video.maps import DIRECTIONS, FLOW_S

_HALF_OPEN_LEVELS = 9.0


class Flow:
    """OpenCV's dense inverse search, which stands in for the paper's layer-wise energy."""

    def __init__(self) -> None:
        self._search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._search.setFinestScale(0)

    def between(self, earlier: Picture, later: Picture, elapsed_s: float) -> Floats:
        """Rows x columns x 2: how each pixel of the later crop has been moving."""
        backwards = self._search.calc(later, earlier, None)  # type: ignore[call-overload]
        return backwards * np.float32(-FLOW_S / elapsed_s)


def moving_layer(earlier: Picture, later: Picture) -> Floats:
    """From 0 where nothing changed to 1 where something did. It takes the place of a mask."""
    change = np.asarray(cv2.GaussianBlur(cv2.absdiff(earlier, later).astype(np.float32), (5, 5), 1))
    return change**2 / (change**2 + _HALF_OPEN_LEVELS**2)


def rectified(flow: Floats) -> Floats:
    """Directions x rows x columns."""
    return np.maximum(DIRECTIONS @ flow.reshape(-1, 2).T, 0).reshape(-1, *flow.shape[:2])
