"""The risk score against the better size baseline, the paper's experiment, and the time of `emblem risk`."""

import statistics
import tempfile
from collections import Counter, defaultdict
from typing import Any

import numpy as np

from benchmarks.common import clone, data_file, open_clone, print_table, run_emblem
from bot.analysis.pipeline import Pipeline, retrain
from bot.analysis.risk.backtest import backtest
from bot.analysis.risk.check import assess
from bot.project.project import Project
from models.evaluation.metrics import calibration_error
from models.evaluation.rankings import Evaluation
from models.risk.scale import Level

# None of these had a part in choosing the features or fitting the shipped model.
HELD_OUT = (
    "openvswitch/ovs",
    "getpatchwork/patchwork",
    "riscv-software-src/opensbi",
    "open-mesh-mirror/batman-adv",
    "thom311/libnl",
    "cilium/tetragon",
    "swaywm/wlroots",
)
ORDINARY = "pallets/flask"
PAPER_PROJECTS = (
    "abinit",
    "amber",
    "hoomd",
    "lammps",
    "libmesh",
    "mdanalysis",
    "pcmsolver",
    "rmg-py",
    "xenon",
)
PULL_REQUEST_LENGTHS = ((1, 1), (2, 3), (4, 50))
PULL_REQUESTS_EACH = 60


def against_size(home: str) -> None:
    rows: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
    for name in (*HELD_OUT, ORDINARY):
        pipeline = Pipeline(open_clone(home, name))
        for evaluation in backtest(pipeline.snapshot(), pipeline.kamei.get()).evaluations:
            rows[evaluation.truth].append((name, evaluation.inducing, *_figures(evaluation)))
    header = ["Repository", "Inducing", "AUC", "Lines added", "Product lines", "Gain", "Paper's tree"]
    header += ["Top 20%", "By size", "Flagged"]
    for truth, found in rows.items():
        unseen = [row for row in found if row[0] in HELD_OUT]
        mean = (f"Mean of {len(unseen)}", "", *np.mean([row[2:] for row in unseen], axis=0).tolist())
        extra = ["Calibration error"] if truth == "labels" else []
        print_table(f"Backtest against {truth}", header + extra, [*unseen, mean, *found[len(unseen) :]])


def _figures(evaluation: Evaluation) -> list[float]:
    ours, tree = evaluation.measures["emblem"], evaluation.measures["paper_tree"]
    sizes = [evaluation.measures[name] for name in ("lines_added", "product_lines_added")]
    aucs, rate = [size.auc for size in sizes], evaluation.inducing / evaluation.commits
    flagged = rate * ours.recall + (1 - rate) * ours.false_alarms
    figures = [
        ours.auc,
        *aucs,
        ours.auc - max(aucs),
        tree.auc,
        ours.top20,
        max(s.top20 for s in sizes),
        flagged,
    ]
    return figures + ([calibration_error(evaluation.calibration)] if evaluation.calibration else [])


def pull_request_levels(project: Project) -> None:
    snapshot, steps = retrain(project), project.history.steps
    merges = [step for step in steps if step.on_main_line and step.is_merge and step.pull_request]
    rows = []
    for fewest, most in PULL_REQUEST_LENGTHS:
        chosen = [step for step in merges if fewest <= step.count - step.branch_start <= most]
        changes = (
            project.change(*(steps[p].sha for p in step.parents[:2])) for step in chosen[-PULL_REQUESTS_EACH:]
        )
        levels = Counter(assess(snapshot, change).level for change in changes)
        rows.append([f"{fewest} to {most}", *(levels[level] for level in Level)])
    print_table(f"Levels of the latest merged pull requests of {ORDINARY}", ["Commits", *Level], rows)


def warm_risk(home: str) -> None:
    runs = [run_emblem(home, "risk", "HEAD~3..HEAD", "--repo", clone(ORDINARY)) for _ in range(8)]
    seconds = statistics.median(run.seconds for run in runs[1:])
    print_table("Warm `emblem risk HEAD~3..HEAD`", ["Repository", "Median seconds"], [[ORDINARY, seconds]])


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        against_size(home)
        pull_request_levels(open_clone(home, ORDINARY))
        warm_risk(home)
        files = [data_file(f"releases/{name}.csv.gz") for name in PAPER_PROJECTS]
        print(f"\n```\n{run_emblem(home, 'study', 'learners', *files).stdout}```")


if __name__ == "__main__":
    main()
