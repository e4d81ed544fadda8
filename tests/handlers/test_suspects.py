import pytest
from markdown_it import MarkdownIt

from tests.analysis.failures.test_parsing import TRACES
from tests.analysis.suspects.test_suspects import BROKEN, ORDERS, POOL, other_work


@pytest.fixture
def cause(installed, work):
    work.commit("Add the shop", {"shop/pool.py": POOL, "shop/orders.py": ORDERS})
    work.git("tag", "V1.0")
    other_work(work)
    sha = work.commit("Skip the header, @all", {"shop/pool.py": BROKEN}, author="Grace <grace@example.org>")
    other_work(work, 2)
    installed.receive("V1.0", "refs/tags/V1.0")
    installed.push()
    return sha


def report(installed, body):
    return installed.add_issue("stranger", "Orders fail", body)["number"]


def test_one_reply_names_commits_and_nobody(hub, installed, cause):
    hub.fail("POST .*/comments$", applied=True, times=2)
    issue = report(installed, f"@everyone <img src=x> see `evil_name`\n```\n{TRACES['python']}```")

    installed.comment(issue, "/emblem suspects V1.0")

    (reply,) = installed.replies
    assert reply.splitlines()[2].startswith("1. **")
    assert f"/commit/{cause})" in reply.splitlines()[2]
    assert "wrote line 6 of `shop/pool.py`, frame 1" in reply
    assert "9 commits" in reply
    assert "Grace" not in reply
    inline = [child for token in MarkdownIt().parse(reply) for child in token.children or ()]
    assert not [token for token in inline if token.type != "code_inline" and set("@<") & set(token.content)]


def test_the_comment_may_hold_the_trace_and_no_job_does(app, installed, cause):
    issue = report(installed, None)
    app.is_paused = True
    installed.comment(issue, f"/emblem suspects\n```\n{TRACES['python']}```")
    jobs = app.take_jobs()
    app.work(jobs)

    assert "pool.py" not in repr(jobs)
    assert "wrote line 6 of `shop/pool.py`" in installed.replies[0]


def test_a_vague_report_gets_at_most_three_and_a_bisection(installed, cause):
    installed.comment(report(installed, "Nothing works."), "/emblem suspects V1.0")

    (reply,) = installed.replies
    assert "The evidence is thin" in reply
    assert "git bisect start" in reply
    assert reply.count("/commit/") == 3


def test_strangers_are_not_heard(installed, cause):
    installed.comment(report(installed, TRACES["python"]), "/emblem suspects", by="stranger")

    assert not installed.replies


def test_a_deleted_comment_gets_no_reply(app, installed, cause):
    app.is_paused = True
    installed.comments.remove(installed.comment(report(installed, TRACES["python"]), "/emblem suspects"))
    app.work()

    assert not installed.replies


def test_what_cannot_be_followed_says_why(installed, work, cause):
    issue = report(installed, TRACES["python"])
    for good in ("v9", "--all", ":/Skip", work.head):
        installed.comment(issue, f"/emblem suspects {good}")
    installed.comment(cause, "/emblem suspects")

    assert ["no tag, branch or commit" in reply for reply in installed.replies[:3]] == [True] * 3
    assert "Nothing has landed since" in installed.replies[3]
    assert "on an issue" in installed.replies[4]
