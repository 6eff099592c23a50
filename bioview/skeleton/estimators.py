"""The classifiers of Chaudhry et al. (2013) as scikit-learn estimators.

X is a sequence of movements, each frames x 20 x 3 in metres, evenly sampled and of any length.
"""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from bioview.core.arrays import Bools, Floats, Ints
from bioview.core.body import JOINT_COUNT
from bioview.skeleton.lds_cells import Hierarchy
from bioview.skeleton.lds_machine import COST, fit_lds_machine
from bioview.skeleton.martin import Observed, distance_terms, hybrid, typical
from bioview.skeleton.medial_axis import KINDS

Movements = Sequence[ArrayLike]

_MOST_SCALES = 5


class _MovementClassifier(ClassifierMixin, BaseEstimator):
    features: str
    order: int
    classes_: NDArray[Any]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags

    def _movements(self, X: Movements) -> list[Floats]:
        movements = [np.asarray(movement, np.float32) for movement in X]
        if not movements:
            raise ValueError("X holds no movement.")
        for index, joints_m in enumerate(movements):
            if joints_m.shape[1:] != (JOINT_COUNT, 3) or not len(joints_m):
                raise ValueError(f"Movement {index} is {joints_m.shape}, not frames x 20 x 3.")
            if not np.isfinite(joints_m).all():
                raise ValueError(f"Movement {index} has lost joints. Fill them in first.")
        return movements

    def _examples(self, X: Movements, y: ArrayLike) -> tuple[list[Floats], Ints]:
        """The movements, and their labels as indices into `classes_`, which this sets."""
        movements, y = self._movements(X), column_or_1d(y, warn=True)
        check_consistent_length(movements, y)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        return movements, labels

    def _hierarchy(self, scales: int = 1) -> Hierarchy:
        if self.features not in (*KINDS, "all"):
            raise ValueError(f"features must be one of {(*KINDS, 'all')}, not {self.features!r}.")
        check_scalar(self.order, "order", Integral, min_val=1)
        check_scalar(scales, "scales", Integral, min_val=1, max_val=_MOST_SCALES)
        return Hierarchy(self.order, scales, KINDS if self.features == "all" else (self.features,))


class GlobalLdsNeighbour(_MovementClassifier):
    """Table 2's 1-NN: one system for the whole body, under the hybrid Martin distance.

    `features` is "position", "tangent", "shape" or "all".
    """

    def __init__(self, features: str = "all", order: int = 5) -> None:
        self.features = features
        self.order = order

    def fit(self, X: Movements, y: ArrayLike) -> Self:
        self.hierarchy_ = self._hierarchy()
        movements, self.labels_ = self._examples(X, y)
        self.systems_ = self._systems(movements)
        self.scales_ = typical(distance_terms(self.systems_))
        return self

    def predict(self, X: Movements) -> NDArray[Any]:
        check_is_fitted(self)
        systems = self._systems(self._movements(X))
        distances = hybrid(distance_terms(systems, self.systems_), self.scales_)
        return self.classes_[self.labels_[distances.argmin(axis=1)]]

    def _systems(self, movements: list[Floats]) -> Observed:
        hierarchy = self.hierarchy_
        return hierarchy.systems(hierarchy.resampled(movements), hierarchy.whole_body())[0]


class _Svm(_MovementClassifier):
    C: float

    def _fit(self, X: Movements, y: ArrayLike, hierarchy: Hierarchy, cells: Bools) -> Self:
        check_scalar(self.C, "C", Real, min_val=0, include_boundaries="neither")
        movements, labels = self._examples(X, y)
        self.machine_ = fit_lds_machine(
            movements, labels, len(self.classes_), cells, hierarchy=hierarchy, cost=self.C
        )
        return self

    def contributions(self, X: Movements) -> Floats:
        """Movements x classes x parts x spans. With `machine_.baseline` they sum to the scores."""
        check_is_fitted(self)
        return self.machine_.all_contributions(self._movements(X))

    def decision_function(self, X: Movements) -> Floats:
        """Movements x classes, or one value a movement for two classes."""
        scores = self._scores(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if len(self.classes_) == 2 else scores

    def predict(self, X: Movements) -> NDArray[Any]:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def _scores(self, X: Movements) -> Floats:
        return self.contributions(X).sum(axis=(2, 3)) + self.machine_.baseline


class GlobalLdsSvm(_Svm):
    """Table 2's SVM: one system for the whole body, in an RBF kernel on the hybrid distance."""

    def __init__(self, features: str = "all", order: int = 5, C: float = COST) -> None:
        self.features = features
        self.order = order
        self.C = C

    def fit(self, X: Movements, y: ArrayLike) -> Self:
        hierarchy = self._hierarchy()
        return self._fit(X, y, hierarchy, hierarchy.whole_body())


class LdsHierarchySvm(_Svm):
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
        hierarchy = self._hierarchy(self.scales)
        self.weights_ = self._fit(X, y, hierarchy, hierarchy.all_cells()).machine_.weights
        return self
