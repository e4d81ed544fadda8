"""The three labelling methods against people's labels, and the time an answer takes.

python -m benchmarks.labelling [quality] [speed]
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from statistics import mean, median

import numpy as np

from benchmarks.common import data_file, open_clone, print_table
from benchmarks.fit_fix_prior import (
    HUMAN_LABELLED,
    conventional_commits,
    declared_sources,
    fit_table,
    human_source,
)
from bot.analysis.session import Session
from bot.store.answers import Verdict
from bot.studies.label_files import LabelledCommits, read_labelled
from bot.studies.labels import LabelStudy, make_labeller, study_labeller
from models.fixes.prior import Prior, shipped_prior
from models.fixes.terms import Example

ANSWERS = (0, 20, 50, 100, 300)
SEEDS = range(3)
# In no source of the prior. Its declared types are hidden from the model and play the person.
DECLARING = ("angular/components", "ef620d83d552", 4000)
TIMED_ANSWERS = 100


def studies(labelled: LabelledCommits, prior: Prior) -> Iterator[tuple[str, list[LabelStudy]]]:
    examples, budget = labelled.examples, ANSWERS[-1]
    for name, shown in (
        ("default", examples),
        ("default, messages only", [Example(e.message) for e in examples]),
    ):
        yield (
            name,
            [study_labeller(make_labeller("default", shown, prior=prior), labelled, budget, stops=False)],
        )
    papers = [make_labeller("paper", examples, seed) for seed in SEEDS]
    yield "paper", [study_labeller(paper, labelled, len(examples), stops=True) for paper in papers]
    yield "keywords", [study_labeller(make_labeller("keywords", examples), labelled, 0, stops=True)]


def f1_by_answers(runs: list[LabelStudy]) -> list[float]:
    return [
        mean([p.f1 for p in run.checkpoints if p.answers <= count][-1] for run in runs) for count in ANSWERS
    ]


def effort(runs: list[LabelStudy]) -> list[object]:
    stops = [run.stopping_point / run.commits for run in runs if run.stopping_point]
    return [
        f"{median(run.read_to_target / run.commits for run in runs):.1%}",
        f"{median(stops):.1%}" if stops else "-",
        *(
            mean(getattr(run.checkpoints[-1], name) for run in runs)
            for name in ("recall", "false_alarms", "f1")
        ),
        f"{mean(run.checkpoints[-1].estimated_fixes / run.fixes - 1 for run in runs):+.0%}",
        mean(run.checkpoints[-1].brier for run in runs),
    ]


def quality() -> None:
    declared, results = declared_sources(), {}
    for project in HUMAN_LABELLED:
        others = [human_source(name) for name in HUMAN_LABELLED if name != project]
        labelled = read_labelled(data_file(f"fix-labels/{project}.csv.gz"))
        for method, runs in studies(labelled, Prior(fit_table(others, declared))):
            results[method, project] = runs

    rows = []
    for method in dict.fromkeys(method for method, _ in results):
        scores = {project: f1_by_answers(results[method, project]) for project in HUMAN_LABELLED}
        scores["mean"] = np.mean(list(scores.values()), axis=0).tolist()
        rows += [[method, project, *values] for project, values in scores.items()]
    header = ["Method", "Project", *map(str, ANSWERS)]
    print_table("F1 by answers; each project's prior is fitted without it", header, rows)
    print_table(
        f"Where each run ends: default at {ANSWERS[-1]} answers, paper by its rule",
        [
            "Method",
            "Project",
            "Read for 95%",
            "Stops at",
            "Recall",
            "False alarms",
            "F1",
            "Estimate",
            "Brier",
        ],
        [[*key, *effort(runs)] for key, runs in results.items()],
    )

    examples, is_fix = conventional_commits(*DECLARING)
    labelled = LabelledCommits([], examples, np.array(is_fix))
    rows = []
    for method in ("default", "paper", "keywords"):
        labeller = make_labeller(method, examples, prior=shipped_prior())
        rows.append(
            [method, DECLARING[0], *f1_by_answers([study_labeller(labeller, labelled, ANSWERS[-1], False)])]
        )
    print_table(f"F1 against the types that authors declared on {len(examples)} commits", header, rows)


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
    for part in (quality, speed):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
