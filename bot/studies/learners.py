"""The experiment of Tu, Yu and Menzies: train on one release, test on the next, and rank the learners."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bot.analysis.kamei import FEATURE_NAMES
from bot.errors import EmblemError
from bot.studies.releases import Releases
from models.evaluation.metrics import g_score, popt20
from models.evaluation.scott_knott import scott_knott
from models.risk.learners import RIVALS, rival_verdicts, tree_verdicts

ADDED, DELETED = FEATURE_NAMES.index("la"), FEATURE_NAMES.index("ld")
FEWEST_OF_A_CLASS = 2  # SMOTE draws a line between two.
RESAMPLES = 20

Entrant = tuple[str, str]  # A label source and a learner.
# By measure, each entrant's result on one test release: on all of it, then on each resample of it.
Trial = dict[str, dict[Entrant, np.ndarray]]


@dataclass(frozen=True)
class ProjectResult:
    """One project's result in a contest."""

    project: str
    releases: int
    mean: dict[str, float]
    wins: dict[str, int]  # Test releases in which the entrant has Scott-Knott rank 1.

    @property
    def top(self) -> list[str]:
        return [name for name, wins in self.wins.items() if wins == max(self.wins.values())]


@dataclass(frozen=True)
class Contest:
    title: str
    measure: str
    entrants: list[str]
    standings: list[ProjectResult]

    def mean(self, entrant: str) -> float:
        return float(np.mean([standing.mean[entrant] for standing in self.standings]))

    def projects_won(self, entrant: str) -> int:
        return sum(entrant in standing.top for standing in self.standings)


def compare_learners(
    projects: Sequence[Releases], seed: int = 0, progress: Callable[[int, int], None] | None = None
) -> list[Contest]:
    pairs = [(index, pair) for index, project in enumerate(projects) for pair in _usable_pairs(project)]
    trials: list[list[Trial]] = [[] for _ in projects]
    for done, (index, pair) in enumerate(pairs, 1):
        trials[index].append(_trial(projects[index], *pair, seed))
        if progress:
            progress(done, len(pairs))
    contests = []
    for title, measure, entrants in _contests():
        sources = {source for source, _ in entrants.values()}
        standings = [
            _result(project.name, [trial[measure] for trial in its_trials], entrants, seed)
            for project, its_trials in zip(projects, trials, strict=True)
            if project.labels.keys() >= sources
        ]
        if standings:
            contests.append(Contest(title, measure, list(entrants), standings))
    return contests


def _contests() -> list[tuple[str, str, dict[str, Entrant]]]:
    contests = []
    for measure, baselines in (("g", ("tuned_tree", "lines_added")), ("popt20", ("smallest_first",))):
        tree = f"tree_{measure}"

        def field(source: str, *others: str, tree: str = tree) -> dict[str, Entrant]:
            return {"tree": (source, tree)} | {name: (source, name) for name in (*RIVALS, *others)}

        contests += [
            ("The paper's learners, on EMBLEM labels", measure, field("emblem")),
            ("Label sources, with the tree", measure, {s: (s, tree) for s in ("keyword", "emblem")}),
            *(
                (f"All learners, on {name} labels", measure, field(name.lower(), *baselines))
                for name in ("keyword", "EMBLEM", "human")
            ),
        ]
    return contests


def _usable_pairs(project: Releases) -> list[tuple[np.ndarray, np.ndarray]]:
    def has_both_classes(rows: np.ndarray) -> bool:
        counts = [np.bincount(labels.inducing[rows], minlength=2) for labels in project.labels.values()]
        return bool(np.min(counts) >= FEWEST_OF_A_CLASS)

    releases = [np.flatnonzero(project.release == number) for number in np.unique(project.release)]
    pairs = [pair for pair in pairwise(releases) if all(map(has_both_classes, pair))]
    if not pairs:
        raise EmblemError(
            f"{project.name} has {len(releases)} release(s), and the study needs two in a row "
            "that each hold inducing and clean commits"
        )
    return pairs


def _trial(project: Releases, train: np.ndarray, test: np.ndarray, seed: int) -> Trial:
    effort = np.abs(project.features[test][:, [ADDED, DELETED]]).sum(axis=1)
    # Trees are deterministic, so the spread that Scott-Knott needs comes from resampling the test release.
    samples = [
        np.arange(len(test)),
        *np.random.default_rng(seed).integers(len(test), size=(RESAMPLES, len(test))),
    ]
    trial: Trial = {"g": {}, "popt20": {}}
    for source, labels in project.labels.items():
        features = np.column_stack([project.features, labels.fix])
        data = (features[train], labels.inducing[train], features[test])
        verdicts = tree_verdicts(*data, ADDED, DELETED) | rival_verdicts(*data, seed)
        verdicts["smallest_first"] = np.ones(len(test), dtype=bool)
        truth = project.labels.get("human", labels).inducing[test]
        for learner, flagged in verdicts.items():
            g, found = np.nan_to_num(
                [(g_score(truth[s], flagged[s]), popt20(truth[s], flagged[s], effort[s])) for s in samples]
            ).T
            trial["g"][source, learner], trial["popt20"][source, learner] = g, found
    return trial


def _result(
    project: str, trials: list[dict[Entrant, np.ndarray]], entrants: dict[str, Entrant], seed: int
) -> ProjectResult:
    ranks = [scott_knott({name: trial[key][1:] for name, key in entrants.items()}, seed) for trial in trials]
    return ProjectResult(
        project,
        len(trials),
        mean={name: float(np.mean([trial[key][0] for trial in trials])) for name, key in entrants.items()},
        wins={name: sum(rank[name] == 1 for rank in ranks) for name in entrants},
    )
