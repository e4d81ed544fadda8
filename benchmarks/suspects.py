"""`emblem suspects` on real failures, each project scored by a ranker fitted without it, and its speed."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.common import clone, data_file, open_clone, print_table, run_emblem
from benchmarks.failures import Kind, frame_lines
from benchmarks.fit_suspects import WITH_SHARED_FAILURES, Trial, fit, trials_of
from benchmarks.named_causes import DPDK, NOT_IN_C, OVN, OVS, RDMA_CORE, SOURCES, scanned_home

LEFT_OUT_TOGETHER = ((OVS, OVN), (DPDK,), (RDMA_CORE,), NOT_IN_C)
BASELINES = {"newest": "Newest commit to a file", "blame": "Blame, top down", "nearness": "Nearness by age"}
BANDS = ((0.0, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 1.01))
LOG_BYTES = 20_000_000
RUNS = 5

Scored = tuple[Trial, np.ndarray]  # With the probability of each candidate.


def accuracy(trials: Sequence[Trial]) -> None:
    scored = []
    for group in LEFT_OUT_TOGETHER:
        ranker = fit(trial for trial in trials if trial.source not in group)
        for trial in (trial for trial in trials if trial.source in group):
            features, fix, _, _, odds_of_none = trial.examples
            scored.append((trial, ranker.confidence(features, np.zeros_like(fix), odds_of_none)))
    shared = [pair for pair in scored if pair[0].is_shared]
    rows = [_row(source, [p for p in shared if p[0].source == source]) for source in WITH_SHARED_FAILURES]
    header = ("Failures", "Count", "Emblem", *BASELINES.values())
    print_table("Cause first / among three: data/failures", header, [*rows, _row("All", shared)])
    rows = [
        _row(
            f"{kind}, {span or 'all'} commits", [p for p in scored if (p[0].kind, p[0].span) == (kind, span)]
        )
        for kind in Kind
        for span in (1000, None)
    ]
    print_table("Cause first / among three: mined failures", header, rows)

    first = np.array(
        [(chance.max(), trial.examples.is_introducer[chance.argmax()]) for trial, chance in scored]
    )
    bands = [first[(low <= first[:, 0]) & (first[:, 0] < high)] for low, high in BANDS]
    means = [(len(band), *band.mean(axis=0).tolist()) for band in bands]
    print_table("Calibration of the first suspect", ("Searches", "Mean probability", "Share right"), means)


def _row(name: str, scored: Sequence[Scored]) -> tuple[object, ...]:
    ours = [trial.examples.is_introducer[np.argsort(-chance)[:3]].tolist() for trial, chance in scored]
    rankings = [ours, *([trial.baselines[key] for trial, _ in scored] for key in BASELINES)]
    shares = (np.mean([(hits[0], any(hits)) for hits in ranking], axis=0) for ranking in rankings)
    return name, len(scored), *(f"{first:.3f} / {among:.3f}" for first, among in shares)


def speed(home: str) -> None:
    history = open_clone(home, DPDK).history
    entry = json.loads(data_file("failures/dpdk.json").read_text())[-1]
    trace = frame_lines(history.commits[history.position[entry["fix"]]].message)
    line = "2026-03-01T10:20:30.1234567Z \x1b[1mlib/eal/file{0}.c:{0}:1:\x1b[0m warning: unused 'x' [-Wall]\n"
    noise = "".join(map(line.format, range(LOG_BYTES // 2 // len(line))))
    inputs = {"A trace": trace, "A 20 MB log": f"{noise}{trace}\n{noise}"}
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, text in inputs.items():
            (path := Path(folder, "failure.txt")).write_text(text)
            for scope in (("--good", entry["good"]), ()):
                options = ("--repo", clone(DPDK), "--bad", entry["bad"], *scope)
                runs = [run_emblem(home, "suspects", path, *options) for _ in range(RUNS)]
                rows.append((name, "1,000" if scope else "all", median(run.seconds for run in runs)))
    print_table("A warm `emblem suspects` on dpdk", ("Input", "Commits searched", "Seconds"), rows)


if __name__ == "__main__":
    with scanned_home() as scratch:
        accuracy([trial for source in SOURCES for trial in trials_of(scratch, source)])
        speed(scratch)
