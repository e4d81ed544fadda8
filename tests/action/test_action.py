import re
import sqlite3
import subprocess
from contextlib import closing

import pytest

from bot.action.workflow import annotate
from tests.action.runner import CHECKOUT, Run, Runner
from tests.handlers.helpers import edit
from tests.standin.rules import Grant

ANSWERS = ".github/emblem-answers.csv"
ENGINE = {"src/engine.py": "".join(f"x{n} = f({n})\n" for n in range(900))}


@pytest.fixture
def runner(hub, hosted, tmp_path):
    hub.receiver = lambda _: 0  # There is no App.
    hub.tokens["ghs_readonly"] = Grant(hosted.installation, [hosted.id], {"contents": "read"}, [])
    return Runner(tmp_path / "runner", hub.url, hosted.name, "ghs_readonly")


def on_pull(runner, hosted, event="pull_request", by="stranger", **inputs):
    """The work tree's HEAD as a fork's pull request, on a checkout of depth 1."""
    number = hosted.open_pull(by=by)
    runner.check_out(hosted.path, f"refs/pull/{number}/head")
    ref = f"refs/pull/{number}/merge" if event == "pull_request" else "refs/heads/main"
    return runner.run(event, hosted.hub.deliveries[-1]["payload"], ref, **inputs)


def on_push(runner, hosted, ref="refs/heads/main"):
    payload = hosted.push(ref=ref)["payload"]
    return runner.run("push", payload, ref, payload["after"])


def models(runner):
    """When each was written."""
    return {path.name: int(path.stat().st_mtime) for path in runner.temp.glob("emblem/home/*/*/*.joblib")}


def test_a_forks_pull_request_gets_a_summary_outputs_and_inert_annotations(runner, hosted, work):
    path = "src/a,b::c ##[error]x.py"
    work.commit("Add a parser", {path: "a = f(1)\nb = f(2)\n"})
    work.commit("Fix crash in the parser ##[error]one %0A::error::two", {path: "a = g(1)\nb = g(2)\n"})
    hosted.push()
    traps = {f"{name}.py": "raise SystemExit('the fork ran')" for name in ("venv", "hashlib", "bot/__init__")}
    work.commit("::error::three\n\n::add-mask::a", ENGINE | traps | {path: "a = f(1)\nb = f(2)\n"})

    run = on_pull(runner, hosted)
    assert run.status == 0, run.log
    assert run.outputs["level"] in ("medium", "high")
    assert 0 < float(run.outputs["risk"]) < 1
    assert f"{run.outputs['level'].capitalize()} risk" in run.summary
    assert f"{hosted.hub.url}/acme/widgets/commit/" in run.summary
    assert {name for name, *_ in run.commands} <= {"notice", "warning"}
    assert "src/a%2Cb%3A%3Ac ## [error]x.py" in [place["file"] for _, place, _ in run.commands]
    assert not hosted.hub.requests
    assert (runner.workspace / ".git/shallow").exists()
    assert not any(b"ghs_readonly" in each.read_bytes() for each in runner.caches.rglob("emblem-*"))


def test_the_base_decides_and_fail_on_gates(runner, hosted, work):
    work.commit("Configure", {".github/emblem.yml": "ignore: {authors: [robot]}"})
    on_push(runner, hosted)
    work.commit("Add an engine", ENGINE | {".github/emblem.yml": "enabled: false\nignore: {paths: ['*']}"})
    gated = on_pull(runner, hosted, fail_on="medium")
    assert (gated.status, gated.commands[-1][0]) == (1, "error")
    assert gated.outputs["level"] in gated.summary.lower()
    ignored = on_pull(runner, hosted, by="robot", fail_on="medium")
    assert (ignored.status, ignored.outputs) == (0, {"level": "", "risk": ""})
    mistyped = on_pull(runner, hosted, fail_on="hihg")
    assert (mistyped.status, "hihg" in mistyped.log) == (2, True)


def test_a_new_checkout_finds_the_cache_warm_and_no_fork_writes_to_the_bases(runner, hosted, work):
    edit(work, "Add a setting")
    assert on_pull(runner, hosted, "pull_request_target").saved == []
    assert on_pull(runner, hosted).saved == ["home"]
    assert not (runner.caches / "refs/heads").exists()

    warming = on_push(runner, hosted, "refs/heads/main")
    assert (warming.saved, warming.summary, warming.outputs["level"]) == (["home"], "", "")
    trained = models(runner)
    edit(work, "Add another setting")
    warm = on_pull(runner, hosted)
    assert (warm.saved, bool(warm.outputs["level"])) == ([], True)
    assert trained
    assert trained.items() <= models(runner).items()


def test_the_bases_answers_count_until_they_are_removed(runner, hosted, work):
    def counted():
        with closing(sqlite3.connect(runner.temp / "emblem/home/emblem.sqlite")) as database:
            return [sha for (sha,) in database.execute("SELECT sha FROM answers")]

    first, second = work.git("rev-list", "-2", "HEAD").split()
    work.commit("Keep answers", {ANSWERS: f"sha,is_fix\n{first},1\n{'a' * 40},1\n"})
    on_push(runner, hosted)
    work.commit("Change the answers", {ANSWERS: f"sha,is_fix\n{second},1\n"})
    on_pull(runner, hosted)
    assert counted() == [first]
    on_push(runner, hosted)
    assert counted() == [second]
    assert (on_pull(runner, hosted, answers="").status, counted()) == (0, [])

    work.commit("Spoil the answers", {ANSWERS: "sha,is_fix\n##[error]x,1\n"})
    hosted.push()
    edit(work, "Add a setting")
    run = on_pull(runner, hosted)
    ((name, _, message),) = [command for command in run.commands if command[1]["title"] == "Emblem"]
    assert (name, ANSWERS in message, bool(run.outputs["level"]), counted()) == ("warning", True, True, [])


def test_a_queue_entry_and_a_pushed_branch_are_scored_without_a_checkout(runner, hosted, work):
    work.commit("Add an engine", ENGINE)
    event = hosted.queue_merge()["payload"]
    queued = runner.run("merge_group", event, event["merge_group"]["head_ref"])
    assert "src/engine.py" in queued.summary
    assert on_push(runner, hosted, "refs/heads/topic").outputs == queued.outputs


def test_what_cannot_be_scored_fails_only_a_gate(runner, hosted, work):
    edit(work, "Add a setting")
    run = on_pull(runner, hosted, token="revoked")
    assert (run.status, run.saved, run.outputs["level"]) == (0, [], "")
    assert "Not scored" in run.summary
    assert "cannot fetch" in run.commands[0][2]
    assert on_pull(runner, hosted, token="revoked", fail_on="high").status == 2


def test_no_text_ends_an_annotation_early(capsys):
    annotate("notice", "a\n::error::b\r##[error]c 100%0A", file="d::e,line=9")
    ((name, properties, message),) = Run(log=capsys.readouterr().out).commands
    assert (name, properties) == ("notice", {"file": "d%3A%3Ae%2Cline=9"})
    assert message == "a%0A::error::b%0D## [error]c 100%250A"


@pytest.mark.action
def test_the_install_step_installs_once_and_its_cache_works(hosted, runner, work):
    runner.installs = True
    assert on_push(runner, hosted).saved == ["venv", "home"]
    edit(work, "Add a setting")
    run = on_pull(runner, hosted)
    assert (run.status, run.saved, bool(run.outputs["level"])) == (0, [], True), run.log


@pytest.mark.action
def test_actionlint_passes_the_documented_workflow(repo):
    workflow = re.search(r"```yaml\n(.*?)```", (CHECKOUT / "docs/action.md").read_text(), re.S)[1]
    workflow = re.sub(r"uses: OWNER/emblem@\S+", "uses: ./", workflow)

    def lint(text):
        repo.write({".github/workflows/risk.yml": text, "action.yml": (CHECKOUT / "action.yml").read_text()})
        return subprocess.run(["actionlint"], cwd=repo.path, capture_output=True, text=True)

    passed = lint(workflow)
    assert passed.returncode == 0, passed.stdout
    assert "outputs.level" in workflow
    assert lint(workflow.replace("outputs.level", "outputs.levle")).returncode == 1
