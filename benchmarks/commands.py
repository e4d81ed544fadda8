"""Every command as a whole process, on two repositories that nothing was fitted or tuned on."""

import tempfile
from pathlib import Path
from statistics import median

from benchmarks.common import clone, print_table, run_emblem

FAILURES = {
    "spf13/cobra": "panic: nil map\n\ngoroutine 1 [running]:\nmain.f()\n\t/src/cobra/command.go:1000 +0x1d\n",
    "rubocop/rubocop": "/src/lib/rubocop/runner.rb:120:in 'run': undefined method for nil (NoMethodError)\n",
}
REPOSITORIES = tuple(FAILURES)
# In this order, so that each first run finds only what the commands above it left.
COMMANDS = (
    "scan",
    "report",
    "risk HEAD~3..HEAD",
    "explain {sha}",
    "suspects {failure}",
    "labels set {sha} fix",
    "labels import {answers}",
    "labels export",
    "commits",
    "szz",
    "backtest",
    "topics",
    "report --format html",
)


def timings(name: str) -> list[str]:
    cells = []
    with tempfile.TemporaryDirectory() as home:
        answers, shas = Path(home, "answers.csv"), [""] * 4
        failure = Path(home, "failure.txt")
        failure.write_text(FAILURES[name])
        for command in COMMANDS:
            seconds = []
            for run in range(4):
                if command.startswith("labels import"):
                    answers.write_text("sha,is_fix\n" + "".join(f"{sha},{run % 2}\n" for sha in shas))
                words = command.format(sha=shas[run], answers=answers, failure=failure).split()
                seconds.append(run_emblem(home, *words, "--repo", clone(name)).seconds)
            cells.append(f"{seconds[0]:.2f} / {median(seconds[1:]):.2f}")
            if command == "scan":
                rows = run_emblem(home, "commits", "--repo", clone(name)).stdout.splitlines()
                shas = [row.partition(",")[0] for row in rows[-50:]]
    return cells


if __name__ == "__main__":
    columns = [timings(name) for name in REPOSITORIES]
    print_table(
        "Seconds, first run / later runs", ("Command", *REPOSITORIES), zip(COMMANDS, *columns, strict=True)
    )
    with tempfile.TemporaryDirectory() as scratch:
        helps = [run_emblem(scratch, "--help").seconds for _ in range(5)]
    print_table("emblem --help", ("Median of 5, s",), [(median(helps),)])
