import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from bioview.core.body import Joint
from bioview.core.errors import BioviewError
from bioview.core.parts import PART_INDEX, PARTS
from bioview.skeleton.estimators import GlobalLdsNeighbour, GlobalLdsSvm, LdsHierarchySvm
from bioview.skeleton.lds_cells import Hierarchy
from bioview.skeleton.lds_machine import MAX_MOVEMENTS, fit_lds_machine
from bioview.skeleton.martin import hybrid_kernel, typical

POSE = np.random.default_rng(0).normal(0, 0.4, (20, 3))
MOVERS = (Joint.HandRight, Joint.HandLeft, Joint.FootRight)
SMALL = Hierarchy(scales=2, frames=32)


def movements(labels, seed):
    """A still body but for one joint, which circles. Background moves none."""
    rng = np.random.default_rng(seed)
    made = []
    for label in labels:
        phase = np.linspace(0, rng.uniform(8, 11), rng.integers(20, 40))
        joints_m = POSE + rng.normal(0, 0.002, (len(phase), 20, 3))
        if label >= 0:
            joints_m[:, MOVERS[label], :2] += 0.4 * np.c_[np.sin(phase), 1 - np.cos(phase)]
        made.append(joints_m)
    return made


LABELS = np.arange(12) % 3
TRAINING, UNSEEN = movements(LABELS, 1), movements([0, 1, 2], 2)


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


@pytest.mark.parametrize(
    "estimator",
    [GlobalLdsNeighbour("shape"), GlobalLdsSvm("tangent"), LdsHierarchySvm("position", scales=1)],
)
def test_estimators_clone_fit_and_predict_names(estimator):
    names = np.array(["wave", "point", "kick"])
    fitted = clone(estimator).fit(TRAINING[:6], names[LABELS[:6]])
    assert fitted.predict(UNSEEN).tolist() == names.tolist()
    with pytest.raises(NotFittedError):
        clone(fitted).predict(UNSEEN)


def test_grid_search_by_subject_with_two_classes():
    labels = np.arange(8) % 2
    search = GridSearchCV(
        GlobalLdsSvm("position"), {"C": [1, 100]}, scoring="roc_auc", cv=GroupKFold(2)
    )
    assert search.fit(movements(labels, 5), labels, groups=np.arange(8) // 4).best_score_ == 1


@pytest.mark.parametrize(
    ("features", "movement", "cause"),
    [
        ("colour", POSE[None], "features must be"),
        ("all", POSE, "not frames x 20 x 3"),
        ("all", POSE[None] * np.nan, "lost joints"),
    ],
)
def test_estimators_name_what_is_wrong(features, movement, cause):
    with pytest.raises(ValueError, match=cause):
        GlobalLdsSvm(features).fit([movement], [0])
