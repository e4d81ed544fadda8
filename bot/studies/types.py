"""Our main types, from messages alone, against the types that people gave."""

from dataclasses import dataclass
from pathlib import Path

from sklearn.metrics import accuracy_score, confusion_matrix, precision_recall_fscore_support

from bot.errors import EmblemError
from bot.sheets import Row, read_rows
from models.fixes.prior import FIX_THRESHOLD, prior_probabilities
from models.fixes.terms import Example
from models.topics.purpose import ADAPTIVE, CORRECTIVE, MAIN_TYPES, PERFECTIVE, purpose
from models.topics.tags import Tagger, Tags


@dataclass(frozen=True)
class TypeScore:
    commits: int
    precision: float
    recall: float


@dataclass(frozen=True)
class TypesStudy:
    commits: int
    accuracy: float
    keyword_accuracy: float
    commonest_type_accuracy: float
    by_type: dict[str, TypeScore]
    confusion: dict[str, dict[str, int]]  # People's type, then ours.


def study_types(path: Path) -> tuple[TypesStudy, list[tuple[str, str]]]:
    """The scores, and each row's sha with our type. Nothing is fitted on the file."""
    rows = read_rows(path, ("sha", "message", "type"))
    if not rows:
        raise EmblemError(f"{path} has no commits under its header")
    truth = [_given_type(row) for row in rows]
    messages = [row["message"] for row in rows]
    tags = list(map(Tagger().tag, messages))
    probabilities = prior_probabilities([Example(message) for message in messages])
    predicted = [
        CORRECTIVE if probability >= FIX_THRESHOLD else purpose(message, found)
        for message, found, probability in zip(messages, tags, probabilities, strict=True)
    ]
    precision, recall, _, given = precision_recall_fscore_support(
        truth, predicted, labels=MAIN_TYPES, zero_division=0
    )
    confusion = confusion_matrix(truth, predicted, labels=MAIN_TYPES).tolist()
    study = TypesStudy(
        commits=len(rows),
        accuracy=accuracy_score(truth, predicted),
        keyword_accuracy=accuracy_score(truth, list(map(_by_keywords, tags))),
        commonest_type_accuracy=given.max() / len(rows),
        by_type={
            name: TypeScore(int(given[n]), precision[n], recall[n]) for n, name in enumerate(MAIN_TYPES)
        },
        confusion={
            name: dict(zip(MAIN_TYPES, confusion[n], strict=True)) for n, name in enumerate(MAIN_TYPES)
        },
    )
    return study, [(row["sha"], name) for row, name in zip(rows, predicted, strict=True)]


def _given_type(row: Row) -> str:
    name = row["type"].lower()
    if name not in MAIN_TYPES:
        raise row.error(f"type is {row['type'][:40]!r}; use corrective, adaptive or perfective")
    return name


def _by_keywords(tags: Tags) -> str:
    """The baseline: the vocabulary with no model."""
    if CORRECTIVE in tags.change or tags.correction:
        return CORRECTIVE
    adds = {"development", "feature addition", "new functionality"}.intersection(tags.change)
    return ADAPTIVE if adds else PERFECTIVE
