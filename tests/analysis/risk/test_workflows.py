import pytest

from bot.analysis.pipeline import retrain
from bot.analysis.risk.check import assess
from tests.analysis.risk.test_check import code


@pytest.fixture
def repo(grown):
    return grown


def check_branch(repo, open_project):
    repo.git("switch", "-q", "main")
    project = open_project(repo.path)
    return assess(retrain(project), project.change("main", "develop"))


@pytest.mark.parametrize("landing", ["squash", "merge", "cherry-pick"])
def test_a_release_goes_by_its_riskiest_change(repo, open_project, landing):
    repo.git("switch", "-qc", "develop")
    for number in range(1, 13):
        files = {f"src/setting{number}.py": code(f"setting{number}", 4)}
        if landing == "merge":
            repo.git("switch", "-qC", "feature")
            repo.commit("Add a setting", files)
            repo.git("switch", "-q", "develop")
            repo.merge("feature", f"Merge pull request #{number} from ada/feature")
        else:
            mark = f" (#{number})" if landing == "squash" else f"\n\n(cherry picked from commit {number:040})"
            repo.commit(f"Add a setting{mark}", files)
    small = check_branch(repo, open_project)
    assert (small.level, small.risk) == ("low", small.commits[0].risk)
    assert small.reasons[0].startswith("Bundles 12 changes")

    repo.git("switch", "-q", "develop")
    sha = repo.commit("Add an engine (#99)", {"src/engine.py": code("engine", 900)})
    large = check_branch(repo, open_project)
    assert large.level == "high" and sha[:7] in large.headline and sha[:7] in large.next_step


def test_lock_files_and_pins_do_not_lift_low_commits(repo, pull):
    def workflow(number, version):
        steps = "".join(f"  - uses: tools/step{number}{n}@v{version}{number}{n}\n" for n in range(4))
        return {f".github/workflows/job{number}.yml": f"steps:\n{steps}"}

    repo.commit("Add CI", {path: text for number in range(12) for path, text in workflow(number, 1).items()})
    pins = [workflow(number, 2) for number in range(12)]
    for commits in (pins, [{"src/small.py": code("small", 2)}, {"uv.lock": code("pin", 900)}, *pins]):
        result = pull(*commits)
        assert {result.level, *(commit.level for commit in result.commits)} == {"low"}


def test_small_commits_do_not_hide_a_high_one(repo, pull):
    result = pull(
        {"src/engine.py": code("engine", 120)}, *({"src/small.py": f"size = {n}\n"} for n in range(25))
    )
    assert result.commits[0].level == "high" and result.level != "low"
    assert result.commits[0].sha[:7] in result.next_step


def test_a_high_change_suggests_active_people_who_know_the_lines(repo, pull):
    lines = code("old", 60).splitlines(keepends=True)
    repo.commit("Add the core", {"core.py": "".join(lines[:30])}, author="Gone <gone@example.org>")
    repo.time += 400 * 86_400
    for day in range(15):  # The clock believes a long gap only by degrees.
        repo.commit("Write a note", {"NOTES.md": f"{day}\n"})
    repo.commit("Grow it", {"core.py": "".join(lines[:40])}, author="@Eve <eve@example.org>")
    repo.commit("Grow it", {"core.py": "".join(lines[:50])}, author="helper[bot] <bot@example.org>")
    repo.commit("Grow it", {"core.py": "".join(lines)})
    result = pull({"core.py": code("new", 600)})
    assert (result.level, result.reviewers) == ("high", ["Eve"])
    assert "`Eve` knows this code" in result.next_step
    assert not pull({"core.py": "".join(lines[1:])}).reviewers


def test_a_low_result_says_what_it_does_not_know(repo, pull, emblem):
    result = pull({"src/small.py": code("small", 2)})
    assert (result.headline, result.reasons) == (
        "Low risk: nothing stood out",
        ["Adds `src/small.py`, of 2 lines."],
    )
    assert "not its logic" in result.next_step
    pull({"README.md": code("line", 900), "tests/test_all.py": code("test", 300)})
    shown = emblem("risk", "main..topic", "--repo", repo.path).stdout
    assert shown == "Low risk: no product code, only documentation and tests\n"
