import numpy as np
import pytest

from bot.analysis.labels.terms import encode_history
from bot.analysis.labels.verdicts import fix_carriers, is_declared_fix
from bot.analysis.pipeline import retrain
from tests.analysis.labels.corpus import parse_csv

PULL = "Merge pull request #7 from ada/topic\n\n"


def code(*values):
    return "".join(f"value_{number} = compute({value})\n" for number, value in enumerate(values))


@pytest.fixture
def topic(repo):
    repo.commit("Add sums", {"src/sums.py": code(1, 2, 3), "src/fees.py": code(4, 5), "src/c.py": "# 2019\n"})
    repo.git("checkout", "-q", "-b", "topic")
    return repo


def land(repo, message):
    repo.git("checkout", "-q", "main")
    repo.merge("topic", message)


def rows(emblem, repo):
    return {row["sha"]: row for row in parse_csv(emblem("commits", "--repo", repo.path).stdout)}


@pytest.mark.parametrize(
    ("merge", "is_fix"),
    [
        (f"{PULL}fix: crash with a coupon", True),
        (f"{PULL}Fix the total with a coupon", True),
        ("Fix the total with a coupon (#7)", True),
        ("Merge branch 'topic' into 'main'\n\nfix: total\n\nSee merge request shop/cart!7", True),
        ("Merge commit from fork\n\nSubtract the rate", True),
        (f"{PULL}feat: coupons", False),
        (f"{PULL}Fix typos", False),
        ("Merge branch 'topic'\n\nFix conflicts", False),
    ],
)
def test_a_title_that_only_the_merge_has_is_read(topic, emblem, merge, is_fix):
    change = topic.commit("Use the rate", {"src/sums.py": code(1, 9, 3)})
    land(topic, merge)
    assert rows(emblem, topic)[change]["fix"] == str(int(is_fix))


def test_only_the_commit_that_carries_a_fix_takes_its_title(topic, open_project):
    topic.commit("Update copyright year", {"src/c.py": "# 2020\n"})
    topic.commit("Rename the fees", {"src/fees.py": code(7, 8)})
    fix = topic.commit("Subtract the rate when there is a coupon", {"src/sums.py": code(1, 9, 3)})
    topic.commit("Add a test", {"tests/test_sums.py": code(1)})
    topic.git("checkout", "-q", "main")
    project = open_project(topic.path)
    pending = [examined.commit for examined in project.change("main", fix).commits]
    assert [commit.sha for commit in fix_carriers(retrain(project), pending)] == [fix]
    assert fix_carriers(retrain(project), pending[:1]) == pending[:1]

    land(topic, f"{PULL}fix: total")
    snapshot = retrain(open_project(topic.path))
    assert [commit.sha for commit in snapshot.history.commits if is_declared_fix(snapshot, commit)] == [fix]


@pytest.mark.parametrize(("merge", "counts"), [(f"{PULL}Coupons", "0"), ("Merge branch 'stable'", "1")])
def test_a_correction_inside_its_pull_request_is_no_bug_fix(topic, emblem, merge, counts):
    feature = topic.commit("Add coupons", {"src/sums.py": code(1, 2, 3, 6, 7)})
    inside = topic.commit("Fix crash with a coupon", {"src/sums.py": code(1, 2, 3, 8, 7)})
    older = topic.commit("Fix crash in the fees", {"src/fees.py": code(4, 9)})
    land(topic, merge)
    found = rows(emblem, topic)
    assert (found[inside]["fix"], found[feature]["inducing"], found[older]["fix"]) == (counts, counts, "1")


@pytest.mark.parametrize("is_inside", [False, True])
def test_a_reverted_change_is_inducing_unless_both_land_together(topic, emblem, is_inside):
    topic.commit("Add taxes", {"src/taxes.py": code(1)})
    cause = topic.commit("Speed up fees", {"src/fees.py": code(4, 9)})
    if not is_inside:
        land(topic, f"{PULL}Taxes")
    topic.git("revert", "--no-edit", cause)
    if is_inside:
        land(topic, f"{PULL}Taxes")
    assert rows(emblem, topic)[cause]["inducing"] == str(int(not is_inside))


def test_commits_that_become_part_of_a_merge_are_read_again(topic, open_project):
    topic.commit("Use the rate", {"src/sums.py": code(1, 9, 3)})
    topic.commit("Round it", {"src/sums.py": code(1, 10, 3)})
    topic.git("branch", "-f", "before", "main")
    topic.git("checkout", "-q", "-B", "main", "topic")
    assert not retrain(open_project(topic.path)).labels.is_fix.any()
    topic.git("reset", "-q", "--hard", "before")
    land(topic, f"{PULL}fix: total")
    snapshot = retrain(open_project(topic.path))
    assert list(snapshot.labels.is_fix) == [False, True, False]
    assert np.array_equal(snapshot.terms.indices, encode_history(snapshot.history, None).indices)
