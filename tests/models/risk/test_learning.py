from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score as auc

from models.evaluation.metrics import calibration, calibration_error
from models.risk.classifier import RiskClassifier
from models.risk.features import COLUMN, FEATURES, SIZE
from models.risk.outcomes import LinkArrays, outcomes_at
from models.risk.scale import Level
from models.risk.shipped import shipped_model
from models.risk.walk import Sample, Training, walk_forward

SHIPPED = shipped_model().scale
RATES = [COLUMN["type_bug_rate"], COLUMN["file_bug_rate"]]


def links(fixes, introducers):
    named = np.zeros(len(fixes), bool)
    return LinkArrays(np.array(fixes, int), np.array(introducers, int), named, np.full(len(fixes), 0.2))


def history(seed, cause, commits=3000, delay=20):
    """Independent features, of which `cause` alone decides whether a commit is fixed later."""
    random = np.random.default_rng(seed)
    features = np.ceil(random.lognormal(2, 1.2, (commits, len(FEATURES))))
    features[:, RATES] = np.ceil(random.lognormal(4.6, 0.5, (commits, 2)))
    logs = np.log(features[:, COLUMN[cause]])
    chance = 1 / (1 + np.exp(2.3 - 1.8 * (logs - logs.mean()) / logs.std()))
    buggy = np.flatnonzero(random.random(commits) < chance)
    fixed_at = buggy + random.geometric(1 / delay, len(buggy))
    return Sample(
        features, np.ones(commits, bool), links(fixed_at[fixed_at < commits], buggy[fixed_at < commits])
    )


def learn(sample, by_size=False):
    return Training.before(len(sample.features), sample, by_size, None).fit().scale_


def levels(scale, features):
    return np.array([list(Level).index(scale.level(risk)) for risk in scale.risk(features)])


def test_outcomes_know_only_fixes_that_have_landed():
    outcomes = outcomes_at(60, links([15, 50, 60], [5, 20, 9]))
    assert np.flatnonzero(outcomes.inducing).tolist() == [5, 20]
    # Fixes came 10 and 30 commits after their cause.
    assert outcomes.exposure[[0, 29, 30, 49, 50, 59]].tolist() == [1, 1, 0.5, 0.5, 0, 0]


@pytest.mark.parametrize("cause", ["file_bug_rate", "troubled_commits"])
def test_a_repository_teaches_the_model_and_the_tree_its_own_cause_and_rate(cause):
    sample = history(0, cause)
    walk = walk_forward(sample)
    truth = outcomes_at(3000, sample.bugs).inducing[2000:]
    assert auc(truth, walk.risk[2000:]) > auc(truth, SHIPPED.risk(sample.features[2000:])) + 0.1
    assert calibration_error(calibration(truth, walk.model_score[2000:], bins=5)) < 0.05
    assert COLUMN[cause] in {cue.feature for cue in walk.fits[-1].scale.tree.cues}


def test_where_size_does_better_the_order_is_by_size():
    sample = history(1, "code_added", commits=1000)
    assert walk_forward(sample).by_size[-1]
    risk = learn(sample, by_size=True).risk(sample.features)
    assert (np.argsort(risk, kind="stable") == np.argsort(sample.features[:, SIZE], kind="stable")).all()


@pytest.mark.parametrize("cut", [1, 29, 30, 31, 333, 900])
def test_a_walk_is_the_same_cut_short_or_resumed(cut):
    sample = history(2, "branches", commits=1000)
    early = Sample(sample.features[:cut], sample.is_typical[:cut], sample.bugs.where(sample.bugs.fix < cut))
    short, whole = walk_forward(early), walk_forward(sample)
    assert (short.risk == whole.risk[:cut]).all()
    assert (walk_forward(sample, short, cut).risk == whole.risk).all()
    assert (walk_forward(early, whole, cut).risk == short.risk).all()


@pytest.mark.parametrize("cause", COLUMN)
@pytest.mark.parametrize("commits", [200, 1000])
def test_level_score_and_tree_agree_and_keep_their_shares(cause, commits):
    sample = history(3, cause, commits)
    model = learn(sample)
    found = levels(model, sample.features)
    assert (np.diff(found[np.argsort(model.risk(sample.features))]) >= 0).all()
    assert ((found > 0) == model.tree.predict(sample.features)).all()
    assert 0.06 <= (found == 2).mean() <= 0.11
    assert 0.18 <= (found > 0).mean() <= 0.3
    for level in Level:
        assert {model.level(model.equivalent(standing, level)) for standing in (0, 0.5, 0.8, 1)} == {level}


@pytest.mark.parametrize("seed", range(14))
def test_every_test_of_the_tree_matters_and_its_risky_exits_have_had_more_bugs(seed):
    sample = history(seed, FEATURES[seed % len(FEATURES)].name, commits=600)
    tree = walk_forward(sample).fits[-1].scale.tree
    rates = {True: [], False: []}
    for cue, tally in zip(tree.exits, tree.tallies, strict=True):
        rates[cue.risky].append(tally.inducing / tally.commits)
    assert min(rates[True]) > max(rates[False])
    for level in range(len(tree.cues) if len(tree.cues) > 1 else 0):
        shorter = replace(tree, cues=tree.cues[:level] + tree.cues[level + 1 :])
        assert (shorter.predict(sample.features) != tree.predict(sample.features)).any()


@pytest.mark.parametrize("seed", range(3))
def test_losing_any_one_link_does_not_reword_the_tree(seed):
    sample = history(seed, "branches", commits=300)
    last = walk_forward(sample).fits[-1]
    for lost in range(len(sample.bugs.fix)):
        fewer = replace(sample, bugs=sample.bugs.where(np.arange(len(sample.bugs.fix)) != lost))
        again = Training.before(last.start, fewer, last.by_size, last.scale, patience=2).fit().scale_
        assert again.tree.cues == last.scale.tree.cues


def test_more_of_a_feature_never_lowers_the_risk():
    sample = history(4, "new_names", commits=1000)
    model = learn(sample)
    for more in np.eye(len(FEATURES)) * 7:
        assert (model.risk(sample.features + more) >= model.risk(sample.features)).all()


def test_where_few_commits_change_the_product_half_of_those_stay_low():
    sample = history(5, "code_added", commits=1000)
    sample.features[np.arange(1000) % 4 > 0] = 0
    found = levels(learn(sample), sample.features)
    assert not found[np.arange(1000) % 4 > 0].any()
    assert 0.35 < (found[::4] > 0).mean() < 0.6


def test_identical_commits_without_a_fix_are_all_low():
    features = np.ones((200, len(FEATURES)))
    model = RiskClassifier().fit(features, np.zeros(200, bool)).scale_
    assert model.level(model.risk(features)[0]) == Level.LOW
    assert model.level(model.risk(features * 5000)[0]) == Level.HIGH
