"""The detector on scripted scores, so that the expected events can be read off."""

import numpy as np
import pytest

from bioview.core.evidence import Evidence, membership
from bioview.recognition.deciding import fuse
from bioview.recognition.events import EventDetector, is_due
from bioview.recognition.model import Model

ACTIONS = ("a", "b")
HUMP = [0.1, 0.4, 0.7, 0.85, 0.8, 0.6, 0.3, 0.1, 0, 0]


def evidence(scores, moving=True):
    scores = np.array(scores, float)
    return Evidence(scores, membership(scores, 0.3), membership(np.full(2, 0.5), 0.3), moving)


def detect(a, b=None, times_s=None, moving=True, sensitivity=None, open_ended=()):
    class Windowed(Model):
        history_s = 1.3

    model = Windowed(ACTIONS, "default", None, None, (1.0, 1.0), open_ended=open_ended)
    detector = EventDetector(model, sensitivity)
    times_s = np.arange(len(a)) / 10 if times_s is None else times_s
    changes = []
    for time_s, *scores in zip(times_s, a, b or [0] * len(a), strict=True):
        heard = {"skeleton": evidence(scores, moving)}
        changes += detector.update(fuse(ACTIONS, time_s, heard, {}, None))
    changes += detector.finish()
    assert [event.ongoing for event in changes] == [True, False] * (len(changes) // 2)
    return changes[1::2]


def test_one_hump_is_one_event_with_the_confidence_of_its_peak():
    (event,) = detect(HUMP)
    assert (event.action, event.decided_s) == ("a", pytest.approx(0.4))
    assert event.confidence == pytest.approx(np.exp(-0.5 * (0.15 / 0.3) ** 2))


def test_a_wobble_is_not_a_repeat_but_a_deep_dip_is():
    assert len(detect([0.1, 0.7, 0.9, *[0.85, 0.9] * 10, 0.1])) == 1
    assert len(detect([0.1, 0.7, 0.9, 0.9, 0.8, 0.7, 0.55, 0.55, 0.7, 0.9, 0.9, 0.1])) == 2


def test_a_shallow_dip_marks_a_repeat_only_near_the_threshold():
    def ripple(high):
        return [0.1, *([high] * 5 + [high - 0.1] * 5) * 3, 0.1]

    assert len(detect(ripple(0.68))) == 3
    assert len(detect(ripple(0.98))) == 1


def test_an_open_ended_action_repeats_only_after_falling_below_its_threshold():
    for low, events in ((0.55, 1), (0.45, 2)):
        assert len(detect([0.1, *[0.9] * 9, low, low, 0.9, 0.9, 0.1], open_ended=("a",))) == events


def test_an_early_guess_gives_way_to_a_better_reading():
    events = detect([0, 0.55, 0.56, 0.4, 0.2, 0, 0], [0, 0.2, 0.4, 0.7, 0.9, 0.8, 0])
    assert [event.action for event in events] == ["b"]


def test_a_single_blip_and_a_body_at_rest_give_nothing():
    assert not detect([0, 0, 0.9, 0, 0])
    assert not detect(HUMP, moving=False)


def test_an_action_that_is_still_rising_when_the_stream_ends_is_announced():
    (event,) = detect([0, 0.2, 0.55, 0.7])
    assert event.decided_s == event.end_s == pytest.approx(0.3)


def test_a_dropout_ends_the_open_event():
    first, second = detect([0.9] * 6, times_s=[0, 0.1, 0.2, 5, 5.1, 5.2])
    assert (first.end_s, second.start_s) == (0.2, 5)


@pytest.mark.parametrize(("setting", "weak", "clear"), [(0, 0, 0), (0.5, 0, 1), (1, 1, 1)])
def test_sensitivity_moves_one_actions_threshold(setting, weak, clear):
    for peak, expected in ((0.4, weak), (0.7, clear)):
        scores = [0, peak, peak, peak, 0]
        assert len(detect(scores, sensitivity={"a": setting})) == expected
        assert len(detect(scores, sensitivity={"b": setting})) == (peak > 0.5)


def test_fusion_is_the_geometric_mean_of_the_pathways_that_are_heard():
    heard = {"skeleton": evidence([0.9, 0.8]), "form": evidence([0.1, 1])}
    product = heard["skeleton"].memberships * heard["form"].memberships
    both = fuse(ACTIONS, 0, heard, {}, None)
    assert both.memberships == pytest.approx(np.sqrt(product))
    assert (both.action, fuse(ACTIONS, 0, heard, {"form": "Muted."}, None).action) == ("b", "a")


def test_the_skeleton_weighs_as_much_as_form_and_motion_together():
    skeleton, picture = evidence([0.9, 0.5]), evidence([0.6, 0.9])
    fused = fuse(ACTIONS, 0, {"skeleton": skeleton, "form": picture, "motion": picture}, {}, None)
    assert fused.memberships == pytest.approx(np.sqrt(skeleton.memberships * picture.memberships))
    assert fused.action == "a"


def test_there_are_ten_decisions_a_second_at_any_higher_frame_rate():
    for rate_hz in (15, 30, 120):
        times_s = np.arange(10 * rate_hz + 1) / rate_hz
        assert sum(map(is_due, times_s[:-1], times_s[1:])) == 100
