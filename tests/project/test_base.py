import json

import pytest

ENGINE = {"src/engine.py": "".join(f"step_{n} = compute({n})\n" for n in range(900))}
EXEMPTIONS = [
    {".github/emblem.yml": "ignore: {paths: ['*']}"},
    {"src/.gitattributes": "engine.py linguist-generated"},
]


@pytest.mark.parametrize("exemption", EXEMPTIONS)
def test_a_branch_cannot_exempt_itself(grown, emblem, exemption):
    base = grown.head
    grown.git("switch", "-qc", "topic")
    engine = grown.commit("Add an engine", ENGINE)
    grown.commit(
        "Add another", exemption | {"src/engine.py": ENGINE["src/engine.py"].replace("step", "x") * 2}
    )
    for revision in ("main..HEAD", f"{base}..HEAD", "HEAD", engine):
        assert emblem("risk", revision, "--repo", grown.path, "--fail-on", "high").exit_code == 1, revision


def test_a_push_to_the_default_branch_cannot_either(grown, emblem):
    grown.commit("Add an engine", ENGINE | EXEMPTIONS[0])
    assert emblem("risk", "HEAD~1..HEAD", "--repo", grown.path, "--fail-on", "high").exit_code == 1


def test_a_range_reads_the_same_whichever_branch_is_checked_out(grown, emblem):
    grown.git("switch", "-qc", "topic")
    grown.commit("Add an engine", ENGINE)
    grown.git("switch", "-qc", "old", "HEAD~300")
    results = []
    for branch in ("old", "topic", "main"):
        grown.git("switch", "-q", branch)
        results.append(
            json.loads(emblem("risk", "main..topic", "--repo", grown.path, "--format", "json").stdout)
        )
    assert results[0] == results[1] == results[2]


def test_a_mistake_that_the_change_makes_is_named(repo, emblem):
    repo.commit("Start", {"a.py": "a = 1\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit("Configure", {".github/emblem.yml": "hints: maybe"})
    assert "emblem.yml, line 1" in emblem("risk", "main..topic", "--repo", repo.path).stderr
