"""Which side of a body is its front, and so whether a file's axes are right-handed."""

import numpy as np

from bioview.core.arrays import Floats
from bioview.core.body import Joint as J
from bioview.formats import anatomy
from bioview.formats.anatomy import median, unit_vectors
from bioview.formats.options import HANDS, Ambiguous, Choice

_STEADY = 0.065
"""The `anatomy.wobble` of a Kinect that has a good view."""


def _forward(body: Floats) -> Floats:
    """Where the chest faces in each frame, if the axes are right-handed."""
    across = body[:, J.ShoulderRight] - body[:, J.ShoulderLeft]
    return unit_vectors(np.cross(anatomy.trunk(body), across))


def faces_away(body: Floats) -> bool:
    return median(_forward(body)[:, 2]) > 0


def faces_sensor(body_m: Floats) -> bool:
    """The body stands along z from the origin and looks back at it, as a Kinect sees everyone."""
    neck_m = body_m[:, J.ShoulderCenter] * [1, 0, 1]
    looks_back = median((_forward(body_m) * neck_m).sum(axis=-1)) < 0
    return looks_back and median(neck_m[:, 2]) > anatomy.NEAREST_M and not faces_away(body_m)


def handed(body_m: Floats, is_expected_right: bool, notes: list[str]) -> str:
    """Axes that there is reason to take for right-handed need more evidence against them."""
    limbs = Limbs(body_m)
    evidence = limbs.handedness
    # Only the toes show at a glance that someone is not just reaching behind their back.
    is_sure = bool(np.isfinite(body_m[:, [J.FootLeft, J.FootRight]]).any())
    if not is_sure and limbs.leave_no_doubt():
        is_sure, evidence = True, np.copysign(max(abs(evidence), 2), evidence)
    evidence += 2 * is_expected_right
    if evidence > 1 and (is_sure or is_expected_right or faces_sensor(body_m)):
        return "right"
    if evidence < -1 and is_sure:
        notes.append("Its axes are left-handed, so one was reversed (see --handed).")
        return "left"
    raise Ambiguous(
        "holds a body whose front cannot be told from its back. Add --handed left if its axes "
        "are left-handed, as Unity's are, or else --handed right.",
        "Which way round has the toes and hands in front?",
        "handed",
        [Choice(f"{hand.title()}-handed", hand) for hand in HANDS],
    )


class Limbs:
    """Toes point forward, knees and elbows bend one way only, and hands reach far only in front.

    Each array is frames x sides, for a body of an adult's size in axes taken to be right-handed.
    """

    def __init__(self, body: Floats) -> None:
        body_m = body * anatomy.ADULT_M / anatomy.stature(body)
        shoulder, elbow, wrist, hip, knee, ankle, foot = (
            body_m[:, [left, left + 4]]
            for left in (J.ShoulderLeft, J.ElbowLeft, J.WristLeft, *range(J.HipLeft, J.HipRight))
        )
        shoulders, hips = (unit_vectors(np.diff(pair, axis=1)) for pair in (shoulder, hip))
        across, up = np.nansum([shoulders, hips], axis=0), anatomy.trunk(body_m)[:, None]
        # An upper arm that is held out sideways shows no hinge, so this one is not of unit length.
        flexing = np.cross(unit_vectors(shoulder - elbow), shoulders)
        toes_m = np.vecdot(foot - ankle, unit_vectors(np.cross(knee - ankle, across)))
        self._knees_m = np.vecdot(knee - ankle, unit_vectors(np.cross(hip - ankle, across)))
        self._forearms_m = np.vecdot(wrist - elbow, flexing)
        self._hands_m = np.vecdot(wrist - shoulder, _forward(body_m)[:, None])
        self._reach_m = np.linalg.norm(wrist - shoulder, axis=-1)
        self._hand_is_up = np.vecdot(wrist - shoulder, up) > -0.15
        self._elbow_is_down = np.vecdot(elbow - shoulder, up) < -0.1
        self._wobble = anatomy.wobble(body)
        self._votes = (
            _votes(toes_m, 0, 0.05)
            + _votes(self._knees_m, 0.03, 0.06) / 2
            + _votes(self._forearms_m, 0.03, 0.08)
            + _votes(self._hands_m, 0.1, 0.2)
        )

    @property
    def handedness(self) -> float:
        """Above 1 where they are clearly a person's, and below -1 for the mirror image.

        Bones that change in length show a tracker that is guessing, so they take a larger majority.
        """
        right, left = self._votes
        return float(right - left) / (0.45 + 7 * self._wobble)

    def leave_no_doubt(self) -> bool:
        """They are steady, agree, and at times do what nobody could do the other way round: hold a
        hand straight out at chest height or above, or bend a knee or a lowered elbow."""
        minority, majority = sorted(self._votes)
        side = np.sign(self.handedness)
        holds_out = self._hand_is_up & (side * self._hands_m > np.maximum(0.7 * self._reach_m, 0.2))
        flexes = self._elbow_is_down & (side * self._forearms_m > 0.1)
        is_shown = (holds_out | flexes | (side * self._knees_m > 0.05)).any(axis=1).mean() > 0.05
        return bool(is_shown and 4 * minority < majority and self._wobble < _STEADY)


def _votes(leads_m: Floats, noise_m: float, sure_m: float) -> Floats:
    """For right-handed axes and for left-handed ones: up to 1, and none for a slight lead."""
    shares = np.interp([leads_m, -leads_m], [noise_m, sure_m], [0, 1])
    return np.array([anatomy.mean(side) for side in shares])
