"""Where to cut the person out: from their pose, or from where the picture changes."""

from bioview.core.arrays import Floats, Picture
from bioview.core.body import Joint
from bioview.core.sight import Box
from bioview.video.change import moving_extent
from bioview.video.lifting import Person, approach

_CROP_M = 2.1
_BELOW_FEET = 0.08

_CENTRE_S, _SIDE_S = 0.08, 3.0
_AFRESH_S = 0.4
"""After such a rest the box forgets its size, so that it frames an action as it would in a clip."""
_LEFT_S, _FORGOTTEN_S = 0.4, 20.0
"""How long a box outlasts its movement, at the picture's edge and elsewhere."""


def square(x_px: float, y_px: float, side_px: float) -> Box:
    return (x_px - side_px / 2, y_px - side_px / 2, side_px, side_px)


def pose_crop(person: Person) -> Box:
    """A fixed size in metres, standing on the feet, so that distance makes no difference."""
    side_px = _CROP_M * person.px_per_m
    x_px = float(person.guessed_px[Joint.HipCenter, 0])
    feet_px = float(person.guessed_px[Joint.HipLeft :, 1].max())
    return square(x_px, feet_px + (_BELOW_FEET - 0.5) * side_px, side_px)


class MotionBox:
    """Follows the largest moving thing. It cannot see someone until they move."""

    def __init__(self) -> None:
        self.box_px: Box | None = None
        self._extent: Floats | None = None
        self._still_s = 0.0

    @property
    def crop_px(self) -> Box | None:
        if not self.box_px:
            return None
        left, top, width, height = self.box_px
        return square(left + width / 2, top + height / 2, max(1.35 * height, 1.1 * width))

    def update(self, difference: Picture, elapsed_s: float) -> None:
        """Takes the absolute difference of two aligned grey pictures."""
        blob = moving_extent(difference, self.box_px)
        if self._still_s > _AFRESH_S:
            self._extent = None
        self._still_s = 0.0 if blob is not None else self._still_s + elapsed_s
        if blob is not None:
            self._follow(blob, elapsed_s)
        elif self.box_px:
            left, _, width, _ = self.box_px
            at_edge = left < 2 or left + width > difference.shape[1] - 2
            if self._still_s > (_LEFT_S if at_edge else _FORGOTTEN_S):
                self.box_px = self._extent = None

    def _follow(self, blob: Floats, elapsed_s: float) -> None:
        """Sideways the box keeps up; in height it grows at once and shrinks slowly."""
        extent = blob if self._extent is None else self._extent
        quick, slow = approach(elapsed_s, _CENTRE_S), approach(elapsed_s, _SIDE_S)
        shares = (
            quick,
            1 if blob[1] < extent[1] else slow,
            quick,
            1 if blob[3] > extent[3] else slow,
        )
        self._extent = extent + shares * (blob - extent)
        left, top, right, bottom = self._extent.tolist()
        self.box_px = (left, top, right - left, bottom - top)
