from bot.analysis.pipeline import retrain
from bot.analysis.risk.ranking import change_features
from models.risk.features import COLUMN


def test_features_count_the_change_and_only_the_fixes_before_it(repo, open_project):
    repo.commit("Add a parser", {"parser.py": "a = 1\nb = 2\nc = 3\n", "README.md": "Hello\n"})
    repo.commit("Fix crash in the parser", {"parser.py": "a = 1\nb = 4\nc = 3\n"})
    repo.git("mv", "parser.py", "reader.py")
    repo.commit("Rename the parser")
    repo.commit(
        "Read more input",
        {"reader.py": "a = 5\nb = 6\nc = 3\n\n# Why\nd = 7\n", "tests/test_reader.py": "assert 1\n"},
    )
    repo.commit("Fix crash in the reader", {"reader.py": "a = 8\nb = 6\nc = 3\n\n# Why\nd = 7\n"})
    project = open_project(repo.path)
    [row] = change_features(retrain(project), [project.history.commits[3]], [3])
    # Three lines in a file type with 1 fix in 3 commits, and one in a new type, with 2 in 8 assumed.
    type_fix_rate = round(100 * (3 * (1 + 5 * 2 / 8) / (3 + 5) + 2 / 8) / 4)
    assert dict(zip(COLUMN, row, strict=True)) == {
        "lines_added": 6,
        "code_added": 4,
        "growth": 1,
        "new_names": 5,  # 5, 6, d, 7 and assert.
        "file_share": 100,
        "commits_rewritten": 2,
        "message_words": 3,
        "earlier_fixes": 1,
        "type_fix_rate": type_fix_rate,
    }
