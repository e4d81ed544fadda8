import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from models.evaluation import metrics
from models.evaluation.scott_knott import a12, scott_knott


def flags(text):
    return np.array([c == "1" for c in text])


@pytest.mark.parametrize("seed", range(10))
def test_placements_average_to_the_auc_on_ties(seed):
    random = np.random.default_rng(seed)
    truth, score = random.random(200) < 0.3, random.integers(0, 8, 200)
    assert metrics.placements(truth, score).mean() == pytest.approx(roc_auc_score(truth, score))


def test_g_takes_false_alarms_as_a_share_of_clean_commits():
    assert metrics.g_score(flags("110000"), flags("101000")) == pytest.approx(2 * 0.5 * 0.75 / 1.25)


def test_popt20_counts_only_commits_read_in_full():
    truth, effort = flags("1110"), np.array([15, 5, 1, 79])
    assert metrics.popt20(truth, np.array([4, 3, 2, 1]), effort) == pytest.approx(2 / 3)
    assert metrics.popt20(truth, np.array([1, 2, 3, 4]), effort) == 0


def test_ties_favour_no_order():
    for truth in (flags("1000000000"), flags("0000000001")):
        assert metrics.top_share(truth, np.zeros(10)) == pytest.approx(0.2)
        assert metrics.initial_false_alarms(truth, np.zeros(10)) == 4.5
    assert metrics.initial_false_alarms(flags("0010"), np.array([9, 8, 7, 6])) == 2
    assert metrics.top_share(flags("1000000001"), np.arange(10)) == 0.5


def test_measures_without_an_inducing_commit_are_undefined():
    truth, score = flags("000"), np.arange(3)
    measures = (metrics.top_share, metrics.initial_false_alarms)
    assert np.isnan([measure(truth, score) for measure in measures]).all()
    assert np.isnan([metrics.g_score(truth, score > 0), metrics.popt20(truth, score, score)]).all()


def test_calibration_error_tells_true_probabilities_from_inflated_ones():
    random = np.random.default_rng(0)
    probability = random.random(20_000) / 2
    truth = random.random(20_000) < probability
    assert metrics.calibration_error(metrics.calibration(truth, probability)) < 0.02
    assert metrics.calibration_error(metrics.calibration(truth, probability * 2)) > 0.2


def test_scott_knott_groups_what_it_cannot_tell_apart():
    random = np.random.default_rng(0)
    means = {"low": 0.2, "high": 0.8, "also high": 0.8, "middle": 0.5}
    ranks = scott_knott({name: random.normal(mean, 0.05, 30) for name, mean in means.items()})
    assert ranks == {"high": 1, "also high": 1, "middle": 2, "low": 3}


def test_scott_knott_needs_both_significance_and_effect():
    many = np.random.default_rng(0).normal(0, 1, 3000)
    assert a12(many + 0.2, many) < 0.6
    assert set(scott_knott({"a": many + 0.2, "b": many}).values()) == {1}
    few = np.array([0.1, 0.5, 0.9])
    assert a12(few + 0.1, few) > 0.6
    assert set(scott_knott({"a": few + 0.1, "b": few}).values()) == {1}
