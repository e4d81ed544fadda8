import csv
import json

import pytest
from sklearn.metrics import roc_auc_score


@pytest.fixture
def predictions(emblem, tmp_path):
    def run(repo):
        assert (
            emblem("backtest", "--repo", repo.path, "--predictions", tmp_path / "scores.csv").exit_code == 0
        )
        with (tmp_path / "scores.csv").open() as file:
            return list(csv.DictReader(file))

    return run


def scored(rows):
    return [(row["sha"], row["score"], row["flagged"]) for row in rows]


@pytest.mark.parametrize("after", [20, 250])
def test_cutting_off_later_history_leaves_earlier_scores_unchanged(
    grown, predictions, monkeypatch, tmp_path, after
):
    grown.commit("Merge two names", {".mailmap": "Ada <ada@example.org> Bo <bo@example.org>\n"})
    whole = predictions(grown)
    kept = [row["inducing"] for row in whole].index("1", after) + 1
    grown.git("reset", "--hard", whole[kept - 1]["sha"])
    with_old_caches = predictions(grown)
    monkeypatch.setenv("EMBLEM_HOME", str(tmp_path / "another home"))
    short = predictions(grown)
    assert scored(short) == scored(with_old_caches) == scored(whole[:kept])
    assert short[-1]["inducing"] == "0"
    grown.git("reset", "--hard", whole[-1]["sha"])
    assert predictions(grown) == whole


def test_answers_change_the_truth_and_the_model_but_no_past_score(grown, emblem, predictions, open_project):
    before = predictions(grown)
    stored = open_project(grown.path).directory / "risk.joblib"
    model = stored.read_bytes()
    for sha in grown.git("log", "-8", "--grep=^Fix", "--format=%H").split():
        emblem("labels", "set", sha, "not-fix", "--repo", grown.path)
    after = predictions(grown)
    assert scored(after) == scored(before)
    assert sum(int(row["inducing"]) for row in after) < sum(int(row["inducing"]) for row in before)
    assert stored.read_bytes() != model


def test_the_figures_are_those_of_the_predictions(grown, emblem, predictions):
    result = json.loads(emblem("backtest", "--repo", grown.path, "--format", "json").stdout)
    [evaluation] = result["evaluations"]
    rows = predictions(grown)[: evaluation["commits"]]
    assert len(rows) < 400
    truth = [int(row["inducing"]) for row in rows]
    measures, sizes = evaluation["measures"], ("lines_added", "product_lines_added")
    for ranker, column in (("emblem", "score"), *zip(sizes, sizes, strict=True)):
        auc = roc_auc_score(truth, [float(row[column]) for row in rows])
        assert measures[ranker]["auc"] == pytest.approx(auc)
    better = max(measures[size]["top20"] for size in sizes)
    assert better > measures["lines_added"]["top20"]
    assert result["track_record"].endswith(
        f"held {measures['emblem']['top20']:.0%} of later-fixed commits, "
        f"against {better:.0%} by product lines added."
    )
    assert evaluation["measures"]["emblem"]["auc"] > evaluation["measures"]["lines_added"]["auc"]
    assert list(evaluation["bands"][0]["measures"]) == [
        "emblem",
        "lines_added",
        "product_lines_added",
        "smallest_first",
        "paper_tree",
    ]


def test_named_introducers_are_a_second_truth(grown, emblem):
    for number in range(14):
        cause = grown.commit("Add a reader", {f"src/reader{number}.py": "a = 1\nb = 2\n"})
        grown.commit(f"Fix the reader\n\nFixes: {cause[:12]}", {f"src/reader{number}.py": "a = 1\nb = 3\n"})
    for number in range(25):
        grown.commit("Add a note", {"notes.md": f"{number}\n"})
    result = json.loads(emblem("backtest", "--repo", grown.path, "--format", "json").stdout)
    assert [(e["truth"], e["inducing"]) for e in result["evaluations"]][1] == ("named", 12)
    assert "introducers that developers named: 12 of" in emblem("backtest", "--repo", grown.path).stdout


def test_a_young_repository_is_scored_but_claims_no_record(repo, emblem, predictions):
    repo.commit("Start", {"a.py": "a = 1\n"})
    assert len(predictions(repo)) == 1
    output = emblem("backtest", "--repo", repo.path).stdout
    assert "No track record yet" in output
    assert "little to go on" in output
