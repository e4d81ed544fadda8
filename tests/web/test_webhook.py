import hmac
import json
import logging
from urllib.parse import urlencode

import pytest

from bot.github.signature import is_signed
from bot.handlers.common.commands import parse_commands
from bot.logs import JsonFormatter
from bot.web.app import create_app
from models.references import closed_numbers
from tests.standin import shapes


@pytest.fixture
def delivery(app, hub, hosted):
    app.is_paused = True
    sent = hosted.push()
    app.take_jobs()
    return sent


def signature(secret, body, algorithm="sha256"):
    return f"{algorithm}={hmac.new(secret.encode(), body, algorithm).hexdigest()}"


def test_githubs_own_test_vector():
    digest = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    assert is_signed(b"Hello, World!", f"sha256={digest}", "It's a Secret to Everybody")


def test_a_delivery_is_stored_only_with_the_right_signature(app, hub, delivery):
    body, headers = hub.signed(delivery)
    for wrong in ("", "sha256=é", signature("guess", body), signature(hub.secret, body, "sha1")):
        assert (
            app.http.post("/webhook", data=body, headers=headers | {"X-Hub-Signature-256": wrong}).status_code
            == 401
        )
    assert not app.take_jobs()
    assert app.http.post("/webhook", data=body, headers=headers).status_code == 202
    assert [job.kind for job in app.take_jobs()] == ["Push"]


def test_nothing_is_accepted_without_a_secret(settings):
    headers = {
        "X-Hub-Signature-256": signature("", b"{}"),
        "X-GitHub-Event": "ping",
        "X-GitHub-Delivery": "1",
    }
    assert create_app(settings).test_client().post("/webhook", data=b"{}", headers=headers).status_code == 503


def test_a_form_encoded_delivery_works(app, hub, delivery):
    body = urlencode({"payload": json.dumps(delivery["payload"])}).encode()
    form = {
        "Content-Type": "application/x-www-form-urlencoded",
        "X-Hub-Signature-256": signature(hub.secret, body),
    }
    assert app.http.post("/webhook", data=body, headers=hub.signed(delivery)[1] | form).status_code == 202
    assert app.take_jobs()


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"installation": None}, 202),
        ({"repository": None}, 202),
        ({"after": "--upload-pack=x"}, 400),
        ({"repository": {"id": 1, "full_name": "acme/../other"}}, 400),
        ({"repository": {"id": 10**30, "full_name": "acme/widgets"}}, 400),
    ],
)
def test_an_odd_payload_makes_no_job(app, hub, delivery, change, status):
    assert hub.send("push", delivery["payload"] | change)["status_code"] == status
    assert not app.take_jobs()


def test_a_payload_with_only_the_essentials_is_enough(app, hub, hosted, work):
    hub.allow_commit_reactions()
    about = {"repository": {"id": hosted.id, "full_name": hosted.name}, "installation": {"id": 1}}
    comment = shapes.comment(5, "maintainer", "/emblem fix", work.head)
    hosted.comments.append(comment | {"on": work.head})
    sparse = {key: comment[key] for key in ("id", "body", "commit_id")}
    hub.send(
        "commit_comment", about | {"action": "created", "sender": {"login": "maintainer"}, "comment": sparse}
    )
    assert hosted.reactions == {5: {"+1"}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/emblem fix", [("fix", [])]),
        ("ok\r\n  /Emblem Not-Fix ABCDEF1, `1234567`.\r\n", [("not-fix", ["abcdef1", "1234567"])]),
        ("/emblem fix https://example.org/a/b/commit/abcdef1", [("fix", ["abcdef1"])]),
        ("/emblem undo abcdef1\n/emblem report", [("undo", ["abcdef1"]), ("report", [])]),
        ("/emblem\n/emblem fix HEAD~1\n/emblem fix abc", [("help", [])] * 3),
        ("> /emblem fix\n```\n/emblem fix\n```\n    /emblem fix\nuse /emblem fix\n/emblems", []),
    ],
)
def test_commands(text, expected):
    assert [(command.word, command.shas) for command in parse_commands(text)] == expected


def test_closed_numbers():
    assert closed_numbers("Trim (#7)\n\nSee #1. Fixes #2, closes: #3, fixes a/b#4 (#5)\nfixed #2") == [
        7,
        2,
        3,
    ]


def test_a_log_line_is_json_without_secrets(hub):
    text = f"ghs_1_a.b-c eyJhbGc.eyJpc3M.c2ln postgresql://me:hunter2@db/x {hub.pem}"
    entry = json.loads(JsonFormatter().format(logging.makeLogRecord({"msg": text, "levelname": "INFO"})))
    assert entry["message"] == "[hidden] [hidden] postgresql://[hidden]@db/x [hidden]"
