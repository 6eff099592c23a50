"""Google's BlazePose on LiteRT: a detector of people, and a network that places 33 landmarks."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from bioview.core.arrays import Floats, Picture
from bioview.core.sight import Box
from bioview.video.network import Network
from bioview.video.pictures import resized
from bioview.video.pose_files import DETECTOR, LANDMARKER

LANDMARK_COUNT = 33

_DETECTOR_PX = 224
_LANDMARKER_PX = 256
_HEATMAP_CELLS = 64
_ANCHORS_PX = np.concatenate(
    [
        np.repeat(np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5, count, axis=0)
        * (_DETECTOR_PX / cells)
        for cells, count in ((28, 2), (14, 2), (7, 6))
    ]
)


@dataclass(frozen=True)
class Region:
    """A square of the picture, turned clockwise by `angle` radians."""

    x_px: float
    y_px: float
    side_px: float
    angle: float = 0.0

    @classmethod
    def around(cls, hips_px: Floats, above_head_px: Floats) -> "Region":
        """The square in which the networks expect a person: centred on the hips, head up."""
        dx, dy = (above_head_px - hips_px).tolist()
        x_px, y_px = hips_px.tolist()
        return cls(x_px, y_px, max(2.5 * math.hypot(dx, dy), 1.0), math.atan2(dx, -dy))

    @property
    def box_px(self) -> Box:
        """Roughly where the person stands in such a square."""
        side = self.side_px
        return (self.x_px - 0.15 * side, self.y_px - 0.37 * side, 0.3 * side, 0.75 * side)

    @property
    def rotation(self) -> Floats:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, -sin], [sin, cos]])

    def to_picture(self, points: Floats, size: int) -> Floats:
        """From the pixels of a cut of this size to the picture's."""
        return (points / size - 0.5) @ self.rotation.T * self.side_px + (self.x_px, self.y_px)

    def cut(self, picture: Picture, size: int) -> Floats:
        """RGB from 0 to 1, black beyond the picture."""
        corner = self.to_picture(np.full(2, 0.5), size) - 0.5
        warp = np.column_stack([self.rotation * self.side_px / size, corner])
        if self.side_px > 2 * size:
            height, width = picture.shape[:2]
            picture, warp = resized(picture, -(-width // 2), -(-height // 2)), warp / 2
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpAffine(picture, warp, (size, size), flags=flags)
        return cv2.cvtColor(cut, cv2.COLOR_BGR2RGB).astype(np.float32) * np.float32(1 / 255)


@dataclass(frozen=True, eq=False)
class Pose:
    landmarks: Floats
    """33 x 6: x and y in pixels; x, y (down) and z in metres from the hips; visibility."""
    presence: float
    region: Region
    """Where to look in the next picture."""


class BlazePose:
    """Not for use by two threads at once."""

    def __init__(self, folder: Path) -> None:
        self._detector = Network(folder / DETECTOR)
        self._landmarker = Network(folder / LANDMARKER)

    def detect(self, picture: Picture, within: Region) -> list[tuple[Region, float]]:
        """The people in a square, each with a probability."""
        inputs = 2 * within.cut(picture, _DETECTOR_PX) - 1
        values, logits = self._detector.run(inputs, "Identity", "Identity_1")
        hits = np.flatnonzero(logits[:, 0] > -0.5)
        points = values[hits].reshape(-1, 6, 2) + _ANCHORS_PX[hits, None]
        face_px, scores = values[hits, 2], _sigmoid(logits[hits, 0])
        people = []
        while scores.any():
            best = scores.argmax()
            same = np.abs(points[:, 0] - points[best, 0]).max(axis=1) <= abs(face_px[best]) * 0.6
            mean = np.average(points[:, 2:4], axis=0, weights=scores * same)
            region = Region.around(*within.to_picture(mean, _DETECTOR_PX))
            people.append((region, float(scores[best])))
            scores = scores * ~same
        return people

    def place(self, picture: Picture, region: Region) -> Pose:
        values, presence, heatmaps, world_m = self._landmarker.run(
            region.cut(picture, _LANDMARKER_PX), *(f"Identity{n}" for n in ("", "_1", "_3", "_4"))
        )
        values, world_m = values.reshape(-1, 5), world_m.reshape(-1, 3)
        points_px = region.to_picture(_refined(values[:, :2], heatmaps), _LANDMARKER_PX)
        turned_m = world_m[:, :2] @ region.rotation.T
        rows = np.column_stack([points_px, turned_m, world_m[:, 2], _sigmoid(values[:, 3])])
        following = Region.around(*points_px[LANDMARK_COUNT : LANDMARK_COUNT + 2])
        return Pose(rows[:LANDMARK_COUNT].astype(np.float32), presence.item(), following)


def _sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def _refined(points_px: Floats, heatmaps: Floats) -> Floats:
    """Move each landmark to the centre of its heatmap's 7x7 cells around it, where that is sure."""
    cell_px = _LANDMARKER_PX / _HEATMAP_CELLS
    around = np.indices((7, 7)).reshape(2, -1).T - 3
    cells = np.floor(points_px / cell_px).astype(int)[:, None] + around
    inside = cells.clip(0, _HEATMAP_CELLS - 1)
    logits = heatmaps[inside[..., 1], inside[..., 0], np.arange(len(cells))[:, None]]
    weights = _sigmoid(logits) * (cells == inside).all(axis=2)
    centres = np.einsum("lc,lcd->ld", weights, cells) / (weights.sum(axis=1)[:, None] + 1e-9)
    return np.where(weights.max(axis=1)[:, None] >= 0.5, centres * cell_px, points_px)
