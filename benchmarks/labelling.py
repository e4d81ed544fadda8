"""The labelling methods against what authors and readers said, and the time an answer takes.

python -m benchmarks.labelling [quality] [habits] [paper] [speed]
"""

import sys
import tempfile
import time
from collections.abc import Iterable
from functools import cache
from statistics import mean, median

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from benchmarks.common import open_clone, print_table
from benchmarks.fit_fix_prior import SOURCES, Source, as_source, fit_table
from benchmarks.label_sources import STUDENT_LABELLED, TYPED, WITH_TRAILERS, read_source
from bot.analysis.session import Session
from bot.store.answers import Verdict
from bot.studies.label_files import LabelledCommits
from bot.studies.labels import LabelStudy, make_labeller, study_labeller
from models.fixes.prior import FIX_THRESHOLD, Prior

FOLDS = 3
# These share authors and history, so they are left out together.
SISTERS = {"spinnaker/orca": "spinnaker/clouddriver", "ovn-org/ovn": "openvswitch/ovs"}
SEEDS = range(3)
TIMED_ANSWERS = 100

_labelled = cache(read_source)


def prior_without(name: str) -> Prior:
    return _prior_without_fold(_fold(name))


def _fold(name: str) -> int:
    return SOURCES.index(SISTERS.get(name, name)) % FOLDS


@cache
def _source(name: str) -> Source:
    return as_source(_labelled(name))


@cache
def _prior_without_fold(fold: int) -> Prior:
    return Prior(fit_table({name: _source(name) for name in SOURCES if _fold(name) != fold}))


def study(name: str, method: str, answers: int, with_diffs: bool = True) -> LabelStudy:
    labelled = _labelled(name)
    examples = [example if with_diffs else example._replace(diff=None) for example in labelled.examples]
    return study_labeller(
        make_labeller(method, examples, prior=prior_without(name)), labelled, answers, False
    )


def quality() -> None:
    variants = {
        "default": ("default", True),
        "default, messages only": ("default", False),
        "keywords": ("keywords", False),
    }
    rows = []
    for title, (method, with_diffs) in variants.items():
        typed, trailed, students = (
            [study(name, method, answers, with_diffs) for name in names]
            for names, answers in ((TYPED, 50), (WITH_TRAILERS, 0), (STUDENT_LABELLED, 300))
        )
        recall = mean(run.checkpoints[0].recall for run in trailed)
        share = mean(float(run.predicted.mean()) for run in trailed)
        rows.append([title, *_first_and_last_f1(typed), recall, share, *_first_and_last_f1(students)])
    header = ["Types, F1 at 0", "at 50", "Fixes: recall", "Called fixes", "Students, F1 at 0", "at 300"]
    print_table("Means over projects, each scored by a prior fitted without it", ["Method", *header], rows)


def _first_and_last_f1(runs: Iterable[LabelStudy]) -> list[float]:
    return np.mean([(run.checkpoints[0].f1, run.checkpoints[-1].f1) for run in runs], axis=0).tolist()


def habits() -> None:
    """Every second commit gets its declaration back, and the others are scored."""
    rows = []
    for title, names in (("Types", TYPED), ("Fixes: lines", WITH_TRAILERS)):
        scores = []
        for name in names:
            labelled = _labelled(name)
            truth, row = labelled.is_fix[1::2], []
            for examples in (labelled.examples, _half_declared(labelled, name in TYPED).examples):
                chances = make_labeller("default", examples, prior=prior_without(name)).probabilities[1::2]
                row += [roc_auc_score(truth, chances), f1_score(truth, chances >= FIX_THRESHOLD)]
            scores.append(row)
        rows.append([title, *np.mean(scores, axis=0).tolist()])
    print_table("Undeclared commits", ["Declared by", "AUC", "F1", "AUC, taught", "F1, taught"], rows)


def _half_declared(labelled: LabelledCommits, by_type: bool) -> LabelledCommits:
    forms = ("chore: {}", "fix: {}") if by_type else ("{}", "{}\n\nFixes: 1234567")
    examples = [
        example if row % 2 else example._replace(message=forms[int(is_fix)].format(example.message))
        for row, (example, is_fix) in enumerate(zip(labelled.examples, labelled.is_fix, strict=True))
    ]
    return LabelledCommits([], examples, labelled.is_fix)


def paper() -> None:
    rows = []
    for name in STUDENT_LABELLED:
        labelled = _labelled(name)
        labellers = (make_labeller("paper", labelled.examples, seed) for seed in SEEDS)
        runs = [study_labeller(each, labelled, len(labelled.examples), stops=True) for each in labellers]
        ends = [run.checkpoints[-1] for run in runs]
        rows.append(
            [
                name,
                mean(point.f1 for run in runs for point in run.checkpoints if point.answers == 300),
                f"{median(run.read_to_target / run.commits for run in runs):.1%}",
                f"{median(len(run.asked) / run.commits for run in runs):.1%}",
                mean(end.recall for end in ends),
                mean(end.false_alarms for end in ends),
                f"{mean(end.estimated_fixes / runs[0].fixes - 1 for end in ends):+.0%}",
            ]
        )
    header = ["Project", "F1 at 300", "Read for 95%", "Stops at", "Recall", "False alarms", "Estimate"]
    print_table(f"The paper's method, over {len(SEEDS)} seeds", header, rows)


def speed() -> None:
    with tempfile.TemporaryDirectory() as home:
        project = open_clone(home, "openvswitch/ovs")
        session = Session(project, "benchmark", keep_going=True)
        to_question: list[float] = []
        question = session.next_question()
        while question and len(to_question) < TIMED_ANSWERS:
            started = time.perf_counter()
            session.answer(question, Verdict.FIX if len(to_question) % 2 else Verdict.NOT_FIX)
            question = session.next_question()
            to_question.append(time.perf_counter() - started)
    print_table(
        f"Seconds from an answer on ovs ({len(project.history.commits)} commits, {len(to_question)} answers)",
        ["Until", "Median", "Slowest"],
        [["New labels, a new risk model and the next question", median(to_question), max(to_question)]],
    )


if __name__ == "__main__":
    for part in (quality, habits, paper, speed):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
