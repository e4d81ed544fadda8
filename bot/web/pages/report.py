"""The live report, its ticks, and the box for a failure."""

from flask import redirect, request
from flask.typing import ResponseReturnValue

from bot.analysis.failures.failure import parse_failure
from bot.analysis.report.report import build_report, find_backports
from bot.analysis.report.scope import period_scope, read_scope
from bot.analysis.suspects.ranking import find_suspects
from bot.errors import EmblemError
from bot.history.order import DAY
from bot.store.answers import Verdict
from bot.views import suspects
from bot.views.html.report import report_values
from bot.web.pages.site import Opened, current_snapshot, page, repository_url, say_and_wait

PERIODS = ("7d", "30d", "3m", "1y")
TAGS_OFFERED = 8
MOST_SUSPECTS = 5


def show(opened: Opened) -> ResponseReturnValue:
    snapshot, reader = current_snapshot(opened), opened.reader
    clone, config, releases = reader.project.clone, snapshot.config.report, reader.releases(snapshot)
    since = request.args.get("since", "").strip() or f"{config.window_days}d"
    path, problem = request.args.get("path", "").strip(), ""
    try:
        scope = read_scope(clone, snapshot.history, since, [path] if path else [])
    except EmblemError as error:
        scope, problem = period_scope(snapshot.history, config.window_days * DAY), f"{error}."
    fixes = tuple(position for position in scope.positions if snapshot.risk.bugs.is_fix[position])
    backports = reader.from_refs(
        (snapshot.history.stamp, fixes), lambda: find_backports(clone, snapshot, releases, fixes)
    )
    just_checked = snapshot.history.position.get(request.args.get("checked", ""))
    return page(
        "report",
        **report_values(build_report(snapshot, scope, config.length, backports, config.questions)),
        since=since,
        path=path,
        problem=problem,
        choices=[*PERIODS, *(tag.name for tag in releases.tags[: -TAGS_OFFERED - 1 : -1])],
        just_checked=None if just_checked is None else snapshot.history.commits[just_checked],
    ), 400 if problem else 200


def mark_checked(opened: Opened) -> ResponseReturnValue:
    form = request.form
    is_checked = "undo" not in form
    say_and_wait(opened, form["sha"], Verdict.CHECKED if is_checked else Verdict.UNCHECKED)
    if "since" not in form:
        return redirect(repository_url("repository.commit", sha=form["sha"]), 303)
    view = {
        "since": form["since"],
        "path": form.get("path") or None,
        "checked": form["sha"] if is_checked else None,
    }
    return redirect(repository_url("repository.report", **view), 303)


def show_suspects(opened: Opened) -> ResponseReturnValue:
    snapshot, text = current_snapshot(opened), request.form.get("failure", "")
    good, result, problem = request.form.get("good", "").strip(), None, ""
    try:
        if not text.strip():
            raise EmblemError("Paste a trace, a log or an issue's text")
        project, tip = opened.reader.project, snapshot.history.tip
        result = find_suspects(project, parse_failure(text), good or None, tip, [], MOST_SUSPECTS)
    except EmblemError as error:
        problem = f"{error}."
    return page(
        "suspects", result=result, words=suspects, failure=text, good=good, problem=problem
    ), 400 if problem else 200
