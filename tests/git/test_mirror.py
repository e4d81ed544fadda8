import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from bot.errors import EmblemError
from bot.git import mirror, process
from bot.git.address import parse_address
from bot.git.mirror import FetchError, fetch
from bot.git.process import GitTimeout, git

HEADS = ["+refs/heads/*:refs/heads/*"]


class Trickle:
    """A server on loopback that never finishes its answer, and tells when the client has gone."""

    def __init__(self):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/slow.git"
        self.connected, self.gone = threading.Event(), threading.Event()
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with self.listener, self.listener.accept()[0] as client:
            client.recv(9999)
            self.connected.set()
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n")
            try:
                while True:
                    client.sendall(b"0")
                    time.sleep(0.02)
            except OSError:
                self.gone.set()


def test_a_trickling_fetch_is_stopped_with_its_helper(tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "FETCH_SECONDS", 3)
    server = Trickle()

    with pytest.raises(FetchError, match="did not finish"):
        fetch(tmp_path / "mirror", server.url, HEADS, token="t")

    assert server.gone.wait(30)


def test_a_fetch_does_not_outlive_a_killed_worker(tmp_path):
    server = Trickle()
    code = f"import sys, bot.git.mirror as m; m.fetch(m.Path(sys.argv[1]), sys.argv[2], {HEADS}, 't')"
    with subprocess.Popen([sys.executable, "-c", code, tmp_path / "mirror", server.url]) as worker:
        assert server.connected.wait(60)
        worker.send_signal(signal.SIGKILL)

    assert server.gone.wait(30)


def test_a_git_that_hangs_is_stopped_with_its_children(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "DEADLINE", 1)
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)

    with pytest.raises(GitTimeout):
        git("-c", f"alias.hang=!sleep 600 > '{tmp_path}/pipe'", "hang")

    os.set_blocking(reader, True)
    assert os.read(reader, 1) == b""  # Nothing holds the pipe open any longer.
    os.close(reader)


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
@pytest.mark.parametrize("default", ["sha1", "sha256"])
def test_a_mirror_takes_its_remotes_hash(repo, tmp_path, monkeypatch, hashing, default):
    (tmp_path / "config").write_text(
        f"[init]\ndefaultObjectFormat = {default}\ndefaultRefFormat = reftable\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    repo.git("init", "-q", "-b", "main", f"--object-format={hashing}", "remote")
    url = (repo.path / "remote").as_uri()
    fetch(tmp_path / "mirror", url, HEADS)
    repo.git("-C", "remote", "commit", "-q", "--allow-empty", "-m", "Start")

    assert fetch(tmp_path / "mirror", url, HEADS).resolve("main") == repo.git(
        "-C", "remote", "rev-parse", "@"
    )


def test_branches_that_differ_in_case_cannot_replace_the_default_one(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "_ignores_case", lambda _: True)
    repo.git("update-ref", "refs/heads/Main", repo.commit("Old"))
    tip = repo.commit("New")

    clone = fetch(tmp_path / "mirror", repo.path.as_uri(), HEADS)

    files = [path.name.lower() for path in (tmp_path / "mirror").glob("refs/heads/*")]
    assert len(files) == len(set(files))
    assert clone.resolve("main") == tip


def test_packs_are_joined_now_and_then(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(mirror, "MOST_PACKS", 2)
    for number in range(3):
        tip = repo.commit("Edit", {"a": str(number)})
        clone = fetch(tmp_path / "mirror", repo.path.as_uri(), HEADS)

    assert len(list((tmp_path / "mirror").glob("objects/pack/*.pack"))) == 1
    assert clone.resolve("main") == tip


@pytest.mark.parametrize(
    "url",
    [
        "http://ada:S3CRET@{}/a.git",
        "http://S3CRET@{}/a.git",
        "http://ada:S3CRET/S3CRET@{}/a.git",
        "http://ada:S3CRET@S3CRET@{}/a.git",
        "http://ada:S3CRET@S3CRET/S3CRET@{}/a.git",
        "http://ada:S3CRET?S3CRET#S3CRET S3CRET@{}/a.git",
        "http://ada:12/S3CRET@{}/a.git",
        "http://ada:S3CRET/@{}/a.git",
        "http://S3CRET/S3CRET@{}/a.git",
        "http://{}/a.git?token=S3CRET",
        "http://{}/a.git?by=a@b&token=S3CRET",
        "http://{}/a.git#S3CRET",
        "http://ada:S3CRET",
        "git://ada:S3CRET@{}/a.git?S3CRET",
    ],
)
def test_a_secret_in_a_url_is_neither_shown_nor_stored(emblem, settings, url):
    result = emblem("scan", "--repo", url.format("127.0.0.1:9"))

    assert result.exit_code == 2
    assert "s3cret" not in result.output.lower()
    assert not [
        path for path in settings.home.rglob("*") if path.is_file() and b"S3CRET" in path.read_bytes()
    ]


@pytest.mark.parametrize(
    ("url", "public", "for_git"),
    [
        ("https://ada:a/b@c.example/x", "https://c.example/x", "https://ada:a%2Fb@c.example/x"),
        ("https://a@b.org:p%40@[::1]:8/x", "https://[::1]:8/x", "https://a%40b.org:p%40@[::1]:8/x"),
        ("https://c.example/@acme/x", "https://c.example/@acme/x", None),
        ("ssh://git@c.example:22/~ada/x.git", "ssh://c.example:22/~ada/x.git", None),
        ("git@c.example:acme/x.git", "git@c.example:acme/x.git", None),
        (Path("/a@b/c").as_uri(), "file:///a%40b/c", None),
    ],
)
def test_addresses(url, public, for_git):
    address = parse_address(url)

    assert (address.public, address.for_git) == (public, for_git or url)


def test_an_ambiguous_address_is_not_guessed():
    with pytest.raises(EmblemError, match="%2F"):
        parse_address("https://ada:12/34@c.example/x")
