import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from bioview.core.events import Event, Label
from bioview.recognition.scoring import EventScore, match_events, score_events


def event(action, decided_s):
    return Event(action, decided_s - 1, decided_s + 1, decided_s, 0.9)


def test_a_stream_worked_by_hand():
    labels = [Label("kick", 1, 2), Label("punch", 5, 6), Label("kick", 10, 12)]
    events = [event("kick", 1.5), event("kick", 1.9), event("kick", 5.5), event("kick", 12.25)]
    score = score_events(events, labels, duration_s=30)
    assert (score.hits, score.misses, score.false_alarms) == (2, 1, 2)
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 2, 2 / 3, 4 / 7))
    assert score.false_alarms_per_minute == 4
    assert score.delays_s == (-0.5, 0.25)
    assert score.median_delay_s == -0.125


@pytest.mark.parametrize(("decided_s", "hits"), [(0.09, 0), (0.1, 1), (0.1 * 12, 1), (1.21, 0)])
def test_a_hit_runs_from_the_start_to_half_a_second_past_the_end(decided_s, hits):
    assert score_events([event("kick", decided_s)], [Label("kick", 0.1, 0.7)], 5).hits == hits


def test_overlapping_labels_are_each_hit():
    long, short = Label("wave", 0, 10), Label("wave", 1, 2)
    assert match_events([event("wave", 8), event("wave", 1.5)], [long, short]) == [long, short]


def test_scores_add_up_over_files():
    first = score_events([event("kick", 1)], [Label("kick", 0, 2)], 20)
    second = score_events([event("kick", 9)], [Label("kick", 0, 2)], 40)
    total = sum([first, second], EventScore())
    assert (total.hits, total.misses, total.false_alarms, total.f1) == (1, 1, 1, 0.5)
    assert total.false_alarms_per_minute == 1


def test_an_empty_stream_scores_without_dividing_by_zero():
    score = score_events([], [], 0)
    assert (score.precision, score.recall, score.f1, score.false_alarms_per_minute) == (0, 0, 0, 0)
    assert score.median_delay_s is None


ACTIONS, TIMES_S = st.sampled_from("ab"), st.integers(0, 24).map(lambda quarters: quarters / 4)


@given(
    st.lists(st.builds(event, ACTIONS, TIMES_S), min_size=1),
    st.lists(st.builds(lambda a, t, d: Label(a, t, t + d), ACTIONS, TIMES_S, TIMES_S), min_size=1),
)
def test_hits_equal_the_largest_matching(events, labels):
    def fits(found, true):
        return found.action == true.action and true.start_s <= found.decided_s <= true.end_s + 0.5

    allowed = np.array([[fits(found, true) for true in labels] for found in events])
    most = allowed[linear_sum_assignment(allowed, maximize=True)].sum()
    assert score_events(events, labels, 12).hits == most
