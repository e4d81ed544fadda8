import html
import json
import re

import pytest
import requests

from bot.errors import EmblemError
from bot.github.credentials import credentials_path, load_credentials, public_url
from bot.settings import Settings
from bot.web.app import create_app
from bot.web.server import server_of
from bot.worker.supervisor import Supervisor

ADDRESS = "https://emblem.example/tools"


@pytest.fixture
def settings(hub, monkeypatch):
    monkeypatch.setenv("EMBLEM_GITHUB_URL", hub.url)
    monkeypatch.setattr(Supervisor, "start", lambda _: None)  # The browser tests run the worker.
    hub.receiver = lambda _: 503  # Nothing is sent to ADDRESS.
    return Settings.from_environment()


def start(settings):
    app = create_app(settings)
    return app.test_client(), server_of(app).setup_link("")


def register(browser, link, origin="http://localhost"):
    """The address to which GitHub sends the browser back."""
    page = browser.post(link, data={"address": ADDRESS}, headers={"Origin": origin})
    page = browser.get(f"/setup{page.location}").text
    action, manifest = (html.unescape(re.search(f'{name}="(.*?)"', page)[1]) for name in ("action", "value"))
    return requests.post(action, {"manifest": manifest}, allow_redirects=False).headers["Location"]


def test_setup_needs_its_link_and_state_and_stores_what_github_gives(hub, settings):
    browser, link = start(settings)
    assert browser.get("/setup").status_code == browser.post("/setup?token=é").status_code == 403
    reply = register(browser, link)
    assert hub.registered["hook_attributes"] == {"url": f"{ADDRESS}/webhook"}
    assert hub.registered["callback_urls"] == [f"{ADDRESS}/auth/callback"]
    assert (hub.registered["default_permissions"]["contents"], hub.registered["public"]) == ("read", False)
    assert browser.get(reply + "x").status_code == 403
    assert browser.get(reply.replace("code=", "code=x")).status_code == 400
    assert load_credentials(settings) is None

    done, stored = browser.get(reply), load_credentials(settings)
    assert (stored.private_key, stored.client_id, stored.client_secret) == (hub.pem, "Iv1.0", "client-secret")
    assert not any(secret in done.text + repr(stored) for secret in (hub.secret, "client-secret"))
    assert public_url(settings) == ADDRESS
    assert {path.stat().st_mode & 0o777 for path in settings.home.glob("*.json")} == {0o600}


def test_once_set_up_the_link_changes_nothing_and_strangers_learn_nothing(hub, settings):
    browser, link = start(settings)
    browser.get(register(browser, link))
    assert "Already set up" in browser.post(link, data={"address": "https://other.example"}).text
    assert public_url(settings) == ADDRESS
    for path in ("/setup", "/setup/done?code=1&state=", "/setup/delivery"):
        page = browser.get(path)
        assert page.status_code in (403, 404)
        assert "emblem-test" not in page.text
        assert "token" not in page.text

    credentials_path(settings).unlink()
    assert start(settings)[0].get(link).status_code == 403


def test_behind_a_proxy_github_sends_the_browser_back_where_it_came_from(settings):
    browser, link = start(settings)
    assert register(browser, link, "https://emblem.example").startswith(f"{ADDRESS}/setup/done?")
    assert register(browser, link, "http://localhost:8000").startswith("http://localhost:8000/setup/done?")


def test_an_address_that_the_environment_would_override_is_refused(settings, monkeypatch):
    monkeypatch.setenv("EMBLEM_PUBLIC_URL", "https://other.example/")
    browser, link = start(settings)
    assert 'value="https://other.example"' in browser.get(link).text
    browser.post(link, data={"address": ADDRESS})
    assert "EMBLEM_PUBLIC_URL is https://other.example" in browser.get(f"{link}&send").text


def test_an_app_of_the_first_release_gains_sign_in_from_the_environment(hub, settings, monkeypatch):
    settings.home.mkdir()
    released = {"app_id": "1", "private_key": hub.pem, "webhook_secret": "s"}
    credentials_path(settings).write_text(json.dumps(released))
    assert (load_credentials(settings).client_id, public_url(settings)) == ("", "")
    monkeypatch.setenv("EMBLEM_CLIENT_ID", "Iv1.1")
    with pytest.raises(EmblemError, match="EMBLEM_CLIENT_SECRET"):
        load_credentials(settings)
    monkeypatch.setenv("EMBLEM_CLIENT_SECRET", "another")
    assert load_credentials(settings).client_secret == "another"
