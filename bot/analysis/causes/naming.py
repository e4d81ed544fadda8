"""Causes that people name: which commit they mean, and how it replaces SZZ's suspects."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bot.analysis.answers.current import Answers
from bot.analysis.answers.standing import Standing, standing
from bot.analysis.suspects.tracing import Suspect
from bot.history.history import History
from bot.history.records import Commit, Evidence, FileKind
from bot.project.project import Project


def brought_in(project: Project, sha: str) -> list[Commit]:
    """The commit itself or, for a merge, those that it merged."""
    if sha not in project.history.position and (merged := project.clone.find(f"{sha}^2")):
        return [each.commit for each in project.change(f"{sha}^1", merged).commits]
    return [project.commit(sha)]


def likeliest_cause(history: History, fixes: Sequence[Commit], group: Sequence[Commit]) -> Commit:
    """SZZ's choice within the group; or the one whose lines, then whose files, the fix changes most."""
    confidence: dict[int, float] = {}
    rewritten: Counter[int] = Counter()
    for fix in fixes:
        rewritten.update(fix.rewritten)
        if fix.sha in history.position:
            found = history.findings[history.position[fix.sha]]
            confidence |= {link.introducer: link.confidence for link in found.suspected + found.stated}
    paths = {file.path for fix in fixes for file in fix.files}

    def rank(commit: Commit) -> tuple[float, int, int, int]:
        position = history.position.get(commit.sha, -1)
        shared = sum(file.added for file in commit.files if file.path in paths)
        product = sum(file.added for file in commit.files if file.kind == FileKind.PRODUCTION)
        return confidence.get(position, 0), rewritten[position], shared, product

    return max(group, key=rank)


def confirm_suspects(
    project: Project, answers: Answers, fixes: Sequence[str], suspects: Sequence[Suspect]
) -> list[Suspect]:
    history, by_fix = project.history, defaultdict(list)
    for suspect in suspects:
        by_fix[suspect.fix_sha].append(suspect)
    confirmed = []
    for fix in dict.fromkeys(fixes):
        if fix in history.position:
            said = answers.standing.get(history.position[fix], Standing())
        else:
            said = standing(answers.entries.get(fix, ()))
        if not said.cause:
            rejected = {answers.id_now(history, sha) for sha in said.rejected}
            confirmed += [suspect for suspect in by_fix[fix] if suspect.introducer_sha not in rejected]
        elif cause := answers.cause_of(history, said):
            confirmed.append(Suspect(fix, cause, Evidence.CONFIRMED, 1.0))
    return confirmed
