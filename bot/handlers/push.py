"""A push: learn from the new commits, and ask about those that are unclear."""

from bot.analysis.labels.questions import questions
from bot.analysis.pipeline import retrain
from bot.analysis.report.summary import window_report
from bot.analysis.snapshot import Snapshot
from bot.github.payloads import Payload, Thread
from bot.handlers.common.asking import as_asked, ask
from bot.handlers.common.hints import gather_hints
from bot.handlers.common.payback import pushed_fixes
from bot.handlers.common.posting import REPORT_KEY, post_check
from bot.handlers.context import JobContext, stored_config
from bot.handlers.routing import handles, route
from bot.handlers.tasks import CatchUp, Push
from bot.history.records import Commit
from bot.store.posts import Asked
from bot.views.github.checks import SETTINGS_CHECK, settings_check
from models.references import closed_numbers

MOST_COMMITS = 500
COMMITS_WITHOUT_A_START = 20


@route("push")
def pushed(payload: Payload) -> Push | None:
    """Not for tags, deleted branches or a merge queue's own branches."""
    branch = payload.ref.removeprefix("refs/heads/")
    if branch == payload.ref or branch.startswith("gh-readonly-queue/"):
        return None
    if not payload.after or set(payload.after) == {"0"}:  # GitHub's id for a deleted branch.
        return None
    return Push(branch, payload.before, payload.after)


@handles(Push)
def on_push(context: JobContext, push: Push) -> None:
    if push.branch == context.tracked.default_branch or stored_config(context.tracked).lists_branch(
        push.branch
    ):
        _handle(context, context.sync(), push)


@handles(CatchUp)
def on_catch_up(context: JobContext, _: CatchUp) -> None:
    """Stands in for any pushes whose deliveries were missed."""
    snapshot = context.sync()
    tip, handled = snapshot.history.tip, context.tracked.pushed_tip
    if tip != handled:
        _handle(context, snapshot, Push(context.tracked.default_branch or "", handled or tip, tip))


def _handle(context: JobContext, snapshot: Snapshot, push: Push) -> None:
    tip, is_default = snapshot.history.tip, push.branch == context.tracked.default_branch
    was_empty = context.tracked.pushed_tip is None
    if is_default and snapshot.config_error:
        (edit,) = context.project.clone.edits_to(snapshot.config_error.path, tip, 1)
        post_check(context, f"settings:{edit}", SETTINGS_CHECK, tip, settings_check(snapshot.config_error))
    if not snapshot.config.enabled:
        return
    commits = _landed(context, snapshot, push) if is_default else _on_branch(context, tip, push)
    if snapshot.config.hints:
        closed = ((c.sha, number) for c in reversed(commits) for number in closed_numbers(c.message))
        gather_hints(context, closed)
        snapshot = retrain(context.project)
    _ask_about(context, snapshot, push, commits)
    if is_default and push.after == tip:
        context.update_tracked(pushed_tip=tip)
        context.store_summary(window_report(context.project, snapshot))
    if is_default and was_empty:  # There was nothing to report until now.
        context.refresh_report_soon()


def _ask_about(context: JobContext, snapshot: Snapshot, push: Push, commits: list[Commit]) -> None:
    config = snapshot.config
    among = [commit for commit in commits if not config.ignore.has_commit(commit)]

    def choose() -> list[Asked]:
        asked = context.posts.count_questions(except_in=REPORT_KEY)  # Every tenth is a random audit.
        return list(
            map(as_asked, questions(snapshot, config.questions.per_push, among, audit=True, asked=asked))
        )

    if commits and config.questions.per_push and (not config.branches or config.lists_branch(push.branch)):
        ask(context, snapshot, push.after, Thread(sha=push.after), choose, pushed_fixes(snapshot, among))


def _landed(context: JobContext, snapshot: Snapshot, push: Push) -> list[Commit]:
    """The push's commits that are still on the default branch, oldest first."""
    clone, history = context.project.clone, snapshot.history
    if not clone.is_ancestor(push.after, history.tip):
        return []
    # After a force push the mirror may never have had `before`.
    start = clone.find(push.before) or clone.find(context.tracked.pushed_tip)
    shas = (
        clone.newest(MOST_COMMITS, push.after, [start])
        if start
        else clone.newest(COMMITS_WITHOUT_A_START, push.after)
    )
    return [history.commits[history.position[sha]] for sha in shas if sha in history.position]


def _on_branch(context: JobContext, tip: str, push: Push) -> list[Commit]:
    clone = context.project.clone
    if not clone.is_ancestor(push.after, clone.find(f"refs/heads/{push.branch}")):
        return []
    shas = clone.newest(
        COMMITS_WITHOUT_A_START, push.after, [clone.find(push.before) or tip, tip], merges=False
    )
    return [context.project.change(None, sha).whole.commit for sha in shas]
