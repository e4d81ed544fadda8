import shutil
import time

import pytest

from bot.analysis.answers.pulls import carry_answer, change_verdict, record_change_answer
from bot.analysis.answers.recording import Statement, record_answers, record_hints
from bot.analysis.pipeline import retrain
from bot.errors import EmblemError
from bot.store.answers import Verdict, forget, read_log
from tests.analysis.labels.corpus import commit_all

FIX, NOT_FIX, SKIP, UNDO = Verdict.FIX, Verdict.NOT_FIX, Verdict.SKIP, Verdict.UNDO


def lines(*names):
    return "".join(f"{name} = compute('{name}')\n" for name in names)


def say(project, sha, verdict, by="ada", **details):
    record_answers(project, [sha], verdict, by, "test", **details)


def say_of_all(project, change, verdict, by="ada", pull=7):
    record_change_answer(project, retrain(project), change, Statement(verdict, by, "test"), pull)


def answered(project):
    project.fetch_and_scan()
    return {project.history.commits[p].sha: is_fix for p, is_fix in retrain(project).labels.answers.items()}


@pytest.fixture
def project(repo, open_project):
    repo.commit("Start", {"a.py": lines(*"abcdefgh"), "b.py": lines("z")})
    return open_project(repo.path)


@pytest.fixture
def branch(repo):
    """Two commits on `topic`, after which `main` has moved on and is checked out."""
    repo.git("checkout", "-qb", "topic")
    first = repo.commit("Tune the reader", {"a.py": lines(*"abcdefgh", "one", "two")})
    second = repo.commit("Tune the writer", {"b.py": lines("z", "three")})
    repo.git("checkout", "-q", "main")
    repo.commit("Elsewhere", {"c.py": lines("c")})
    return first, second


@pytest.mark.parametrize(
    ("said", "stands"),
    [
        ([("ada", FIX), ("bob", NOT_FIX)], NOT_FIX),
        ([("ada", FIX), ("bob", SKIP)], FIX),
        ([("ada", SKIP)], SKIP),
        ([("ada", FIX), ("ada", NOT_FIX), ("ada", UNDO)], None),
        ([("ada", FIX), ("bob", NOT_FIX), ("bob", UNDO)], FIX),
        ([("ada", FIX), ("bob", UNDO)], None),
        ([("ada", UNDO), ("ada", FIX)], FIX),
    ],
)
def test_the_latest_answer_stands_and_the_log_keeps_all(repo, project, said, stands):
    for by, verdict in said:
        say(project, repo.head, verdict, by)
    (answer,) = retrain(project).answers_about(project.history.commits)
    assert (answer and answer.verdict) == stands
    assert [(entry.by, entry.verdict) for entry in read_log(project.engine, project.repository.id)] == said


def test_a_repeated_or_late_delivery_changes_nothing(repo, project):
    say(project, repo.head, FIX, at=100.0, request_id="first")
    say(project, repo.head, NOT_FIX, at=200.0, request_id="second")
    say(project, repo.head, FIX, request_id="first")
    say(project, repo.head, FIX, at=150.0, request_id="late")
    assert answered(project) == {repo.head: False}
    assert len(read_log(project.engine, project.repository.id)) == 3


def test_an_answer_overrides_the_model_moves_its_relatives_and_leaves_the_prior(repo, open_project):
    shas = commit_all(repo, ["Fix crash in the parser", "Fix crash in the reader", "Add an option"])
    project = open_project(repo.path)
    before, by_prior = retrain(project).labels, retrain(project).fixes_by_prior
    say(project, shas[0], NOT_FIX)
    after = retrain(project).labels
    assert before.is_fix[0] and after.probability[0] == 0
    assert after.probability[1] < before.probability[1] - 0.03
    assert (retrain(project).fixes_by_prior == by_prior).all()
    assert retrain(project).fix_probabilities(project.history.commits) == pytest.approx(after.probability)

    shutil.rmtree(project.directory)
    assert retrain(open_project(repo.path)).labels.probability == pytest.approx(after.probability)
    forget(project.engine, project.repository.id)
    assert retrain(open_project(repo.path)).labels.probability == pytest.approx(before.probability)


def test_a_bad_commit_in_a_batch_records_nothing(repo, project, branch):
    merge = repo.merge("topic")
    for bad, cause in ((merge, "is a merge"), ("0" * 40, "unknown revision")):
        with pytest.raises(EmblemError, match=cause):
            record_answers(project, [branch[0], bad], FIX, "ada", "test")
    assert answered(project) == {}


def test_a_force_push_gives_what_a_fresh_scan_would_and_the_answer_follows(repo, project, open_project):
    start = repo.head
    dropped, kept = commit_all(repo, ["Fix crash", "Tune the cache"])
    project.fetch_and_scan()
    record_answers(project, [dropped, kept], FIX, "ada", "test")
    assert len(answered(project)) == 2
    repo.git("rebase", "-q", "--onto", start, dropped)
    repo.git("commit", "-q", "--amend", "-m", "Reworded")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert answered(project) == {repo.head: True}

    incremental = retrain(project).labels.probability
    shutil.rmtree(project.directory)
    assert retrain(open_project(repo.path)).labels.probability == pytest.approx(incremental)
    say(project, repo.head, UNDO)
    assert answered(open_project(repo.path)) == {}


def test_an_answer_follows_a_commit_whose_edit_was_amended(repo, project):
    sha = repo.commit("Tune the cache", {"b.py": lines("y")})
    say(project, sha, FIX)
    repo.write({"b.py": lines("x", "w")})
    repo.git("commit", "-q", "--amend", "--no-edit")
    assert answered(project) == {repo.head: True}


def test_an_answer_follows_a_cherry_pick_until_the_copy_gets_its_own(repo, project, branch):
    say(project, branch[1], FIX)
    assert retrain(project).fix_probabilities([project.change(None, branch[1]).commits[0].commit]) == [1]
    repo.git("cherry-pick", branch[1])
    copy = repo.head
    assert answered(project) == {copy: True}
    repo.merge("topic")
    assert answered(project) == {copy: True, branch[1]: True}
    say(project, copy, NOT_FIX)
    assert answered(project) == {copy: False, branch[1]: True}


def test_the_same_edit_made_again_later_is_another_commit(repo, project):
    first = repo.commit("Raise the limit", {"b.py": lines("high")})
    repo.commit("Lower the limit", {"b.py": lines("z")})
    repo.commit("Raise the limit", {"b.py": lines("high")})
    say(project, first, FIX)
    assert answered(project) == {first: True}


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [((FIX, None), True), ((NOT_FIX, FIX), True), ((NOT_FIX, NOT_FIX), False), ((None, NOT_FIX), None)],
)
def test_answers_about_its_parts_follow_into_a_squash(repo, project, branch, verdicts, expected):
    for sha, verdict in zip(branch, verdicts, strict=True):
        if verdict:
            say(project, sha, verdict)
    assert answered(project) == {}
    repo.git("merge", "-q", "--squash", "topic")
    squash = repo.commit("Something else entirely (#7)")
    repo.commit("Later", {"a.py": lines(*"abcdefgh", "one", "two", "later")})
    assert answered(project) == ({} if expected is None else {squash: expected})


@pytest.mark.parametrize("way", ["merge", "squash", "rebase"])
def test_a_pull_request_s_answer_lands_with_it(repo, project, branch, way):
    change = project.change("main", "topic")
    assert change_verdict(project.history, retrain(project).answers, change) is None
    say_of_all(project, change, NOT_FIX)
    assert change_verdict(project.history, retrain(project).answers, change) == NOT_FIX
    before = repo.head
    if way == "merge":
        repo.merge("topic")
    elif way == "squash":
        repo.git("merge", "-q", "--squash", "topic")
        repo.commit("Fix things (#7)", author="Bob <bob@example.org>")
    else:
        repo.git("cherry-pick", *branch)
    landed = repo.git("rev-list", "--no-merges", f"{before}..").split()
    assert answered(project) == dict.fromkeys(landed, False)
    say_of_all(project, change, UNDO)
    assert answered(project) == {}


def test_an_answer_is_carried_to_a_squash_that_no_longer_resembles_it(repo, project, branch):
    change = project.change("main", "topic")
    say_of_all(project, change, FIX)
    squash = repo.commit("Tune both (#7)", {"moved.py": lines("other")})
    assert answered(project) == {}
    for _ in range(2):
        carry_answer(project, retrain(project).answers, change, squash)
    assert answered(project) == {squash: True}
    assert [each.source for each in read_log(project.engine, project.repository.id)].count("carried") == 1
    say_of_all(project, change, UNDO)
    carry_answer(project, retrain(project).answers, change, squash)
    assert answered(project) == {}


def test_the_label_of_the_issue_that_a_commit_closes_counts(repo, open_project):
    shas = commit_all(repo, ["Use the short name", "Fix the layout", "Use the long name"])
    project = open_project(repo.path)
    assert retrain(project).labels.is_fix.tolist() == [False, True, False]
    record_hints(project, shas[0], ["type: bug", "P1"])
    record_hints(project, shas[0], ["type: bug"])
    record_hints(project, shas[1], ["enhancement"])
    assert retrain(project).labels.is_fix.tolist() == [True, False, False]


@pytest.mark.parametrize("edit", [{"b.py": lines("y")}, {"b.py": "x\n"}, {"logo.png": b"\0\1\2"}], ids=str)
@pytest.mark.parametrize("when", ["answered", "landed"])
def test_an_answer_follows_its_edit_whatever_the_attributes_say(repo, project, open_project, edit, when):
    hiding = {".gitattributes": "*.py -diff linguist-generated\n"}
    repo.commit("Set attributes", hiding if when == "answered" else {})
    repo.git("checkout", "-qb", "topic")
    sha = repo.commit("Tune the cache", edit)
    repo.git("checkout", "-q", "main")
    say(open_project(repo.path), sha, FIX)
    repo.commit("Change attributes", hiding if when == "landed" else {".gitattributes": None})
    landed = repo.commit("Under another name", edit, author="Bob <bob@example.org>")
    assert answered(open_project(repo.path)) == {landed: True}


def test_a_line_or_two_in_a_stranger_s_larger_commit_is_no_squash(repo, project, branch):
    say(project, branch[1], FIX)
    repo.commit("Rework the writer", {"b.py": lines("z", "three", *"klmnop")}, author="Bob <bob@example.org>")
    assert answered(project) == {}


def test_one_undo_on_a_pull_request_withdraws_only_its_author_s_answer(repo, project, branch):
    change = project.change("main", "topic")
    for by, verdict in (("bob", NOT_FIX), ("ada", FIX)):
        say_of_all(project, change, verdict, by)
    undo = Statement(UNDO, "ada", "test", time.time(), "one request")
    for _ in range(2):
        record_change_answer(project, retrain(project), change, undo, 7)
    assert change_verdict(project.history, retrain(project).answers, change, 7) == NOT_FIX
