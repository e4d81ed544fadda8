import re
import subprocess
import sys

import pytest
import requests

from tests.standin.drivers import until


@pytest.fixture
def link(grown, repo):
    command = [sys.executable, "-c", "from bot.cli.main import main; main()", "web"]
    with subprocess.Popen(
        [*command, "--repo", grown.path, "--repo", repo.path], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().split()[1]
        server.terminate()
    assert server.returncode == 0


def test_local_clones_are_served_to_whoever_opens_the_link_first(link, grown, emblem):
    site, browser = link.partition("/open")[0], requests.Session()
    report = f"{site}/r/local/grown"
    assert site.startswith("http://127.0.0.1:")
    assert [requests.get(url).status_code for url in (report, link + "x")] == [401, 403]
    assert requests.get(link, headers={"Host": "rebound.example.org"}).status_code == 400

    assert "local/grown" in browser.get(link).text
    assert requests.get(link).status_code == 403
    until(lambda: browser.get(report).status_code == 200)
    until(lambda: "no commits yet" in browser.get(f"{site}/r/local/repo").text)
    assert browser.get(report, headers={"Host": "rebound.example.org"}).status_code == 400

    csrf = re.search('name="csrf" value="([^"]*)"', browser.get(report).text)[1]
    browser.post(f"{report}/answer", {"csrf": csrf, "sha": grown.head, "verdict": "fix"})
    assert grown.head in emblem("labels", "export", "--repo", grown.path).stdout

    new = grown.commit("Add a later commit", {"src/later.py": "x = 1\n"})
    until(lambda: "Add a later commit" in browser.get(f"{report}/commit/{new}").text)
