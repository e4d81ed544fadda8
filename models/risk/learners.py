"""The learners that the release-by-release study compares."""

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from models.risk.frugal_tree import FastFrugalTree

RIVALS = ("smote_logistic", "smote_forest", "smote_svm")
SMOTE_NEIGHBOURS = 5


def tree_verdicts(
    train: np.ndarray, truth: np.ndarray, test: np.ndarray, added: int, deleted: int
) -> dict[str, np.ndarray]:
    """`added` and `deleted` are the columns that count lines."""
    trees = {
        "tree_g": FastFrugalTree(),
        "tree_popt20": FastFrugalTree(goal="popt20", effort_columns=(added, deleted)),
        "tuned_tree": FastFrugalTree(thresholds="tuned", anchor=added),
        "lines_added": FastFrugalTree(thresholds="tuned", anchor=added, depth=1),
    }
    return {name: tree.fit(train, truth).predict(test) for name, tree in trees.items()}


def rival_verdicts(
    train: np.ndarray, truth: np.ndarray, test: np.ndarray, seed: int
) -> dict[str, np.ndarray]:
    scaler = StandardScaler().fit(train)
    neighbours = min(SMOTE_NEIGHBOURS, int(np.bincount(truth).min()) - 1)
    balanced = SMOTE(k_neighbors=neighbours, random_state=seed).fit_resample(scaler.transform(train), truth)
    rivals = (LogisticRegression(max_iter=1000), RandomForestClassifier(random_state=seed), SVC())
    return {
        name: rival.fit(*balanced).predict(scaler.transform(test))
        for name, rival in zip(RIVALS, rivals, strict=True)
    }
