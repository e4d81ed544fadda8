"""The score's inputs, each with its name and its wording. All describe the product, and more is riskier."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

COUNTS = (0, 1, 2, 3, 5, 8, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 125, 150, 200, 300, 400, 500, 750, 1000)
PERCENTAGES = (50, 75, 125, 150, 200, 300)
RECENT_CHANGES = 30


class Feature(NamedTuple):
    name: str
    clause: str
    low_clause: str = ""  # Where a low value is better said another way.
    thresholds: tuple[int, ...] = (
        COUNTS  # The round numbers that the tree may test it at, if it makes a plain rule.
    )
    notable_above: int = 0  # Up to this, it is no reason to look closer.
    unit: float = 1  # The score reads ln(1 + value / unit).
    is_local: bool = False  # Repositories differ in how much it tells, so its weight adapts sooner.

    def wording(self, is_high: bool) -> str:
        return self.clause if is_high else self.low_clause or self.clause


FEATURES = (
    Feature("code_added", "writes {} line(s) of product code", thresholds=(*COUNTS[1:], 2000, 5000, 10_000)),
    Feature("new_names", "brings in {} new name(s)", notable_above=5),
    # The first branch tells most: it parts a change of logic from a change of wording.
    Feature("branches", "adds or removes {} condition(s)", unit=0.25),
    Feature(
        "shapes",
        "adds or removes {} distinct form(s) of statement in one file",
        thresholds=(),
        notable_above=5,
    ),
    Feature("troubled_commits", "touches code from {} commit(s) that fixed or caused a bug"),
    Feature(
        "file_fixes",
        f"changes a file with {{}} fix(es) in its last {RECENT_CHANGES} changes",
        f"keeps to files with {{}} fix(es) in their last {RECENT_CHANGES} changes",
        notable_above=2,
    ),
    Feature(
        "type_bug_rate",
        "changes a type of file with {}% of the usual rate of bugs",
        "keeps to types of file with {}% of the usual rate of bugs",
        PERCENTAGES,
        notable_above=125,
        is_local=True,
    ),
    Feature(
        "file_bug_rate",
        "changes files with {}% of the usual rate of bugs",
        thresholds=PERCENTAGES,
        notable_above=125,
        is_local=True,
    ),
)
COLUMN = {feature.name: column for column, feature in enumerate(FEATURES)}
SIZE = COLUMN["code_added"]
UNITS = np.array([feature.unit for feature in FEATURES])


def feature_matrix(named: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.column_stack([named[feature.name] for feature in FEATURES]).astype(float)


def has_product(features: np.ndarray) -> np.ndarray:
    """A change with no product code in it is a row of zeros. In any other, the rates are at least 1."""
    return np.asarray(features.any(axis=-1))


def logarithms(features: np.ndarray) -> np.ndarray:
    return np.log1p(features / UNITS)
