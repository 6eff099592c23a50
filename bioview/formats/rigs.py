"""From the points that a file names, or only numbers, to the 20 joints of the one body."""

from dataclasses import dataclass

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import JOINT_COUNT
from bioview.core.body import Joint as J
from bioview.formats import anatomy, landmarks
from bioview.formats.joint_names import (
    SPINE_NAMES,
    Found,
    assign,
    assign_by_hand,
    find_bodies,
    listed,
)
from bioview.formats.layouts import HOLISTIC_COUNTS, ORDERS, RATES_HZ
from bioview.formats.options import LAYOUTS, Ambiguous, BadFile, Choice

_FEWEST_JOINTS = 4
_WORST_FIT = 0.33
"""The largest `anatomy.misfit` at which a guessed joint order is believed."""
JUMBLE = 0.45
"""Above this `anatomy.misfit`, the joints make no human body."""

_MIDDLES = (
    (J.HipCenter, J.HipLeft, J.HipRight),
    (J.ShoulderCenter, J.ShoulderLeft, J.ShoulderRight),
)
_KINECT_NAMES = {"shouldercenter", "spineshoulder", "spinebase", "spinenavel", "spinenaval"}


@dataclass(frozen=True)
class Rig:
    """How to take one body from a file's points."""

    found: Found
    assigned: dict[int, int]
    layout: str | None = None
    """The order that was assumed or asked for, where the file's names were not used."""

    @property
    def is_kinect(self) -> bool:
        return self.layout in RATES_HZ or not _KINECT_NAMES.isdisjoint(self.found)

    @property
    def is_azure(self) -> bool:
        return "spinechest" in self.found

    @property
    def is_mediapipe(self) -> bool:
        """All of its landmarks, or some of them: a nose or hips, and nothing along the back."""
        has_trunk = any(joint in self.assigned for joint in (J.HipCenter, J.ShoulderCenter, J.Head))
        has_landmarks = "nose" in self.found or {"left shoulder", "left hip"} <= set(self.found)
        return "left footindex" in self.found or (has_landmarks and not has_trunk)

    def body(self, points: Floats) -> Floats:
        """Frames x 20 x 3. Only the trunk's joints are made up, from the joints around them."""
        body = np.full((len(points), JOINT_COUNT, 3), np.nan, points.dtype)
        body[:, list(self.assigned)] = points[:, list(self.assigned.values())]
        for joint, left, right in _MIDDLES:
            if joint not in self.assigned:
                body[:, joint] = (body[:, left] + body[:, right]) / 2
        if J.Head not in self.assigned and (face := self._face()):
            body[:, J.Head] = points[:, face].mean(axis=1)
        if J.Spine not in self.assigned:
            body[:, J.Spine] = self._spine(points, body)
        return body

    def _face(self) -> list[int]:
        ears = [self.found[name] for name in ("left ear", "right ear") if name in self.found]
        return ears if len(ears) == 2 else [self.found["nose"]] if "nose" in self.found else []

    def _spine(self, points: Floats, body: Floats) -> Floats:
        """Of the file's joints along the back, the one nearest to its middle."""
        candidates = [self.found[name] for name in SPINE_NAMES if name in self.found]
        if len(candidates) == 1 or (candidates and self.is_kinect):
            return points[:, candidates[0]]
        middle = (body[:, J.HipCenter] + body[:, J.ShoulderCenter]) / 2
        gaps = [anatomy.median(np.abs(points[:, c] - middle).sum(axis=1)) for c in candidates]
        return points[:, candidates[np.argmin(np.nan_to_num(gaps, nan=np.inf))]] if gaps else middle


def find_rigs(
    names: tuple[str, ...], points: Floats, joints: str | None, is_trusted: bool
) -> list[Rig]:
    """One rig for each body that the names describe. `joints` is the user's word on them.

    Home-made recorders can write their header in one order and their numbers in another, so
    names that are not trusted give way to a known order that makes a far more human body.
    """
    if joints and "=" not in joints:
        return [_chosen_layout(joints, len(names))]
    rigs = [Rig(found, assign(found)) for found in find_bodies(names)]
    if joints:
        by_hand = assign_by_hand(joints, names)
        others = {j: i for j, i in rigs[0].assigned.items() if i not in by_hand.values()}
        return [Rig(rigs[0].found, others | by_hand)]
    are_known = sum(joint > J.Head for joint in rigs[0].assigned) >= _FEWEST_JOINTS
    if are_known and is_trusted:
        return rigs
    sample = anatomy.sample(points)
    # Columns of angles or speeds can be named like a second body.
    rigs = [rig for rig in rigs if not JUMBLE < _misfit(rig, sample) < np.inf] or rigs
    named_misfit = _misfit(rigs[0], sample) if are_known else np.inf
    if named_misfit > _WORST_FIT:
        rig, misfit = likeliest_layout(sample)
        if rig and misfit < min(_WORST_FIT, 0.7 * named_misfit):
            return [rig]
    # bioview's own tables hold whatever it saw, and a picture squashes MediaPipe's landmarks.
    is_excused = "shouldercenter" in rigs[0].found or rigs[0].is_mediapipe
    if not are_known or (JUMBLE < named_misfit < np.inf and not is_excused):
        raise _ask_names(names)
    return rigs


def likeliest_layout(points: Floats) -> tuple[Rig | None, float]:
    """Of the known orders with this many joints, the one that makes the most human body."""
    rigs = [_layout(name) for name in _layouts_of(points.shape[1])]
    fits = [(rig, _misfit(rig, points)) for rig in rigs]
    return min(fits, key=lambda fit: fit[1], default=(None, np.inf))


def _misfit(rig: Rig, points: Floats) -> float:
    body = rig.body(points)
    return landmarks.least_misfit(body) if rig.is_mediapipe else anatomy.misfit(body)


def _layouts_of(count: int) -> list[str]:
    if count in HOLISTIC_COUNTS:
        return ["mediapipe"]
    return [name for name in LAYOUTS if len(ORDERS[name]) == count]


def _layout(name: str) -> Rig:
    (found,) = find_bodies(ORDERS[name])
    return Rig(found, assign(found), name)


def _chosen_layout(name: str, count: int) -> Rig:
    if name not in LAYOUTS:
        raise BadFile(
            f"cannot be read with --joints {name}. Choose from {', '.join(LAYOUTS)}, "
            "or give pairs such as Bone7=HandLeft,Bone9=Head."
        )
    if name not in _layouts_of(count):
        raise BadFile(
            f"has {count} joints, and {name} has {len(ORDERS[name])}. "
            "Give --joints another order, or pairs such as Bone7=HandLeft,Bone9=Head."
        )
    return _layout(name)


def _ask_names(names: tuple[str, ...]) -> Ambiguous:
    layouts = _layouts_of(len(names))
    by_order = f", or name their order with --joints {layouts[0]}" if layouts else ""
    return Ambiguous(
        f"has {len(names)} joints ({listed(names)}) whose names and order do not show a human "
        f'body. Say which is which, as in --joints "{names[0][:40]}=HipCenter,..."{by_order}.',
        "Which joint is which?",
        "joints",
        [Choice(f"In the order of {name}", name) for name in layouts],
        names,
    )
