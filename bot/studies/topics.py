"""The published comparison of classifiers, on repositories' own clusters."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from bot.analysis.pipeline import Pipeline
from bot.analysis.topics.themes import why_no_themes
from bot.errors import EmblemError
from bot.project.project import Project
from models.topics.classifiers import FOLDS, Scores, cross_validate, score
from models.topics.themes import VocabularySizes

MOST_COMMITS = 5000  # A larger history is sampled, which keeps seventy fits to about a minute.


@dataclass(frozen=True)
class RepositoryStudy:
    name: str
    commits: int
    commits_studied: int
    k: int
    k_from: str
    silhouette: float
    vocabulary: VocabularySizes
    vocabulary_reduction: float
    classifiers: dict[str, Scores]
    largest_cluster_baseline: Scores


@dataclass(frozen=True)
class TopicsStudy:
    folds: int
    classifiers: dict[str, Scores]  # The mean over the repositories.
    largest_cluster_baseline: Scores
    coefficient_of_variation: dict[str, Scores] | None
    repositories: list[RepositoryStudy]


def study_repository(project: Project, progress: Callable[[int, int], None]) -> RepositoryStudy:
    model = Pipeline(project).theme_model.get().model
    if model is None:
        raise EmblemError(f"{project.repository.name}: {why_no_themes(len(project.history.commits))}")
    commits = project.history.commits
    sample = np.sort(np.random.default_rng(0).permutation(len(commits))[:MOST_COMMITS])
    messages = [commits[position].message for position in sample]
    labels, _ = model.place(messages)
    sizes = np.bincount(labels)
    if np.count_nonzero(sizes > 1) < 2 or sizes.max() < FOLDS:
        raise EmblemError(f"{project.repository.name}: its clusters are too small for {FOLDS} folds")
    matrix = model.tf_idf(messages)
    return RepositoryStudy(
        name=project.repository.name,
        commits=len(commits),
        commits_studied=len(messages),
        k=len(model.themes),
        k_from=model.k_from,
        silhouette=model.silhouette,
        vocabulary=model.vocabulary,
        vocabulary_reduction=model.vocabulary.reduction,
        classifiers=cross_validate(matrix, labels, progress),
        largest_cluster_baseline=score(labels, np.full_like(labels, sizes.argmax())),
    )


def combine(studies: Sequence[RepositoryStudy]) -> TopicsStudy:
    by_classifier = {name: [study.classifiers[name] for study in studies] for name in studies[0].classifiers}
    variation = {name: _variation(scores) for name, scores in by_classifier.items() if len(scores) > 1}
    return TopicsStudy(
        folds=FOLDS,
        classifiers={name: _mean(scores) for name, scores in by_classifier.items()},
        largest_cluster_baseline=_mean([study.largest_cluster_baseline for study in studies]),
        coefficient_of_variation=variation or None,
        repositories=list(studies),
    )


def _mean(scores: Sequence[Scores]) -> Scores:
    return Scores(*np.mean(list(map(astuple, scores)), axis=0).tolist())


def _variation(scores: Sequence[Scores]) -> Scores:
    table = np.array(list(map(astuple, scores)))
    return Scores(*(table.std(axis=0, ddof=1) / table.mean(axis=0)).tolist())
