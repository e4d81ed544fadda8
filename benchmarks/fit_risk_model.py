"""Rebuilds models/risk/shipped.toml from the histories of other projects."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.common import open_clone
from bot.analysis.pipeline import retrain
from bot.analysis.risk.backtest import Truth, known_truths
from bot.analysis.risk.features import history_features
from bot.project.project import Project
from models.logistic import PriorLogisticRegression
from models.risk.features import FEATURES
from models.risk.outcomes import LinkArrays, outcomes_at
from models.risk.scale import RiskScale, build_scale
from models.risk.score import LogisticScorer
from models.risk.shipped import SHIPPED

TRAINING = (
    "pmem/ndctl",
    "iproute2/iproute2",
    "linux-rdma/rdma-core",
    "axboe/fio",
    "opencontainers/runc",
    "checkpoint-restore/criu",
    "libbpf/libbpf",
    "gentoo/portage",
    "labgrid-project/labgrid",
    "junegunn/fzf",
    "BurntSushi/ripgrep",
    "expressjs/express",
)
FEWEST_NAMED = 50
# What each repository's inducing commits weigh in all. Developers' word counts for more than SZZ's.
TOTAL_WEIGHT = {"named": 200, "labels": 140}
ERAS = 3
REFERENCE_ROWS = 1000


@dataclass(frozen=True)
class Sample:
    """All that fitting and replaying need from one repository."""

    name: str
    first_commit: str
    features: np.ndarray
    links: LinkArrays
    is_fix: np.ndarray

    @property
    def truths(self) -> list[Truth]:
        truths = known_truths(outcomes_at(len(self.is_fix), self.links, self.is_fix), self.links)
        return [truth for truth in truths if truth.inducing[truth.rows].sum() >= FEWEST_NAMED]


def read_sample(name: str, project: Project) -> Sample:
    snapshot = retrain(project)
    is_fix = snapshot.fixes_by_prior
    features = history_features(snapshot.feature_table, is_fix)
    return Sample(name, project.history.commits[0].sha, features, snapshot.links, is_fix)


def fit_shipped(samples: Sequence[Sample]) -> tuple[LogisticScorer, RiskScale]:
    weights = _common_weights(samples)
    # Then one slope and intercept that make the score a probability of our own labels.
    own = [
        (sample.features, truth) for sample in samples for truth in sample.truths if truth.name == "labels"
    ]
    odds = np.concatenate([np.log1p(features[truth.rows]) @ weights for features, truth in own])
    slope, intercept = (
        PriorLogisticRegression(prior_scale=10)
        .fit(
            np.column_stack([odds, np.ones(len(odds))]),
            np.concatenate([truth.inducing[truth.rows] for _, truth in own]),
            np.concatenate([np.full(len(truth.rows), REFERENCE_ROWS / len(truth.rows)) for _, truth in own]),
        )
        .coef_
    )
    # The shipped levels serve young repositories, so they come from the projects' own beginnings.
    reference = np.vstack([sample.features[:REFERENCE_ROWS] for sample in samples])
    scorer = LogisticScorer(weights * slope, float(intercept))
    return scorer, build_scale(scorer, reference)


def _common_weights(samples: Sequence[Sample]) -> np.ndarray:
    """Each repository, truth and era has its own intercept, so no weight learns a drift in labelling."""
    inputs, labels, weight = [], [], []
    for sample in samples:
        for name, inducing, rows in sample.truths:
            for era in np.array_split(rows, ERAS):
                logs = np.log1p(sample.features[era])
                inputs.append(logs - logs.mean(axis=0))
                labels.append(inducing[era])
                weight.append(np.full(len(era), TOTAL_WEIGHT[name] / inducing[rows].sum()))
    eras = np.repeat(np.eye(len(inputs)), [len(era) for era in inputs], axis=0)
    precision = np.r_[np.full(len(FEATURES), 5), np.full(len(inputs), 0.01)]
    design = np.hstack([np.vstack(inputs), eras])
    fitted = (
        PriorLogisticRegression(0, precision**-0.5)
        .fit(design, np.concatenate(labels), np.concatenate(weight))
        .coef_
    )
    return fitted[: len(FEATURES)]


def as_toml(scorer: LogisticScorer, model: RiskScale, samples: Iterable[Sample]) -> str:
    features = zip(FEATURES, scorer.weights, model.typical, strict=True)
    lines = [
        "# Written by `python -m benchmarks.fit_risk_model`.",
        "# log-odds of a later fix = intercept + the sum over features of weight * ln(1 + value)",
        f"intercept = {scorer.intercept:.3f}",
        "",
        "# For histories too short to have levels of their own: the tree, the risk that parts low from",
        "# medium, and the risks of these projects' early commits at every fifth percentile.",
        "tree = [",
        *(
            f'  {{ feature = "{FEATURES[cue.feature].name}", threshold = {cue.threshold:g}, '
            f"above = {str(cue.above).lower()}, risky = {str(cue.risky).lower()} }},"
            for cue in model.tree.cues
        ),
        "]",
        f"boundary = {model.boundary:.4f}",
        f"quantiles = {model.quantiles[::5].round(4).tolist()}",
        "",
        "[features]",
        *(
            f"{f.name} = {{ weight = {weight:.3f}, typical = {typical:g} }}"
            for f, weight, typical in features
        ),
        "",
        "# Each project, with its first commit, by which a backtest knows it.",
        "[fitted_on]",
        *(f'"{sample.name}" = "{sample.first_commit}"' for sample in samples),
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        samples = [read_sample(name, open_clone(home, name)) for name in TRAINING]
    SHIPPED.write_text(as_toml(*fit_shipped(samples), samples), "utf-8")
    print(SHIPPED.read_text("utf-8"))


if __name__ == "__main__":
    main()
