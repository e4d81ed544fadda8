"""One change: its diff with the findings on their lines, its reasons, and its cause or later fixes."""

import re

from flask import abort

from bot.analysis.causes.explain import explain
from bot.analysis.report.worklist import ranked_rows
from bot.views.explain import explanation_sentences
from bot.views.html.diff import read_diff
from bot.web.pages.site import Opened, current_snapshot, page

COMMIT_ID = re.compile("[0-9a-f]{7,64}")
MOST_COMMITS = 20


def show(opened: Opened, sha: str) -> str:
    if not COMMIT_ID.fullmatch(sha):
        abort(404)
    snapshot, project = current_snapshot(opened), opened.reader.project
    history, posted = snapshot.history, opened.posted_check(sha)
    found = sha if sha in history.position else project.clone.find(sha)
    if found in history.position:
        (row,) = ranked_rows(snapshot, [history.position[found]])
        explained = explain(project, snapshot, opened.reader.releases(snapshot), found)
        files = read_diff(project.clone.show(found))
        return page("commit", row=row, files=files, explained=explanation_sentences(explained))
    if posted:  # The head of a pull request, as its check saw it. The mirror drops it once that is closed.
        files = (
            read_diff(project.clone.show(sha, base=posted.base))
            if found and project.clone.find(posted.base)
            else []
        )
        return page("pull", sha=sha, result=posted.result, files=files)
    if not found:
        abort(404)
    merge = next((step for step in history.steps if step.sha == found), None)
    brought = range(history.steps[merge.parents[0]].count, merge.count) if merge else range(0)
    files = [] if merge else read_diff(project.clone.show(found))
    return page(
        "other_commit",
        sha=found,
        is_merge=bool(merge),
        rows=ranked_rows(snapshot, brought, MOST_COMMITS),
        files=files,
    )
