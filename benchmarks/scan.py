"""How fast a scan is, beside PyDriller and beside git printing the same history."""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks.common import Run, clone, open_clone, print_table, run_emblem, run_timed
from bot.analysis.pipeline import sync
from tests.histories import grow
from tests.repos import Repo


def cold_scan(path: Path, runs: int = 1) -> Run:
    """The median run."""
    results = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as home:
            results.append(run_emblem(home, "scan", "--repo", path))
    return sorted(results, key=lambda run: run.seconds)[runs // 2]


def beside_pydriller() -> None:
    with tempfile.TemporaryDirectory() as copy:  # PyDriller writes in the clone's configuration.
        subprocess.run(["git", "clone", "--quiet", "--shared", clone("pallets/flask"), copy], check=True)
        peer = run_timed([sys.executable, "-m", "benchmarks.pydriller_szz", copy]).seconds
    ours = cold_scan(clone("pallets/flask"), runs=5).seconds
    print_table(
        "Cold scan of flask", ("Emblem, s", "PyDriller, s", "Times as fast"), [(ours, peer, peer / ours)]
    )


def beside_git() -> None:
    rows = []
    for name in ("pallets/flask", "openvswitch/ovs", "DPDK/dpdk", "libMesh/libmesh"):
        git = run_timed(["git", "-C", clone(name), "log", "-p", "-U0", "-M"], keep_output=False).seconds
        ours = cold_scan(clone(name))
        rows.append((name, ours.seconds, git, 1.5 * git + 3, round(ours.megabytes)))
    print_table("Cold scan", ("Repository", "Emblem, s", "git log -p, s", "1.5 x git + 3 s", "Peak MB"), rows)


def new_commits() -> None:
    seconds = []
    with tempfile.TemporaryDirectory() as home:
        project = open_clone(home, "openvswitch/ovs")
        for behind in range(50, -1, -10):
            project.branch = f"HEAD~{behind}"
            started = time.perf_counter()
            sync(project)
            seconds.append(time.perf_counter() - started)
    print_table(
        "Ten new commits on ovs, with both models retrained", ("Median of 5, s",), [(median(seconds[1:]),)]
    )


def growth() -> None:
    rows = []
    for commits in (20_000, 200_000):
        with tempfile.TemporaryDirectory() as path:
            # Apart, because a child's peak memory starts from that of its parent.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(grow, Repo(path), commits, seed=0, files=commits // 40, step=900).result()
            run = cold_scan(Path(path))
        rows.append((f"{commits:,}", run.seconds, run.megabytes))
    ratios = ("Ratio", rows[1][1] / rows[0][1], rows[1][2] / rows[0][2])
    print_table("Cold scan of generated histories", ("Commits", "Seconds", "Peak MB"), [*rows, ratios])


if __name__ == "__main__":
    for part in (beside_pydriller, beside_git, growth, new_commits):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
