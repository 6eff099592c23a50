"""A camera's picture of the synthetic performer: a shaded figure in a plain room."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.body import Joint as J
from bioview.core.sight import Sight
from bioview.sources.synthetic.kinematics import FLOOR_M, unit
from bioview.sources.synthetic.performers import Performer

WIDTH_PX, HEIGHT_PX = 480, 360
_FOCAL_PX = 390.0
_HORIZON_PX = 196.0
_WALL_M = 5.2
_BOX_MARGIN_PX = 18
_LIGHT = unit(np.array([-0.45, -0.55, 0.7]))

_SHIRTS = ((178, 114, 0), (0, 110, 213), (115, 158, 0), (167, 121, 204), (40, 170, 230))
_TROUSERS = ((92, 62, 44), (66, 60, 58), (70, 84, 96))
_SKINS = ((160, 188, 232), (122, 160, 208), (84, 118, 168), (62, 84, 124))
_HAIR, _SHOES = (38, 42, 56), (236, 236, 236)


def project(points_m: Floats) -> Floats:
    """Where points appear in the picture. Someone facing the camera has their right on its left."""
    return np.array([WIDTH_PX / 2, _HORIZON_PX]) - _FOCAL_PX * points_m[..., :2] / points_m[..., 2:]


def sight_of(joints_m: Floats) -> Sight:
    """Where a body is in the picture."""
    joints_px = project(joints_m).astype(np.float32)
    left, top = (joints_px.min(axis=0) - _BOX_MARGIN_PX).tolist()
    width, height = (np.ptp(joints_px, axis=0) + 2 * _BOX_MARGIN_PX).tolist()
    return Sight((left, top, width, height), joints_px, sensed=True)


@dataclass(frozen=True)
class _Capsule:
    """A rounded, tapering rod. Radii are shares of the performer's height."""

    start_m: Floats
    end_m: Floats
    radii: tuple[float, float]
    colour: tuple[int, int, int]


class Studio:
    """Draws one performer, in their own clothes."""

    def __init__(self, who: Performer) -> None:
        rng = np.random.default_rng([who.seed, 4])
        self._height_m = who.height_m
        self._shirt, self._trousers, self._skin = (
            choices[rng.integers(len(choices))] for choices in (_SHIRTS, _TROUSERS, _SKINS)
        )

    def draw(self, joints_m: Floats) -> Picture:
        """The room, with the performer in it unless a joint is lost."""
        picture = _room().copy()
        if np.isfinite(joints_m).all():
            _cast_shadow(picture, joints_m)
            depth_m = np.full(picture.shape[:2], np.inf, np.float32)
            for capsule in sorted(self._body(joints_m), key=lambda c: -c.start_m[2] - c.end_m[2]):
                _paint(picture, depth_m, capsule, self._height_m)
        return picture

    def _body(self, at: Floats) -> list[_Capsule]:
        neck, waist = at[J.ShoulderCenter], at[J.HipCenter] * 0.65 + at[J.Spine] * 0.35
        chest = neck * 0.7 + at[J.Spine] * 0.3
        capsules = [
            _Capsule(at[J.HipLeft], at[J.HipRight], (0.05, 0.05), self._trousers),
            _Capsule(at[J.ShoulderLeft], at[J.ShoulderRight], (0.031, 0.031), self._shirt),
            *self._head(at),
        ]
        for shoulder, hip in ((J.ShoulderLeft, J.HipLeft), (J.ShoulderRight, J.HipRight)):
            top = chest + (at[shoulder] - neck) * 0.36
            bottom = waist + (at[hip] - at[J.HipCenter]) * 0.5
            capsules.append(_Capsule(top, bottom, (0.058, 0.056), self._shirt))
            capsules += self._limbs(at[shoulder : shoulder + 4], at[hip : hip + 4])
        capsules.append(_Capsule(chest, waist, (0.066, 0.062), self._shirt))
        return capsules

    def _limbs(self, arm: Floats, leg: Floats) -> list[_Capsule]:
        return [
            _Capsule(arm[0], arm[0] * 0.45 + arm[1] * 0.55, (0.034, 0.031), self._shirt),
            _Capsule(arm[0], arm[1], (0.026, 0.024), self._skin),
            _Capsule(arm[1], arm[2], (0.024, 0.016), self._skin),
            _Capsule(arm[2], arm[3], (0.017, 0.021), self._skin),
            _Capsule(leg[0], leg[1], (0.049, 0.035), self._trousers),
            _Capsule(leg[1], leg[2] * 0.93 + leg[1] * 0.07, (0.035, 0.024), self._trousers),
            _Capsule(leg[2], leg[3], (0.025, 0.024), _SHOES),
        ]

    def _head(self, at: Floats) -> list[_Capsule]:
        neck, centre = at[J.ShoulderCenter], at[J.Head]
        up = unit(centre - neck) * self._height_m
        right = unit(at[J.ShoulderRight] - at[J.ShoulderLeft]) * self._height_m
        ahead = unit(np.cross(up, right)) * self._height_m
        crown = centre + up * 0.014 - ahead * 0.011
        eyes = [centre + ahead * 0.049 + right * side - up * 0.004 for side in (-0.019, 0.019)]
        mouth = [centre + ahead * 0.044 + right * side - up * 0.037 for side in (-0.01, 0.01)]
        return [
            _Capsule(neck, centre, (0.025, 0.023), self._skin),
            _Capsule(centre, centre - up * 0.024 + ahead * 0.004, (0.053, 0.043), self._skin),
            _Capsule(crown, crown, (0.056, 0.056), _HAIR),
            _Capsule(mouth[0], mouth[1], (0.004, 0.004), (80, 80, 150)),
            *(_Capsule(eye, eye, (0.0062, 0.0062), _HAIR) for eye in eyes),
        ]


def _paint(picture: Picture, depth_m: Floats, capsule: _Capsule, height_m: float) -> None:
    """Shade each pixel as the surface of the nearest ball along the capsule's axis."""
    ends_m = np.array([capsule.start_m, capsule.end_m])
    ends_px = project(ends_m).astype(np.float32)
    radii_px = np.array(capsule.radii) * height_m * _FOCAL_PX / ends_m[:, 2]
    margin_px, size_px = radii_px.max() + 2, (WIDTH_PX, HEIGHT_PX)
    left, top = np.clip(ends_px.min(axis=0) - margin_px, 0, size_px).astype(int)
    right, bottom = np.clip(ends_px.max(axis=0) + margin_px, 0, size_px).astype(int)
    x = np.arange(left, right, dtype=np.float32) - ends_px[0, 0]
    y = np.arange(top, bottom, dtype=np.float32)[:, None] - ends_px[0, 1]
    axis_x, axis_y = ends_px[1] - ends_px[0]
    along = np.clip((x * axis_x + y * axis_y) / (axis_x**2 + axis_y**2 + 1e-6), 0, 1)
    x, y = x - along * axis_x, y - along * axis_y
    radius_px = float(radii_px[0]) + along * float(radii_px[1] - radii_px[0])
    distance_px = np.hypot(x, y)
    bulge_px = np.sqrt(np.maximum(radius_px**2 - distance_px**2, 0))
    axis_m = ends_m[0, 2] + along * (ends_m[1, 2] - ends_m[0, 2])
    surface_m = axis_m * (1 - bulge_px / _FOCAL_PX)
    nearest_m = depth_m[top:bottom, left:right]
    # Both ramps are a pixel or so wide, which smooths the outline and the seams.
    cover = np.clip(radius_px - distance_px + 0.5, 0, 1)
    cover *= np.clip((nearest_m - surface_m) / 0.008 + 0.5, 0, 1)
    np.copyto(nearest_m, surface_m, where=cover > 0.6, casting="same_kind")
    facing = (x * _LIGHT[0] + y * _LIGHT[1] + bulge_px * _LIGHT[2]) / radius_px
    lit = (0.66 + 0.4 * np.clip(facing, -0.3, 1))[..., None] * capsule.colour
    patch = picture[top:bottom, left:right]
    patch[:] = np.minimum(patch + cover[..., None] * (lit - patch), 255)


def _cast_shadow(picture: Picture, joints_m: Floats) -> None:
    above_m = joints_m[:, 1:2] - FLOOR_M
    outline_px = project(joints_m + above_m * (-0.22, -1, 0.3)).astype(np.int32)
    shadow = np.zeros(picture.shape[:2], np.uint8)
    hull = cv2.convexHull(outline_px)
    cv2.fillConvexPoly(shadow, hull, 52)
    cv2.polylines(shadow, [hull], True, 52, 9)
    cv2.subtract(picture, cv2.merge([cv2.blur(shadow, (15, 9))] * 3), picture)


@cache
def _room() -> Picture:
    """Smooth, so that its frames compress well, and captioned, so that none passes for real."""
    y = np.repeat(np.arange(HEIGHT_PX)[:, None], WIDTH_PX, axis=1)
    skirting_px = round(project(np.array([0, FLOOR_M, _WALL_M]))[1])
    glow = 0.95 - 0.14 * ((y - 170) / 190) ** 2
    colours = np.where((y < skirting_px)[..., None], (226, 219, 210), (160, 186, 208))
    room = (colours * glow[..., None]).astype(np.uint8)
    cv2.rectangle(room, (0, skirting_px - 7), (WIDTH_PX, skirting_px), (232, 232, 230), -1)
    cv2.putText(room, "synthetic", (10, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (120, 108, 100), 1, 16)
    return room
