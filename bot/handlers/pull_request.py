"""Pull requests and merge queues: the risk check, the question, and carrying its answer over."""

import msgspec

from bot.analysis.answers.recording import carry_answer, change_verdict, record_hints
from bot.analysis.labels.questions import questions
from bot.analysis.pipeline import retrain
from bot.analysis.risk.check import assess
from bot.analysis.snapshot import Snapshot
from bot.github.payloads import Payload, Thread
from bot.handlers.common.asking import as_asked, ask
from bot.handlers.common.changes import pull_change
from bot.handlers.common.hints import gather_hints
from bot.handlers.common.posting import is_posted, post_check
from bot.handlers.context import JobContext, stored_config
from bot.handlers.routing import handles, route
from bot.handlers.tasks import CheckRisk, Merged, PostUnscored, Pull
from bot.project.base import config_error_after
from bot.project.config import RepoConfig
from bot.store.posts import Asked
from bot.views.github.checks import RISK_CHECK, Content, ignored_check, risk_check, unscored_check
from models.references import closed_numbers


@route("pull_request", "opened", "reopened", "synchronize", "ready_for_review", "edited")
def pull_changed(payload: Payload) -> CheckRisk | None:
    has_new_base = payload.changes is not None and payload.changes.base is not None
    if (about := payload.pull_request) and (payload.action != "edited" or has_new_base):
        return CheckRisk(Pull.described(about, about.number or payload.number))
    return None


@route("merge_group", "checks_requested")
def queued(payload: Payload) -> CheckRisk | None:
    if group := payload.merge_group:
        return CheckRisk(Pull(0, group.head_sha, group.base_ref.removeprefix("refs/heads/"), group.base_sha))
    return None


@handles(CheckRisk)
def on_check_risk(context: JobContext, task: CheckRisk) -> None:
    check_pull(context, context.sync(), task)


def check_pull(context: JobContext, snapshot: Snapshot, task: CheckRisk) -> None:
    """Post the risk check, then ask whether the pull request is a fix if that is unclear."""
    pull, config = task.pull, snapshot.config
    key = f"risk:{context.job.id}" if task.again else _key(pull)
    if not _covers(config, pull):
        return
    if config.ignore.has_author(pull.author):
        if config.risk.enabled:
            _post(context, key, pull, ignored_check())
        return
    if not (change := pull_change(context, pull)):
        return
    if config.risk.enabled and not is_posted(context, key):
        result = assess(snapshot, change)
        _post(
            context,
            key,
            pull,
            risk_check(
                result,
                context.commit_url,
                config.risk.annotations,
                config_error_after(context.project.clone, change, snapshot.config_error),
            ),
        )

    def choose() -> list[Asked]:
        if change_verdict(snapshot.history, snapshot.answers, change):
            return []
        unclear = questions(snapshot, 1, [change.whole.commit])
        return [as_asked(question, pull.number, change.base) for question in unclear]

    if (
        pull.number
        and change.commits
        and config.questions.pull_requests
        and not config.ignore.has_commit(change.whole.commit)
    ):
        ask(context, snapshot, pull.head, Thread(pull.number), choose)


@handles(PostUnscored)
def on_unscored(context: JobContext, task: PostUnscored) -> None:
    """Scoring keeps failing, and a required check must not leave the merge waiting."""
    config = stored_config(context.tracked)
    if _covers(config, task.pull) and config.risk.enabled and not is_posted(context, _key(task.pull)):
        _post(context, f"risk:{context.job.id}", task.pull, unscored_check())


@route("pull_request", "closed")
def closed(payload: Payload) -> Merged | None:
    if (about := payload.pull_request) and about.merged and about.merge_commit_sha:
        pull, labels = (
            Pull.described(about, about.number or payload.number),
            [label.name for label in about.labels],
        )
        return Merged(pull, about.merge_commit_sha, labels, closed_numbers(about.body or ""))
    return None


@handles(Merged)
def on_merged(context: JobContext, task: Merged) -> None:
    snapshot, project = context.sync(), context.project
    if not snapshot.config.enabled or not project.clone.find(task.landed):
        return
    if not (change := pull_change(context, task.pull)):
        return
    carry_answer(project, snapshot.answers, change, task.landed)
    if snapshot.config.hints:
        landed = task.landed if task.landed in snapshot.history.position else task.pull.head
        record_hints(project, landed, task.labels)
        gather_hints(context, ((landed, number) for number in task.closes))
    retrain(project)


def _covers(config: RepoConfig, pull: Pull) -> bool:
    return config.enabled and not (
        config.branches and pull.base_branch and not config.lists_branch(pull.base_branch)
    )


def _key(pull: Pull) -> str:
    return f"risk:{pull.head}:{pull.base_branch}"


def _post(context: JobContext, key: str, pull: Pull, content: Content) -> None:
    post_check(context, key, RISK_CHECK, pull.head, content, pull=msgspec.to_builtins(pull))
