"""The commits worth asking a person about: changes to the product whose label is in real doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from bot.analysis.labels.doubts import doubt
from bot.analysis.labels.terms import encode_commits
from bot.analysis.snapshot import Snapshot
from bot.history.order import DAY
from bot.history.records import Commit, FileKind
from models.fixes.prior import is_unsure, shipped_prior
from models.fixes.selection import Selector, is_askable
from models.odds import sigmoid

AUDIT_INTERVAL = 10
RANDOM_WHY = "It was drawn at random, to measure how often Emblem is right."
_MOST_OF_HISTORY = 5
_REMEMBERED = 183 * DAY
_TOSS_UP = 0.6  # Log-odds. A commit that has just been pushed is fresh in the mind, and needs less reason.
_NEAREST_WHY = "Of the commits that are left, Emblem is least sure of this one."


@dataclass(frozen=True)
class Question:
    sha: str
    subject: str
    message: str
    paths: list[str]
    date: int
    added: int
    deleted: int
    probability: float
    why: str
    is_random: bool = False

    @classmethod
    def about(cls, commit: Commit, probability: float, why: str, is_random: bool = False) -> "Question":
        # The product's files first, since a long list is cut.
        paths = [file.path for file in sorted(commit.files, key=lambda file: not file.kind.is_product)]
        size = sum(file.added for file in commit.files), sum(file.deleted for file in commit.files)
        shown = commit.sha, commit.subject, commit.message, paths, commit.authored, *size
        return cls(*shown, float(probability), why, is_random)


def questions(
    snapshot: Snapshot,
    limit: int,
    among: Sequence[Commit] | None = None,
    audit: bool = False,
    asked: int | None = None,
) -> list[Question]:
    """The most useful of `among`, or else up to five of the last six months. None once the model has settled.

    With `audit`, every tenth question is drawn at random. The count runs on from `asked`, which by default is
    the number answered or skipped so far.
    """
    labels = snapshot.labels
    if labels.has_settled or not limit:
        return []
    pool = _Pool(snapshot, among)
    rows = pool.open
    if among is None:
        rows, limit = np.intersect1d(rows, snapshot.history.recent(_REMEMBERED)), min(limit, _MOST_OF_HISTORY)
    reasons = dict(pool.doubtful(rows))
    chosen = [
        pool.question(row, reasons[row]) for row in pool.selector.choose(np.fromiter(reasons, int), limit)
    ]

    so_far = int((labels.answered | labels.skipped).sum()) if asked is None else asked
    for slot in range(-(so_far + 1) % AUDIT_INTERVAL, len(chosen) if audit else 0, AUDIT_INTERVAL):
        changes = [
            row for row in rows.tolist() if _changes_code(pool.commits[row]) and not pool.is_ignored(row)
        ]
        row = np.random.default_rng([snapshot.repository.id, so_far + slot]).choice(changes)
        drawn = pool.question(row, RANDOM_WHY, is_random=True)
        chosen = [chosen[slot] if question.sha == drawn.sha else question for question in chosen]
        chosen[slot] = drawn
    return chosen


def newest_question(snapshot: Snapshot, keep_going: bool = False) -> Question | None:
    """The newest useful one, of any age. With `keep_going`, the least certain of the rest follow."""
    if snapshot.labels.has_settled and not keep_going:
        return None
    pool = _Pool(snapshot)
    for row, why in pool.doubtful(pool.open[::-1]):
        if pool.selector.choose(np.array([row]), 1):  # Unless it is a near-copy of an answered commit.
            return pool.question(row, why)
    rest = pool.selector.choose(pool.open, 1) if keep_going else []
    return pool.question(rest[0], doubt(pool.commits[rest[0]]) or _NEAREST_WHY) if rest else None


def open_to_questions(snapshot: Snapshot) -> np.ndarray:
    """By position."""
    is_bot = np.array([commit.is_bot for commit in snapshot.history.commits], bool)
    is_taken = is_bot | snapshot.labels.answered | snapshot.labels.skipped
    return is_askable(shipped_prior(), snapshot.terms) & ~is_taken


class _Pool:
    """The history's commits as rows. Those `among` may not have landed, so they come after it."""

    def __init__(self, snapshot: Snapshot, among: Sequence[Commit] | None = None) -> None:
        prior, terms, labels = shipped_prior(), snapshot.terms, snapshot.labels
        self.commits, self._ignore = snapshot.history.commits, snapshot.config.ignore
        self._landed = terms.size
        if among is None:
            self.open = np.flatnonzero(open_to_questions(snapshot))
        else:
            added = encode_commits(snapshot.history, terms, snapshot.hints, among, apart=True)
            answers = snapshot.answers_about(among)
            is_open = [not (commit.is_bot or answer) for commit, answer in zip(among, answers, strict=True)]
            self.open = terms.size + np.flatnonzero(is_askable(prior, added) & np.array(is_open, bool))
            self.commits, terms = [*self.commits, *among], terms.joined(added)
        self._logits = labels.correction.logits(prior, terms)
        self.selector = Selector(prior, prior.matrix(terms), self._logits, labels.answers)

    def doubtful(self, rows: np.ndarray) -> Iterator[tuple[int, str]]:
        for row in rows[is_unsure(self._logits[rows])].tolist():
            is_toss_up = row >= self._landed and abs(self._logits[row]) <= _TOSS_UP
            if (why := doubt(self.commits[row], is_toss_up)) and not self.is_ignored(row):
                yield row, why

    def is_ignored(self, row: int) -> bool:
        return self._ignore.has_commit(self.commits[row])

    def question(self, row: int, why: str, is_random: bool = False) -> Question:
        return Question.about(self.commits[row], sigmoid(self._logits[[row]])[0], why, is_random)


def _changes_code(commit: Commit) -> bool:
    return any(file.kind == FileKind.PRODUCTION and file.alters_product for file in commit.files)
