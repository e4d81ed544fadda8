"""The addresses of one repository, behind one check that the viewer may read it."""

from typing import Any

from flask import Blueprint, abort, current_app, g, request, session
from flask.typing import ResponseReturnValue

from bot.web.pages import answer, commit, report
from bot.web.pages.site import site

blueprint = Blueprint("repository", __name__, url_prefix="/r/<owner>/<name>")
blueprint.get("", endpoint="report")(report.show)
blueprint.post("/checked", endpoint="checked")(report.mark_checked)
blueprint.post("/suspects", endpoint="suspects")(report.show_suspects)
blueprint.get("/commit/<sha>", endpoint="commit")(commit.show)
blueprint.get("/answer", endpoint="question")(answer.show)
blueprint.post("/answer", endpoint="answer")(answer.take)


@blueprint.before_request
def admit() -> ResponseReturnValue | None:
    """Gives each view the repository in place of its name."""
    if "login" not in session:
        if request.method == "GET" and not current_app.session_interface.is_null_session(session):
            session["wanted"] = request.path[:500]
        return site().welcome(), 401
    values: dict[str, Any] = request.view_args or {}
    g.opened = values["opened"] = site().open(f"{values.pop('owner')}/{values.pop('name')}") or abort(404)
    return None
