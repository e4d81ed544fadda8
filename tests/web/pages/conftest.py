import re

import pytest
import requests

from tests.standin import shapes


@pytest.fixture(autouse=True)
def _oauth_client(monkeypatch, _isolated):
    monkeypatch.setenv("EMBLEM_CLIENT_ID", shapes.CLIENT_ID)
    monkeypatch.setenv("EMBLEM_CLIENT_SECRET", shapes.CLIENT_SECRET)


class Visitor:
    """Someone with a browser of their own, at the application in this process."""

    def __init__(self, hub, application):
        self.hub, self.http = hub, application.test_client()
        self.get = self.http.get

    def sign_in(self, login):
        self.hub.people.at_the_browser = login
        at_github = requests.get(self.get("/auth/sign-in").location, allow_redirects=False, timeout=10)
        return self.get(at_github.headers["Location"])

    def post(self, path, **form):
        token = re.search('name="csrf" value="([^"]*)"', self.get("/").text)
        return self.http.post(path, data={"csrf": token[1] if token else ""} | form)


@pytest.fixture
def visitor(app, hub, monkeypatch):
    monkeypatch.setattr("bot.web.pages.site.LEARNING_SECONDS", 0)  # No worker runs beside the request.

    def make(login=None, application=None):
        made = Visitor(hub, application or app.http.application)
        if login:
            made.sign_in(login)
        return made

    return make
