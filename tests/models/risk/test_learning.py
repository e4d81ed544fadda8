import numpy as np
import pytest
from sklearn.metrics import roc_auc_score as auc

from models.evaluation.metrics import calibration, calibration_error
from models.risk.classifier import RiskClassifier
from models.risk.features import COLUMN, FEATURES, SIZE
from models.risk.outcomes import LinkArrays, outcomes_at
from models.risk.scale import Level
from models.risk.shipped import shipped_model
from models.risk.walk import loses_to_size, walk_forward

SHIPPED = shipped_model().scale


def learn(features, outcomes, by_size):
    return RiskClassifier(by_size).fit(features, outcomes.inducing, outcomes.weight).scale_


def links(fixes, introducers):
    return LinkArrays(np.array(fixes, int), np.array(introducers, int), np.zeros(len(fixes), bool))


def history(seed, cause, commits=3000, delay=20):
    """Independent features, of which `cause` alone decides whether a commit is fixed later."""
    random = np.random.default_rng(seed)
    features = np.floor(random.lognormal(2, 1.2, (commits, len(FEATURES))))
    chance = 1 / (1 + (40 / (1 + features[:, COLUMN[cause]])) ** 1.5)
    buggy = np.flatnonzero(random.random(commits) < chance)
    fixed_at = buggy + random.geometric(1 / delay, len(buggy))
    return features, links(fixed_at[fixed_at < commits], buggy[fixed_at < commits]), np.ones(commits, bool)


def test_outcomes_know_only_fixes_that_have_landed():
    is_fix = np.arange(100) != 40
    outcomes = outcomes_at(60, links([15, 40, 50, 60], [5, 7, 20, 9]), is_fix)
    assert np.flatnonzero(outcomes.inducing).tolist() == [5, 20]
    # Fixes came 10 and 30 commits after their cause.
    assert outcomes.weight[[0, 29, 30, 49, 50, 59]].tolist() == [1, 1, 0.5, 0.5, 0, 0]


def test_a_repository_teaches_the_model_its_own_cause_and_rate():
    features, suspicions, is_fix = history(0, "earlier_fixes")
    walk = walk_forward(features, suspicions, is_fix)
    truth = outcomes_at(3000, suspicions, is_fix).inducing[2000:]
    assert auc(truth, walk.risk[2000:]) > auc(truth, SHIPPED.risk(features[2000:])) + 0.1
    assert calibration_error(calibration(truth, walk.risk[2000:], bins=5)) < 0.04


def test_where_size_does_better_the_order_is_by_size():
    features, suspicions, is_fix = history(1, "lines_added", commits=1000)
    walk, outcomes = (
        walk_forward(features, suspicions, is_fix),
        outcomes_at(1000, suspicions, is_fix),
    )
    assert walk.by_size[-1]
    assert loses_to_size(walk.model_score, features[:, SIZE], outcomes)
    risk = learn(features, outcomes, by_size=True).risk(features)
    assert (np.argsort(risk, kind="stable") == np.argsort(features[:, SIZE], kind="stable")).all()


@pytest.mark.parametrize("cut", [1, 29, 30, 31, 333, 900])
def test_a_walk_is_the_same_cut_short_or_resumed(cut):
    features, suspicions, is_fix = history(2, "growth", commits=1000)
    early = suspicions.fix < cut
    short = walk_forward(
        features[:cut], links(suspicions.fix[early], suspicions.introducer[early]), is_fix[:cut]
    )
    whole = walk_forward(features, suspicions, is_fix)
    assert (short.risk == whole.risk[:cut]).all()
    assert (walk_forward(features, suspicions, is_fix, short, cut).risk == whole.risk).all()


@pytest.mark.parametrize("seed", range(5))
def test_level_score_and_tree_agree_and_high_is_a_tenth(seed):
    features, suspicions, is_fix = history(seed, "code_added", commits=800)
    model = learn(features, outcomes_at(800, suspicions, is_fix), by_size=False)
    risk = model.risk(features)
    levels = np.array([list(Level).index(model.level(value)) for value in risk])
    assert (np.diff(levels[np.argsort(risk)]) >= 0).all()
    assert ((levels > 0) == model.tree.predict(features)).all()
    assert 0.08 <= (levels == 2).mean() <= 0.11
    for level in Level:
        assert {model.level(model.equivalent(standing, level)) for standing in (0, 0.5, 0.8, 1)} == {level}


def test_identical_commits_without_a_fix_are_all_low():
    features = np.ones((200, len(FEATURES)))
    model = learn(features, outcomes_at(200, links([], []), np.zeros(200, bool)), by_size=False)
    assert model.level(model.risk(features)[0]) == Level.LOW
    assert model.level(model.risk(features * 500)[0]) == Level.HIGH
