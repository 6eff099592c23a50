"""Staying on one person from picture to picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from bioview.core.arrays import Floats, Picture
from bioview.core.sight import Box
from bioview.video.blazepose import BlazePose, Pose, Region
from bioview.video.change import blurred_difference, moving_extent, small_grey

_LOYAL_S = 1.5
"""For so long after losing the performer, only someone in the same place is accepted."""
_EAGER_S = 0.5
"""For so long, every picture is searched; after that an empty room gets a few looks a second."""
_SEARCH_EVERY_S = 0.15
_OTHERS_EVERY_S = 1.0
_KEEP, _ACCEPT = 0.5, 0.8
"""The presence needed to go on following someone, and to begin."""
_UPRIGHT = 0.8
"""Radians of lean, beyond which a doubtful find is taken for a mistake."""
_SURE = 0.7
"""Furniture can look faintly like a person, so a bystander needs this much probability."""


@dataclass(frozen=True, eq=False)
class Found:
    landmarks: Floats | None
    """As in `Pose`, or None when nobody is there."""
    others_px: tuple[Box, ...] = ()
    person: int = 0
    """Changes when the tracker moves to somebody else."""


class Tracker:
    def __init__(self, networks: BlazePose) -> None:
        self._networks = networks
        self._region: Region | None = None
        self._others: list[Region] = []
        self._person = 0
        self._held_s = 0.0
        self._missed = False
        self._searches = 0
        self._searched: Picture | None = None
        self._seen_s: float | None = None
        self._searched_s = self._time_s = -math.inf

    def track(self, picture: Picture, time_s: float) -> Found:
        if self._seen_s is None or not 0 <= time_s - self._time_s <= _LOYAL_S:
            # After a jump in time the person is probably still there, and is looked for first.
            self._seen_s, self._searched_s = time_s, -math.inf
        self._time_s = time_s
        lost_s = time_s - self._seen_s
        # Someone who was only glimpsed may have been a mistake, and has earned less loyalty.
        if self._region and self._missed and lost_s > min(_LOYAL_S, 2 * self._held_s):
            self._region, self._person, self._held_s = None, self._person + 1, 0.0
        pose = self._keep(picture) if lost_s < _EAGER_S + _SEARCH_EVERY_S else None
        due_s = _OTHERS_EVERY_S if pose else _SEARCH_EVERY_S if lost_s > _EAGER_S else 0
        if time_s - self._searched_s >= due_s:
            self._searched_s = time_s
            people = self._people(_without(picture, pose) if pose else picture, _whole(picture))
            self._others = [region for region, probability in people.items() if probability > _SURE]
            pose = pose or self._search(picture, people, first=lost_s == 0)
        self._missed = pose is None
        if pose:
            self._held_s += lost_s if self._region else 0
            self._searched = None
            self._region, self._seen_s = pose.region, time_s
            # The detector can find the performer again, at any size, in spite of `_without`.
            self._others = [o for o in self._others if _reach(pose.region, o.x_px, o.y_px) > 0.15]
        others_px = tuple(other.box_px for other in self._others)
        return Found(pose.landmarks if pose else None, others_px, self._person)

    def follow(self, picture: Picture, time_s: float, x_px: float, y_px: float) -> None:
        """Move to the person at a point of the picture, if there is one."""
        closer = Region(x_px, y_px, 0.7 * min(picture.shape[:2]))
        seen = [*self._people(picture, _whole(picture)), *self._people(picture, closer)]
        seen.sort(key=lambda region: _reach(region, x_px, y_px))
        # The detector looks for faces, so somebody with their back turned needs a guess.
        guesses = [Region(x_px, y_px, share * picture.shape[0]) for share in (0.9, 0.6, 1.4)]
        for region in [*seen[:2], *guesses]:
            pose = self._confirm(picture, region)
            if pose and _covers(pose, x_px, y_px):
                self._region, self._seen_s, self._searched_s = pose.region, time_s, -math.inf
                self._person += 1
                return

    def _keep(self, picture: Picture) -> Pose | None:
        if not self._region:
            return None
        pose = self._networks.place(picture, self._region)
        return pose if pose.presence >= _KEEP else None

    def _search(self, picture: Picture, people: dict[Region, float], first: bool) -> Pose | None:
        if last := self._region:
            near = [*(region for region in people if _same(region, last)), last]
            poses = filter(None, (self._confirm(picture, region) for region in near))
            return next((pose for pose in poses if _same(pose.region, last)), None)
        moving = self._moving(picture)
        doubtful = [*islice(people, 2), *([moving] if moving else [])]
        closer = self._look_closer(picture, first) if first or moving else ()
        for region in chain(doubtful, closer):
            sure = people.get(region, 0) > _SURE
            # Furniture passes for a person now and then, but it neither moves nor arrives.
            if sure or first or (moving and _reach(region, moving.x_px, moving.y_px) < 0.5):
                pose = self._confirm(picture, region)
                if pose and (sure or abs(pose.region.angle) < _UPRIGHT):
                    return pose
        return None

    def _moving(self, picture: Picture) -> Region | None:
        """What changed since the last search. It finds people whose faces are turned away."""
        earlier, self._searched = self._searched, small_grey(picture)
        if earlier is None or earlier.shape != self._searched.shape:
            return None
        extent = moving_extent(blurred_difference(earlier, self._searched), None)
        if extent is None:
            return None
        left, top, right, bottom = (extent * picture.shape[1] / earlier.shape[1]).tolist()
        return Region((left + right) / 2, (top + bottom) / 2, 1.5 * (bottom - top))

    def _look_closer(self, picture: Picture, thorough: bool) -> Iterator[Region]:
        """The detector misses small people, so each search also tries one tile, or all at first."""
        tiles = _tiles(picture)
        for _ in range(len(tiles) if thorough else 1):
            yield from islice(self._people(picture, tiles[self._searches % len(tiles)]), 1)
            self._searches += 1

    def _confirm(self, picture: Picture, region: Region) -> Pose | None:
        """A first region is rough, so the landmarks are placed again from their own."""
        pose = self._networks.place(picture, region)
        if pose.presence >= _KEEP:
            pose = self._networks.place(picture, pose.region)
        return pose if pose.presence >= _ACCEPT else None

    def _people(self, picture: Picture, within: Region) -> dict[Region, float]:
        """Likely performers first: clearly seen, large and central."""
        width = picture.shape[1]

        def prominence(hit: tuple[Region, float]) -> float:
            region, probability = hit
            return probability * region.side_px**0.5 * (1 - 1.5 * abs(region.x_px / width - 0.5))

        return dict(sorted(self._networks.detect(picture, within), key=prominence, reverse=True))


def _whole(picture: Picture) -> Region:
    height, width = picture.shape[:2]
    return Region(width / 2, height / 2, max(width, height))


def _without(picture: Picture, pose: Pose) -> Picture:
    """The detector attends to one person, so the performer's head is hidden to find the others."""
    left, top = (pose.landmarks[:13, :2].min(axis=0) - 0.05 * pose.region.side_px).clip(0)
    right, bottom = (pose.landmarks[:13, :2].max(axis=0) + 0.02 * pose.region.side_px).clip(0)
    covered = picture.copy()
    covered[int(top) : int(bottom), int(left) : int(right)] = 128
    return covered


def _tiles(picture: Picture) -> list[Region]:
    """Overlapping squares that cover the picture, the central ones first."""
    height, width = picture.shape[:2]
    side = 0.5 * max(width, height)

    def centres(length: int) -> list[float]:
        return [length / 2, side / 2, length - side / 2] if length > 1.1 * side else [length / 2]

    return [Region(x, y, side) for y in centres(height) for x in centres(width)]


def _reach(region: Region, x_px: float, y_px: float) -> float:
    """How far a point is from a person, in sides of their region. People are tall and thin."""
    return math.hypot(x_px - region.x_px, 0.5 * (y_px - region.y_px)) / region.side_px


def _same(region: Region, known: Region) -> bool:
    alike = 0.5 < region.side_px / known.side_px < 2
    return alike and _reach(known, region.x_px, region.y_px) < 0.5


def _covers(pose: Pose, x_px: float, y_px: float) -> bool:
    margin_px = 0.08 * pose.region.side_px
    left, top = pose.landmarks[:, :2].min(axis=0) - margin_px
    right, bottom = pose.landmarks[:, :2].max(axis=0) + margin_px
    return bool(left <= x_px <= right and top <= y_px <= bottom)
