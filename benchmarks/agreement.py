"""The scan's answers beside git's own, commit by commit. The test suite uses these comparisons too."""

import re
from collections.abc import Iterator, Sequence

from bot.git.process import text
from bot.history.blame.file_versions import FileVersions
from bot.history.blame.lines import NOBODY
from bot.history.order import FirstParentTree
from bot.history.saved import open_cache
from bot.project.project import Project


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
