import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from models.evaluation.metrics import g_score, popt20
from models.risk.frugal_tree import FastFrugalTree
from models.risk.tree import Cue, Tally, Tree

FORMS = [FastFrugalTree(), FastFrugalTree(thresholds="tuned"), FastFrugalTree(goal="popt20")]


def sizes(seed, rows=2000):
    return np.round(np.random.default_rng(seed).lognormal(3, 1.2, (rows, 5)))


@pytest.mark.parametrize("estimator", FORMS, ids=repr)
def test_passes_the_estimator_checks(estimator):
    assert any(check["status"] == "passed" for check in check_estimator(estimator, on_skip=None))


def test_a_tree_reads_as_one_sentence_a_level():
    tree = Tree((Cue(0, 1200, True, True), Cue(1, 2.5, False, False)))
    rows = np.array([[1201, 0], [1200, 2.5], [0, 3], [0, 4]])
    tree = tree.tallied(rows, np.array([True, False, True, False]))
    tree = tree.worded(lambda cue: ["it adds {} line(s)", "age is {}"][cue.feature])
    assert tree.sentences() == [
        "If it adds more than 1,200 lines, look closer.",
        "Otherwise, if age is at most 2.5, review as usual; if not, look closer.",
    ]
    assert tree.predict(rows).tolist() == [True, False, True, True]
    assert tree.tallies == (Tally(1, 1), Tally(1, 0), Tally(2, 1))


def test_the_papers_tree_has_four_levels_split_at_the_median_of_the_rows_left():
    X = sizes(0)
    y = np.random.default_rng(1).random(len(X)) < X[:, 2] / (X[:, 2] + 60)
    model = FastFrugalTree(feature_names="abcde").fit(X, y)
    assert len(str(model).splitlines()) == 4
    assert str(model).startswith("If c is")
    for cue in model.tree_.cues:
        assert cue.threshold == np.median(X[:, cue.feature])
        X = X[~cue.matches(X)]


def test_tuned_thresholds_find_a_rule_that_medians_miss():
    def rule(X):
        return (X[:, 0] > 90) | (X[:, 3] > 120)

    train, test = sizes(0), sizes(1)
    median, tuned = (FastFrugalTree(thresholds=t).fit(train, rule(train)) for t in ("median", "tuned"))
    assert {cue.feature for cue in tuned.tree_.cues} == {0, 3}
    assert g_score(rule(test), tuned.predict(test)) > max(0.9, g_score(rule(test), median.predict(test)))


@pytest.mark.parametrize("seed", range(5))
def test_a_tuned_tree_adds_no_level_for_noise(seed):
    X = sizes(seed, 500)
    y = np.random.default_rng(seed + 9).random(len(X)) < X[:, 1] / (X[:, 1] + 100)
    assert [cue.feature for cue in FastFrugalTree(thresholds="tuned", anchor=1).fit(X, y).tree_.cues] == [1]


def test_each_goal_wins_at_its_own_measure():
    X = sizes(2)
    y = np.random.default_rng(3).random(len(X)) < 0.15 + 0.3 * (X[:, 0] > 20)
    by_g, by_effort = (FastFrugalTree(goal=goal).fit(X, y).predict(X) for goal in ("g", "popt20"))
    assert g_score(y, by_g) > g_score(y, by_effort)
    assert popt20(y, by_effort, X[:, 0]) > popt20(y, by_g, X[:, 0])


@pytest.mark.parametrize(
    "settings", [{"goal": "f1"}, {"goal": "popt20", "thresholds": "tuned"}, {"depth": 0}]
)
def test_unknown_settings_are_refused(settings):
    with pytest.raises(ValueError, match=r"goal|depth"):
        FastFrugalTree(**settings).fit([[0], [1]], [0, 1])
