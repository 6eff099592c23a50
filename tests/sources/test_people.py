import numpy as np
import pytest

from bioview.core.body import JOINT_NAMES, Joint, nobody
from bioview.core.frame import Frame
from bioview.core.sight import Sight
from bioview.sources.people import PerformerLock, hint
from tests.sources.kinect_scenes import standing


class Stage:
    def __init__(self):
        self.lock, self.time_s = PerformerLock(), 0.0

    def play(self, places, seconds=0.1):
        """The performer's x in the last frame, or None."""
        bodies = {who: standing(*place, JOINT_NAMES) for who, place in places.items()}
        for _ in range(round(seconds * 30)):
            self.time_s += 1 / 30
            joints_m, self.others_m = self.lock.split(self.time_s, bodies)
        x_m = joints_m[Joint.HipCenter, 0]
        return None if np.isnan(x_m) else round(x_m, 3)


@pytest.fixture
def stage():
    return Stage()


def test_the_first_performer_is_the_one_in_front_of_the_sensor(stage):
    assert stage.play({1: (1.4, 2.0), 2: (0.1, 2.6), 3: (0.0, 4.0)}) == 0.1
    assert stage.others_m[:, Joint.HipCenter, 0].tolist() == [1.4, 0.0]


def test_a_bystander_who_steps_in_front_does_not_steal_the_lock(stage):
    stage.play({1: (0.8, 3.5)})
    assert stage.play({1: (0.8, 3.5), 2: (0.0, 1.5)}, seconds=10) == 0.8


def test_the_lock_waits_while_the_performer_is_hidden_and_knows_them_again(stage):
    stage.play({1: (0.3, 3.0)})
    stage.play({1: (0.3, 3.0), 2: (0.2, 2.7)})
    assert stage.play({2: (0.2, 2.7)}, seconds=1.5) is None
    assert stage.play({2: (0.2, 2.7), 9: (0.4, 3.0)}) == 0.4


def test_the_next_visitor_takes_over_once_the_performer_has_gone(stage):
    stage.play({1: (0.0, 2.0), 2: (1.0, 3.0)})
    assert stage.play({2: (1.0, 3.0)}, seconds=2.5) == 1.0


def test_the_lock_outlasts_a_reconnection_that_renames_everyone(stage):
    stage.play({1: (0.9, 3.0)})
    stage.time_s += 8
    assert stage.play({11: (0.0, 1.8)}, seconds=0.5) is None
    assert stage.play({11: (0.0, 1.8), 12: (0.9, 3.0)}) == 0.9


def test_a_click_moves_the_lock_and_a_stale_one_does_nothing(stage):
    everyone = {1: (0.0, 2.0), 2: (1.0, 3.0), 3: (-1.0, 3.0)}
    stage.play(everyone)
    stage.lock.lock_onto(5)
    assert stage.play(everyone) == 0.0
    stage.lock.lock_onto(1)
    assert stage.play(everyone, seconds=5) == -1.0


@pytest.mark.parametrize(
    ("lost", "expected"),
    [
        ((), ""),
        (("Hand", "KneeLeft", "AnkleLeft"), ""),
        (("Ankle", "Foot"), "Step back: your feet are out of view"),
        (("Knee", "Ankle", "Foot"), "Step back: your legs are out of view"),
        (("Head",), "Step back: your head is out of view"),
        (("",), "Nobody in view"),
    ],
)
def test_hints_follow_what_is_seen(lost, expected):
    joints_m = standing(0, 2, JOINT_NAMES)
    joints_m[[name.startswith(lost) for name in JOINT_NAMES]] = np.nan
    assert hint(Frame(0, joints_m)) == expected


def test_hints_without_a_performer():
    assert hint(Frame(0)) == ""
    assert hint(Frame(0, sight=Sight((1, 2, 3, 4)))) == ""
    assert hint(Frame(0, sight=Sight(None))) == "Nobody in view"
    others_m = standing(0, 2, JOINT_NAMES)[None]
    assert hint(Frame(0, nobody(), others_m=others_m)) == "The performer is out of view"
