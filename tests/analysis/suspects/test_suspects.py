import gzip
import json

import pytest

from bot.history import scanner
from tests.analysis.failures.test_parsing import TRACES
from tests.repos import Repo

POOL = """class Pool:
    def __init__(self, slots):
        self.slots = slots

    def take(self, index):
        return self.slots[index]

    def size(self):
        return len(self.slots)
"""
BROKEN = POOL.replace("[index]", "[index + 1]")
ORDERS = """from shop.pool import Pool


def place_order(slots):
    try:
        return Pool(slots).take(0)
    except IndexError as error:
        raise RuntimeError("no free slot") from error
"""
TEST = """from shop.pool import Pool


def test_first_slot():
    assert Pool([1, 2]).take(0) == 1
"""


@pytest.fixture
def find(repo, emblem):
    def run(text, *options, where=repo.path):
        result = emblem("suspects", "--repo", where, "--format", "json", *options, input=text)
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.fixture
def first(find):
    return lambda *args: find(*args)["suspects"][0]


def other_work(repo, count=6):
    for _ in range(count):
        repo.commit(f"Tune report {repo.time}", {f"shop/report{repo.time % 7}.py": f"WIDTH = {repo.time}\n"})


@pytest.fixture
def shop(repo):
    """The last commit at which the shop worked."""
    repo.commit("Start", {"shop/pool.py": POOL, "shop/orders.py": ORDERS, "tests/test_pool.py": TEST})
    other_work(repo)
    return repo.head


@pytest.fixture
def cause(repo, shop):
    other_work(repo, 3)
    sha = repo.commit("Skip the header", {"shop/pool.py": BROKEN})
    repo.commit("Count again", {"shop/pool.py": BROKEN.replace("len(self.slots)", "len(self.slots) - 0")})
    other_work(repo, 2)
    return sha


@pytest.mark.parametrize(
    ("trace", "path", "line"),
    [
        ("python", "shop/pool.py", 6),
        ("gdb", "src/pool.c", 5),
        ("asan", "src/pool.c", 5),
        ("valgrind", "src/pool.c", 5),
        ("gcc", "src/pool.hpp", 3),
        ("go", "pool/pool.go", 6),
        ("rust", "src/pool.rs", 5),
        ("rustc", "src/pool.rs", 5),
        ("java", "src/main/java/com/example/shop/Pool.java", 7),
        ("kotlin", "src/Pool.kt", 4),
        ("node", "lib/pool.js", 4),
        ("typescript", "src/pool.ts", 6),
        ("tsc", "src/pool.ts", 6),
        ("ruby", "lib/pool.rb", 5),
        ("csharp", "src/Pool.cs", 5),
    ],
)
def test_a_real_trace_leads_to_the_writer_of_its_line(repo, first, trace, path, line):
    lines = [f"step{number}();" for number in range(1, 31)]
    good = repo.commit("Start", {path: "\n".join(lines)})
    lines[line - 1] = "pool_take(Take, take, index + 1);"
    cause = repo.commit("Skip the header", {path: "\n".join(lines)})
    repo.commit("Change the end", {path: "\n".join([*lines[:-1], "last();"])})

    suspect = first(TRACES[trace], "--good", good)

    assert suspect["sha"] == cause
    assert suspect["reasons"][0].startswith(f"wrote line {line} of `{path}`")


def test_the_answer_to_a_traceback(repo, shop, cause, find):
    result = find(TRACES["python"], "--good", shop)

    assert (result["good"], result["bad"], result["commits_searched"]) == (shop, repo.head, 7)
    best = result["suspects"][0]
    assert (best["sha"], best["subject"]) == (cause, "Skip the header")
    assert best["reasons"][0] == "wrote line 6 of `shop/pool.py`, frame 1, 3 days before"
    probabilities = [suspect["probability"] for suspect in result["suspects"]]
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0.5 < probabilities[0] <= sum(probabilities) < 1
    assert (result["thin_evidence"], result["bisect"]) == (False, [])


@pytest.mark.parametrize(
    "path",
    [
        "/venv/lib/python3.11/site-packages/shop/pool.py",
        r"C:\Users\me\shop\pool.py",
        "pool.py",
        ".../shop/pool.py",
    ],
)
def test_a_path_as_other_machines_print_it(shop, cause, first, path):
    assert "wrote line 6" in first(f'  File "{path}", line 6, in take', "--good", shop)["reasons"][0]


@pytest.mark.parametrize(
    "path",
    ["/usr/lib/python3.11/multiprocessing/pool.py", "/venv/lib/python3.11/site-packages/urllib3/pool.py"],
)
def test_a_library_file_of_the_same_name_is_not_ours(cause, find, path):
    assert find(f'  File "{path}", line 6, in take')["frames_found"] == 0


@pytest.mark.parametrize(
    "frame", ['File "/app/shop/pool.py", line 6, in take', 'File "pool.py", line 6, in take']
)
def test_files_of_the_same_name(repo, shop, cause, first, frame):
    repo.commit("Add threads", {"threads/pool.py": POOL.replace("take", "spawn")})

    assert first(frame, "--good", shop)["sha"] == cause


@pytest.mark.parametrize("quoted", ["", "\n    return self.slots[index + 1]"])
@pytest.mark.parametrize("line", [9, 2, 40])
def test_line_numbers_of_another_version(shop, cause, first, quoted, line):
    assert first(f'  File "shop/pool.py", line {line}, in take{quoted}', "--good", shop)["sha"] == cause


def test_a_class_of_the_same_name_in_another_package(repo, find):
    repo.commit("Start", {"src/List.java": "package shop;\n\nclass List {\n    int get() {\n    }\n}\n"})

    assert find("\tat other.List.get(List.java:4)")["frames_found"] == 0
    assert find("\tat shop.List.get(List.java:4)")["frames_found"] == 1


def test_a_young_project_without_a_good_revision(repo, first):
    repo.commit("Start", {"README.md": "# Shop\n"})
    repo.commit("Add the pool", {"shop/pool.py": POOL})
    repo.commit("Add orders", {"shop/orders.py": ORDERS})
    other_work(repo)
    cause = repo.commit("Skip the header", {"shop/pool.py": BROKEN})
    other_work(repo, 3)

    assert first(TRACES["python"].partition("The above")[0])["sha"] == cause


def test_compiled_javascript_leads_to_its_typescript(repo, first):
    source = "export class Pool {\n  take(index: number) {\n    return slots[index];\n  }\n"
    source += "  size() {\n    return 1;\n  }\n}\n"
    good = repo.commit("Start", {"src/pool.ts": source})
    cause = repo.commit("Skip", {"src/pool.ts": (source := source.replace("[index]", "[index + 1]"))})
    repo.commit("Grow", {"src/pool.ts": source.replace("return 1", "return 2")})

    assert first("    at Pool.take (/app/dist/pool.js:6:9)", "--good", good)["sha"] == cause


@pytest.mark.parametrize(
    "output",
    [
        TRACES["pytest"].partition("test_only_slot")[0],
        "tests/test_pool.py:5: AssertionError",
        "FAILED tests/test_pool.py::test_first_slot",
    ],
)
def test_a_failing_test_leads_to_the_code_that_it_calls(repo, shop, cause, first, output):
    repo.commit("Test more", {"tests/test_pool.py": TEST + "\n\ndef test_nothing():\n    assert not []\n"})

    suspect = first(output, "--good", shop)

    assert suspect["sha"] == cause
    assert "`take` in `shop/pool.py`" in suspect["reasons"][0]


def test_a_failing_test_leads_through_the_code_that_it_calls(repo, first):
    test = "from shop.orders import place_order\n\n\ndef test_order():\n    assert place_order([1, 2]) == 1\n"
    good = repo.commit(
        "Start", {"shop/pool.py": POOL, "shop/orders.py": ORDERS, "tests/test_orders.py": test}
    )
    cause = repo.commit("Skip the header", {"shop/pool.py": BROKEN})
    other_work(repo)

    assert first("tests/test_orders.py:5: AssertionError", "--good", good)["sha"] == cause


def test_a_failing_go_test(repo, first):
    code = "package pool\n\nfunc (p *Pool) Take(index int) int {\n\treturn p.Slots[index]\n}\n"
    test = 'package pool\n\nimport "testing"\n\nfunc TestFirstSlot(t *testing.T) {\n'
    test += '\tif got := p.Take(0); got != 1 {\n\t\tt.Errorf("got")\n\t}\n}\n'
    good = repo.commit("Start", {"pool/pool.go": code, "pool/pool_test.go": test})
    cause = repo.commit("Skip the header", {"pool/pool.go": code.replace("[index]", "[index+1]")})
    other_work(repo)

    assert first(TRACES["go-test"], "--good", good)["sha"] == cause


@pytest.mark.parametrize(
    "text",
    ["Pool.take() returns the wrong one since the upgrade", "The first header is skipped since the upgrade"],
)
def test_a_report_without_a_trace(shop, cause, first, text):
    assert first(text, "--good", shop)["sha"] == cause


def test_a_name_that_a_commit_removed(repo, shop, first):
    repo.commit("Add a limit", {"shop/limits.py": "MAX_SLOTS = 3\nOTHER = 1\n"})
    good = repo.commit("Use it", {"shop/use.py": "from shop.limits import MAX_SLOTS\n"})
    cause = repo.commit("Tidy", {"shop/limits.py": "OTHER = 1\n"})
    other_work(repo)

    suspect = first(
        "File \"shop/use.py\", line 1, in <module>\nImportError: cannot import name 'MAX_SLOTS'",
        "--good",
        good,
    )

    assert suspect["sha"] == cause
    assert suspect["reasons"][0].startswith("removed code with `MAX_SLOTS`")


def test_thin_evidence_offers_a_bisection_that_git_accepts(repo, shop, cause, find, emblem):
    result = find("It stopped working.", "--good", shop)
    text = emblem("suspects", "--repo", repo.path, "--good", shop, input="It stopped working.").stdout

    assert result["thin_evidence"]
    assert result["suspects"][0]["probability"] < 0.5
    assert "The evidence is thin" in text
    assert result["bisect"][0] == f"git bisect start {repo.head[:12]} {shop[:12]}"
    for command in result["bisect"]:
        assert command in text
        repo.git(*command.split()[1:])


def test_only_the_range_and_the_paths_are_searched(repo, shop, cause, find):
    after = find(TRACES["python"], "--good", cause, "--limit", 50)
    repo.commit("Move", {"shop/pool.py": None, "shop/slots.py": (repo.path / "shop/pool.py").read_text()})
    moved = find("", "--good", shop, "--path", "./shop/slots.py", "--limit", 50)

    assert after["commits_searched"] == 3
    assert cause not in [suspect["sha"] for suspect in after["suspects"]]
    assert moved["commits_searched"] == 3
    assert cause in [suspect["sha"] for suspect in moved["suspects"]]


@pytest.mark.parametrize("place", ["main line", "merged branch", "open branch"])
def test_nothing_after_bad_affects_the_result(repo, shop, cause, find, tmp_path, place):
    if place != "main line":
        repo.git("checkout", "-q", "-b", "side")
    other_work(repo, 2)
    bad = repo.commit("Reword", {"shop/orders.py": ORDERS.replace("no free", "not one free")})
    cut = Repo(tmp_path / "cut")
    cut.git("pull", "-q", str(repo.path), "HEAD")
    repo.git("checkout", "-q", "main")
    for number in range(3):
        repo.commit(f"Fix take {number}\n\nFixes: {cause}", {"shop/pool.py": f"take = {number}\n" + POOL})
    if place == "merged branch":
        repo.merge("side")

    assert find(TRACES["python"], "--bad", bad, "--limit", 50) == find(
        TRACES["python"], "--limit", 50, where=cut.path
    )


def test_an_earlier_bad_needs_no_scan(repo, cause, first, monkeypatch):
    first(TRACES["python"])
    monkeypatch.setattr(scanner.Scanner, "scan", None)

    assert first(TRACES["python"], "--bad", cause)["sha"] == cause


def test_files_as_people_save_them(cause, shop, first, tmp_path):
    (tmp_path / "log").write_bytes(TRACES["python"].replace("\n", "\r\n").encode("utf-16"))

    assert "wrote line 6" in first("", tmp_path / "log", "--good", shop)["reasons"][0]


@pytest.mark.parametrize("output_format", ["text", "markdown"])
def test_strangers_text_stays_text_and_names_nobody(repo, emblem, output_format):
    repo.commit("Start", {"a.c": "int a;\n"})
    repo.commit("\x1b[2J @all <b>", {"a{}`.py": "x = 1\n"}, author="Grace <grace@example.org>")

    output = emblem(
        "suspects", "--repo", repo.path, "--format", output_format, input='File "a{}`.py", line 1'
    ).stdout

    assert "a{}`.py" in output
    assert "\x1b" not in output
    assert "Grace" not in output
    assert output_format == "text" or "`[2J @all <b>`" in output


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        (" \n", [], "no failure to read"),
        (gzip.compress(b"a", mtime=0), [], "archive"),
        ("x", ["absent.txt"], "absent.txt"),
        ("x", ["--bad", "nowhere"], "unknown revision: nowhere"),
        ("x", ["--good", "--all"], "unknown revision: --all"),
        ("x", ["--good", "HEAD", "--bad", "HEAD~1"], "must be older"),
        ("x", ["--path", "absent"], "touches absent"),
        ("x", ["--limit", "0"], "--limit"),
    ],
)
def test_bad_input(repo, shop, emblem, text, options, problem):
    result = emblem("suspects", "--repo", repo.path, *options, input=text)

    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert problem in result.stderr
