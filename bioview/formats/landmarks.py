"""MediaPipe's landmarks, which come in metres from the hips or in the units of a picture."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import Joint as J
from bioview.formats import anatomy

_DEPTH_GAIN = 3.5
"""In a picture's units, depth comes out this many times larger than widths do."""
_NOISE = 0.035
"""Flattening any noisy body makes it look this much more human."""
_PICTURE_SHAPES = {"9:16": 9 / 16, "3:4": 3 / 4, "1:1": 1, "4:3": 4 / 3, "16:9": 16 / 9}
_USUAL_SHAPE = "4:3"
_RARE_SHAPES = ("3:4", "1:1")
_SHOULDERS_TO_BACK = 0.62
"""The width of the shoulders over their height above the hips."""


def least_misfit(body: Floats) -> float:
    """`anatomy.misfit`, whether or not the depth is exaggerated."""
    return min(map(anatomy.misfit, (body, _flattened(body))))


def _flattened(body: Floats) -> Floats:
    return body / np.array([1, 1, _DEPTH_GAIN])


def _usual_place(body: Floats, joint: J) -> Floats:
    return np.array([anatomy.median(values) for values in body[:, joint].T])


def is_from_hips(body: Floats) -> bool:
    return bool(np.abs(_usual_place(body, J.HipCenter)).max() < 0.03)


def is_in_picture(body: Floats) -> bool:
    """x and y run from the top left corner, and depth from the hips."""
    hips, neck, head = (_usual_place(body, j) for j in (J.HipCenter, J.ShoulderCenter, J.Head))
    rise = head[1] - neck[1] if np.isfinite(head[1]) else neck[1] - hips[1]
    is_other = abs(hips[2]) > 0.1 * neck[:2].sum() or rise > 0.1
    return bool(neck[:2].min() > 0) and not (is_other or is_from_hips(body))


def unsquashing(body: Floats, notes: list[str]) -> Floats:
    """The 3 x 3 matrix that gives all three axes of a picture's landmarks one unit.

    As fractions, x and z are of the picture's width and y of its height, which the file omits.
    """
    neck_x, neck_y, _ = _usual_place(body, J.ShoulderCenter)
    if neck_y > 2:
        notes.append("It is measured in a picture's pixels, so its depth is rough.")
        # Many recorders leave z as a fraction of the width. The person is about halfway across.
        width = 2 * neck_x if anatomy.median(np.abs(body[..., 2])) < 2 else 1
        return np.diag([1, 1, width / _depth_gain(body * [1, 1, width])])
    scales = np.array([1, 1, 1 / _depth_gain(body)])
    shape = _picture_shape(body * scales)
    notes.append(f"It is measured in a picture, taken to be {shape}, and its depth is rough.")
    return np.diag(scales * [_PICTURE_SHAPES[shape], 1, _PICTURE_SHAPES[shape]])


def _depth_gain(body: Floats) -> float:
    """Some recorders have scaled the depth down already, which leaves the bones more human."""
    as_written, scaled = (anatomy.wobble(b) + anatomy.misfit(b) for b in (body, _flattened(body)))
    return 1 if as_written < scaled + _NOISE else _DEPTH_GAIN


def _picture_shape(body: Floats) -> str:
    """The one in which the shoulders and the back have their usual proportions."""
    across = body[:, J.ShoulderRight] - body[:, J.ShoulderLeft]
    back = body[:, J.ShoulderCenter] - body[:, J.HipCenter]
    if not np.isfinite(back).any():
        return _USUAL_SHAPE

    def error(shape: str) -> float:
        scales = [_PICTURE_SHAPES[shape], 1, _PICTURE_SHAPES[shape]]
        width, height = (np.linalg.norm(span * scales, axis=1) + 1e-9 for span in (across, back))
        ratio = anatomy.median(width / height) / _SHOULDERS_TO_BACK
        return abs(np.log(ratio)) + 0.15 * (shape in _RARE_SHAPES)

    return min(_PICTURE_SHAPES, key=error)
