"""What the shape of a body says about a file's units, up axis and joint order."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import Joint as J
from bioview.formats.options import UNITS, UP_AXES, Ambiguous, Choice

ADULT_M = 1.72
_SAMPLE_FRAMES = 200
_USUAL_UP_AXES = ("y", "z", "-y")
NEAREST_M = 0.5
"""No sensor tracks a body that is nearer."""
_ADULT_SPANS_M = {
    (J.ShoulderLeft, J.ElbowLeft): 0.28,
    (J.ShoulderRight, J.ElbowRight): 0.28,
    (J.ElbowLeft, J.WristLeft): 0.24,
    (J.ElbowRight, J.WristRight): 0.24,
    (J.HipLeft, J.KneeLeft): 0.42,
    (J.HipRight, J.KneeRight): 0.42,
    (J.KneeLeft, J.AnkleLeft): 0.40,
    (J.KneeRight, J.AnkleRight): 0.40,
    (J.HipLeft, J.ShoulderLeft): 0.48,
    (J.HipRight, J.ShoulderRight): 0.48,
    (J.ShoulderLeft, J.ShoulderRight): 0.34,
    (J.HipLeft, J.HipRight): 0.18,
    (J.ShoulderCenter, J.Head): 0.18,
    (J.ShoulderCenter, J.ShoulderLeft): 0.19,
    (J.ShoulderCenter, J.ShoulderRight): 0.19,
    (J.WristLeft, J.HandLeft): 0.08,
    (J.WristRight, J.HandRight): 0.08,
    (J.AnkleLeft, J.FootLeft): 0.12,
    (J.AnkleRight, J.FootRight): 0.12,
}
_ENDS = np.array(list(_ADULT_SPANS_M)).T
_LENGTHS_M = np.array(list(_ADULT_SPANS_M.values()))
_RIG_UNITS_M = (UNITS["in"], UNITS["in"] / 0.45, 0.1, 0.3048)
"""Inches, the unit of CMU's captures, decimetres and feet."""

TURNS = {
    "y": np.eye(3),
    "-y": np.diag([-1.0, -1, 1]),
    "z": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "-z": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "x": np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]),
    "-x": np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
}
"""The rotation that takes each axis to y."""


def sample(points: Floats) -> Floats:
    """A spread of the frames that hold anything, which is enough to judge a body by."""
    frames = np.flatnonzero(np.isfinite(points[..., 0]).any(axis=1))
    return points[frames[:: len(frames) // _SAMPLE_FRAMES + 1]].astype(float)


def median(values: Floats) -> float:
    """Of the values that are known. NaN, without a warning, if there are none."""
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else np.nan


def mean(values: Floats) -> float:
    """Of the values that are known, or 0."""
    return float(np.nansum(values) / max(np.isfinite(values).sum(), 1))


def _lengths(body: Floats) -> Floats:
    return np.linalg.norm(body[:, _ENDS[0]] - body[:, _ENDS[1]], axis=-1)


def _usual(lengths: Floats) -> Floats:
    """The median of each column's known values, which sort before NaN."""
    middles = np.maximum(np.isfinite(lengths).sum(axis=0) - 1, 0) // 2
    return np.sort(lengths, axis=0)[middles, range(len(middles))] if len(lengths) else 0 * middles


def _spans(body: Floats) -> tuple[Floats, Floats]:
    """The usual length of each span that the body has, and an adult's."""
    usual = _usual(_lengths(body))
    return usual[usual > 0], _LENGTHS_M[usual > 0]


def wobble(body: Floats) -> float:
    """The mean share by which spans differ from their usual lengths."""
    lengths = _lengths(body)
    return mean(np.abs(np.log((lengths + 1e-12) / (_usual(lengths) + 1e-12))))


def stature(body: Floats) -> float:
    """The height, in the file's units, of an adult with limbs as long as these."""
    usual, adult_m = _spans(body)
    return ADULT_M * float(usual.sum() / adult_m.sum()) if len(usual) else np.nan


def misfit(body: Floats) -> float:
    """How unlike a person's the proportions are: about 0.15 for a person, 0.5 for a jumble."""
    usual, adult_m = _spans(body)
    if len(usual) < 4:
        return np.inf
    ratios = np.log(usual / adult_m)
    return float(np.abs(ratios - np.median(ratios)).mean())


def unit_m(height: float) -> float | None:
    """The unit that makes a height that of a person. 70 is inches, not centimetres."""
    for unit, shortest_m in (UNITS["m"], 0.5), (UNITS["cm"], 0.85), (UNITS["mm"], 0.5):
        if shortest_m <= height * unit <= 2.8:
            return unit
    unit = min(_RIG_UNITS_M, key=lambda unit: abs(np.log(height * unit / ADULT_M)))
    return unit if 1.35 <= height * unit <= 2.1 else None


def unit_vectors(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def trunk(body: Floats) -> Floats:
    """In each frame, the direction from the hips to the neck, or else from there to the head."""
    back = body[:, J.ShoulderCenter] - body[:, J.HipCenter]
    neck = body[:, J.Head] - body[:, J.ShoulderCenter]
    thighs = (body[:, [J.HipLeft, J.HipRight]] - body[:, [J.KneeLeft, J.KneeRight]]).sum(axis=1)
    return unit_vectors(next((v for v in (back, neck) if np.isfinite(v).any()), thighs))


def shares_upright(body: Floats) -> dict[str, float]:
    """For each axis, the share of frames in which the body points along it.

    Where there are legs they count too, since someone who bows still stands.
    """
    ankles = body[:, [J.AnkleLeft, J.AnkleRight]].mean(axis=1)
    whole = unit_vectors(body[:, J.ShoulderCenter] - ankles)
    along = np.where(np.isfinite(whole), whole, trunk(body))
    along = along[np.isfinite(along[:, 0])]
    return {a: float((along @ TURNS[a][1] > 0.7).sum() / max(len(along), 1)) for a in UP_AXES}


def up_axis(body_m: Floats, is_kinect: bool) -> str:
    """The axis that points up. A body along x or z may be lying down, so the floor has a say."""
    share = shares_upright(body_m)
    likeliest = max(UP_AXES, key=share.__getitem__)
    floors = [axis for axis in UP_AXES if _is_on_floor(body_m @ TURNS[axis][1])]
    stood = [axis for axis in _USUAL_UP_AXES if share[axis] >= 0.1 or axis == likeliest]
    stood = [axis for axis in stood if axis in floors] or stood
    if len(stood) > 1:  # Someone who bends or lies down, or else someone who gets up.
        if shares_upright(body_m[:3])["y"] > 0:
            return "y"
        raise ask_up(next(axis for axis in stood if axis != "y"))
    along = stood[0] if stood else likeliest
    if along in ("y", "-y") or (along == "z" and "z" in floors):
        return along
    if "y" in floors or (is_kinect and "x" in along):
        return "y"
    height_m, depth_m = median(body_m[..., 1]), median(body_m[..., 2])
    may_lie_before_it = is_kinect and (depth_m > NEAREST_M or abs(height_m) < 1.2)
    # Without hips only the head shows a direction, so z must also be a height, or y be none.
    has_hips = np.isfinite(body_m[:, J.HipCenter]).any()
    may_nod = not has_hips and abs(height_m) < 1.8 and not 0.7 < depth_m < 1.8
    if (along == "z" or along in floors) and not (may_lie_before_it or may_nod):
        return along
    raise ask_up(along)


def stands_on_z(body_m: Floats) -> bool:
    """The feet are at z = 0, and y is no height at which someone could lie."""
    ankles_m = median(body_m[:, [J.AnkleLeft, J.AnkleRight], 2])
    return abs(ankles_m) < 0.2 and not -0.5 < median(body_m[..., 1]) < 1.5


def ask_up(likeliest: str) -> Ambiguous:
    return Ambiguous(
        f"holds a body that lies along {likeliest}. If that axis is up, add --up={likeliest}. "
        "If the person is lying down, add --up=y.",
        "Which axis points up?",
        "up",
        [Choice(f"{axis} is up", axis) for axis in sorted(UP_AXES, key=likeliest.__ne__)],
    )


def _is_on_floor(heights_m: Floats) -> bool:
    """The lowest joint is near 0, in a body that has hips and is not measured from them."""
    lowest_m = median(np.fmin.reduce(heights_m, axis=1))
    return abs(lowest_m) < 0.15 and median(heights_m[:, J.HipCenter]) > 0.03
