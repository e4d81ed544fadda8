"""The command, as a process of its own: only there does the first scan fork."""

import subprocess
import sys

COMMAND = [sys.executable, "-c", "from bot.cli.main import main; main()"]


def test_a_forked_scan_gives_the_same_result(grown, emblem, monkeypatch, tmp_path):
    forked = subprocess.run(
        [*COMMAND, "szz", "--repo", grown.path], capture_output=True, text=True, check=True
    )
    monkeypatch.setenv("EMBLEM_HOME", str(tmp_path / "other"))

    assert forked.stderr == ""
    assert forked.stdout.splitlines() == emblem("szz", "--repo", grown.path).stdout.splitlines()
    assert len(forked.stdout.splitlines()) > 10


def test_its_error_is_told_once(repo):
    repo.commit("Start", {"a.c": "int a;\n"})
    blob = repo.git("rev-parse", "HEAD:a.c")
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()

    done = subprocess.run([*COMMAND, "scan", "--repo", repo.path], capture_output=True, text=True)

    assert done.returncode == 2
    assert [blob in line for line in done.stderr.splitlines()] == [True]
