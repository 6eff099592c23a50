from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.utils import estimator_checks
from sklearn.utils.validation import validate_data

from bioview.skeleton.estimators import GlobalLdsNeighbour, GlobalLdsSvm, LdsHierarchySvm
from tests.skeleton.circling import LABELS, POSE, TRAINING, UNSEEN, movements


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


@pytest.mark.parametrize(
    ("estimator", "name"),
    [
        (GlobalLdsNeighbour(order=0), "order"),
        (GlobalLdsSvm(C=0), "C"),
        (LdsHierarchySvm(scales=9), "scales"),
    ],
)
def test_a_parameter_out_of_range_is_named(estimator, name):
    with pytest.raises(ValueError, match=f"^{name} =="):
        estimator.fit(TRAINING, LABELS)


class OnTables:
    """scikit-learn's checks make tables, so here a row shifts the joints of a swinging body."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags

    def _hierarchy(self, scales=1):
        return replace(super()._hierarchy(scales), frames=8)

    def fit(self, X, y):
        validate_data(self, X, y)
        return super().fit(X, y)

    def _movements(self, X):
        rows = validate_data(self, X, reset=False)
        swinging = POSE + 0.1 * np.sin(np.outer(range(8), np.linspace(0.3, 1.5, 60))).reshape(
            8, 20, 3
        )
        shifts = [0.1 * np.resize(row, (19, 3)) for row in rows]
        return super()._movements([swinging + np.pad(s, ((1, 0), (0, 0))) for s in shifts])


class Neighbour(OnTables, GlobalLdsNeighbour):
    pass


class Svm(OnTables, GlobalLdsSvm):
    pass


class Mkl(OnTables, LdsHierarchySvm):
    def _fit(self, X, y, hierarchy, cells):
        cells[2:] = False  # Two parts are enough to weigh, and far quicker.
        return super()._fit(X, y, hierarchy, cells)


@pytest.mark.parametrize(
    "estimator", [Neighbour("position"), Svm("position"), Mkl("position", scales=1)]
)
def test_scikit_learns_own_checks_pass(estimator):
    exact = ("check_methods_sample_order_invariance", "check_methods_subset_invariance")
    excused = dict.fromkeys(exact, "single precision; see the next test")
    results = estimator_checks.check_estimator(
        estimator, expected_failed_checks=excused, on_skip=None, on_fail=None
    )
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 40
    assert failed == {}


def test_a_movements_scores_do_not_depend_on_its_batch():
    fitted = GlobalLdsSvm().fit(TRAINING, LABELS)
    alone = [fitted.decision_function([movement])[0] for movement in UNSEEN]
    assert fitted.decision_function(UNSEEN[::-1])[::-1] == pytest.approx(np.array(alone), abs=1e-4)
