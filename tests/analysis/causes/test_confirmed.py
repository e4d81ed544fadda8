"""Causes that people name, and commits that they have re-read."""

import pytest

from bot.analysis.pipeline import retrain
from tests.analysis.causes.stories import code, mend
from tests.analysis.labels.corpus import parse_csv


@pytest.fixture
def traced(repo, emblem):
    """The links that `emblem szz` prints, and the commits that `emblem commits` calls inducing."""

    def run():
        links, commits = (parse_csv(emblem(name, "--repo", repo.path).stdout) for name in ("szz", "commits"))
        inducing = {row["sha"] for row in commits if row["inducing"] == "1"}
        return {(row["fix_sha"], row["introducer_sha"]) for row in links}, inducing

    return run


def test_a_named_cause_replaces_the_suspects_until_it_is_withdrawn(repo, story, labels, explain, traced):
    fix = mend(repo)
    suspected = ({(fix, story.cause)}, {story.cause})
    assert traced() == suspected

    assert "confirmed" in labels("cause", fix, story.start[:8]).stdout
    assert traced() == ({(fix, story.start)}, {story.start})
    explained = explain(fix)
    assert [(c["sha"], c["confirmed"], c["confidence"]) for c in explained["causes"]] == [
        (story.start, True, 1)
    ]
    assert (explained["first_release"], explained["backport_to"][-1]) == ("v1.0.0", "release/1.0")
    assert (explain(story.start)["fixed_by"], explain(story.cause)["fixed_by"]) == ([fix], [])

    labels("cause", fix, "none")
    assert traced() == (set(), set()) and explain(fix)["is_fix"]
    labels("cause", fix, "undo")
    assert traced() == suspected


def test_a_cause_implies_a_fix_only_while_it_stands(repo, story, labels, explain):
    change = mend(repo, "Add a feature to the reader")
    labels("set", change, "not-fix")
    labels("cause", change, story.cause)
    assert explain(change)["is_fix"]
    labels("cause", change, "undo")
    assert (explain(change)["is_fix"], explain(change)["basis"]) == (False, "answer")


def test_an_impossible_cause_is_refused(repo, story, labels):
    for cause, problem in ((story.cause, "its own cause"), ("HEAD", "landed after"), ("nothing", "unknown")):
        result = labels("cause", story.cause, cause)
        assert result.exit_code == 2 and problem in result.stderr
    assert parse_csv(labels("export", "--log").stdout) == []


def test_a_merge_as_a_cause_means_the_commit_in_it_that_wrote_the_bug(repo, story, labels, explain):
    repo.git("checkout", "-qb", "topic")
    cause = repo.commit("Extend the writer", {"src/writer.py": code("w", "x", "y", "slip")})
    repo.commit("Add a cache", {"src/cache.py": code(*"klmnopq")})
    repo.git("checkout", "-q", "main")
    merge = repo.merge("topic", "Merge pull request #21 from ada/topic")
    fix = repo.commit("Tune the writer", {"src/writer.py": code("w", "x", "y", "z")})
    labels("cause", fix, merge)
    assert [(each["sha"], each["pull_request"]) for each in explain(fix)["causes"]] == [(cause, 21)]


def test_causes_and_marks_follow_a_rebase_and_an_export(repo, story, labels, explain, tmp_path, monkeypatch):
    labels("cause", mend(repo), story.other)
    labels("set", story.cause, "checked")
    repo.git("rebase", "-q", "--force-rebase", story.start, date="@1700000000 +0000")
    fix, other, cause = (repo.git("rev-parse", name) for name in ("HEAD", "HEAD~2", "HEAD~3"))
    assert other != story.other and explain(cause)["checked"]
    assert [each["sha"] for each in explain(fix)["causes"]] == [other]

    (tmp_path / "answers.csv").write_text(exported := labels("export").stdout)
    assert [(row["sha"], row["is_fix"], row["cause"]) for row in parse_csv(exported)] == [(fix, "1", other)]
    monkeypatch.setenv("EMBLEM_HOME", str(tmp_path / "other"))
    assert labels("import", tmp_path / "answers.csv").stderr == "Imported 1 answer.\n"
    assert "1 already known" in labels("import", tmp_path / "answers.csv").stderr
    assert labels("export").stdout == exported


def test_a_mark_says_nothing_about_being_a_fix(repo, story, labels, open_project):
    def state():
        answers = retrain(open_project(repo.path)).answers
        return set(answers.checked), {position: answer.verdict for position, answer in answers.landed.items()}

    labels("set", story.cause, "checked")
    assert state() == ({1}, {})
    for verdict, expected in (("not-fix", {1: "not-fix"}), ("undo", {})):
        labels("set", story.cause, verdict)
        assert state() == ({1}, expected)
    labels("set", story.cause, "not-fix")
    labels("set", story.cause, "unchecked")
    assert state() == (set(), {1: "not-fix"})
