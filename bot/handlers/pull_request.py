"""Pull requests and merge queues: the risk check, the question, and carrying its answer over."""

from contextlib import suppress

from msgspec.structs import replace

from bot.analysis.answers.pulls import carry_answer, change_verdict
from bot.analysis.answers.recording import record_hints
from bot.analysis.labels.questions import questions
from bot.analysis.pipeline import retrain
from bot.analysis.risk.check import assess
from bot.analysis.snapshot import Snapshot
from bot.git.limits import ChangeTooLarge
from bot.github.errors import Unavailable
from bot.github.payloads import Payload, Thread
from bot.handlers.common.asking import as_asked, ask
from bot.handlers.common.changes import pull_change, pull_refs
from bot.handlers.common.hints import gather_hints
from bot.handlers.common.newest_head import replacement, take_turn
from bot.handlers.common.payback import pull_fixes
from bot.handlers.common.posting import is_posted
from bot.handlers.common.risk_posts import RISK_KEY, has_check, key_for_score, post_risk_check
from bot.handlers.context import JobContext, stored_config
from bot.handlers.routing import handles, route
from bot.handlers.tasks import CheckRisk, Closed, Merged, PostUnscored, Pull
from bot.history.change import Change
from bot.project.base import config_error_after
from bot.store.posts import Asked
from bot.views.github.checks import Content, ignored_check, risk_check, unscored_check
from models.references import closed_numbers

ATTEMPTS_FOR_A_BRANCH = 7  # About a minute. A commit that no branch has by then is taken to be gone.


@route("pull_request", "opened", "reopened", "synchronize", "ready_for_review", "edited")
def pull_changed(payload: Payload) -> CheckRisk | None:
    has_new_base = payload.changes is not None and payload.changes.base is not None
    if (about := payload.pull_request) and (payload.action != "edited" or has_new_base):
        return CheckRisk(Pull.described(about, about.number or payload.number))
    return None


@route("merge_group", "checks_requested")
def queued(payload: Payload) -> CheckRisk | None:
    """An entry in a merge queue is checked like a pull request that has no number."""
    if group := payload.merge_group:
        return CheckRisk(Pull(0, group.head_sha, group.base_ref.removeprefix("refs/heads/"), group.base_sha))
    return None


@handles(CheckRisk)
def on_check_risk(context: JobContext, task: CheckRisk) -> None:
    """Post the risk check, then ask whether the pull request is a fix if that is unclear."""
    if not take_turn(context, task):
        return
    pull = task.pull
    snapshot = context.sync(*pull_refs(pull))
    config = snapshot.config
    if not config.covers(pull.base_branch):
        return
    key = RISK_KEY + context.job.id if task.again else key_for_score(context, pull)
    is_wanted = config.risk.enabled and not is_posted(context, key)

    def post(content: Content) -> None:
        if is_wanted:
            post_risk_check(context, key, pull, content)

    if config.ignore.has_author(pull.author):
        post(ignored_check())
        return
    try:
        change = pull_change(context, pull)
    except ChangeTooLarge as error:
        post(unscored_check(error.reason))
        return
    if change is None:
        if not pull.number:  # By the last attempt, the worker has posted "Not scored".
            _wait_for_branch(context)
        return
    if is_wanted:
        mistake = config_error_after(context.project.clone, change, snapshot.config_error)
        result = assess(snapshot, change)
        content = risk_check(result, context.commit_url, config.risk.annotations, mistake)
        post_risk_check(context, key, pull, content, (change.base or "", result))
    if pull.number and change.commits and config.questions.pull_requests:
        _ask_about(context, snapshot, pull, change)


@handles(PostUnscored)
def on_unscored(context: JobContext, task: PostUnscored) -> None:
    """Scoring keeps failing, and a required check must not leave the merge waiting."""
    pull, config = task.pull, stored_config(context.tracked)
    if not (config.covers(pull.base_branch) and config.risk.enabled):
        return
    if task.again or not (has_check(context, pull) or replacement(context, pull)):
        post_risk_check(context, RISK_KEY + context.job.id, pull, unscored_check())


@route("pull_request", "closed")
def closed(payload: Payload) -> Merged | Closed | None:
    if not (about := payload.pull_request):
        return None
    pull = Pull.described(about, about.number or payload.number)
    if not about.merged:
        return Closed(pull.number)
    labels = [label.name for label in about.labels]
    return Merged(pull, about.merge_commit_sha or "", labels, closed_numbers(about.body or ""))


@handles(Closed)
def on_closed(context: JobContext, task: Closed) -> None:
    if (clone := context.project.clone).path.exists():
        clone.delete_pull_refs([task.number])


@handles(Merged)
def on_merged(context: JobContext, task: Merged) -> None:
    task = replace(task, landed=task.landed or context.api.merge_commit(task.pull.number) or "")
    snapshot, project = context.sync(), context.project
    if not project.clone.find(task.landed):
        _wait_for_branch(context)
    elif snapshot.config.enabled:
        with suppress(ChangeTooLarge):  # It was never asked about.
            _learn_from_merge(context, snapshot, task)
    project.clone.delete_pull_refs([task.pull.number])


def _learn_from_merge(context: JobContext, snapshot: Snapshot, task: Merged) -> None:
    if not (change := pull_change(context, task.pull)):
        return
    project = context.project
    carry_answer(project, snapshot.answers, change, task.landed, task.pull.number)
    if snapshot.config.hints:
        # A merge commit is not in the history; the head that it brought in stands for it.
        landed = task.landed if task.landed in snapshot.history.position else task.pull.head
        record_hints(project, landed, task.labels)
        gather_hints(context, ((landed, number) for number in task.closes))
    retrain(project)


def _ask_about(context: JobContext, snapshot: Snapshot, pull: Pull, change: Change) -> None:
    def choose() -> list[Asked]:
        if change_verdict(snapshot.history, snapshot.answers, change, pull.number):
            return []
        unclear = questions(snapshot, 1, [change.whole.commit])
        return [as_asked(question, pull.number, change.base) for question in unclear]

    if not snapshot.config.ignore.has_commit(change.whole.commit):
        is_backport = pull.base_branch not in (None, context.tracked.default_branch)
        fixes = [] if is_backport else pull_fixes(snapshot, change, pull.number)
        ask(context, snapshot, pull.head, Thread(pull.number), choose, fixes)


def _wait_for_branch(context: JobContext) -> None:
    if context.job.failures < ATTEMPTS_FOR_A_BRANCH:
        raise Unavailable("the commit's branch lags behind its event")
