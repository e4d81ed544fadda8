import pytest

from bot.analysis.pipeline import retrain
from models.risk.classifier import RiskClassifier


def test_a_push_is_scored_without_a_fit_and_rewords_nothing(grown, open_project, monkeypatch):
    before = retrain(open_project(grown.path)).risk
    grown.commit("Add billing", {"src/bills.py": "".join(f"bill{n} = total({n})\n" for n in range(300))})
    monkeypatch.setattr(RiskClassifier, "fit", lambda *_: pytest.fail("fitted again"))

    after = retrain(open_project(grown.path)).risk

    assert after.tree == before.tree
    assert after.scores[:-1].tolist() == before.scores.tolist()
    assert after.scale.level(after.scores[-1]) == "high"


def test_an_answer_moves_the_scores_and_not_the_rule(grown, open_project, emblem):
    before = retrain(open_project(grown.path))
    fix = before.history.commits[before.risk.bugs.links.fix[5]]

    emblem("labels", "set", fix.sha, "not-fix", "--repo", grown.path)

    after = retrain(open_project(grown.path)).risk
    assert after.tree.sentences() == before.risk.tree.sentences()
    assert after.scale.scorer.intercept != before.risk.scale.scorer.intercept
