"""Turns a delivery into jobs. Runs inside the webhook request, so it asks GitHub and git nothing."""

import time
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Engine

from bot.github.payloads import Payload, PullRequest, Thread, is_bot
from bot.handlers import tasks
from bot.handlers.common.commands import closed_numbers, parse_commands
from bot.handlers.tasks import AnyTask, Job, Origin, Pull
from bot.store.tracked import list_tracked
from bot.views.github.controls import REPORT_MARKER, changed_ticks, read_button

REDELIVERY_WINDOW = 7 * 86_400  # GitHub Enterprise Server's; github.com's is three days.
EVENTS = (
    *("check_run", "check_suite", "commit_comment", "issue_comment", "issues", "merge_group", "pull_request"),
    *("installation", "installation_repositories", "installation_target", "push", "repository"),
)
INSTALLATION_TASKS: dict[str, AnyTask] = {
    "created": tasks.Install(),
    "unsuspend": tasks.Install(),
    "new_permissions_accepted": tasks.Install(),
    "suspend": tasks.Suspend(),
    "deleted": tasks.Remove(),
}
SCORED_ACTIONS = ("opened", "reopened", "synchronize", "ready_for_review")


def jobs_for(engine: Engine, guid: str, event: str, payload: Payload) -> list[Job]:
    if payload.installation is None:
        return []
    work: list[tuple[Origin, AnyTask]] = []
    if event.startswith("installation"):
        work = _installation_work(engine, payload.installation.id, event, payload)
    elif payload.repository and (task := _repository_task(event, payload)):
        work = [(Origin.described(payload.repository, payload.installation.id), task)]
    return [Job(f"{guid}:{origin.github_id}", origin, task) for origin, task in work]


def _installation_work(
    engine: Engine, id_: int, event: str, payload: Payload
) -> list[tuple[Origin, AnyTask]]:
    if event == "installation_repositories":
        added = [(Origin.described(entry, id_), tasks.Install()) for entry in payload.repositories_added]
        return [
            *added,
            *((Origin.described(entry, id_), tasks.Remove()) for entry in payload.repositories_removed),
        ]
    origins = {known.github_id: Origin.known(known) for known in list_tracked(engine, installation_id=id_)}
    if event == "installation_target" and payload.account and (owner := payload.account.login):
        return [
            (replace(o, name=f"{owner}/{o.name.partition('/')[2]}"), tasks.Update()) for o in origins.values()
        ]
    task = INSTALLATION_TASKS.get(payload.action)
    origins |= {entry.id: Origin.described(entry, id_) for entry in payload.repositories or ()}
    return [(origin, task) for origin in origins.values()] if task else []


def _repository_task(event: str, payload: Payload) -> AnyTask | None:
    match event, payload.action:
        case "push", _ if (
            payload.ref.startswith("refs/heads/") and payload.after and payload.after.strip("0")
        ):
            branch = payload.ref.removeprefix("refs/heads/")
            if not branch.startswith("gh-readonly-queue/"):
                return tasks.Push(branch, payload.before, payload.after)
        case "pull_request", _ if payload.pull_request:
            return _pull_task(payload, payload.pull_request)
        case "merge_group", "checks_requested" if group := payload.merge_group:
            branch = group.base_ref.removeprefix("refs/heads/")
            return tasks.CheckRisk(Pull(0, group.head_sha, branch, group.base_sha))
        case (("check_run" | "check_suite"), "rerequested") if (
            check := payload.check_run or payload.check_suite
        ):
            return tasks.Rerun(check.head_sha, check.name)
        case "repository", "deleted":
            return tasks.Remove()
        case "repository", ("renamed" | "transferred" | "edited" | "archived" | "unarchived"):
            return tasks.Update()
        case _ if payload.sender and not is_bot(payload.sender.login, payload.sender.type):
            # Our own writes come back as events, and no bot's word is a person's answer.
            return _personal_task(event, payload, payload.sender.login)
    return None


def pull_of(about: PullRequest, number: int) -> Pull:
    author = about.user.login if about.user else ""
    return Pull(number, about.head.sha, about.base.ref, about.base.sha, author)


def _pull_task(payload: Payload, about: PullRequest) -> AnyTask | None:
    pull = pull_of(about, about.number or payload.number)
    if payload.action in SCORED_ACTIONS or (payload.changes and payload.changes.base is not None):
        return tasks.CheckRisk(pull)
    if payload.action == "closed" and about.merged and about.merge_commit_sha:
        labels = [label.name for label in about.labels]
        return tasks.Merged(pull, about.merge_commit_sha, labels, closed_numbers(about.body or ""))
    return None


def _personal_task(event: str, payload: Payload, by: str) -> AnyTask | None:
    issue, comment, check = payload.issue, payload.comment, payload.check_run
    match event, payload.action:
        case "check_run", "requested_action" if check and payload.requested_action:
            if button := read_button(payload.requested_action.identifier):
                return tasks.Press(by, check.id, check.head_sha, *button)
        case (("issue_comment" | "commit_comment"), "created") if comment and (issue or comment.commit_id):
            thread = Thread(issue.number) if issue else Thread(sha=comment.commit_id or "")
            is_pull = issue is not None and issue.pull_request is not None
            if commands := parse_commands(comment.body or ""):
                return tasks.Comment(by, _when(comment.created_at), comment.id, thread, is_pull, commands)
        case "issues", "edited" if issue and payload.changes and payload.changes.body:
            before, after = payload.changes.body.text or "", issue.body or ""
            if verdicts := changed_ticks(before, after):
                return tasks.Ticks(by, _when(issue.updated_at), issue.number, verdicts)
            if REPORT_MARKER in before and REPORT_MARKER not in after:
                return tasks.Refresh("change")
        case "issues", "reopened" if issue and REPORT_MARKER in (issue.body or ""):
            return tasks.Refresh("change")
    return None


def _when(stated: datetime | None) -> float:
    """When an answer was given, so that a late delivery cannot overrule a newer answer."""
    now = time.time()
    if stated is None or stated.timestamp() < now - REDELIVERY_WINDOW:
        return now
    return min(now, stated.timestamp() + 1)  # GitHub's times are cut to the second.
