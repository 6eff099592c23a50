"""The classifiers of Chaudhry et al. (2013) as scikit-learn estimators.

X is a sequence of movements, each frames x 20 x 3 in metres, evenly sampled and of any length.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from bioview.core.arrays import Floats, Ints
from bioview.core.body import JOINT_COUNT
from bioview.skeleton.lds_cells import Hierarchy
from bioview.skeleton.lds_machine import COST, LdsMachine, fit_lds_machine
from bioview.skeleton.martin import Observed, hybrid, squared_distances, typical
from bioview.skeleton.medial_axis import KINDS

Movements = Sequence[ArrayLike]


class GlobalLdsNeighbour(ClassifierMixin, BaseEstimator):
    """Table 2's 1-NN: one system for the whole body, under the hybrid Martin distance.

    `features` is "position", "tangent", "shape" or "all".
    """

    def __init__(self, features: str = "all", order: int = 5) -> None:
        self.features = features
        self.order = order

    def fit(self, X: Movements, y: ArrayLike) -> Self:
        self.classes_, self.labels_ = _encoded(X, y)
        self.systems_ = self._systems(X)
        self.scales_ = typical(squared_distances(self.systems_))
        return self

    def predict(self, X: Movements) -> NDArray[Any]:
        check_is_fitted(self)
        distances = hybrid(squared_distances(self._systems(X), self.systems_), self.scales_)
        return self.classes_[self.labels_[distances.argmin(axis=1)]]

    def _systems(self, X: Movements) -> Observed:
        hierarchy = Hierarchy(self.order, 1, _kinds(self.features))
        return hierarchy.systems(hierarchy.resampled(_checked(X)), hierarchy.whole_body())[0]


class _MachineMixin(ClassifierMixin):
    machine_: LdsMachine
    classes_: NDArray[Any]

    def contributions(self, X: Movements) -> Floats:
        """Movements x classes x parts x spans. With `machine_.baseline` they sum to the scores."""
        check_is_fitted(self)
        return self.machine_.all_contributions(_checked(X))

    def decision_function(self, X: Movements) -> Floats:
        """Movements x classes, or one value a movement for two classes."""
        scores = self._scores(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if len(self.classes_) == 2 else scores

    def predict(self, X: Movements) -> NDArray[Any]:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, X: Movements) -> Floats:
        return self.contributions(X).sum(axis=(2, 3)) + self.machine_.baseline


class GlobalLdsSvm(_MachineMixin, BaseEstimator):
    """Table 2's SVM: one system for the whole body, in an RBF kernel on the hybrid distance."""

    def __init__(self, features: str = "all", order: int = 5, C: float = COST) -> None:
        self.features = features
        self.order = order
        self.C = C

    def fit(self, X: Movements, y: ArrayLike) -> Self:
        self.classes_, labels = _encoded(X, y)
        hierarchy = Hierarchy(self.order, 1, _kinds(self.features))
        self.machine_ = fit_lds_machine(
            _checked(X),
            labels,
            len(self.classes_),
            hierarchy.whole_body(),
            hierarchy=hierarchy,
            cost=self.C,
        )
        return self


class LdsHierarchySvm(_MachineMixin, BaseEstimator):
    """Table 5's classifier: a system for each part and span, weighted by SimpleMKL.

    After fitting, `weights_` is the paper's Figure 4, parts x spans.
    """

    def __init__(
        self, features: str = "all", order: int = 5, scales: int = 5, C: float = COST
    ) -> None:
        self.features = features
        self.order = order
        self.scales = scales
        self.C = C

    def fit(self, X: Movements, y: ArrayLike) -> Self:
        self.classes_, labels = _encoded(X, y)
        hierarchy = Hierarchy(self.order, self.scales, _kinds(self.features))
        self.machine_ = fit_lds_machine(
            _checked(X), labels, len(self.classes_), hierarchy=hierarchy, cost=self.C
        )
        self.weights_ = self.machine_.weights
        return self


def _kinds(features: str) -> tuple[str, ...]:
    if features not in (*KINDS, "all"):
        raise ValueError(f"features must be one of {(*KINDS, 'all')}, not {features!r}.")
    return KINDS if features == "all" else (features,)


def _checked(X: Movements) -> list[Floats]:
    movements = [np.asarray(movement, np.float32) for movement in X]
    for index, joints_m in enumerate(movements):
        if joints_m.shape[1:] != (JOINT_COUNT, 3) or not len(joints_m):
            raise ValueError(f"Movement {index} is {joints_m.shape}, not frames x 20 x 3.")
        if not np.isfinite(joints_m).all():
            raise ValueError(f"Movement {index} has lost joints. Fill them in first.")
    return movements


def _encoded(X: Movements, y: ArrayLike) -> tuple[NDArray[Any], Ints]:
    check_consistent_length(X, y)
    check_classification_targets(y)
    return np.unique(y, return_inverse=True)
