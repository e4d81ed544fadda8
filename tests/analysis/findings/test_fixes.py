import pytest

from bot.analysis.pipeline import retrain
from bot.analysis.risk.check import assess
from bot.analysis.risk.ranking import rank

BEFORE = """import os


def total(order):
    rate = lookup(order.country)
    order.cache.clear()
    return order.price * rate


def refund(order):
    return -total(order)
"""
GUARD = "    if order.country is None:\n        raise MissingCountry(order)\n"
FIXED = {
    "guard": BEFORE.replace("    rate =", GUARD + "    rate ="),
    "operator": BEFORE.replace("price * rate", "price * (1 + rate)"),
    "deletion": BEFORE.replace("    order.cache.clear()\n", ""),
    "wrapped": BEFORE.replace("    order.cache", "    if order.is_open:\n        order.cache"),
    "order": BEFORE.replace("    order.cache.clear()\n", "").replace(
        "    rate =", "    order.cache.clear()\n    rate ="
    ),
}
OTHER_WORK = "".join(f"step_{n} = compute({n})\n" for n in range(60))


def fix(repo, text, message="Fix crash in the total"):
    repo.commit("Add totals", {"shop.py": BEFORE})
    return repo.commit(message, {"shop.py": text})


def told(result):
    return [(finding.kind, finding.sha) for finding in result.findings]


@pytest.mark.parametrize("shape", FIXED)
def test_an_undone_fix_is_found_before_and_after_it_lands(repo, pull, land, shape):
    sha = fix(repo, FIXED[shape])
    result = pull({"shop.py": BEFORE})
    assert told(result) == [("undoes-fix", sha)]
    assert result.headline == "Medium risk: undoes an earlier fix"
    assert sha[:7] in result.next_step and 4 <= result.findings[0].start_line <= 7
    listed = land()
    assert (listed.level, listed.findings) == ("medium", result.findings)


@pytest.mark.parametrize("shape", ["guard", "operator"])
def test_it_is_found_after_a_rename_and_among_other_work(repo, pull, shape):
    sha = fix(repo, FIXED[shape])
    repo.commit("Move the shop", {"shop.py": None, "src/shop.py": FIXED[shape].replace("    ", "\t")})
    result = pull({"src/shop.py": BEFORE.replace("    ", "\t") + OTHER_WORK})
    assert told(result) == [("undoes-fix", sha)]


def test_commenting_a_fix_out_undoes_it(repo, pull):
    sha = fix(repo, FIXED["guard"])
    result = pull({"shop.py": FIXED["guard"].replace("    if", "  # if").replace("    raise", "  # raise")})
    assert told(result) == [("undoes-fix", sha)]


@pytest.mark.parametrize(
    "files",
    [
        {"shop.py": FIXED["guard"].replace("order.country is None", "not order.country")},
        {"shop.py": FIXED["guard"].replace(GUARD, "    require_country(order)\n")},
        {"shop.py": BEFORE + "\n\ndef check(order):\n" + GUARD},
        {"shop.py": BEFORE, "orders.py": "def new(order):\n" + GUARD.replace("order)", "order.id)")},
        {"shop.py": "import os\n\n\ndef refund(order):\n    return -order.paid\n"},
        {"shop.py": None},
    ],
    ids=["reworded", "extracted", "moved", "moved and changed", "function deleted", "file deleted"],
)
def test_a_fix_that_is_refactored_or_goes_with_its_code_is_not_undone(repo, pull, files):
    fix(repo, FIXED["guard"])
    assert {finding.kind for finding in pull(files).findings} <= {"rewrites-fix"}


def test_a_fix_of_a_fix_only_rewrites_it(repo, pull):
    sha = fix(repo, FIXED["operator"])
    result = pull({"shop.py": BEFORE.replace("* rate", "* (1 + rate / 100)")}, message="Fix the total again")
    assert (told(result), result.headline) == ([("rewrites-fix", sha)], "Low risk: 1 thing to check")


def test_a_removed_line_may_come_back_in_another_function(repo, pull):
    fix(repo, FIXED["deletion"])
    assert not pull(
        {"shop.py": FIXED["deletion"].replace("    return -", "    order.cache.clear()\n    return -")}
    ).findings


def test_undoing_what_is_no_fix_is_no_finding(repo, pull):
    fix(repo, FIXED["operator"], "Add the tax to totals")
    assert not pull({"shop.py": BEFORE}).findings


def test_only_the_net_effect_counts(repo, pull):
    fix(repo, FIXED["guard"])
    result = pull({"shop.py": BEFORE}, {"shop.py": FIXED["guard"] + "LIMIT = 3\n"})
    assert not result.findings and {result.level, *(commit.level for commit in result.commits)} == {"low"}


@pytest.mark.parametrize(
    ("message", "text"),
    [("Tidy up", FIXED["operator"]), ("Add the tax to totals", BEFORE.replace("* rate", "* taxed(rate)"))],
)
def test_a_reverted_change_that_comes_back_quotes_the_reason(repo, pull, message, text):
    sha = fix(repo, FIXED["operator"], "Add the tax to totals")
    why = f'Revert "Add the tax to totals"\n\nThis reverts commit {sha}.\n\nIt taxed refunds twice.\n'
    revert = repo.commit(why, {"shop.py": BEFORE})
    result = pull({"shop.py": text}, message=message)
    assert (told(result), result.level) == ([("relands-revert", revert)], "low")
    assert "`It taxed refunds twice.`" in result.findings[0].text


def test_deleting_one_of_a_fixs_two_guards_undoes_part_of_it(repo, pull):
    second = "    if order.price < 0:\n        raise NegativePrice(order)\n"
    fix(repo, FIXED["guard"].replace(GUARD, GUARD + second))
    assert pull({"shop.py": FIXED["guard"]}).findings[0].text.startswith("Undoes part of the fix")


def test_changing_a_fixs_import_does_not_rewrite_it(repo, pull):
    fix(repo, FIXED["guard"].replace("import os", "import os\nfrom errors import MissingCountry"))
    files = {
        "shop.py": FIXED["guard"].replace("import os", "import os\nfrom shop.errors import MissingCountry")
    }
    assert not pull(files).findings


@pytest.mark.parametrize("more", [{}, {"other.py": "other = 1\n"}])
def test_a_parallel_copy_of_a_fix_that_moves_lines_does_not_undo_it(repo, open_project, more):
    fix(repo, FIXED["order"])
    repo.git("switch", "-qc", "topic", "HEAD~1")
    copy = repo.commit("Backport the total", {"shop.py": FIXED["order"]} | more)
    repo.git("switch", "-q", "main")
    project = open_project(repo.path)
    assert not assess(retrain(project), project.change("main", "topic")).findings
    repo.merge("topic")
    snapshot = retrain(open_project(repo.path))
    assert not rank(snapshot, [snapshot.history.position[copy]])[0].findings
