import shutil

import numpy as np
import pytest

from benchmarks.agreement import owners, sizes
from bot.analysis.kamei import kamei_features
from bot.git.clone import Clone
from bot.history import update
from bot.history.blame import file_versions
from bot.history.update import update_history
from tests.history.random_histories import tangled


def assert_same(history, other):
    assert history.steps == other.steps
    assert history.commits == other.commits
    assert history.findings == other.findings


@pytest.mark.parametrize("seed", range(6))
def test_ownership_and_sizes_agree_with_git(repo, open_project, monkeypatch, seed):
    monkeypatch.setattr(file_versions, "LINES_IN_MEMORY", 200)
    monkeypatch.setattr(file_versions, "LONGEST_CHAIN", 4)
    project = open_project(tangled(repo, seed).path)
    history = project.history

    assert sum(step.is_merge for step in history.steps) > 0
    for position in range(len(history.commits)):
        ours, gits = sizes(project, position)
        assert ours == gits
    shas = [step.sha for step in history.steps if step.is_merge] + [history.tip]
    files = [(sha, path) for sha in shas for path in repo.git("ls-tree", "--name-only", sha).split()]
    for ours, gits in owners(project, files):
        assert ours == gits


@pytest.mark.parametrize("seed", range(3))
def test_scanning_any_sequence_of_tips_equals_a_cold_scan(repo, tmp_path, seed):
    clone = Clone.at(tangled(repo, seed).path)
    shas = repo.git("rev-list", "--reverse", "--topo-order", "HEAD").split()

    history = None
    for number, tip in enumerate([*shas[::5], shas[-1], shas[len(shas) // 2], shas[-1]]):
        history = update_history(clone, tip, tmp_path / "warm", history if number % 2 else None)
        assert_same(history, update_history(clone, tip, tmp_path / f"cold{number}"))


def test_cutting_off_later_history_changes_nothing_earlier(grown, tmp_path):
    clone = Clone.at(grown.path)
    whole = update_history(clone, grown.head, tmp_path / "whole")
    part = update_history(clone, whole.commits[249].sha, tmp_path / "part")

    assert part.commits == whole.commits[:250]
    assert part.findings == whole.findings[:250]
    assert np.array_equal(kamei_features(part), kamei_features(whole)[:250])


def test_an_interrupted_scan_resumes(grown, tmp_path, monkeypatch):
    monkeypatch.setattr(update, "STEPS_PER_SAVE", 100)
    clone = Clone.at(grown.path)

    def interrupt(done, total):
        if done >= 250:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        update_history(clone, grown.head, tmp_path / "resumed", progress=interrupt)
    totals = []
    resumed = update_history(
        clone, grown.head, tmp_path / "resumed", progress=lambda _, total: totals.append(total)
    )

    assert set(totals) == {200}
    assert_same(resumed, update_history(clone, grown.head, tmp_path / "cold"))


@pytest.mark.parametrize("keep", [0, 0.5])
def test_a_damaged_cache_is_rebuilt(grown, tmp_path, keep):
    clone = Clone.at(grown.path)
    sound = update_history(clone, grown.head, tmp_path / "cache")
    (path,) = (tmp_path / "cache").glob("history-*.sqlite")
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * keep)] + b"garbage" * 999)

    assert_same(update_history(clone, grown.head, tmp_path / "cache"), sound)


def test_a_force_push_gives_what_a_fresh_scan_would(grown, open_project):
    project = open_project(grown.path)
    kept = grown.git("rev-parse", "HEAD~1")
    grown.git("reset", "-q", "--hard", "HEAD~6")
    grown.git("cherry-pick", "-X", "theirs", kept)
    grown.git("reflog", "expire", "--expire=now", "--all")
    grown.git("gc", "-q", "--prune=now")
    rewritten = project.fetch_and_scan()
    shutil.rmtree(project.directory)

    assert len(rewritten.commits) == 395
    assert_same(rewritten, open_project(grown.path).history)
