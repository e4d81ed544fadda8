"""Where the benchmarks find their inputs, and how they time and print."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.project.locate import locate
from bot.project.project import Project
from bot.settings import Settings

CHECKOUT = Path(__file__).parents[1]


def data_file(name: str) -> Path:
    path = Path(os.environ.get("EMBLEM_BENCH_DATA", CHECKOUT / ".bench/data")) / name
    if not path.exists():
        sys.exit(f"{path} is missing. Set EMBLEM_BENCH_DATA; docs/results.md lists the files.")
    return path


def clone(full_name: str) -> Path:
    folder = Path(os.environ.get("EMBLEM_BENCH_CLONES", CHECKOUT / ".bench/clones"))
    path = folder / full_name.partition("/")[2].lower()
    if not path.exists():
        sys.exit(f"{path} is missing. Run: git clone --bare https://github.com/{full_name} {path}")
    return path


def open_clone(home: Path | str, full_name: str) -> Project:
    project = locate(Settings(Path(home), f"sqlite:///{home}/emblem.sqlite"), str(clone(full_name)))
    project.fetch_and_scan()
    return project


@dataclass(frozen=True)
class Run:
    stdout: str
    seconds: float
    megabytes: float  # Peak resident memory of the largest process.


def run_timed(
    command: Sequence[object], environment: Mapping[str, str] = {}, keep_output: bool = True
) -> Run:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=output if keep_output else subprocess.DEVNULL,
            env={**os.environ, **environment},
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        return Run(output.read().decode(), seconds, usage.ru_maxrss / 1024)


def run_emblem(home: Path | str, *args: object) -> Run:
    """The installed command, timed as a whole process."""
    return run_timed([Path(sys.executable).with_name("emblem"), *args], {"EMBLEM_HOME": str(home)})


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{value:.3f}" if isinstance(value, float) else str(value) for value in row)
        print(f"| {' | '.join(cells)} |", flush=True)
