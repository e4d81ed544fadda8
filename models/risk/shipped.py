"""The model fitted on other projects, which every repository starts from. It is kept as a TOML table."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from models.risk.features import COLUMN, FEATURES
from models.risk.scale import RiskScale
from models.risk.score import Scorer
from models.risk.tree import Cue, Tree

SHIPPED = Path(__file__).with_name("shipped.toml")


@dataclass(frozen=True)
class Shipped:
    scale: RiskScale
    fitted_on: dict[str, str]  # Repository -> its first commit.


@cache
def shipped_model() -> Shipped:
    table = tomllib.loads(SHIPPED.read_text("utf-8"))
    weights, typical = (
        np.array([table["features"][f.name][key] for f in FEATURES]) for key in ("weight", "typical")
    )
    cues = (
        Cue(COLUMN[cue["feature"]], cue["threshold"], cue["risky"], cue["risky"]) for cue in table["tree"]
    )
    scorer, boundaries = Scorer(weights, table["intercept"]), table["boundaries"]
    scale = RiskScale(
        scorer, Tree(tuple(cues)), boundaries[0], boundaries[1], np.array(table["quantiles"]), typical
    )
    return Shipped(scale, table["fitted_on"])
