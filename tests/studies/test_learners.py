import json

import numpy as np
import pytest

from bot.analysis.kamei import FEATURE_NAMES


def write_releases(path, releases=3, separator=","):
    """Large commits are buggy. EMBLEM's labels say so, and the keywords' are noise."""
    random = np.random.default_rng(0)
    lines = [[*FEATURE_NAMES, "keyword_fix", "keyword_buggy", "emblem_fix", "emblem_buggy", "release"]]
    for number in range(120 * releases):
        features = random.integers(1, 100, len(FEATURE_NAMES))
        is_large = int(features[FEATURE_NAMES.index("la")] > 50)
        lines.append([*features, 0, random.integers(2), 0, is_large, number // 120 + 9])
    path.write_text("".join(separator.join(map(str, line)) + "\n" for line in lines))
    return path


def contests(result):
    assert result.exit_code == 0, result.stderr
    return {(c["title"], c["measure"]): c for c in json.loads(result.stdout)["contests"]}


def test_labels_that_can_be_learned_win(emblem, tmp_path):
    found = contests(
        emblem("study", "learners", write_releases(tmp_path / "toy.csv", separator=";"), "--format", "json")
    )
    labels = found["Label sources, with the tree", "g"]
    assert labels["standings"][0]["wins"] == {"keyword": 0, "emblem": 2}
    assert labels["mean"]["emblem"] > 0.85 > 0.6 > labels["mean"]["keyword"]
    learners = found["The paper's learners, on EMBLEM labels", "popt20"]
    assert learners["entrants"] == ["tree", "smote_logistic", "smote_forest", "smote_svm"]


def test_exported_commits_are_split_at_tags(grown, emblem, tmp_path):
    export = tmp_path / "commits.csv"
    export.write_text(emblem("commits", "--repo", grown.path).stdout)
    assert "1 release" in emblem("study", "learners", export, "--repo", grown.path).stderr
    grown.git("tag", "too-early", "HEAD~390")
    grown.git("tag", "-a", "-m", "First", "v1", "HEAD~180")
    found = contests(emblem("study", "learners", export, "--repo", grown.path, "--format", "json"))
    assert found["Label sources, with the tree", "g"]["standings"][0]["releases"] == 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("entropy", "spread", "entropy"),
        ("_buggy", "_bad", "no labels"),
        ("release", "era", "release"),
        (",9\n", ",\n", "row 2"),
    ],
)
def test_a_bad_file_gets_one_line(emblem, tmp_path, old, new, cause):
    path = write_releases(tmp_path / "toy.csv")
    path.write_text(path.read_text().replace(old, new))
    result = emblem("study", "learners", path)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert cause in result.stderr
