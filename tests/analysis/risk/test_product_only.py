"""Nothing but the product's code moves a change's risk."""

import random

import pytest

from bot.analysis.pipeline import retrain
from bot.analysis.risk.check import assess
from models.risk.scale import Level

SOURCES = ["src/parser/part0.py", "src/cache/part1.py", "src/export/part2.py", "src/new.py"]
NOT_PRODUCT = [
    "tests/parser/test_part0.py",
    "tests/test_new.py",
    "web/cart.spec.ts",
    "docs/cache.md",
    "README.md",
    "package-lock.json",
    "locales/de.json",
    "vendor/lib/lib.go",
    "client/ignored.py",
]


def statements(rng, count):
    forms = ["a{0} = f({1})\n", "if b{0} > {1}: g(c{0})\n", "d[{0}] += h{1}\n"]
    return [rng.choice(forms).format(rng.randrange(10**5), rng.randrange(100)) for _ in range(count)]


def edited(rng, repo, paths):
    files = {}
    for path in paths:
        lines = (repo.path / path).read_text().splitlines(True) if (repo.path / path).exists() else []
        for _ in range(rng.randint(1, 3)):
            at = rng.randint(0, len(lines))
            lines[at : at + rng.randrange(3)] = statements(rng, int(rng.lognormvariate(1, 1)) + 1)
        files[path] = "".join(lines)
    return files


def commented(rng, text):
    """With comments and blank lines between its lines, comments after them, and other spacing."""
    forms = ["{}\n"] * 4 + [
        "# if this, then that(1)\n{}\n",
        "{}  # for later\n",
        "\n{}\r\n",
        '"""Or."""\n{}\n',
    ]
    return "".join(rng.choice(forms).format(line) for line in text.splitlines())


@pytest.fixture
def check(grown, open_project):
    grown.commit("Configure", {".github/emblem.yml": "ignore: {paths: [client/]}"})
    project = open_project(grown.path)
    snapshot = retrain(project)

    def run(*commits):
        grown.git("switch", "-qC", "topic", "main")
        for message, files in commits:
            grown.commit(message, files)
        grown.git("switch", "-q", "main")
        return assess(snapshot, project.change("main", "topic"))

    return run


def test_tests_docs_comments_and_the_message_leave_the_risk_as_it_is(grown, check):
    levels = set()
    for seed in range(12):
        rng = random.Random(seed)
        product = edited(rng, grown, rng.sample(SOURCES, rng.randint(1, 2)))
        rest = edited(rng, grown, rng.sample(NOT_PRODUCT, 4)) | {"tests/cache/test_part1.py": None}
        bare = check(("Add a setting", product))
        variants = {
            "other files": [("Add a setting", product | rest)],
            "a commit of other files": [("Add a setting", product), ("Test it", rest)],
            "comments": [("Add a setting", {path: commented(rng, text) for path, text in product.items()})],
            "a long message": [("Fix a crash, carefully\n\n" + "It is a long story. " * 200, product)],
        }
        risks = {name: check(*commits).risk for name, commits in variants.items()}
        assert risks == dict.fromkeys(variants, bare.risk), f"seed {seed}"
        levels.add(bare.level)
    assert levels == set(Level)


def test_a_change_with_no_product_code_is_low_however_large(grown, check):
    rng = random.Random(0)
    files = {path: "".join(statements(rng, 900)) for path in NOT_PRODUCT}
    files[SOURCES[0]] = commented(rng, (grown.path / SOURCES[0]).read_text())

    result = check(("Add a great deal", files))

    assert (result.level, result.risk, len(result.reasons)) == (Level.LOW, 0, 1)
    assert "no product code" in f"{result.headline} {result.reasons[0]}".lower()


def test_bots_do_not_set_what_is_typical(grown, open_project):
    before = retrain(open_project(grown.path)).risk.scale
    stream = "".join(
        f"commit refs/heads/main\ncommitter renovate[bot] <bot@example.org> {grown.time + number} +0000\n"
        f"data 4\nBump\n{'' if number else 'from refs/heads/main^0' + chr(10)}"
        f"M 100644 inline requirements.txt\ndata 9\nlib=={number:03}\n\n"
        for number in range(600)
    )
    grown.git("fast-import", "--quiet", stdin=stream.encode())

    after = retrain(open_project(grown.path)).risk.scale

    assert after.tree.cues == before.tree.cues
    assert after.typical[0] == pytest.approx(before.typical[0], abs=1)
    assert after.high_boundary == pytest.approx(before.high_boundary, rel=0.25)
