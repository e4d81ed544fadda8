import html
import json
import re

import pytest
import requests

from bot.github.credentials import credentials_path, load_credentials
from bot.github.manifest import read_manifest
from bot.settings import Settings
from bot.web.app import create_app
from bot.web.server import server_of
from tests.standin.drivers import Served, until

NO_CREDENTIALS = dict.fromkeys(["EMBLEM_APP_ID", "EMBLEM_PRIVATE_KEY", "EMBLEM_WEBHOOK_SECRET"], "")


def test_setup_needs_its_link_and_state_then_stores_the_credentials_and_closes(hub, monkeypatch):
    monkeypatch.setenv("EMBLEM_GITHUB_URL", hub.url)
    monkeypatch.setenv("EMBLEM_PUBLIC_URL", "https://emblem.example/")
    settings = Settings.from_environment()
    app = create_app(settings)
    server = server_of(app)
    browser, link = app.test_client(), server.setup_link("")
    assert browser.get("/setup").status_code == browser.get("/setup?token=é").status_code == 403

    page = browser.get(link).text
    action, manifest = (html.unescape(re.search(f'{name}="(.*?)"', page)[1]) for name in ("action", "value"))
    assert json.loads(manifest)["hook_attributes"] == {"url": "https://emblem.example/webhook"}
    reply = requests.post(action, {"manifest": manifest}, allow_redirects=False).headers["Location"]
    assert browser.get(reply + "x").status_code == 403
    assert browser.get(reply.replace("code=", "code=x")).status_code == 400
    assert load_credentials(settings) is None

    done = browser.get(reply)
    server.stop()
    assert done.status_code == 200
    assert hub.secret not in done.text
    assert load_credentials(settings).private_key == hub.pem
    assert credentials_path(settings).stat().st_mode & 0o777 == 0o600
    assert browser.get(link).status_code == browser.get(reply).status_code == 404
    assert create_app(settings).test_client().get(link).status_code == 404


def test_the_manifest_cannot_change_code():
    assert read_manifest()["default_permissions"]["contents"] == "read"
    assert not read_manifest()["public"]


@pytest.mark.browser
@pytest.mark.parametrize("organisation", ["", "acme"])
def test_from_the_printed_link_to_a_working_app(hub, hosted, page, tmp_path, organisation):
    with Served(hub, tmp_path / "server", **NO_CREDENTIALS) as server:
        link = until(lambda: re.search(r"http\S+/setup\S+", server.log))[0]
        page.goto(link)
        page.get_by_label("Public address").fill(f"{server.url}/")
        page.get_by_label("Organisation").fill(organisation)
        page.get_by_role("button", name="Create the App").click()
        install = page.get_by_role("link", name="Install on repositories").get_attribute("href")
        assert install == f"{hub.url}/github-apps/emblem-test/installations/new"
        assert hub.registered["organization"] == (organisation or None)
        assert hub.registered["default_permissions"] == hub.permissions
        assert hosted.install()["status_code"] == 202
        until(lambda: hosted.issues)
        assert page.goto(link).status == 404
