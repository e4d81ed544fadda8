"""A small network that scores each candidate; a softmax over a fix's candidates and "none of them" follows.

Fitting that softmax by likelihood is what makes the result a calibrated confidence. A failure's suspects are
ranked the same way, with weights of their own.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np

HIGHEST_SCORE = 50  # Keeps the exponential finite.


class Weights(StrEnum):
    SHORTLIST = "shortlist"  # Picks, from all that are related to a fix, the few worth describing in full.
    FIX = "fix"
    FAILURE = "failure"

    @property
    def path(self) -> Path:
        return Path(__file__).with_name(f"{self}_weights.json")


@dataclass(frozen=True)
class Ranker:
    names: list[str]
    hidden: np.ndarray  # A row for each name, then the biases. Column 0 goes straight to the score.
    output: np.ndarray

    def scores(self, features: Mapping[str, np.ndarray]) -> np.ndarray:
        units = as_matrix(features, self.names) @ self.hidden[:-1]
        units += self.hidden[-1]
        return activate(units) @ self.output

    def confidence(
        self, features: Mapping[str, np.ndarray], fix: np.ndarray, odds_of_none: np.ndarray | float = 1
    ) -> np.ndarray:
        """`fix` tells whose candidate each row is."""
        return softmax_by_fix(self.scores(features).astype(float), fix, odds_of_none)

    def to_json(self) -> str:
        rows = dict(zip([*self.names, "bias", "output"], [*self.hidden, self.output], strict=True))
        lines = (f'"{name}": {row.astype(float).round(4).tolist()}' for name, row in rows.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"


@cache
def shipped_ranker(weights: Weights) -> Ranker:
    rows = json.loads(weights.path.read_text())
    table = np.array(list(rows.values()), dtype=np.float32)
    return Ranker(list(rows)[:-2], table[:-1], table[-1])


def as_matrix(features: Mapping[str, np.ndarray], names: list[str]) -> np.ndarray:
    return np.array([features[name] for name in names], dtype=np.float32).T


def activate(units: np.ndarray) -> np.ndarray:
    """Rectifies, in place, all but the first unit."""
    linear = units[:, 0].copy()
    np.maximum(units, 0, out=units)
    units[:, 0] = linear
    return units


def softmax_by_fix(scores: np.ndarray, fix: np.ndarray, odds_of_none: np.ndarray | float = 1) -> np.ndarray:
    odds = np.exp(np.minimum(scores, HIGHEST_SCORE))
    return odds / (odds_of_none + np.bincount(fix, odds)[fix])
