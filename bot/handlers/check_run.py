"""The Re-run button. GitHub shows the suite as queued until one of its checks is written again."""

import msgspec

from bot.handlers.common.asking import redraw_check
from bot.handlers.common.posting import post_check
from bot.handlers.context import Visit
from bot.handlers.pull_request import on_check_risk
from bot.handlers.report import refresh
from bot.handlers.tasks import CheckRisk, Pull, Refresh, Rerun
from bot.views.github.checks import LABEL_CHECK, REPORT_CHECK, RISK_CHECK, SETTINGS_CHECK, settings_check


def on_rerun(visit: Visit, task: Rerun) -> None:
    newest = {post.details["name"]: post for post in visit.posts.on_commit(task.sha)}
    names = [task.name] if task.name else list(newest) or [RISK_CHECK]
    if RISK_CHECK in names:
        post = newest.get(RISK_CHECK)
        pull = msgspec.convert(post.details["pull"], Pull) if post else Pull(0, task.sha, None, None)
        # A new run, because updating one would repeat its annotations.
        on_check_risk(visit, CheckRisk(pull, again=True))
    if LABEL_CHECK in names and LABEL_CHECK in newest:
        redraw_check(visit, newest[LABEL_CHECK].key)
    if SETTINGS_CHECK in names:
        post_check(visit, f"settings:{visit.job.id}", SETTINGS_CHECK, task.sha, settings_check(visit.mistake))
    if REPORT_CHECK in names:
        refresh(visit, Refresh("change"))
