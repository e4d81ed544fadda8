"""SZZ against the introducers that developers named, and line ownership against git."""

import csv
import json
import random

from benchmarks.agreement import owners, sizes
from benchmarks.common import clone, data_file, open_clone, print_table, run_emblem
from benchmarks.fit_introducers import LEFT_OUT, Source, fit, load
from benchmarks.named_causes import DPDK, SOURCES, scanned_home
from bot.history.szz.candidates import find_candidates
from bot.history.szz.links import likeliest
from models.introducers.ranker import Ranker, Weights, shipped_ranker

SAMPLE = 200
# These are scored by rankers fitted on the rest.
ALSO_LEFT_OUT = (DPDK, "element-hq/synapse", "cilium/tetragon", "swaywm/sway", "swaywm/wlroots")
CONFIDENCE_BANDS = ((0.0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01))


def accuracy(home: str) -> None:
    rows = []
    outcomes: list[tuple[float, bool]] = []
    for name in ("openvswitch/ovs", "getpatchwork/patchwork"):
        path = data_file(f"introducers/{name.partition('/')[2]}.json")
        entries = json.loads(path.read_text())
        truth = {(entry["fix_commit_hash"], sha) for entry in entries for sha in entry["bug_commit_hash"]}
        for method in ("default", "basic"):
            options = ("--repo", clone(name), "--fixes", path, "--method", method, "--ignore-stated")
            links = list(csv.DictReader(run_emblem(home, "szz", *options).stdout.splitlines()))
            right = [(link["fix_sha"], link["introducer_sha"]) in truth for link in links]
            scores = (
                sum(right) / len(links),
                sum(right) / len(truth),
                2 * sum(right) / (len(links) + len(truth)),
            )
            rows.append((name, len(entries), method, *scores))
            if method == "default":
                outcomes += zip([float(link["confidence"]) for link in links], right, strict=True)
    print_table(
        "SZZ with --ignore-stated", ("Repository", "Fixes", "Method", "Precision", "Recall", "F1"), rows
    )
    bands = [[pair for pair in outcomes if low <= pair[0] < high] for low, high in CONFIDENCE_BANDS]
    means = [(len(band), *(sum(column) / len(band) for column in zip(*band, strict=True))) for band in bands]
    print_table("Calibration of SZZ links", ("Links", "Mean confidence", "Share right"), means)


def left_out(home: str) -> None:
    sources = {name: load(home, name) for name in SOURCES}
    shipped = shipped_ranker(Weights.SHORTLIST), shipped_ranker(Weights.FIX)
    rows = [_scores(sources[name], *shipped) for name in LEFT_OUT]
    refitted = fit(source for name, source in sources.items() if name not in ALSO_LEFT_OUT)
    rows += [_scores(sources[name], *refitted) for name in ALSO_LEFT_OUT]
    header = ("Repository", "Pairs", "Cause is a candidate", "Precision", "Recall", "F1", "F1 of plain blame")
    print_table("SZZ on projects left out of fitting", header, rows)


def _scores(source: Source, shortlist: Ranker, ranker: Ranker) -> tuple[object, ...]:
    truth = {(fix, cause) for fix, causes in source.named.items() for cause in causes}
    candidates: set[tuple[int, int]] = set()
    links = set()
    for batch in find_candidates(source.clues, sorted(source.named), shortlist.scores):
        candidates.update(zip(batch.fix.tolist(), batch.introducer.tolist(), strict=True))
        links |= {
            (link.fix, link.introducer)
            for link in likeliest(batch, ranker.confidence(batch.features, batch.fix))
        }
    right = len(links & truth)
    f1s = [2 * len(found & truth) / (len(found) + len(truth)) for found in (links, source.blamed)]
    return (
        source.name,
        len(truth),
        len(candidates & truth) / len(truth),
        right / len(links),
        right / len(truth),
        *f1s,
    )


def agreement(home: str) -> None:
    rows = []
    for name in ("pallets/flask", "openvswitch/ovs"):
        project = open_clone(home, name)
        commits = project.history.commits
        sample = random.Random(0).sample(range(len(commits)), SAMPLE)
        equal = sum(ours == gits for ours, gits in (sizes(project, position) for position in sample))
        edited = (
            [(commits[p].sha, f.path) for f in commits[p].files if f.hunks and f.status != "D"]
            for p in sample
        )
        same = lines = 0
        for ours, gits in owners(project, [files[0] for files in edited if files]):
            same += sum(a == b for a, b in zip(ours, gits, strict=False))
            lines += len(gits)
        rows.append((name, f"{equal} of {SAMPLE}", f"{same:,} of {lines:,}"))
    print_table(
        "Agreement with git", ("Repository", "Commits with equal NF, LA, LD", "Lines with equal owner"), rows
    )


if __name__ == "__main__":
    with scanned_home() as scratch:
        accuracy(scratch)
        left_out(scratch)
        agreement(scratch)
