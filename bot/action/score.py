"""The Action's main step: fetch, learn, score, and tell the runner."""

from dataclasses import dataclass, field

from bot.action.bootstrap import set_outputs, work_directory
from bot.action.event import Target, read_target
from bot.action.history import load_answers, open_mirror
from bot.action.workflow import annotate, commands_stopped, publish
from bot.analysis.pipeline import retrain
from bot.analysis.risk.check import ChangeRisk, assess
from bot.errors import EmblemError
from bot.history.change import Change
from bot.project.base import config_error_after
from bot.project.project import Project
from bot.views.escape import plain
from bot.views.github.checks import Content, check, ignored_check, risk_check


@dataclass
class Outcome:
    is_scanned: bool = False
    has_failed: bool = False
    check: Content | None = None
    result: ChangeRisk | None = None
    warnings: list[str] = field(default_factory=list)


def run(fail_on: str, answers: str, token: str) -> int:
    """The exit status. A change that cannot be scored fails only a step that is meant as a gate."""
    outcome = Outcome()
    with commands_stopped():
        try:
            _score(outcome, read_target(), answers, token)
        except EmblemError as error:
            outcome.has_failed = True
            outcome.warnings.append(f"Not scored: {error}")
            outcome.check = check(
                "neutral", "", "Not scored, which says nothing about its risk. The log says why."
            )
    for warning in outcome.warnings:
        annotate("warning", plain(warning), title="Emblem")
    if outcome.check:
        publish(outcome.check)
    result = outcome.result
    level, risk = (str(result.level), f"{result.risk:.6f}") if result else ("", "")
    set_outputs({"level": level, "risk": risk, "scanned": str(outcome.is_scanned).lower()})
    if fail_on != "never" and result and level in (fail_on, "high"):
        annotate("error", f"The risk is {level}, and fail-on is {fail_on}.", title="Emblem")
        return 1
    return 2 if fail_on != "never" and outcome.has_failed else 0


def _score(outcome: Outcome, target: Target, answers: str, token: str) -> None:
    project = open_mirror(work_directory() / "home", target, token)
    project.fetch_and_scan()
    try:
        load_answers(project, answers)
    except EmblemError as error:
        outcome.warnings.append(f"The answers were left out: {error}")
    snapshot = retrain(project)
    outcome.is_scanned = True
    config = snapshot.config
    if not (target.head and config.covers(target.branch) and config.risk.enabled):
        return
    if config.ignore.has_author(target.author):
        outcome.check = ignored_check()
        return
    change = _change(project, target, target.head)
    mistake = config_error_after(project.clone, change, snapshot.config_error)
    outcome.result = assess(snapshot, change)
    commits = f"{project.settings.github_url}/{project.repository.name}/commit"
    outcome.check = risk_check(
        outcome.result, lambda sha: f"{commits}/{sha}", config.risk.annotations, mistake
    )


def _change(project: Project, target: Target, head: str) -> Change:
    """In a queue, or once merged, only the stated base tells the change's commits from the rest."""
    tip = project.history.tip
    needs_stated = target.is_queued or project.clone.is_ancestor(head, tip)
    return project.change((target.base_sha if needs_stated else None) or tip, head)
