import numpy as np
import pytest
from scipy.stats import binomtest

from bioview.recognition.intervals import share


@pytest.mark.parametrize(("right", "total"), [(0, 7), (45, 50), (20, 20)])
def test_one_person_gets_the_wilson_interval(right, total):
    expected = binomtest(right, total).proportion_ci(method="wilson")
    found = share([("ann", right, total)], seed=0)
    assert (found.low, found.value, found.high) == pytest.approx(
        (expected.low, right / total, expected.high)
    )


def test_intervals_cover_the_truth_when_people_differ_widely():
    rng = np.random.default_rng(0)
    rights = rng.binomial(60, rng.beta(4, 1, (100, 12)))  # The mean over all people is 0.8.
    found = [share([(*row, 60) for row in enumerate(study)], seed=0) for study in rights]
    naive = [binomtest(study.sum(), 720).proportion_ci(method="wilson") for study in rights]
    assert sum(each.low <= 0.8 <= each.high for each in found) >= 88
    assert sum(each.low <= 0.8 <= each.high for each in naive) < 70


def test_no_trials_claim_nothing():
    found = share([("ann", 0, 0)], seed=0)
    assert (found.low, found.high, found.total) == (0, 1, 0)
