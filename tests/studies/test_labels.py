import pytest
from sklearn.metrics import f1_score

from tests.analysis.labels.corpus import corpus, parse_csv, write_rows


@pytest.fixture
def study(emblem, tmp_path):
    def run(messages, truth, *options):
        rows = [
            (f"{n:07x}", message, int(y)) for n, (message, y) in enumerate(zip(messages, truth, strict=True))
        ]
        file = write_rows(tmp_path / "in.csv", [("sha", "message", "is_fix"), *rows])
        result = emblem("study", "labels", file, "--predictions", tmp_path / "out.csv", *options)
        assert result.exit_code == 0, result.stderr
        return result.stdout, parse_csv((tmp_path / "out.csv").read_text())

    return run


@pytest.mark.parametrize(("method", "asked"), [("default", 25), ("paper", 25), ("keywords", 0)])
def test_a_label_is_read_only_by_asking_and_the_printed_score_is_true(study, method, asked):
    messages, truth = corpus(200)
    options = ("--answers", 25, "--method", method, "--seed", 3)
    text, rows = study(messages, truth, *options)
    assert sum(row["asked"] == "1" for row in rows) == asked
    assert f"{f1_score(truth, [row['predicted'] == '1' for row in rows]):.3f}" in text

    flipped = [y if row["asked"] == "1" else not y for y, row in zip(truth, rows, strict=True)]
    assert study(messages, flipped, *options)[1] == rows


def test_it_reports_effort_and_cost(study):
    messages = ["Fix crash"] * 10 + ["Add a flag"] * 80 + [f"Handle {letter}" for letter in "abcdefghij"]
    text, _ = study(messages, [True] * 10 + [False] * 90, "--answers", 1)
    assert "95% of the fixes: 11 commits (11.0%)" in text
    assert "175.0 times cheaper" in text


@pytest.mark.parametrize("method", ["default", "paper", "keywords"])
@pytest.mark.parametrize("truth", [[True], [False] * 3, [True] * 3])
def test_tiny_and_one_sided_files_work(study, method, truth):
    _, rows = study(["the"] * len(truth), truth, "--answers", 50, "--method", method)
    assert len(rows) == len(truth)


def test_diff_columns_and_another_prior_are_used(emblem, tmp_path):
    header = ("sha", "message", "is_fix", "lines_added", "lines_deleted", "paths")
    file = write_rows(
        tmp_path / "in.csv", [header, ("a", "x", 0, 1, 1, "a.c"), ("b", "x", 1, 1, 1, "a.c|b.c")]
    )
    prior = tmp_path / "prior.tsv"
    prior.write_text("bias\t-1\t0\nfiles:up-to-2\t2\t0\n")
    emblem("study", "labels", file, "--answers", 0, "--prior", prior, "--predictions", tmp_path / "out.csv")
    assert [row["probability"][:4] for row in parse_csv((tmp_path / "out.csv").read_text())] == [
        "0.28",
        "0.74",
    ]
    assert "is not a prior" in emblem("study", "labels", file, "--answers", 0, "--prior", file).stderr
