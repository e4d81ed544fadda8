"""Where GitHub does not do what one would assume, by its own descriptions and its users' reports."""

import pytest

from bot.github import tokens
from bot.github.addresses import api_url, install_url
from bot.github.app import GitHubApp
from bot.github.errors import Refused
from bot.github.repository import RepositoryApi
from tests.handlers.helpers import answers, commit_unclear, configure, edit, labelled
from tests.standin import shapes


def restart(app):
    app.runtime.app = GitHubApp(app.hub.url, app.server.credentials)


def minted(hub):
    return sum(path.endswith("/access_tokens") for _, path, *_ in hub.requests)


@pytest.mark.parametrize("status", [401, 403])
def test_a_new_token_is_tried_again_until_it_has_replicated(app, hub, hosted, work, status):
    hub.token_lag = [status] * 3
    hosted.install()
    assert hosted.report
    restart(app)
    hosted.comment(1, f"/emblem fix {work.head}")
    assert answers(app.engine, hosted)
    assert minted(hub) == 2


def test_git_waits_for_a_new_token_too(app, hub, installed, work):
    hub.token_lag = [401] * 3
    restart(app)
    commit_unclear(work)
    installed.push()
    assert installed.checks("label")
    assert minted(hub) == 2


def test_a_permission_that_was_granted_later_needs_no_restart(app, hub, hosted, work, monkeypatch):
    granted, hub.permissions = hub.permissions, hub.permissions | {"issues": "read"}
    hosted.install()
    assert (hosted.issues, app.waiting) == ({}, [])
    hub.permissions = granted
    monkeypatch.setattr(tokens, "REPLICATION_SECONDS", 0)
    hosted.installation_event("new_permissions_accepted")
    assert hosted.report


def test_a_check_waits_for_a_forks_commit_to_be_known(installed, work):
    edit(work, "Add a setting")
    installed.commit_lag = 3
    installed.open_pull()
    (check,) = installed.checks("risk")
    assert "Not scored" not in check["output"]["title"]


def test_a_refusal_gives_its_reason(app, hub, installed):
    api = RepositoryApi(app.runtime.app, installed.installation, installed.id, installed.name)
    with pytest.raises(Refused, match="422 Validation Failed: Title is too long"):
        api.create_issue("x" * 300, "")
    hub.violations.clear()


def test_without_the_right_to_comment_on_commits_checks_ask_and_reply(app, installed, work):
    installed.hub.commit_comments_need = "write"
    configure(work, installed, "questions: {ask: comments}")
    commit_unclear(work)
    installed.hub.deliver(installed.push())
    (question,) = installed.checks("label")
    assert question["actions"]

    installed.comment(work.head, "/emblem fix\n/emblem help")
    assert answers(app.engine, installed)
    (reply,) = installed.checks("reply")
    assert (reply["head_sha"], reply["conclusion"]) == (work.head, "neutral")
    assert "/emblem undo" in reply["output"]["summary"]
    assert (installed.replies, installed.reactions, app.waiting) == ([], {}, [])


@pytest.mark.parametrize("issues_there", [0, 3], ids=["same number", "another number"])
def test_a_transferred_report_counts_as_deleted(hub, installed, work, issues_there):
    archive = hub.host("acme/archive", work.path, installation=2)
    archive.is_public = True
    for _ in range(issues_there):
        archive.add_issue("maintainer", "Old")
    installed.transfer_issue(1, archive)
    installed.installation_event("new_permissions_accepted")
    assert installed.checks("report")
    installed.comment(work.head, "/emblem report")
    assert installed.report["number"] == 2


def test_redirects_of_a_renamed_repository_are_followed(app, hub, installed):
    api = RepositoryApi(app.runtime.app, installed.installation, installed.id, installed.name)
    installed.rename("acme/gadgets")
    assert api.issue(api.create_issue("After the rename", ""))["title"] == "After the rename"


@pytest.mark.parametrize("versions", [["2026-03-10", "2022-11-28"], ["2026-03-10"]], ids=["kept", "retired"])
def test_an_answer_carries_over_without_merge_commit_sha(hub, installed, work, emblem, versions):
    hub.versions = versions
    start = work.head
    for subject in ("Rework the loop", "Tidy up"):
        edit(work, subject)
    number = installed.open_pull()
    installed.comment(number, "/emblem fix")
    work.git("reset", "--hard", start)
    work.commit("Amended past recognition", {"src/other.py": "a = f(1)\n"}, author="Bo <bo@example.org>")
    installed.pulls[number] |= {"merged": True, "merge_commit_sha": installed.push()["payload"]["after"]}
    assert labelled(emblem)[work.head][1] != "answer"
    pull = shapes.without(installed.pulls[number], "merge_commit_sha")
    installed.send("pull_request", action="closed", number=number, pull_request=pull)
    assert labelled(emblem)[work.head] == ("1", "answer")
    assert any(path.endswith("/events") for _, path, *_ in hub.requests) == (len(versions) == 1)


def test_automatic_check_suites_are_turned_off_once(hub, installed):
    installed.installation_event("new_permissions_accepted")
    assert installed.suite_preferences == [{"app_id": shapes.APP_ID, "setting": False}]
    assert sum(path.endswith("/preferences") for _, path, *_ in hub.requests) == 1


@pytest.mark.parametrize("status", [404, 502])
def test_an_install_works_where_suites_cannot_be_turned_off(app, hub, hosted, status):
    hub.fail("/preferences", status=status, times=99)
    hosted.install()
    assert hosted.report
    assert not app.waiting


@pytest.mark.parametrize(
    ("site", "api", "page"),
    [
        ("https://github.com", "https://api.github.com", "/apps/emblem"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com", "/apps/acme/emblem"),
        ("https://git.acme.example", "https://git.acme.example/api/v3", "/github-apps/emblem"),
    ],
)
def test_each_kind_of_github_has_its_own_addresses(site, api, page):
    assert api_url(site) == api
    assert install_url(site, {"html_url": site + page}) == f"{site}{page}/installations/new"
    assert install_url(site, {"html_url": "javascript:1", "slug": "emblem"}).startswith(f"{site}/")
