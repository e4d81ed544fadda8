import random

import pytest

from bot.analysis.failures.failure import parse_failure
from bot.analysis.suspects.ranking import find_suspects
from tests.analysis.suspects.test_source import SAMPLES
from tests.history.random_histories import tangled

FILES = {
    "empty.py": "",
    "binary.c": b"\0\1\2",
    "no_newline.py": "def take():\n    pass",
    "blank.py": "\n\n\n",
    "latin.c": b"int caf\xe9(void) {\r\n  take();\r\n}\r\n",
    "only_cr.js": b"function take() {\r  a();\r}\r",
    "long.js": "take(" * 5000,
    "vendor/lib/take.c": "int take(void) {\n}\n",
    "tests/test_take.py": "take()\n",
    "tests/take.spec.js": 'it("takes", () => {\n  expect(take()).toBe(1);\n});\n',
}


def test_any_frame_in_any_file_gives_a_distribution(repo, open_project):
    rng = random.Random(0)
    tangled(repo, seed=1)
    repo.commit("Odd files", FILES)
    for number, text in enumerate(SAMPLES.values()):
        lines = text.split("\n")
        repo.commit(f"Take {number}", {f"f{number % 4}.c": "\n".join(rng.choices(lines, k=len(lines)))})
    project, paths = open_project(repo.path), repo.git("ls-files").split()
    revisions = repo.git("rev-list", "HEAD").split()

    for round_number in range(30):
        forms = ['File "{}", line {}, in take', "{}:{}:1: error: 'take'", "    at ({}:{}:1)", "{} at {}"]
        frames = (
            rng.choice(forms).format(rng.choice(paths), rng.choice([0, 1, 2, 3, 999])) for _ in range(8)
        )
        bad = rng.choice(revisions) if round_number % 2 else "HEAD"

        result = find_suspects(project, parse_failure("\n".join(frames)), None, bad, [], 50)

        assert 0 < sum(suspect.probability for suspect in result.suspects) <= 1
        assert {suspect.sha for suspect in result.suspects} <= set(repo.git("rev-list", bad).split())
        assert all(reason.text(str) for suspect in result.suspects for reason in suspect.reasons)


@pytest.mark.parametrize("files", [{}, {"a.py": "x = 1\n"}])
def test_a_single_commit(repo, open_project, files):
    only = repo.commit("Start", files)

    result = find_suspects(open_project(repo.path), parse_failure("a.py:1: error: x"), None, "HEAD", [], 5)

    assert [suspect.sha for suspect in result.suspects] == [only]
    assert result.is_thin == (not files)


def test_a_shallow_clones_oldest_commit_is_not_said_to_write_lines(repo, open_project, tmp_path):
    for number in range(4):
        repo.commit(f"Step {number}", {"a.py": "x = 1\n", "b.py": f"y = {number}\n"})
    repo.git("clone", "-q", "--depth=2", f"file://{repo.path}", str(tmp_path / "shallow"))

    result = find_suspects(
        open_project(tmp_path / "shallow"), parse_failure("a.py:1: error"), None, "HEAD", [], 5
    )

    assert result.is_thin
    assert not any(reason.is_evidence for suspect in result.suspects for reason in suspect.reasons)
