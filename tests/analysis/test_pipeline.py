import subprocess

import numpy as np
import pytest
from sklearn.base import BaseEstimator

from bot.analysis.answers.recording import record_answers
from bot.analysis.pipeline import Pipeline, retrain, sync
from bot.analysis.report.report import build_report
from bot.analysis.report.scope import period_scope
from bot.analysis.risk.check import assess
from bot.project.model_files import ModelFiles
from bot.store.answers import Verdict


def rewritten_by(project, work):
    def files():
        return {path.stem: path.stat().st_ino for path in project.directory.glob("*.joblib")}

    before = files()
    work()
    return {name for name, inode in files().items() if before.get(name) != inode}


def test_an_answer_leaves_the_stages_above_it_alone(grown, open_project):
    project = open_project(grown.path)
    everything = rewritten_by(project, lambda: retrain(project))
    assert rewritten_by(project, lambda: retrain(open_project(grown.path))) == set()

    record_answers(project, [grown.head], Verdict.FIX, "ada", "test")
    stale = rewritten_by(project, lambda: retrain(project))

    assert stale >= {"answers", "fix_model", "fixes", "risk"}
    assert everything - stale >= {"terms", "walk"}
    assert everything.isdisjoint({"kamei", "types", "themes"})


@pytest.mark.parametrize("dropped", [0, 70])
def test_extending_or_rewinding_the_stages_equals_building_them_afresh(grown, open_project, dropped):
    project = open_project(grown.path)
    retrain(project), Pipeline(project).types.get()
    grown.git("reset", "-q", "--hard", f"HEAD~{dropped}")
    for number in range(3):
        grown.commit(f"Fix crash number {number}", {"src/new.py": f"x = {number}\n"})
    extended, types = sync(project), Pipeline(project).types.get()

    for path in project.directory.glob("*.joblib"):
        path.unlink()
    fresh = Pipeline(open_project(grown.path))

    assert types == fresh.types.get()
    assert np.array_equal(extended.labels.probability, fresh.labels.get().probability)
    assert np.array_equal(extended.walk.risk, fresh.walk.get().risk)
    assert np.array_equal(extended.risk.scores, fresh.risk.get().scores)


def test_reading_a_snapshot_needs_neither_git_nor_the_database(grown, open_project, monkeypatch):
    project = open_project(grown.path)
    snapshot, change = retrain(project), project.change("HEAD~3", "HEAD")
    monkeypatch.delattr(subprocess, "Popen")
    monkeypatch.setattr(project.engine, "connect", None)

    assert build_report(snapshot, period_scope(snapshot.history, 10**7), 5).rows
    assert assess(snapshot, change).headline


def test_the_stored_risk_model_is_a_scikit_learn_estimator(grown, open_project, settings):
    project = open_project(grown.path)
    retrain(project)
    files = ModelFiles(project.directory, settings.home / "models.key")

    assert isinstance(files.load("risk_model").value, BaseEstimator)
