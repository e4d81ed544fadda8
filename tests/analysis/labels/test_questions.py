import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from scipy.stats import binomtest

from bot.analysis.answers.recording import record_answers
from bot.analysis.labels.progress import Audit, doubt_by_answers
from bot.analysis.labels.questions import questions
from bot.analysis.pipeline import retrain
from bot.store.answers import Verdict
from models.fixes.prior import shipped_prior
from models.odds import sigmoid
from tests.analysis.labels.corpus import commit_all, corpus, parse_csv

DOUBTFUL = ["Fix typo in the reader", "Fix lint", "Correct the sign of the force", "Handle empty input"]
CLEAR = ["Add an export command", "Fix crash in the parser", "Update the changelog"]


def exported(emblem, repo):
    return {
        row["sha"]: row["is_fix"] for row in parse_csv(emblem("labels", "export", "--repo", repo.path).stdout)
    }


def test_only_doubtful_open_commits_by_people_are_asked_about(repo, open_project):
    shas = commit_all(repo, DOUBTFUL + CLEAR)
    repo.commit("Fix formatting", {"x.py": "x\n"}, author="pre-commit-ci[bot] <bot@example.org>")
    project = open_project(repo.path)
    asked = questions(retrain(project), 10)
    assert {question.subject for question in asked} == set(DOUBTFUL)
    assert "“typo”" in next(question.why for question in asked if question.sha == shas[0])

    record_answers(project, shas[:1], Verdict.SKIP, "ada", "test")
    record_answers(project, shas[2:3], Verdict.FIX, "ada", "test")
    commits = project.history.commits
    assert {question.sha for question in questions(retrain(project), 10)} == {shas[1], shas[3]}
    assert [question.sha for question in questions(retrain(project), 10, among=commits[2:])] == [shas[3]]
    assert questions(retrain(project), 10, among=commits[4:]) == []


def test_commits_that_change_no_code_get_one_question_in_a_batch(repo, open_project):
    commit_all(repo, DOUBTFUL)
    for topic in ("install steps", "broken example", "index"):
        repo.commit(f"Fix the {topic}", {"docs/guide.md": topic})
    paths = [question.paths for question in questions(retrain(open_project(repo.path)), 10)]
    assert len(paths) == len(DOUBTFUL) + 1 and paths.count(["docs/guide.md"]) == 1


def test_every_tenth_question_is_random_and_those_measure_accuracy(repo, open_project):
    messages, truth = corpus(120)
    is_fix = dict(zip(commit_all(repo, messages), truth, strict=True))
    project, drawn = open_project(repo.path), []
    for number in range(1, 51):
        (question,) = questions(retrain(project), 1, audit=True, keep_going=True)
        drawn += [number] * question.is_random
        verdict = Verdict.FIX if is_fix[question.sha] else Verdict.NOT_FIX
        record_answers(project, [question.sha], verdict, "ada", "test", is_random=question.is_random)
    assert drawn == [10, 20, 30, 40, 50]
    batch = questions(retrain(project), 5, audit=True, asked=17, keep_going=True)
    assert [question.is_random for question in batch] == [False, False, True, False, False]

    progress = retrain(project).progress
    labels = retrain(project).labels
    changed = labels.is_fix != retrain(project).fixes_by_prior
    assert 0 < progress.corrected == sum(changed & labels.answered)
    assert progress.relabelled == sum(changed & ~labels.answered)
    assert "of 5 commits drawn at random" in progress.sentence
    points = doubt_by_answers(retrain(project).terms, labels)
    assert points[0] == (0, sum(abs(sigmoid(shipped_prior().logits(retrain(project).terms)[0]) - 0.5) <= 0.3))
    assert points[-1] == (50, sum(abs(labels.probability - 0.5) <= 0.3))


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
    repo.commit("Fix lint \x1b]0;title\x07\n\nBody \x1b[2J", {"a\x1b[2J.py": "    x = '\x1b[2J'\n"})
    screen = emblem("label", "--repo", repo.path, input="dq", color=True).stdout
    assert "+    x = ' [2J'" in screen
    assert "\x1b[2J" not in screen and "\x1b]" not in screen
