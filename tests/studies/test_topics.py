import json
import statistics

import pytest

from tests.histories import grow
from tests.repos import Repo

TYPED = """sha,message,type
a1,Fix a crash when the list is empty,corrective
a2,Add support for ranges,adaptive
a3,Simplify the retry loop,perfective
a4,Rename the lexer,adaptive
"""


def test_study_topics_over_two_repositories(tmp_path, emblem):
    first, second = (grow(Repo(tmp_path / str(seed)), commits=110, seed=seed).path for seed in (1, 2))
    study = json.loads(
        emblem("study", "topics", "--repo", first, "--repo", second, "--format", "json").stdout
    )
    assert len(study["classifiers"]) == 7
    assert "not with people" in study["note"]
    assert study["classifiers"]["random_forest"]["f1"] > 0.7 > study["largest_cluster_baseline"]["f1"]
    scores = [one["classifiers"]["gaussian_nb"]["f1"] for one in study["repositories"]]
    assert study["classifiers"]["gaussian_nb"]["f1"] == pytest.approx(statistics.mean(scores))
    variation = statistics.stdev(scores) / statistics.mean(scores)
    assert study["coefficient_of_variation"]["gaussian_nb"]["f1"] == pytest.approx(variation)


def test_study_topics_in_words(repo, emblem):
    text = emblem("study", "topics", "--repo", grow(repo, commits=100, seed=1).path).stdout
    assert "random_forest" in text
    assert "not with people" in text
    assert "variation" not in text


def test_study_topics_refuses_a_short_history(repo, emblem):
    repo.commit("Start", {"a.py": "x = 1\n"})
    result = emblem("study", "topics", "--repo", repo.path)
    assert result.exit_code == 2
    assert "at least 100 commits" in result.stderr


@pytest.mark.parametrize(
    "text", [TYPED, "\ufeffMy commits\n\n" + TYPED.replace(",", ";").replace("type", "Type")]
)
def test_study_types(text, tmp_path, emblem):
    (tmp_path / "typed.csv").write_text(text.replace("adaptive", "Adaptive"), encoding="utf-8")
    result = emblem("study", "types", tmp_path / "typed.csv", "--predictions", tmp_path / "ours.csv")
    assert ["Emblem", "0.750"] in map(str.split, result.stdout.splitlines())
    assert ["adaptive", "0", "1", "1", "1.000", "0.500"] in map(str.split, result.stdout.splitlines())
    ours = "sha,predicted\na1,corrective\na2,adaptive\na3,perfective\na4,perfective\n"
    assert (tmp_path / "ours.csv").read_text() == ours


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TYPED + "a5,Tidy,cosmetic\n", "row 6: type is 'cosmetic'"),
        ("sha,message,type\n", "no commits"),
        ("sha,message\na1,Tidy\n", "no column type"),
    ],
)
def test_study_types_names_what_is_wrong_with_a_file(text, cause, tmp_path, emblem):
    (tmp_path / "typed.csv").write_text(text)
    result = emblem("study", "types", tmp_path / "typed.csv")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
