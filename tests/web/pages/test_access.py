"""A stranger, a reader and a writer each get just what they should."""

import pytest

from bot.web.app import create_app
from bot.web.pages import github_site
from tests.handlers.helpers import answers


def addresses(app, sha, name="acme/widgets"):
    """Every address under a repository, from the application's own routes."""
    rules = [rule for rule in app.http.application.url_map.iter_rules() if rule.rule.startswith("/r/")]
    paths = [rule.rule.replace("<owner>/<name>", name).replace("<sha>", sha) for rule in rules]
    return [
        ("POST" if "POST" in rule.methods else "GET", path) for rule, path in zip(rules, paths, strict=True)
    ]


def try_all(app, person, sha, name="acme/widgets"):
    form = {"sha": sha, "verdict": "fix", "failure": 'File "src/parser/part0.py", line 2, in parse'}
    replies = {
        (verb, path.removeprefix(f"/r/{name}").removesuffix(sha)): person.post(path, **form)
        if verb == "POST"
        else person.get(path)
        for verb, path in addresses(app, sha, name)
    }
    app.work()
    return replies


def statuses(replies):
    return {key: reply.status_code for key, reply in replies.items()}


READING = {("GET", ""): 200, ("GET", "/commit/"): 200, ("GET", "/answer"): 200, ("POST", "/suspects"): 200}
WRITING = [("POST", "/answer"), ("POST", "/checked")]


@pytest.mark.parametrize("login", [None, "stranger"])
def test_to_outsiders_a_private_repository_looks_like_one_that_does_not_exist(
    app, installed, work, visitor, login
):
    person = visitor(login)

    real, absent = (try_all(app, person, work.head, name) for name in ("acme/widgets", "acme/nothing"))

    assert set(statuses(real).values()) == ({404} if login else {401, 403})
    assert [(r.status_code, r.text) for r in real.values()] == [
        (r.status_code, r.text) for r in absent.values()
    ]
    assert not any("widgets" in reply.text for reply in [*real.values(), person.get("/")])
    assert not answers(app.engine, installed)


@pytest.mark.parametrize("login", ["reader", "stranger"])
def test_whoever_may_read_sees_everything_and_changes_nothing(app, hub, installed, work, visitor, login):
    if login == "stranger":
        hub.people.public.add(installed.id)
    person = visitor(login)

    replies = try_all(app, person, work.head)

    assert statuses(replies) == READING | dict.fromkeys(WRITING, 403)
    assert not any('name="sha"' in reply.text for reply in replies.values())
    assert ("acme/widgets" in person.get("/").text) == (login == "reader")
    assert not answers(app.engine, installed)


def test_a_writer_answers_until_access_is_withdrawn(app, hub, installed, work, visitor, monkeypatch):
    person = visitor("colleague")
    assert statuses(try_all(app, person, work.head)) == READING | dict.fromkeys(WRITING, 303)
    said = answers(app.engine, installed)
    assert sorted(said) == [(work.head, "checked", "colleague"), (work.head, "fix", "colleague")]

    hub.access["colleague"] = "read"
    try_all(app, person, work.head)  # The page has not asked GitHub again yet, but the worker does.
    assert github_site.ACCESS_SECONDS <= 300
    monkeypatch.setattr(github_site, "ACCESS_SECONDS", 0)
    assert statuses(try_all(app, person, work.head)) == READING | dict.fromkeys(WRITING, 403)

    del hub.access["colleague"]
    assert set(statuses(try_all(app, person, work.head)).values()) == {404}
    assert "widgets" not in person.get("/").text

    hub.people.tokens.clear()
    assert "Sign in with GitHub" in person.get("/r/acme/widgets").text
    assert answers(app.engine, installed) == said


def test_access_to_one_repository_opens_no_other(app, hub, installed, work, visitor):
    secret = hub.host("acme/secret", work.path)
    secret.installation_event("added")
    hub.people.hidden.add(("colleague", secret.id))
    person = visitor("colleague")

    assert set(statuses(try_all(app, person, work.head, "acme/secret")).values()) == {404}
    assert "acme/secret" not in person.get("/").text
    assert "acme/secret" in visitor("maintainer").get("/").text
    secret.installation_event("removed")
    assert visitor("maintainer").get("/r/acme/secret").status_code == 404


def test_nothing_is_shown_while_github_cannot_say_who_may_see_it(hub, installed, visitor):
    person = visitor("maintainer")
    hub.fail("/user/installations")

    reply = person.get("/r/acme/widgets")

    assert (reply.status_code, "widgets" in reply.text) == (503, False)


def test_a_post_needs_this_sessions_token(app, installed, work, visitor):
    person = visitor("maintainer")
    for token in ("", "guess", "é"):
        assert (
            person.post("/r/acme/widgets/answer", sha=work.head, verdict="fix", csrf=token).status_code == 403
        )
    assert person.post("/auth/sign-out", csrf="").status_code == 403
    assert not app.take_jobs()

    person.post("/auth/sign-out")
    assert person.get("/r/acme/widgets").status_code == 401


def test_signing_in_returns_to_the_page_and_takes_only_its_own_reply(hub, installed, visitor):
    person = visitor()
    assert person.get("/auth/callback?code=x&state=").status_code == 403
    person.get("/auth/sign-in")
    assert person.get("/auth/callback?code=x&state=someone-elses").status_code == 403
    assert "did not authorise" in person.sign_in(None).text

    person.get("/r/acme/widgets/answer")
    assert person.sign_in("reader").location == "/r/acme/widgets/answer"


def test_a_wrong_client_secret_is_named(app, monkeypatch, visitor):
    monkeypatch.setenv("EMBLEM_CLIENT_SECRET", "mistyped")

    assert "incorrect_client_credentials" in visitor(application=create_app()).sign_in("reader").text


def test_the_session_is_secret_works_on_another_replica_and_is_stored_nowhere(
    hub, installed, visitor, settings, monkeypatch
):
    person = visitor("reader")
    cookie, (token,) = person.http.get_cookie("emblem"), hub.people.tokens
    elsewhere = visitor(application=create_app())
    elsewhere.http.set_cookie("emblem", cookie.value)
    assert "acme/widgets" in elsewhere.get("/").text
    elsewhere.http.set_cookie("emblem", cookie.value[:-8] + "AAAAAAAA")
    assert "acme/widgets" not in elsewhere.get("/").text
    assert not any(token.encode() in path.read_bytes() for path in settings.home.rglob("*") if path.is_file())

    monkeypatch.setenv("EMBLEM_PUBLIC_URL", "https://emblem.example.org")
    reply = visitor().get("/auth/sign-in")
    assert reply.headers["Set-Cookie"].startswith("__Host-emblem=")
    assert all(flag in reply.headers["Set-Cookie"] for flag in ("Secure", "HttpOnly", "SameSite=Lax"))
    assert "default-src 'none'; script-src 'self'" in reply.headers["Content-Security-Policy"]
