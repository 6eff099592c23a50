import numpy as np
import pytest
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from bioview.core.errors import BioviewError
from bioview.core.parts import PART_INDEX, PARTS
from bioview.skeleton.lds_cells import Hierarchy
from bioview.skeleton.lds_machine import MAX_MOVEMENTS, fit_lds_machine
from bioview.skeleton.martin import hybrid_kernel, typical
from tests.skeleton.circling import LABELS, MOVERS, POSE, TRAINING, UNSEEN, movements

SMALL = Hierarchy(scales=2, frames=32)


@pytest.fixture(scope="module")
def machine():
    return fit_lds_machine(TRAINING, LABELS, 3, hierarchy=SMALL)


def test_the_papers_713_cells_recognise_unseen_movements():
    paper = fit_lds_machine(TRAINING[:6], LABELS[:6], 3)
    assert paper.weights.shape == (23, 31)
    assert paper.weights.sum() == pytest.approx(1)
    assert [paper.scores(movement).argmax() for movement in UNSEEN] == [0, 1, 2]


def test_contributions_sum_to_the_output_of_libsvm_on_the_weighted_kernel(machine):
    kept = machine.weights > 0
    kernel = 0
    everything = SMALL.distances(SMALL.resampled(TRAINING + UNSEEN), kept)
    for weight, pairs in zip(machine.weights[kept], everything, strict=True):
        kernel += weight * hybrid_kernel(pairs, typical(pairs[:, :12, :12]))
    svc = SVC(C=100, kernel="precomputed", tol=1e-8).fit(kernel[:12, :12], LABELS == 1)
    found = [machine.baseline[1] + machine.contributions(one)[1].sum() for one in UNSEEN]
    assert found == pytest.approx(svc.decision_function(kernel[12:, :12]), abs=2e-3)


def test_held_out_outputs_are_libsvms_without_the_fold():
    cells, folds = SMALL.whole_body(), np.arange(12) // 6
    machine = fit_lds_machine(TRAINING, LABELS, 3, cells, hierarchy=SMALL, folds=folds)
    (pairs,) = SMALL.distances(SMALL.resampled(TRAINING), cells)
    kernel = hybrid_kernel(pairs, typical(pairs))
    svc = SVC(C=100, kernel="precomputed", tol=1e-8).fit(kernel[:6, :6], LABELS[:6] == 2)
    expected = svc.decision_function(kernel[6:, :6])
    assert machine.weighing.held_out[6:, 2] == pytest.approx(expected, abs=2e-3)


def test_contributions_are_centred_on_the_training_set(machine):
    assert machine.all_contributions(TRAINING).mean(axis=0) == pytest.approx(0, abs=1e-3)


def test_the_strongest_part_holds_the_joint_that_moves(machine):
    for action, movement in enumerate(UNSEEN):
        part = machine.contributions(movement)[action].sum(axis=1).argmax()
        assert MOVERS[action] in PARTS[part].joints


def test_threads_change_no_distance():
    movements_m, cells = SMALL.resampled(TRAINING), SMALL.whole_body()
    with threadpool_limits(1):
        (alone,) = SMALL.distances(movements_m, cells)
    with threadpool_limits(2):
        (shared,) = SMALL.distances(movements_m, cells)
    assert np.array_equal(shared, alone)


def test_only_allowed_cells_get_weight():
    allowed = ~SMALL.all_cells()
    allowed[PART_INDEX["LeftForeArm"], 1:] = True
    machine = fit_lds_machine(TRAINING, LABELS, 3, allowed, hierarchy=SMALL)
    assert machine.weights[allowed].sum() == pytest.approx(1)
    assert not machine.contributions(UNSEEN[0])[:, ~allowed].any()


def test_one_action_is_told_from_background():
    labels = np.array([0, 0, 0, -1, -1, -1])
    machine = fit_lds_machine(movements(labels, 3), labels, 1, hierarchy=SMALL)
    action, background = (machine.scores(one).item() for one in movements([0, -1], 4))
    assert action > 0 > background


def test_one_example_with_nothing_to_tell_it_from_scores_one():
    machine = fit_lds_machine(TRAINING[:1], LABELS[:1], 1, hierarchy=SMALL)
    assert machine.scores(UNSEEN[1]) == pytest.approx([1])


@pytest.mark.parametrize("movement", [POSE[None], np.tile(POSE, (9, 1, 1)), np.zeros((9, 20, 3))])
def test_still_and_tiny_movements_score_finitely(machine, movement):
    assert np.isfinite(machine.scores(movement)).all()


def test_refuses_too_many_movements_and_no_cells():
    many = MAX_MOVEMENTS + 1
    with pytest.raises(BioviewError, match="default preset"):
        fit_lds_machine([POSE[None]] * many, np.zeros(many, int), 1)
    with pytest.raises(BioviewError, match="switched off"):
        fit_lds_machine(TRAINING, LABELS, 3, ~Hierarchy().all_cells())
