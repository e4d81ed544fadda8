import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from scipy.stats import binomtest

from bot.analysis.answers.recording import record_answers
from bot.analysis.labels.progress import Audit
from bot.analysis.labels.questions import newest_question, questions
from bot.analysis.pipeline import retrain
from bot.store.answers import Verdict
from tests.analysis.labels.corpus import PARTS, commit_all, corpus, parse_csv, unclear_messages
from tests.repos import DAY

DOUBTFUL = unclear_messages()[:4]
CLEAR = ["Add an export command", "Fix crash in the parser", "Fix typo in the reader", "fix: keep the order"]


def exported(emblem, repo):
    return {
        row["sha"]: row["is_fix"] for row in parse_csv(emblem("labels", "export", "--repo", repo.path).stdout)
    }


def answer(project, sha, verdict=Verdict.FIX, **options):
    record_answers(project, [sha], verdict, "ada", "test", **options)


def test_only_open_changes_to_the_product_that_are_in_doubt_are_asked_about(repo, open_project):
    shas = commit_all(repo, DOUBTFUL + CLEAR)
    others = unclear_messages()[4:]
    repo.commit(others[0], {"x.py": "x = 1\n"}, author="helper[bot] <bot@example.org>")
    repo.commit(others[1], {"docs/guide.md": "Text\n"})
    repo.commit(others[2], {"tests/test_x.py": "x = 1\n"})
    repo.commit(others[3], {"x.py": "x = 1  # One.\n"})
    project = open_project(repo.path)
    asked = questions(retrain(project), 10)
    assert {question.subject for question in asked} == set(DOUBTFUL)
    assert all(question.why.split("“")[1].split("”")[0] in question.subject for question in asked)

    answer(project, shas[0], Verdict.SKIP)
    answer(project, shas[2])
    commits, snapshot = project.history.commits, retrain(project)
    assert {question.sha for question in questions(snapshot, 10)} == {shas[1], shas[3]}
    assert [question.sha for question in questions(snapshot, 10, among=commits[2:])] == [shas[3]]
    assert questions(snapshot, 10, among=commits[4:]) == []
    assert newest_question(snapshot, keep_going=True).sha == shas[3]


def test_the_issue_offers_five_of_the_last_six_months_and_the_terminal_goes_back(repo, open_project):
    messages = unclear_messages()
    old = commit_all(repo, messages[:2])
    repo.time += 200 * DAY
    for number in range(3):
        repo.commit("Add a module", {f"src/new{number}.py": "x = 1\n"})
    snapshot = retrain(open_project(repo.path))
    assert questions(snapshot, 10, audit=True) == []
    assert newest_question(snapshot).sha == old[1]

    new = [repo.commit(message, {"src/new0.py": f"x = {message!r}\n"}) for message in messages[2:10]]
    offered = {question.sha for question in questions(retrain(open_project(repo.path)), 10)}
    assert len(offered) == 5 and offered <= set(new)


def test_every_tenth_question_is_a_random_change_to_the_product(repo, open_project):
    commit_all(repo, DOUBTFUL + CLEAR[:1])
    for number in range(20):
        repo.commit("Describe it", {"docs/guide.md": f"{number}\n"})
    snapshot = retrain(open_project(repo.path))
    for asked in range(7, 200, 10):
        batch = questions(snapshot, 4, audit=True, asked=asked)
        assert [question.is_random for question in batch] == [False, False, True, False]
        assert len({question.sha for question in batch}) == 4 and batch[2].paths[0].startswith("src/")


def test_answers_drawn_at_random_measure_a_model_that_has_not_seen_them(repo, open_project):
    shas = commit_all(repo, [f"Add the {part} zorb" for part in PARTS])
    project = open_project(repo.path)
    for sha in shas[:8]:
        answer(project, sha, is_random=True)
    progress = retrain(project).progress
    assert (progress.corrected, progress.relabelled, progress.audit) == (8, 2, Audit(0, 8))
    assert "0 of 8 commits drawn at random" in progress.sentence


def test_a_question_shows_its_date_files_size_and_reason(repo, emblem):
    repo.commit(DOUBTFUL[0], {"README.md": "Text\n", "src/a.py": "x = 1\ny = 2\n"})
    screen = emblem("label", "--repo", repo.path, input="q").stdout
    assert "14 Sep 2020 · 2 files · +3 −0\n  src/a.py\n  README.md\nIt " in screen  # noqa: RUF001


@pytest.mark.parametrize(("right", "asked"), [(0, 5), (5, 5), (17, 20)])
def test_the_interval_is_wilson_s(right, asked):
    expected = binomtest(right, asked).proportion_ci(method="wilson")
    assert Audit(right, asked).interval == pytest.approx(tuple(expected), abs=1e-4)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_each_key_does_its_job(repo, emblem, method):
    commit_all(repo, DOUBTFUL)
    result = emblem("label", "--repo", repo.path, "--method", method, input="u?fundsfq")
    shown = [line[:7] for line in result.stdout.splitlines() if line[9:] in DOUBTFUL]
    answers = {sha[:7]: is_fix for sha, is_fix in exported(emblem, repo).items()}
    assert shown[0] == shown[1] == shown[3]
    assert answers == {shown[0]: "0", shown[6]: "1"}
    assert "Nothing to undo" in result.stdout and "+value = " in result.stdout
    assert "2 answers so far" in result.stdout and "of the fixes found" in result.stdout


def test_labelling_ends_when_nothing_is_worth_asking(repo, emblem):
    commit_all(repo, corpus(12)[0])
    assert "--keep-going" in emblem("label", "--repo", repo.path, input="n" * 20).stdout
    assert len(exported(emblem, repo)) < 12


def test_a_real_terminal_needs_no_enter_and_an_answer_survives_a_kill(repo, emblem):
    commit_all(repo, DOUBTFUL)
    ours, theirs = pty.openpty()
    command = [Path(sys.executable).with_name("emblem"), "label", "--repo", repo.path]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen = b""
    try:
        # The End key sends a sequence that ends in F.
        for prompts, keys in enumerate([b"d\x1b[F", b"n", b""], 1):
            while screen.count(b"[q] quit") < prompts:
                screen += os.read(ours, 4096)
            os.write(ours, keys)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
    assert list(exported(emblem, repo).values()) == ["0"]


def test_a_commit_cannot_send_escape_codes_to_the_terminal(repo, emblem):
    repo.commit(f"{DOUBTFUL[0]} \x1b]0;title\x07\n\nBody \x1b[2J", {"a\x1b[2J.py": "    x = '\x1b[2J'\n"})
    screen = emblem("label", "--repo", repo.path, input="dq", color=True).stdout
    assert "+    x = ' [2J'" in screen
    assert "\x1b[2J" not in screen and "\x1b]" not in screen
