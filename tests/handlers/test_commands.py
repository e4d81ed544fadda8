import json
import socket

import pytest


def is_one_line(result, cause):
    return result.exit_code == 2 and len(result.stderr.splitlines()) == 1 and cause in result.stderr


@pytest.mark.parametrize("command", ["serve", "doctor"])
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"EMBLEM_PRIVATE_KEY": "not a key"}, "not an RSA key"),
        ({"EMBLEM_PRIVATE_KEY": "", "EMBLEM_PRIVATE_KEY_PATH": "absent.pem"}, "No such file"),
        ({"EMBLEM_WEBHOOK_SECRET": ""}, "EMBLEM_WEBHOOK_SECRET"),
    ],
)
def test_bad_credentials_give_one_line(app, emblem, command, changes, cause):
    assert is_one_line(emblem(command, env=changes), cause)


def test_a_port_in_use_gives_one_line(app, emblem):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert is_one_line(emblem("serve", "--port", taken.getsockname()[1]), "cannot listen")


def test_replay_tells_the_event_and_runs_the_real_handlers(app, hub, hosted, work, emblem, tmp_path):
    hub.receiver = lambda _: 0
    hosted.install()
    hosted.comment(work.head, "/emblem fix")
    for delivery in hub.deliveries:
        (tmp_path / "saved.json").write_text(json.dumps(delivery["payload"]), encoding="utf-8-sig")
        assert emblem("replay", tmp_path / "saved.json").exit_code == 0
    assert hosted.report
    assert work.head in emblem("labels", "export", "--repo", hosted.name).stdout


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "not a GitHub"), ("[]", "not a GitHub"), ("{}", "--event")]
)
def test_replay_refuses_what_is_not_a_payload(app, emblem, tmp_path, text, cause):
    (tmp_path / "saved.json").write_text(text)
    assert is_one_line(emblem("replay", tmp_path / "saved.json"), cause)


def test_forget_needs_a_known_repository(emblem):
    assert is_one_line(emblem("forget"), "name one repository")
    assert is_one_line(emblem("forget", "acme/unknown"), "acme/unknown")
