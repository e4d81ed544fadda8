"""The commits worth asking a person about, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import vstack

from bot.analysis.labels.terms import encode_commits
from bot.analysis.snapshot import Snapshot
from bot.history.records import Commit, FileChange, FileKind
from models.fixes.prior import UNSURE_WITHIN, shipped_prior
from models.fixes.selection import Choice, Selector
from models.fixes.terms import cue_words
from models.odds import sigmoid
from models.text import counted

AUDIT_INTERVAL = 10
_NO_CODE_TURN = 3
_FIRST_ANSWERS = 5  # Before these, even a model that is sure of every commit is untested.
RANDOM_WHY = "Drawn at random, to measure how often the model is right."


@dataclass(frozen=True)
class Question:
    sha: str
    subject: str
    message: str
    paths: list[str]
    probability: float
    why: str
    is_random: bool = False

    @classmethod
    def about(cls, commit: Commit, probability: float, why: str, is_random: bool = False) -> "Question":
        paths = [file.path for file in commit.files]
        return cls(commit.sha, commit.subject, commit.message, paths, float(probability), why, is_random)


def questions(
    snapshot: Snapshot,
    limit: int,
    among: Sequence[Commit] | None = None,
    audit: bool = False,
    asked: int | None = None,
    keep_going: bool = False,
) -> list[Question]:
    """The most useful first; none once answers have stopped moving the model, unless told to `keep_going`.

    With `audit`, every tenth question is drawn at random. The count runs on from `asked`, which by default is
    the number answered or skipped so far.
    """
    labels, history, prior = snapshot.labels, snapshot.history, shipped_prior()
    if not keep_going and labels.has_settled:
        return []
    commits, rows, askable = (
        history.commits,
        prior.matrix(snapshot.terms),
        np.flatnonzero(open_to_questions(snapshot)),
    )
    if among is not None:
        # They may not have landed, so they join the history as further rows.
        answers = snapshot.answers_about(among)
        is_open = [not (commit.is_bot or answer) for commit, answer in zip(among, answers, strict=True)]
        askable, commits = len(commits) + np.flatnonzero(is_open), [*commits, *among]
        rows = vstack([rows, prior.matrix(encode_commits(history, snapshot.hints, among))], format="csr")

    logits = labels.correction.logits(prior, rows)
    selector, chances = Selector(prior, rows, logits, labels.answers), sigmoid(logits)
    candidates = selector.worth_asking(askable)
    is_untested = among is None and len(labels.answers) < _FIRST_ANSWERS
    if keep_going or (is_untested and not len(candidates)):
        candidates = askable
    so_far = int((labels.answered | labels.skipped).sum()) if asked is None else asked
    changes_code = np.array([any(map(_is_code, commits[row].files)) for row in candidates], bool)
    chosen = [
        Question.about(commits[row], chances[row], _why(commits[row], chances[row], similar))
        for row, similar in _choose(selector, candidates, changes_code, limit, so_far)
    ]
    for slot in range(-(so_far + 1) % AUDIT_INTERVAL, len(chosen) if audit else 0, AUDIT_INTERVAL):
        row = np.random.default_rng([snapshot.repository.id, so_far + slot]).choice(askable)
        drawn = Question.about(commits[row], chances[row], RANDOM_WHY, is_random=True)
        chosen = [chosen[slot] if question.sha == drawn.sha else question for question in chosen]
        chosen[slot] = drawn
    return chosen


def open_to_questions(snapshot: Snapshot) -> np.ndarray:
    is_bot = np.array([commit.is_bot for commit in snapshot.history.commits], bool)
    return ~(is_bot | snapshot.labels.answered | snapshot.labels.skipped)


def _choose(
    selector: Selector, candidates: np.ndarray, changes_code: np.ndarray, limit: int, so_far: int
) -> list[Choice]:
    """Commits that change no code tell the risk model nothing, so they get one question in ten."""
    chosen, slot = selector.choose(candidates[changes_code], limit), (_NO_CODE_TURN - so_far) % AUDIT_INTERVAL
    if min(slot, len(chosen)) < limit:
        chosen[slot:slot] = selector.choose(candidates[~changes_code], 1)
    return chosen[:limit]


def _is_code(file: FileChange) -> bool:
    return file.kind != FileKind.DOCUMENTATION and file.code_added + file.code_deleted > 0


def _why(commit: Commit, chance: float, similar: int) -> str:
    cues = ", ".join(f"“{word}”" for word in cue_words(commit.message)[:3])
    why = f"The model puts it at {chance:.0%} likely a fix" + (f", going by {cues}." if cues else ".")
    if chance < 0.5 - UNSURE_WITHIN:
        why = f"The model puts it at only {chance:.0%}, but some projects count such changes as fixes."
    if similar:
        why += f" The answer also bears on {counted(similar, 'similar commit')}."
    return why
