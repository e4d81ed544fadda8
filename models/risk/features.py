"""The score's inputs, each with its name and its wording."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np


class Feature(NamedTuple):
    name: str
    clause: str
    low_clause: str = ""  # Where a low value is better said another way.
    # A feature that makes a poor rule stays out of the tree, and is a reason only from this value up.
    notable_from: int | None = None

    @property
    def is_cue(self) -> bool:
        return self.notable_from is None

    def wording(self, is_high: bool) -> str:
        return self.clause if is_high else self.low_clause or self.clause


FEATURES = (
    Feature("lines_added", "adds {} line(s)"),
    Feature("code_added", "writes {} significant line(s)"),
    Feature("growth", "grows the code by {} line(s)"),
    Feature("new_names", "brings in {} names and constants", notable_from=30),
    Feature("file_share", "makes {}% of a file new, untried code", notable_from=50),
    Feature("commits_rewritten", "rewrites code from {} earlier commit(s)"),
    Feature("message_words", "needs {} words to explain", notable_from=100),
    Feature(
        "earlier_fixes", "changes a file with {} earlier fix(es)", "keeps to files with {} earlier fix(es)"
    ),
    Feature(
        "type_fix_rate",
        "changes file types that often need fixes, in {}% of their commits",
        "keeps to file types that seldom need fixes, in {}% of their commits",
    ),
)
COLUMN = {feature.name: column for column, feature in enumerate(FEATURES)}
SIZE = COLUMN["lines_added"]


def feature_matrix(named: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.column_stack([named[feature.name] for feature in FEATURES]).astype(float)
