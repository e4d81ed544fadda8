"""The fast-and-frugal tree as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from models.risk.growth import DEPTH, grow_at_medians, grow_tuned


class FastFrugalTree(ClassifierMixin, BaseEstimator):
    """A binary classifier of at most `depth` tests. The greater class label is the risky one.

    goal: "g", or "popt20", which reads the lines changed from the sum of `effort_columns`.
    thresholds: "median" as Tu, Yu and Menzies do, or "tuned", which serves G only.
    anchor: the column that a tuned tree starts from; by default the best one on the training data.
    """

    def __init__(
        self,
        goal: Literal["g", "popt20"] = "g",
        thresholds: Literal["median", "tuned"] = "median",
        depth: int = DEPTH,
        effort_columns: tuple[int, ...] = (0,),
        anchor: int | None = None,
        feature_names: Sequence[str] | None = None,
    ) -> None:
        self.goal = goal
        self.thresholds = thresholds
        self.depth = depth
        self.effort_columns = effort_columns
        self.anchor = anchor
        self.feature_names = feature_names

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if (self.goal, self.thresholds) not in {("g", "median"), ("g", "tuned"), ("popt20", "median")}:
            raise ValueError(f"There is no tree with goal={self.goal!r} and thresholds={self.thresholds!r}.")
        if self.depth < 1:
            raise ValueError("depth must be at least 1.")
        features, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) != 2:
            raise ValueError(
                f"Only binary classification is supported; y has {len(self.classes_)} class(es)."
            )
        truth = labels == self.classes_[1]
        if self.thresholds == "tuned":
            tree = grow_tuned(features, truth, self.depth, self.anchor)
        else:
            effort = np.abs(features[:, self.effort_columns]).sum(axis=1) if self.goal == "popt20" else None
            tree = grow_at_medians(features, truth, self.depth, effort)
        names = self.feature_names or getattr(
            self, "feature_names_in_", [f"x{i}" for i in range(features.shape[1])]
        )
        self.tree_ = tree.tallied(features, truth).worded(lambda cue: f"{names[cue.feature]} is {{}}")
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return self.classes_[self.tree_.predict(validate_data(self, X, reset=False)).astype(int)]

    def __str__(self) -> str:
        return "\n".join(self.tree_.sentences()) if hasattr(self, "tree_") else repr(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        # Popt20 rewards flagging small commits, not being right about most.
        tags.classifier_tags.poor_score = self.goal == "popt20"
        return tags
