import csv
import io
import re
import shutil

from bot.store.answers import read_log
from bot.store.tracked import find_tracked
from tests.analysis.labels.corpus import unclear_messages
from tests.repos import Repo


def copy_of(repo, path):
    copy = Repo(shutil.copytree(repo.path, path))
    copy.time = repo.time
    return copy


def commit_unclear(work, count=3, start=0):
    return [edit(work, message) for message in unclear_messages()[start : start + count]]


def edit(work, message, **identity):
    path = min(work.path.glob("src/*/*.py"))
    lines = path.read_text().splitlines(keepends=True)
    lines[work.time // 86_400 % len(lines)] = f"value_{work.time} = compute({len(message)})\n"
    return work.commit(message, {str(path.relative_to(work.path)): "".join(lines)}, **identity)


def configure(work, hosted, text):
    work.commit("Configure Emblem", {".github/emblem.yml": text})
    hosted.push()


def answers(engine, hosted):
    log = read_log(engine, find_tracked(engine, hosted.id).repository_id)
    return [(answer.sha, answer.verdict, answer.by) for answer in log]


def labelled(emblem):
    rows = csv.DictReader(io.StringIO(emblem("commits", "--repo", "acme/widgets").stdout))
    return {row["sha"]: (row["fix"], row["fix_source"]) for row in rows}


def asked_about(run):
    return re.search("[0-9a-f]{7}", run["output"]["title"])[0]


def open_boxes(issue):
    """Those of its questions."""
    return re.findall(r"^- \[ \] `.*", issue["body"], re.M)


def ticked(body, box):
    return body.replace(box, box.replace("[ ]", "[x]"))


def sha_in(box):
    return re.search("[0-9a-f]{40}", box)[0]


def writes(hub):
    """Those that people can see."""
    sent = [(verb, path) for verb, path, *_ in hub.requests if verb != "GET" and path.startswith("/repos/")]
    return [(verb, path) for verb, path in sent if not path.endswith("/preferences")]
