"""What users stored with a released version opens, whole, in this one."""

import csv
import io
import json
from contextlib import closing

import msgspec
import pytest

from bot.handlers.tasks import decode_job
from tests.handlers.helpers import edit
from tests.histories import grow
from tests.released.homes import RELEASED, restore_home
from tests.repos import Repo
from tests.standin.drivers import Served, until
from tests.standin.hub import Hub, private_key_pem
from tests.standin.shapes import BOT

JOBS = (RELEASED / "jobs.jsonl").read_text().splitlines()


@pytest.fixture
def work(tmp_path):
    return grow(Repo(tmp_path / "work"), commits=40, seed=2, files=4)


@pytest.fixture
def home(settings, work):
    return restore_home(settings.home, work.path, private_key_pem())


def exported(emblem, repo, *options):
    return list(csv.DictReader(io.StringIO(emblem("labels", "export", *options, "--repo", repo).stdout)))


def holds(whole, part):
    if not isinstance(part, dict):
        return whole == part
    return all(key in whole and holds(whole[key], value) for key, value in part.items())


def test_local_answers_are_all_there(home, work, emblem):
    released = list(csv.DictReader(io.StringIO((RELEASED / "answers.csv").read_text())))

    standing = exported(emblem, work.path)
    log = exported(emblem, work.path, "--log")

    assert len(standing) == len(released) == 2
    assert all(map(holds, standing, released))
    assert [row["verdict"] for row in log] == ["fix", "not-fix", "fix", "undo", "fix"]


@pytest.mark.parametrize("subject", ["Correct rounding", "Reworded on the way in"])
def test_an_answer_still_finds_its_commit_when_that_lands_under_another_id(home, work, emblem, subject):
    landed = edit(work, "Correct rounding", date="@1700000000 +0000")
    work.git("commit", "-q", "--amend", "-m", subject)

    assert landed != work.head
    assert (work.head, "1") in [(row["sha"], row["is_fix"]) for row in exported(emblem, work.path)]


def test_exported_answers_import(work, emblem):
    emblem("labels", "import", RELEASED / "answers.csv", "--repo", work.path)

    assert [(row["is_fix"], row["by"]) for row in exported(emblem, work.path)] == [("0", "ada"), ("1", "ada")]


@pytest.mark.parametrize("text", JOBS, ids=lambda text: json.loads(text)["task"]["type"])
def test_every_kind_of_job_keeps_its_stored_form(text):
    job = decode_job(text)

    assert job.kind == json.loads(text)["task"]["type"]
    assert holds(json.loads(msgspec.json.encode(job)), json.loads(text))


def test_the_app_carries_on_with_its_answers_posts_credentials_and_jobs(home, work, emblem, tmp_path):
    with closing(Hub(tmp_path)) as hub:
        hosted = hub.host("acme/widgets", work.path)
        issue = hosted.add_issue(BOT, "Renamed by a maintainer", "<!-- emblem:report -->")
        unset = dict.fromkeys(["EMBLEM_APP_ID", "EMBLEM_PRIVATE_KEY", "EMBLEM_WEBHOOK_SECRET"], "")
        with Served(hub, home, **unset) as server:
            until(lambda: "Is this a bug fix?" in issue["body"] or "questions" in issue["body"])
            server.settle()
            posts = dict(server.query("SELECT github_id, key FROM posts"))
            assert server.stop() == 0

    def said(revision, verdict, by="maintainer"):
        return work.git("rev-parse", revision), verdict, by

    assert [(row["sha"], row["verdict"], row["by"]) for row in exported(emblem, "acme/widgets", "--log")] == [
        ("f73e9ff7b0c3d26eefd5cab1492a0a64d4db4aed", "fix", "maintainer"),  # On an open pull request.
        said("HEAD~4", "not-fix", "colleague"),
        said("HEAD~27", "fix"),
        said("HEAD~5", "fix"),  # Was running.
        said("HEAD~6", "not-fix"),  # Was queued.
        said("HEAD~7", "fix"),  # Was in the inbox.
    ]
    assert list(hosted.issues) == [1]
    assert posts.keys() >= {1, 1003, 1004}


def test_an_answer_still_finds_its_squash(home, work, emblem):
    edit(work, "Correct rounding", date="@1700000000 +0000")
    work.git("reset", "-q", "--soft", "HEAD~")
    squash = work.commit("Several things (#9)", {"src/more.py": "more = 1\n"})

    assert (squash, "1") in [(row["sha"], row["is_fix"]) for row in exported(emblem, work.path)]
