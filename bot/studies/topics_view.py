"""`emblem study topics` and `emblem study types` for a terminal."""

from dataclasses import asdict, astuple
from typing import TYPE_CHECKING

from bot.views.escape import plain
from bot.views.tables import text_table, to_json

if TYPE_CHECKING:  # Each study loads libraries that the other does not need.
    from bot.studies.topics import TopicsStudy
    from bot.studies.types import TypesStudy
    from models.topics.classifiers import Scores

_CAUTION = "These scores measure agreement with the k-means clusters, not with people."


def topics_study_json(study: "TopicsStudy") -> str:
    return to_json({"note": _CAUTION, **asdict(study)})


def topics_study_text(study: "TopicsStudy") -> str:
    repositories = text_table(
        ["repository", "commits", "studied", "k", "k from", "silhouette", "vocabulary cut"],
        [
            [
                plain(one.name, 18),
                one.commits,
                one.commits_studied,
                one.k,
                one.k_from,
                f"{one.silhouette:.3f}",
                f"{one.vocabulary_reduction:.0%}",
            ]
            for one in study.repositories
        ],
    )
    scores = study.classifiers | {"baseline: largest cluster": study.largest_cluster_baseline}
    mean = ", mean over the repositories" if study.coefficient_of_variation else ""
    parts = [
        repositories,
        f"{study.folds}-fold cross-validation, macro averages{mean}\n{_score_table(scores)}",
    ]
    if study.coefficient_of_variation:
        parts.append(f"Coefficient of variation\n{_score_table(study.coefficient_of_variation)}")
    return "\n\n".join([*parts, _CAUTION])


def _score_table(scores: "dict[str, Scores]") -> str:
    rows = [[name, *(f"{value:.3f}" for value in astuple(one))] for name, one in scores.items()]
    return text_table(["classifier", "accuracy", "precision", "recall", "F1"], rows)


def types_study_text(study: "TypesStudy") -> str:
    accuracy = text_table(
        ["method", "accuracy"],
        [
            ["Emblem", f"{study.accuracy:.3f}"],
            ["baseline: keywords alone", f"{study.keyword_accuracy:.3f}"],
            ["baseline: the commonest type", f"{study.commonest_type_accuracy:.3f}"],
        ],
    )
    by_type = text_table(
        ["people said", *study.by_type, "precision", "recall"],
        [
            [name, *study.confusion[name].values(), f"{score.precision:.3f}", f"{score.recall:.3f}"]
            for name, score in study.by_type.items()
        ],
    )
    heading = f"Main types of {study.commits:,} commits, from messages alone. Nothing was fitted on them."
    return f"{heading}\n\n{accuracy}\n\nEmblem's types are the columns.\n{by_type}"
