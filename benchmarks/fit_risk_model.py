"""Rebuilds models/risk/shipped.toml from the histories of other projects."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.common import open_clone
from bot.analysis.pipeline import Pipeline
from bot.analysis.risk.track_record import Truth, known_truths
from bot.project.project import Project
from models.logistic import PriorLogisticRegression
from models.risk.features import FEATURES, has_product, logarithms
from models.risk.outcomes import outcomes_at
from models.risk.review_tree import ReviewTree
from models.risk.scale import RiskScale, build_scale, share_to_flag
from models.risk.score import Scorer
from models.risk.shipped import SHIPPED
from models.risk.walk import Sample

TRAINING = (
    "DPDK/dpdk",
    "linux-rdma/rdma-core",
    "iproute2/iproute2",
    "axboe/fio",
    "pmem/ndctl",
    "checkpoint-restore/criu",
    "opencontainers/runc",
    "libbpf/libbpf",
    "gentoo/portage",
    "labgrid-project/labgrid",
    "element-hq/synapse",
    "swaywm/sway",
)
# Developers' word counts for more than SZZ's, and a project for no more past this many inducing commits.
TRUTH_WEIGHT = {"named": 1, "labels": 0.3}
MOST_INDUCING = 300
ERAS = 3
REFERENCE_ROWS = 1000


@dataclass(frozen=True)
class Example:
    name: str
    first_commit: str
    sample: Sample
    truths: list[Truth]


def read_example(name: str, project: Project) -> Example:
    pipeline = Pipeline(project)
    sample = pipeline.sample_by_prior.get()
    outcomes = outcomes_at(len(sample.features), sample.bugs)
    truths = known_truths(pipeline.feature_table.get(), pipeline.links.get(), outcomes)
    return Example(name, project.history.commits[0].sha, sample, truths)


def fit_shipped(examples: Sequence[Example]) -> RiskScale:
    weights = _common_weights(examples)
    # The shipped levels serve young repositories, so they come from the projects' own beginnings.
    early = [(example.sample.features, example.truths[0]) for example in examples]
    reference = np.vstack([features[truth.rows[:REFERENCE_ROWS]] for features, truth in early])
    inducing = np.concatenate([truth.inducing[truth.rows[:REFERENCE_ROWS]] for _, truth in early])
    features, inducing = reference[has_product(reference)], inducing[has_product(reference)]
    # One slope and intercept make the score a probability of our own labels.
    ones = np.ones(len(features))
    platt = PriorLogisticRegression(prior_scale=10).fit(np.c_[logarithms(features) @ weights, ones], inducing)
    scorer = Scorer(weights * platt.coef_[0], float(platt.coef_[1]))
    prior, share = scorer.probability(features), ones / len(reference)
    tree = ReviewTree(share_to_flag(reference)).fit(features, inducing, ones, prior, share).tree_
    return build_scale(scorer, tree, reference)


def _common_weights(examples: Sequence[Example]) -> np.ndarray:
    """Each repository, truth and era has its own intercept, so no weight learns a drift in labelling.

    The two classes weigh the same, which suits AUC.
    """
    inputs, labels, weight = [], [], []
    for example in examples:
        features = example.sample.features
        for name, inducing, rows in example.truths:
            count = inducing[rows].sum()
            each = TRUTH_WEIGHT[name] * np.sqrt(MOST_INDUCING * min(count, MOST_INDUCING)) / count
            for era in np.array_split(rows[has_product(features[rows])], ERAS):
                logs, truth = logarithms(features[era]), inducing[era]
                inputs.append(logs - logs.mean(axis=0))
                labels.append(truth)
                weight.append(each * np.where(truth, 1, truth.sum() / (~truth).sum()))
    eras = np.repeat(np.eye(len(inputs)), [len(era) for era in inputs], axis=0)
    precision = np.r_[np.full(len(FEATURES), 5), np.full(len(inputs), 0.1)]
    regression = PriorLogisticRegression(0, precision**-0.5)
    regression.fit(np.hstack([np.vstack(inputs), eras]), np.concatenate(labels), np.concatenate(weight))
    return np.maximum(regression.coef_[: len(FEATURES)], 0)


def as_toml(model: RiskScale, examples: Iterable[Example]) -> str:
    features = zip(FEATURES, model.scorer.weights, model.typical, strict=True)
    lines = [
        "# Written by `python -m benchmarks.fit_risk_model`.",
        "# log-odds of a later fix = intercept + the sum over features of weight * ln(1 + value / unit)",
        f"intercept = {model.scorer.intercept:.3f}",
        "",
        "# For histories too short to have levels of their own: the tree, the risks at which medium and",
        "# high start, and the risks of these projects' early commits at every fifth percentile.",
        "tree = [",
        *(
            f'  {{ feature = "{FEATURES[cue.feature].name}", threshold = {cue.threshold:g}, '
            f"risky = {str(cue.risky).lower()} }},"
            for cue in model.tree.cues
        ),
        "]",
        f"boundaries = [{model.boundary:.4f}, {model.high_boundary:.4f}]",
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
        *(f'"{example.name}" = "{example.first_commit}"' for example in examples),
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        examples = [read_example(name, open_clone(home, name)) for name in TRAINING]
    SHIPPED.write_text(as_toml(fit_shipped(examples), examples), "utf-8")
    print(SHIPPED.read_text("utf-8"))


if __name__ == "__main__":
    main()
