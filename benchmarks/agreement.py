"""The scan's answers beside git's own. The test suite uses these comparisons too.

As a program, it scans histories of many kinds and compares the owners of some files' lines with `git blame`.
"""

import random
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence

from benchmarks.common import open_clone, print_table
from bot.git.process import text
from bot.history.blame.file_versions import FileVersions
from bot.history.blame.lines import NOBODY
from bot.history.order import FirstParentTree
from bot.history.saved import open_cache
from bot.project.project import Project

VARIED = """
    Alamofire/Alamofire alibaba/fastjson Bash-it/bash-it chardet/chardet chrislgarry/Apollo-11 cobbler/cobbler
    dahlbyk/posh-git DapperLib/Dapper elixir-plug/plug fastai/nbdev fortran-lang/stdlib git-lfs/git-lfs
    github/gitignore google/googletest haskell/aeson jakevdp/PythonDataScienceHandbook jqlang/jq
    jupyter/nbconvert nvie/gitflow PHPMailer/PHPMailer progit/progit2 psf/requests rbenv/rbenv
    rust-lang/rustlings sakura-editor/sakura sinatra/sinatra sorin-ionescu/prezto thoughtbot/dotfiles
    tmux/tmux Unity-Technologies/PostProcessing YosysHQ/picorv32
"""
FILES_COMPARED = 12


def sizes(project: Project, position: int) -> tuple[list[int], list[int]]:
    """NF, LA and LD: ours, and those of `git log --numstat -M`."""
    commit = project.history.commits[position]
    listing = text(project.clone.run("log", "-1", "--numstat", "-M", "--format=", commit.sha))
    rows = [line.replace("-", "0").split("\t") for line in listing.splitlines()]
    theirs = [len(rows), sum(int(row[0]) for row in rows), sum(int(row[1]) for row in rows)]
    files = commit.files
    return [len(files), sum(file.added for file in files), sum(file.deleted for file in files)], theirs


def owners(project: Project, files: Sequence[tuple[str, str]]) -> Iterator[tuple[list[str], list[str]]]:
    """For each (commit, path), the owner of every line: ours, and that of `git blame`."""
    steps = project.history.steps
    step_of = {step.sha: number for number, step in enumerate(steps)}
    with open_cache(project.directory) as cache:
        versions = FileVersions(cache, FirstParentTree([step.parents for step in steps]))
        for sha, path in files:
            version = versions.at(step_of[sha], path, project.clone.run("rev-parse", f"{sha}:{path}"))
            ours = [steps[line & NOBODY].sha for line in versions.lines(version)] if version else []
            blame = text(project.clone.run("blame", "--porcelain", sha, "--", path))
            yield ours, re.findall(r"^([0-9a-f]{40}) \d+ \d+", blame, re.MULTILINE)


def compare(name: str) -> tuple[int, ...]:
    """Commits, merges, those set aside, lines with git's owner, and lines compared."""
    with tempfile.TemporaryDirectory() as home:
        project = open_clone(home, name)
        history = project.history
        listing = text(project.clone.run("grep", "-I", "-l", "-z", "", history.tip)).split("\0")[:-1]
        chosen = random.Random(0).sample(listing, min(FILES_COMPARED, len(listing)))
        pairs = list(owners(project, [(history.tip, each.partition(":")[2]) for each in chosen]))
    return (
        len(history.commits),
        len(history.steps) - len(history.commits),
        sum(bool(step.too_large) for step in history.steps),
        sum(a == b for ours, gits in pairs for a, b in zip(ours, gits, strict=False)),
        sum(len(gits) for _, gits in pairs),
    )


if __name__ == "__main__":
    counts = {name: compare(name) for name in sys.argv[1:] or VARIED.split()}
    counts["All"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    header = ("Repository", "Commits", "Merges", "Set aside", "Lines with equal owner", "Of")
    print_table("Varied histories", header, [(name, *row) for name, row in counts.items()])
