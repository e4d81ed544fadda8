import pytest

from bot.analysis.pipeline import retrain
from bot.analysis.risk.features import shipped_log_odds
from bot.analysis.risk.ranking import change_features
from bot.analysis.risk.table import recent_changes
from bot.analysis.topics.activity import busiest_files
from models.risk.features import COLUMN


def code(name, lines):
    return "".join(f"{name}_{number} = compute_{name}({number})\n" for number in range(lines))


def features(snapshot, position):
    [row] = change_features(snapshot, [snapshot.history.commits[position]], [position])
    return dict(zip(COLUMN, row, strict=True))


@pytest.fixture
def snapshot_of(open_project):
    return lambda repo: retrain(open_project(repo.path))


def test_features_count_the_product_and_only_the_fixes_before_it(repo, snapshot_of):
    repo.commit("Add a parser", {"parser.py": "a = 1\nb = 2\nc = 3\n", "README.md": "Hello\n"})
    repo.commit("Fix crash in the parser", {"parser.py": "a = 1\nb = 4\nc = 3\n"})
    repo.git("mv", "parser.py", "reader.py")
    repo.commit("Rename the parser")
    reader = "a = 5\nb = 6\nc = 3\n\n# Why\nd = 7 if a else 0\n"
    repo.commit("Read more input", {"reader.py": reader, "tests/test_reader.py": "assert 1\n"})
    repo.commit("Fix crash in the reader", {"reader.py": reader.replace("5", "8")})
    snapshot = snapshot_of(repo)

    found = features(snapshot, 3)

    counts = {"code_added": 3, "new_names": 7, "branches": 2, "troubled_commits": 2, "file_fixes": 1}
    assert found.items() >= counts.items()
    assert not any(features(snapshot, 2).values())
    larger, smaller = shipped_log_odds(snapshot.history.commits[3:], snapshot.config.ignore)
    assert larger > smaller


def test_the_same_change_is_riskier_where_bugs_have_come_from(repo, snapshot_of):
    for number in range(12):
        for folder in ("calm", "stormy"):
            repo.commit("Add a part", {f"{folder}/part{number}.py": code(f"{folder}{number}", 10)})
        fixed = code(f"stormy{number}", 10).replace("(3)", "(-3)")
        repo.commit("Fix crash in a part", {f"stormy/part{number}.py": fixed})
    for folder in ("stormy", "calm"):
        repo.commit("Add a part", {f"{folder}/new.py": code(folder, 10)})
    snapshot = snapshot_of(repo)

    assert features(snapshot, 36)["file_bug_rate"] > 100 > features(snapshot, 37)["file_bug_rate"]
    assert snapshot.risk.scores[36] > snapshot.risk.scores[37]


def test_only_a_fix_to_the_product_and_product_lines_make_a_commit_inducing(repo, snapshot_of):
    repo.commit("Configure", {".github/emblem.yml": "ignore: {paths: [client/]}"})
    paths = ["tests/test_a.py", "docs/a.md", "client/a.py", "a.py", "Dockerfile"]
    for number, path in enumerate(paths):
        repo.commit(
            "Add a part", {path: code(f"part{number}", 5), f"also{number}.py": code(f"also{number}", 2)}
        )
    for number, path in enumerate(paths):
        repo.commit("Fix crash in a part", {path: code(f"part{number}", 5).replace("(3)", "(-3)")})
    both = {"tests/test_a.py": code("part0", 5).replace("(1)", "(-1)"), "new.py": "guard = True\n"}
    repo.commit("Fix crash at the start", both)
    snapshot = snapshot_of(repo)

    assert snapshot.risk.outcomes.inducing[1:6].tolist() == [False, False, False, True, True]
    assert {file.path for file in busiest_files(snapshot)[1]} == {"a.py", "Dockerfile", "new.py"}


@pytest.mark.parametrize("options", [(), ("-x",)])
def test_a_cherry_picked_fix_counts_once_and_one_made_again_twice(repo, snapshot_of, options):
    broken, fixed = code("a", 9), code("a", 9).replace("(3)", "(-3)")
    repo.commit("Add a part", {"a.py": broken})
    repo.git("branch", "release")
    repo.commit("Add another", {"b.py": "b = 1\n"})
    fix = repo.commit("Fix crash in a part", {"a.py": fixed})
    repo.git("switch", "-q", "release")
    repo.git("cherry-pick", *options, fix)
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "-m", "Merge the release", "release")
    repo.commit("Simplify", {"a.py": broken})
    repo.commit("Fix crash in a part", {"a.py": fixed})
    snapshot = snapshot_of(repo)

    table, file_id = snapshot.feature_table, snapshot.history.commits[0].files[0].file_id
    assert table.original.tolist() == [0, 1, 2, 2, 4, 5]
    assert recent_changes(table, file_id, 5).tolist() == [0, 2, 4]
    assert features(snapshot, 4)["file_fixes"] == 1
    assert 3 not in snapshot.risk.bugs.links.fix
    assert busiest_files(snapshot)[1][0].fixes == 2
