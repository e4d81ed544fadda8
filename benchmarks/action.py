"""The size and time of an install, and the Action's steps on Open vSwitch, cold and with warm caches."""

import subprocess
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import clone, print_table
from tests.action.runner import Run, Runner

NEW_COMMITS = 20  # Landed since the cache was saved.
STEPS = {
    "Restore the caches": ("restore-install", "restore-scan"),
    "Install": ("plan", "install"),
    "Fetch, scan and score": ("score",),
}


def git(directory: Path, *args: str) -> str:
    return subprocess.check_output(["git", "--git-dir", directory, *args], text=True).strip()


def seconds(run: Run) -> list[float]:
    if run.status or "Not scored" in run.summary:
        raise SystemExit(run.log)
    parts = [sum(run.seconds[step] for step in steps) for steps in STEPS.values()]
    return [*parts, sum(parts)]


def measure(scratch: Path) -> None:
    remote = scratch / "openvswitch/ovs.git"
    subprocess.run(
        ["git", "clone", "--quiet", "--bare", "--shared", clone("openvswitch/ovs"), remote], check=True
    )
    head, base, cached = git(remote, "rev-parse", "HEAD", "HEAD~3", f"HEAD~{3 + NEW_COMMITS}").split()
    git(remote, "update-ref", "refs/pull/1/head", head)
    runner = Runner(scratch, scratch.as_uri(), "openvswitch/ovs", installs=True)

    git(remote, "update-ref", "refs/heads/main", cached)
    cold = seconds(runner.run("push", {}, "refs/heads/main"))
    git(remote, "update-ref", "refs/heads/main", base)
    pull = {"pull_request": {"head": {"sha": head}, "base": {"sha": base, "ref": "main"}}}
    warm = [seconds(runner.run("pull_request", pull, "refs/pull/1/merge")) for _ in range(3)]
    print_table(
        f"The Action on ovs, seconds. Warm: 3 commits to score and {NEW_COMMITS} to scan, median of 3",
        ("Step", "Cold", "Warm"),
        zip([*STEPS, "All"], cold, map(median, zip(*warm, strict=True)), strict=True),
    )
    packages = len(list(runner.temp.glob("emblem/venv/lib/*/site-packages/*.dist-info")))
    install, scan = (path.stat().st_size // 10**6 for path in sorted(runner.caches.rglob("emblem-*")))
    print_table(
        "Sizes", ("Packages", "Install, MB", "Mirror, scan and models, MB"), [(packages, install, scan)]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        measure(Path(directory))
