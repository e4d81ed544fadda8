"""A push: learn from the new commits, and ask about those that are unclear."""

from bot.analysis.labels import questions as label_questions
from bot.analysis.pipeline import train
from bot.github.payloads import Thread
from bot.handlers.common.asking import as_asked, ask
from bot.handlers.common.commands import closed_numbers
from bot.handlers.common.hints import gather_hints
from bot.handlers.common.posting import REPORT_KEY, post_check
from bot.handlers.context import Visit, find_commit, is_ancestor, stored_config
from bot.handlers.tasks import CatchUp, Push
from bot.history.records import Commit
from bot.project.config import CONFIG_PATH
from bot.store.posts import Asked
from bot.views.github.checks import SETTINGS_CHECK, settings_check

MOST_COMMITS = 500
COMMITS_WITHOUT_A_START = 20


def on_push(visit: Visit, push: Push) -> None:
    is_default = push.branch == visit.tracked.default_branch
    if not is_default and not stored_config(visit.tracked).lists_branch(push.branch):
        return
    config, tip = visit.config, visit.project.history.tip
    if is_default and visit.mistake:
        edit = visit.project.clone.run("rev-list", "-1", "--first-parent", tip, "--", CONFIG_PATH)
        post_check(
            visit, f"settings:{edit.decode().strip()}", SETTINGS_CHECK, tip, settings_check(visit.mistake)
        )
    if not config.enabled:
        return
    commits = _landed(visit, push) if is_default else _on_branch(visit, push)
    gather_hints(visit, ((c.sha, number) for c in reversed(commits) for number in closed_numbers(c.message)))

    def choose() -> list[Asked]:
        among = [commit for commit in commits if not config.ignore.has_commit(commit)]
        limit, asked = config.questions.per_push, visit.posts.count_questions(except_in=REPORT_KEY)
        return list(
            map(as_asked, label_questions.questions(visit.project, limit, among, audit=True, asked=asked))
        )

    if commits and config.questions.per_push and (not config.branches or config.lists_branch(push.branch)):
        ask(visit, push.after, Thread(sha=push.after), choose)
    if is_default:
        train(visit.project)
        if push.after == tip:
            visit.remember(pushed_tip=tip)
        if visit.tracked.pushed_tip is None:  # The repository may have been empty until now.
            visit.refresh_report_soon()


def on_catch_up(visit: Visit, _: CatchUp) -> None:
    tip, handled = visit.project.history.tip, visit.tracked.pushed_tip
    if tip != handled:
        on_push(visit, Push(visit.tracked.default_branch or "", handled or tip, tip))


def _landed(visit: Visit, push: Push) -> list[Commit]:
    """The push's commits that are still on the default branch, oldest first."""
    clone, history = visit.project.clone, visit.project.history
    if not is_ancestor(clone, push.after, history.tip):
        return []
    # After a force push the mirror may never have had `before`.
    start = find_commit(clone, push.before) or find_commit(clone, visit.tracked.pushed_tip)
    bounds = (f"-{MOST_COMMITS}", f"^{start}") if start else (f"-{COMMITS_WITHOUT_A_START}",)
    shas = clone.run("rev-list", "--reverse", *bounds, push.after).decode().split()
    return [history.commits[history.position[sha]] for sha in shas if sha in history.position]


def _on_branch(visit: Visit, push: Push) -> list[Commit]:
    clone, tip = visit.project.clone, visit.project.history.tip
    if not is_ancestor(clone, push.after, find_commit(clone, f"refs/heads/{push.branch}")):
        return []
    bounds = f"-{COMMITS_WITHOUT_A_START}", f"^{find_commit(clone, push.before) or tip}", f"^{tip}"
    shas = clone.run("rev-list", "--reverse", "--no-merges", *bounds, push.after).decode().split()
    return [visit.project.change(None, sha).whole.commit for sha in shas]
