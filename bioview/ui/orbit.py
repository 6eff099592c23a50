"""A camera that circles a body, keeps it in the picture and knows where the floor is."""

from dataclasses import dataclass, field

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import Joint as J

_ADULT_M = 1.7
_TORSO_SHARE = 0.27
"""From the hips' middle to the shoulders' middle, as a share of the height."""
_DISTANCE = 2.6
_ROAMING = 0.16
"""How far the body may stray from the middle before the camera follows, in body heights."""
_HALF_WIDTH = 0.56
_FEET = [J.AnkleLeft, J.AnkleRight, J.FootLeft, J.FootRight]


@dataclass
class Orbit:
    yaw_deg: float = 22.0
    pitch_deg: float = 13.0
    zoom: float = 1.0
    mirrored: bool = False
    height_m: float = _ADULT_M
    ground_m: Floats = field(default_factory=lambda: np.zeros(3))
    """The point of the floor that the camera circles."""
    half_width: float = _HALF_WIDTH
    """What is in view on each side, in body heights."""
    fitted: bool = False

    def turn(self, yaw_deg: float, pitch_deg: float) -> None:
        self.yaw_deg = (self.yaw_deg + (-yaw_deg if self.mirrored else yaw_deg)) % 360
        self.pitch_deg = min(max(self.pitch_deg + pitch_deg, -5), 85)

    def magnify(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, 0.3), 4)

    def follow(self, joints_m: Floats, floor: Floats | None) -> None:
        """Keep a body with at least one joint in view, moving as little as that takes."""
        seen_m = joints_m[np.isfinite(joints_m[:, 0])]
        middle_m = seen_m.mean(axis=0)
        self.height_m += (_height_m(joints_m) - self.height_m) * (0.02 if self.fitted else 1)
        reach_m = _ROAMING * self.height_m if self.fitted else 0
        x_m, _, z_m = np.clip(self.ground_m, middle_m - reach_m, middle_m + reach_m)
        if floor is not None and floor[1] > 0.5:
            y_m = -(floor[0] * x_m + floor[2] * z_m + floor[3]) / floor[1]
        else:
            y_m = self._floor_m(joints_m, seen_m)
        self.ground_m = np.array([x_m, y_m, z_m])
        self.fitted = True

    def include(self, others_m: Floats) -> None:
        """Draw back until the bystanders are in view too, so that they can be clicked."""
        across = np.abs(self._viewed(others_m)[..., 0])
        needed = min(1.1 * np.nanmax(across, initial=0), 3 * _HALF_WIDTH)
        self.half_width = float(max(_HALF_WIDTH, needed, self.half_width - 0.005))

    def _floor_m(self, joints_m: Floats, seen_m: Floats) -> float:
        lowest_m = seen_m[:, 1].min() - 0.02
        if np.isnan(joints_m[_FEET, 1]).all():
            lowest_m = min(lowest_m, seen_m[:, 1].max() - 0.95 * self.height_m)
        gap_m = lowest_m - self.ground_m[1]
        if not self.fitted or abs(gap_m) > 0.4 * self.height_m:
            return float(lowest_m)
        # It gives way to a foot at once but rises slowly, so that a jump leaves it behind.
        return float(self.ground_m[1] + gap_m * (0.3 if gap_m < 0 else 0.02))

    def _viewed(self, points_m: Floats) -> Floats:
        """Right, down and away from the middle of the picture, in body heights."""
        yaw, pitch = np.radians((self.yaw_deg, self.pitch_deg))
        right = np.array([-np.cos(yaw), 0, -np.sin(yaw)])
        level = np.array([-np.sin(yaw), 0, np.cos(yaw)])
        away = level * np.cos(pitch) - [0, np.sin(pitch), 0]
        down = -level * np.sin(pitch) - [0, np.cos(pitch), 0]
        offsets = (points_m - self.ground_m) / self.height_m - [0, 0.55, 0]
        return offsets @ np.array([-right if self.mirrored else right, down, away]).T

    def project(self, points_m: Floats, width_px: float, height_px: float) -> Floats:
        """For each point: x and y in pixels, and pixels to a body height, which grow when near."""
        view = self._viewed(points_m)
        size_px = self.zoom * min(height_px / 1.48, width_px / self.half_width / 2)
        scale_px = size_px * _DISTANCE / np.maximum(_DISTANCE + view[..., 2:], 0.3)
        flat_px = view[..., :2] * scale_px + [width_px / 2, height_px / 2]
        return np.concatenate([flat_px, scale_px], axis=-1)


def _height_m(joints_m: Floats) -> float:
    """The standing height, from lengths that do not change with the pose."""
    path_m = joints_m[[J.AnkleLeft, J.KneeLeft, J.HipLeft, J.HipCenter, J.ShoulderCenter, J.Head]]
    lengths_m = np.linalg.norm(np.diff(path_m, axis=0), axis=1)
    guesses_m = (1.05 * lengths_m.sum(), lengths_m[3] / _TORSO_SHARE)
    return float(next((guess for guess in guesses_m if guess > 0.3), _ADULT_M))
