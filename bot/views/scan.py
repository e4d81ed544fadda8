"""What a scan found, for a terminal."""

from textwrap import fill

from bot.analysis.snapshot import Snapshot
from bot.views.escape import plain
from bot.views.tables import WIDTH
from models.text import counted

SET_ASIDE_LISTED = 5


def scan_text(snapshot: Snapshot) -> str:
    commits, labels = snapshot.history.commits, snapshot.labels
    merges, fixes = len(snapshot.history.steps) - len(commits), int(labels.is_fix.sum())
    name = plain(snapshot.repository.name)
    lines = [
        f"{name}: {counted(len(commits), 'commit')} and {counted(merges, 'merge')}",
        f"  {counted(fixes, 'bug fix', 'bug fixes')} ({counted(len(labels.answers), 'answer')} given)",
        f"  {counted(int(snapshot.risk.outcomes.inducing.sum()), 'commit')} suspected of causing one",
    ]
    if set_aside := [
        (commit.sha, file.path) for commit in commits for file in commit.files if file.set_aside
    ]:
        lines.append(f"  {counted(len(set_aside), 'file change')} set aside as too large to read, lately:")
        lines += [f"    {sha[:7]} {plain(path, 66)}" for sha, path in set_aside[-SET_ASIDE_LISTED:]]
    if too_large := [step for step in snapshot.history.steps if step.too_large]:
        lines.append(f"  {counted(len(too_large), 'commit')} set aside as too large to read, lately:")
        lines += [f"    {step.sha[:7]} {step.too_large}" for step in too_large[-SET_ASIDE_LISTED:]]
    return "\n".join([*lines, *(fill(note, WIDTH) for note in snapshot.risk.notes)])
