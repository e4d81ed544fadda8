"""Answers about a pull request as a whole: which commits they settle, and how they reach its squash."""

from bot.analysis.answers.current import Answers
from bot.analysis.answers.recording import Statement, append, new_answers
from bot.analysis.answers.rewrites import trace
from bot.analysis.answers.standing import ABOUT_CAUSE, WITHDRAWS, Standing, in_force, standing
from bot.analysis.labels.verdicts import fix_carriers
from bot.analysis.snapshot import Snapshot
from bot.history.change import Change
from bot.history.history import History
from bot.project.project import Project
from bot.store.answers import Answer, Verdict

CARRIED = "carried"  # The source of an answer that a pull request's squash took over.
_ABOUT_THE_FIX = ABOUT_CAUSE | {Verdict.FIX}
_TAKES_BACK = (Verdict.NOT_FIX, Verdict.UNDO, Verdict.UNDO_CAUSE)


def record_change_answer(
    project: Project, snapshot: Snapshot, change: Change, statement: Statement, pull: int = 0
) -> None:
    """That it is a fix settles the commits that carry the fix. Anything else is true of all of them."""
    commits = [each.commit for each in change.commits]
    if commits and statement.verdict in _ABOUT_THE_FIX:
        commits = fix_carriers(snapshot, commits)
    new = [answer._replace(pull=pull or None) for answer in new_answers(project, commits, statement)]
    if new and pull and statement.verdict in _TAKES_BACK:
        # Commits that a force push replaced would otherwise still speak for the squash.
        earlier = {entry.answer.sha: entry.answer.trace for entry in snapshot.answers.pull_entries(pull)}
        replaced = earlier.keys() - {answer.sha for answer in new}
        new += [new[0]._replace(sha=sha, trace=earlier[sha]) for sha in sorted(replaced)]
    if statement.verdict in (Verdict.UNDO, Verdict.UNDO_CAUSE):
        # Where its author said nothing, an undo would withdraw other people's answers.
        new = [undo for undo in new if _withdraws_own(snapshot.answers, undo)] or new
    append(project, new, statement.request_id)


def change_standing(history: History, answers: Answers, change: Change, pull: int = 0) -> Standing:
    """A pull request is a fix if one of its commits is, and is otherwise answered once all of them are."""
    parts = answers.standing_about(history, [each.commit for each in change.commits])
    if pull and not any(part.answer for part in parts):  # All of its commits may have been replaced.
        whole = standing(answers.pull_entries(pull))
        parts = [whole] if whole.answer else parts
    given = [part.answer for part in parts if part.answer]
    fixes = [answer for answer in given if answer.verdict == Verdict.FIX]
    skips = [answer for answer in given if answer.verdict == Verdict.SKIP]
    return Standing(
        answer=_latest(fixes or skips or given) if fixes or len(given) == len(parts) else None,
        cause=_latest([part.cause for part in parts if part.cause]),
        rejected=tuple(sha for part in parts for sha in part.rejected),
        is_cause_skipped=any(part.is_cause_skipped for part in parts),
    )


def change_verdict(history: History, answers: Answers, change: Change, pull: int = 0) -> Verdict | None:
    return change_standing(history, answers, change, pull).verdict


def carry_answer(project: Project, answers: Answers, change: Change, landed_sha: str, pull: int = 0) -> None:
    """Give a merged pull request's answer and cause to its squash, which may be too changed to recognise."""
    history = project.history
    position = history.position.get(landed_sha)
    if position is None:  # A merge commit: the answered commits themselves have landed.
        return
    landed = history.commits[position]
    if any(
        (each.commit.authored, each.commit.subject) == (landed.authored, landed.subject)
        for each in change.commits
    ):
        return  # Rebased, so each commit keeps its own answer.
    said, current = (
        change_standing(history, answers, change, pull),
        answers.standing.get(position, Standing()),
    )
    carried: list[Answer] = []
    for new, old, undo in (
        (said.cause, current.cause, Verdict.UNDO_CAUSE),
        (said.answer, current.answer, Verdict.UNDO),
    ):
        if new and not (old and old.at >= new.at):
            carried.append(new)
        elif not new and old and old.source == CARRIED:
            carried += new_answers(project, [landed], Statement(undo, old.by, CARRIED))
    if carried:
        own = trace(project.clone, history, landed)
        # A fix that only its cause implies must go when the cause is withdrawn.
        kept = [a for a in carried if not (a.verdict == Verdict.FIX and said.cause and a.at == said.cause.at)]
        append(project, [a._replace(sha=landed_sha, source=CARRIED, trace=own, pull=None) for a in kept])


def _withdraws_own(answers: Answers, undo: Answer) -> bool:
    """The undo itself is in the log already if its job is being repeated."""
    before = [entry for entry in answers.entries.get(undo.sha, ()) if entry.answer[:5] != undo[:5]]
    return any(said.by == undo.by and said.verdict in WITHDRAWS[undo.verdict] for _, said in in_force(before))


def _latest(answers: list[Answer]) -> Answer | None:
    return max(answers, key=lambda answer: answer.at, default=None)
