"""From pictures to the features of the form and motion pathways."""

from collections import deque
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from bioview.core.arrays import Floats, Picture
from bioview.core.sight import Box, Seeing, Sight
from bioview.video.boxes import MotionBox, pose_crop
from bioview.video.change import blurred_difference, small_grey
from bioview.video.flow import Flow, moving_layer, rectified
from bioview.video.gabor import CELLS, energies, whitened
from bioview.video.lifting import Person
from bioview.video.maps import CROP_PX, limb_bars, pooled
from bioview.video.shake import camera_shift

_LAG_S = 0.09
"""A picture is compared with the one this much older, so that the frame rate hardly matters."""
_GAP_S = 1.0
_SLOWEST_PX = 0.4


class Retina:
    def __init__(self, settings: Seeing) -> None:
        self._settings = settings
        self._flow = Flow()
        self._motion_box = MotionBox()
        self._past: deque[tuple[float, Picture]] = deque(maxlen=32)

    def look(self, picture: Picture, time_s: float, person: Person | None) -> Sight:
        sight = Sight(None, seeing=self._settings)
        if self._settings.box == "pose" and not self._settings.features:
            return sight
        grey = small_grey(picture)
        scale = grey.shape[1] / picture.shape[1]
        if not self._remember(grey, time_s):
            return sight
        earlier_s, earlier = self._past[0]
        if self._settings.box == "motion":
            shift_px = self._follow_motion(earlier, grey, time_s - self._past[-2][0])
            box_px, crop_px = self._motion_box.box_px, self._motion_box.crop_px
        elif person:
            box_px, crop_px = _scaled(person.box_px, scale), _scaled(pose_crop(person), scale)
            shift_px = camera_shift(earlier, grey, box_px)
        else:
            return sight
        if not box_px or not crop_px:
            return sight
        sight = replace(
            sight, box_px=_scaled(box_px, 1 / scale), crop_px=_scaled(crop_px, 1 / scale)
        )
        if not self._settings.features:
            return sight
        crops = _cut(earlier, crop_px, -shift_px), _cut(grey, crop_px, np.zeros(2))
        limbs = None
        if person and self._settings.box == "pose":
            limbs = (person.guessed_px * scale - crop_px[:2]) / crop_px[2]
        form, motion, change = self._measure(*crops, time_s - earlier_s, limbs)
        return replace(sight, form=form, motion=motion, change=change)

    def _remember(self, grey: Picture, time_s: float) -> bool:
        """Leave the picture to compare with at the front, and say whether there is one."""
        past = self._past
        if past and not (0 < time_s - past[-1][0] <= _GAP_S and past[-1][1].shape == grey.shape):
            past.clear()
            self._motion_box = MotionBox()
        while len(past) > 1 and time_s - (past[0][0] + past[1][0]) / 2 > _LAG_S:
            past.popleft()
        past.append((time_s, grey))
        return len(past) > 1

    def _follow_motion(self, earlier: Picture, later: Picture, elapsed_s: float) -> Floats:
        shift_px = camera_shift(earlier, later, self._motion_box.box_px)
        warp = np.column_stack([np.eye(2), shift_px])
        aligned = cv2.warpAffine(
            earlier, warp, later.shape[::-1], later.copy(), borderMode=cv2.BORDER_TRANSPARENT
        )
        self._motion_box.update(blurred_difference(np.asarray(aligned), later), elapsed_s)
        return shift_px

    def _measure(
        self, earlier: Picture, later: Picture, elapsed_s: float, limbs: Floats | None
    ) -> tuple[NDArray[np.uint8], Floats, float]:
        """A sight's form, motion and change."""
        layer = moving_layer(earlier, later)
        flow = self._flow.between(earlier, later, elapsed_s)
        form = whitened(energies(later.astype(np.float32)))
        if self._settings.features != "paper":
            # Hearing only the edges that move takes the room out of the picture.
            form = pooled(form * cv2.resize(layer, (CELLS, CELLS)) ** 2)
            if limbs is not None:
                form = np.concatenate([form, limb_bars(limbs)[None]])
        # A change of light alters pixels too, but does not carry them anywhere.
        moving = (layer > 0.5) & (flow[..., 0] ** 2 + flow[..., 1] ** 2 > _SLOWEST_PX**2)
        motion = pooled(rectified(flow) * layer).astype(np.float16)
        return np.rint(255 * np.sqrt(form)).astype(np.uint8), motion, float(moving.mean())


def _scaled(box: Box, scale: float) -> Box:
    left, top, width, height = box
    return (left * scale, top * scale, width * scale, height * scale)


def _cut(grey: Picture, crop_px: Box, shift_px: Floats) -> Picture:
    """Sampled finely and then averaged, so that fine texture does not flicker."""
    size = 2 * CROP_PX
    step = crop_px[2] / size
    warp = np.column_stack([step * np.eye(2), shift_px + crop_px[:2] + (step - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(grey, warp, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(fine, (CROP_PX, CROP_PX)))
