import pytest

CODE = "def total(price):\n    return price * 2\n\n\ndef refund(price):\n    return -price\n"
KEPT = "def test_total():\n    assert total(1) == 2\n"
LOST = "\n\ndef test_refund():\n    assert refund(30) == -30\n    assert refund(zero) == zero\n"
# A path, a test that stays, a second test, and that one switched off.
LANGUAGES = [
    ("tests/test_shop.py", KEPT, LOST, LOST.replace("def", '@pytest.mark.skip(reason="slow")\ndef')),
    (
        "shop_test.go",
        "func TestTotal(t *testing.T) {\n\tcheck(Total(1))\n}\n",
        "\nfunc TestRefund(t *testing.T) {\n\tcheck(Refund(30))\n}\n",
        '\nfunc TestRefund(t *testing.T) {\n\tt.Skip("slow")\n\tcheck(Refund(30))\n}\n',
    ),
    (
        "shop.spec.ts",
        "it('totals', () => {\n  expect(total(1)).toBe(2)\n})\n",
        "\nit('gives a refund', () => {\n  expect(refund(30)).toBe(-30)\n})\n",
        "\nit.skip('gives a refund', () => {\n  expect(refund(30)).toBe(-30)\n})\n",
    ),
    (
        "src/test/java/ShopTest.java",
        "@Test\nvoid totals() {\n  check(total(1));\n}\n",
        "\n@Test\nvoid refunds() {\n  check(refund(30));\n}\n",
        "\n@Test\n@Disabled\nvoid refunds() {\n  check(refund(30));\n}\n",
    ),
    (
        "src/shop.rs",
        "mod tests {\n    #[test]\n    fn totals() {\n        check(total(1));\n    }\n",
        "\n    #[test]\n    fn refunds() {\n        check(refund(30));\n    }\n",
        "\n    #[test]\n    #[ignore]\n    fn refunds() {\n        check(refund(30));\n    }\n",
    ),
]


@pytest.mark.parametrize(("path", "kept", "lost", "skipped"), LANGUAGES, ids=[row[0] for row in LANGUAGES])
def test_a_deleted_or_disabled_test_is_named_with_its_fix(repo, pull, path, kept, lost, skipped):
    repo.commit("Add the shop", {"shop.py": CODE.replace("-price", "price"), path: kept})
    fix = repo.commit("Fix wrong refunds", {"shop.py": CODE, path: kept + lost})
    for text, verb in ((kept, "Removes"), (kept + skipped, "Disables")):
        result = pull({path: text})
        (finding,) = result.findings
        assert (finding.kind, finding.sha, finding.path, result.level) == (
            "removes-tests",
            fix,
            path,
            "medium",
        )
        assert finding.text.startswith(f"{verb} the test") and "refund" in finding.text.split("`")[1].lower()


@pytest.mark.parametrize(
    "files",
    [
        {"tests/test_shop.py": KEPT, "tests/test_refunds.py": "import shop\n" + LOST},
        {
            "tests/test_shop.py": KEPT,
            "tests/test_refunds.py": LOST.replace("test_refund", "test_paying_back"),
        },
        {"tests/test_shop.py": KEPT + LOST.replace("test_refund", "test_paying_back")},
        {"tests/test_shop.py": None, "tests/unit/test_shop.py": KEPT + LOST},
        {"tests/test_shop.py": KEPT + LOST.replace("def", "@pytest.mark.skipif(WINDOWS, reason='')\ndef")},
        {
            "tests/test_shop.py": KEPT
            + LOST
            + "\n\n@pytest.mark.xfail\ndef test_later():\n    assert later()\n"
        },
        {"tests/test_shop.py": KEPT, "shop.py": CODE.partition("\n\n")[0]},
        {"tests/test_shop.py": None, "shop.py": None},
    ],
    ids=["moved", "moved and renamed", "renamed", "file moved", "on one platform", "new", "with code", "all"],
)
def test_what_is_no_loss_of_tests(repo, pull, files):
    repo.commit("Add the shop", {"shop.py": CODE})
    repo.commit("Test the shop", {"tests/test_shop.py": KEPT + LOST})
    assert not pull(files).findings


def test_a_whole_file_of_tests_and_a_test_traded_for_an_unrelated_one(repo, pull):
    repo.commit("Add the shop", {"shop.py": CODE, "tests/test_shop.py": KEPT + LOST})
    (finding,) = pull({"tests/test_shop.py": None}).findings
    assert finding.text == "Removes 2 tests from `tests/test_shop.py` (`test_total`, `test_refund`)."
    files = {
        "tests/test_shop.py": KEPT,
        "tests/test_cart.py": "def test_cart():\n    assert cart().is_empty\n",
    }
    assert [finding.kind for finding in pull(files).findings] == ["removes-tests"]


def test_a_fix_that_is_undone_with_its_test_gets_both_findings(repo, pull):
    old = {"shop.py": CODE.replace("-price", "price"), "tests/test_shop.py": KEPT}
    repo.commit("Add the shop", old)
    fix = repo.commit("Fix wrong refunds", {"shop.py": CODE, "tests/test_shop.py": KEPT + LOST})
    result = pull(old)
    assert [(each.kind, each.sha) for each in result.findings] == [
        ("undoes-fix", fix),
        ("removes-tests", fix),
    ]
    assert result.headline == "Medium risk: undoes an earlier fix and takes out tests"


@pytest.mark.parametrize("other", [{}, {"unused.py": None}])
def test_changing_code_does_not_excuse_deleting_its_test(repo, pull, other):
    repo.commit("Add helpers", {"unused.py": "".join(f"helper_{n} = {n}\n" for n in range(9))})
    repo.commit("Fix wrong refunds", {"shop.py": CODE, "tests/test_shop.py": KEPT + LOST})
    files = {"shop.py": CODE.replace("-price", "-abs(price)"), "tests/test_shop.py": KEPT}
    assert pull(files | other).findings[0].kind == "removes-tests"
