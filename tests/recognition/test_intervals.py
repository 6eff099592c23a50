import numpy as np
import pytest
from scipy.stats import binomtest

from bioview.recognition.intervals import share


@pytest.mark.parametrize(("right", "total"), [(0, 7), (45, 50), (20, 20)])
def test_one_person_gets_the_wilson_interval(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    found = share([("ann", right, total)])
    assert (found.low, found.value, found.high) == pytest.approx(
        (expected.low, right / total, expected.high)
    )


@pytest.mark.parametrize("people", [3, 5, 12])
def test_intervals_cover_the_truth_when_people_differ_widely(people):
    rng = np.random.default_rng(0)
    rights = rng.binomial(60, rng.beta(4, 1, (200, people)))  # The mean over all people is 0.8.
    found = [share([(*row, 60) for row in enumerate(study)]) for study in rights]
    naive = [binomtest(study.sum(), 60 * people).proportion_ci(method="wilson") for study in rights]
    assert sum(each.low <= 0.8 <= each.high for each in found) >= 180
    assert sum(each.low <= 0.8 <= each.high for each in naive) < 140


def test_frames_of_one_video_count_for_no_more_than_that_video():
    expected = binomtest(8, 10).proportion_ci(method="wilson")
    found = share([("ann", 800, 1000)], most_independent=10)
    assert (found.low, found.high) == pytest.approx((expected.low, expected.high))


def test_no_trials_claim_nothing():
    found = share([("ann", 0, 0)])
    assert (found.low, found.high, found.total) == (0, 1, 0)
