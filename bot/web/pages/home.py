"""The overview of a viewer's repositories, and what every page shares."""

from collections.abc import Callable

from flask import Blueprint, Flask, request, session
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from bot.errors import EmblemError
from bot.github.errors import GitHubError, Refused
from bot.project.stages import NotReady
from bot.views.html.report import STATIC
from bot.web.pages import repository
from bot.web.pages.guards import SESSION_LIFETIME, EncryptedSessions, add_headers, require_csrf_token
from bot.web.pages.site import Site, page, site

MAX_FORM_BYTES = 5 * 2**20

blueprint = Blueprint("home", __name__, static_folder=str(STATIC), static_url_path="/static")


def add_pages(app: Flask, served: Site, sessions: EncryptedSessions, *own: Blueprint) -> None:
    app.extensions["site"], app.session_interface = served, sessions
    app.config.update(PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME, MAX_FORM_MEMORY_SIZE=MAX_FORM_BYTES)
    handlers: dict[type[Exception], Callable[..., ResponseReturnValue]] = {
        HTTPException: _refusal,
        NotReady: lambda _: (page("waiting"), 202),
        GitHubError: _github_failed,
        EmblemError: lambda error: (page("problem", title="That did not work", problem=f"{error}."), 400),
    }
    for each in (blueprint, repository.blueprint, *own):
        app.before_request_funcs.setdefault(each.name, []).append(require_csrf_token)
        app.after_request_funcs.setdefault(each.name, []).append(add_headers)
        app.error_handler_spec[each.name][None].update(handlers)
        app.register_blueprint(each)


@blueprint.get("/")
def overview() -> str:
    if "login" not in session:
        return site().welcome()
    listings = sorted(
        site().listings(), key=lambda each: (-(each.summary.waiting if each.summary else 0), each.name)
    )
    return page("overview", listings=listings)


def _refusal(error: HTTPException) -> ResponseReturnValue:
    if isinstance(error, NotFound):
        problem = "There is nothing at this address that you may see."
    elif error.code == 413:
        problem = f"That is over {MAX_FORM_BYTES // 2**20} MB. Paste the part that has the failure."
    else:
        problem = error.description or ""
    return page("problem", title=error.name, problem=problem), error.code or 500


def _github_failed(error: GitHubError) -> ResponseReturnValue:
    if isinstance(error, Refused) and error.status == 401:  # The token has expired, or was revoked.
        session.clear()
        session["wanted"] = request.path if request.method == "GET" else "/"
        return site().welcome(), 401
    problem = f"Emblem could not ask GitHub what you may see ({error}). Please try again shortly."
    return page("problem", title="GitHub is not answering", problem=problem), 503
