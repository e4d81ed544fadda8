"""What a repository's own commits teach about how its authors word a fix, before anyone answers."""

from typing import NamedTuple

import numpy as np

from models.fixes import rules
from models.fixes.encoded import Encoded, Rows, weight_sums
from models.fixes.prior import LEAN, Prior
from models.fixes.terms import BIAS, NO_SUBJECT, SAYS_FIX, SILENT_PATCH, SILENT_PULL_REQUEST, SILENT_STEP
from models.odds import sigmoid

# Where authors say "fix" when they fix, not saying it is evidence. The share of fixes that say it is
# estimated as in positive-unlabelled learning, and sets the weight of silence between these points.
_SAYING_SHARES, _SILENCE_WEIGHTS = (0.25, 0.5), (1.0, -1.0)
_SILENT = {SILENT_PULL_REQUEST: 0.35, SILENT_STEP: 1.0}  # How much of that weight each kind gets.
_PSEUDO_FIXES = 30  # Shrinks the share of a short history to the middle.

_FEWEST_DECLARED = 20
_NEWEST_READ = 10_000
TERM_SCALE = 0.2
_UNDECLARED_WEIGHT = 0.5  # Of a commit that declares nothing, which stands in for one that is no fix.


class Habits(NamedTuple):
    """Additions to the prior's weights."""

    columns: np.ndarray = np.empty(0, int)
    weights: np.ndarray = np.empty(0)

    def added_to(self, weights: np.ndarray) -> np.ndarray:
        added = weights.copy()
        np.add.at(added, self.columns, self.weights)
        return added


def learn_habits(prior: Prior, rows: Encoded) -> Habits:
    if not rows.size:
        return Habits()
    taught = _taught_by_declarations(prior, rows)
    silence = _silence_weights(prior, rows)[-1] * np.array(list(_SILENT.values()))
    return Habits(np.r_[taught.columns, list(map(prior.column, _SILENT))], np.r_[taught.weights, silence])


def logits_at_the_time(prior: Prior, rows: Encoded) -> np.ndarray:
    """Each commit's log-odds from itself and the commits before it."""
    shares = sum(share * prior.has(rows, term) for term, share in _SILENT.items())
    silence = _silence_weights(prior, rows) * shares
    return prior.ruled(rows, weight_sums(rows, prior.weights) + silence)


def _silence_weights(prior: Prior, rows: Rows) -> np.ndarray:
    """After each commit in turn."""
    counts = prior.has(rows, SAYS_FIX, SILENT_STEP, SILENT_PATCH, SILENT_PULL_REQUEST)
    counts &= ~prior.has(rows, *rules.NEVER_A_FIX, rules.DECLARED_FIX, rules.DECLARED_OTHER, NO_SUBJECT)
    wording = prior.weights.copy()
    wording[[prior.column(SILENT_STEP), prior.column(SILENT_PATCH)]] = 0
    expected = np.cumsum(counts * sigmoid(weight_sums(rows, wording) - LEAN)) + _PSEUDO_FIXES
    said = np.cumsum(counts & prior.has(rows, SAYS_FIX)) + _PSEUDO_FIXES * np.mean(_SAYING_SHARES)
    return np.interp(said / expected, _SAYING_SHARES, _SILENCE_WEIGHTS)


def _taught_by_declarations(prior: Prior, rows: Encoded) -> Habits:
    """Logistic regression from the prior to what authors declared, with the declarations hidden.

    Types mark fixes and the rest alike, and `Fixes:` lines, titles and labels mark only some fixes. Each
    kind has its own intercept and slope, which are thrown away: they tell how often people declare.
    """
    is_fix = prior.has(rows, *rules.FOR_A_FIX)
    is_typed = prior.has(rows, rules.DECLARED_FIX, rules.DECLARED_OTHER)
    usable = ~prior.has(rows, *rules.NEVER_A_FIX, rules.UPKEEP, rules.NO_CODE, rules.REVERT)
    usable[:-_NEWEST_READ] = False
    typed, untyped = usable & is_typed, usable & ~is_typed
    has_types = min((typed & is_fix).sum(), (typed & ~is_fix).sum()) >= _FEWEST_DECLARED
    if not has_types:
        typed, untyped = np.zeros_like(usable), usable
    used = typed | (untyped if (untyped & is_fix).sum() >= _FEWEST_DECLARED else False)
    if not used.any():
        return Habits()

    from scipy.sparse import csr_array, hstack

    from models.logistic import PriorLogisticRegression

    matrix = prior.matrix(rows)[np.flatnonzero(used)]
    offset = matrix @ np.where(prior.is_rule, 0, prior.weights)
    # Whether the subject says "fix" depends on how it declares, and eras on when people began to.
    is_learned = ~(prior.is_rule | prior.is_era | prior.is_mark)
    columns = np.flatnonzero(is_learned & (np.bincount(matrix.indices, minlength=len(is_learned)) > 1))
    groups = np.column_stack([typed[used], untyped[used]])
    nuisance = np.column_stack([3 * groups, groups * offset[:, None] / 3])
    regression = PriorLogisticRegression(prior_scale=np.r_[np.full(len(columns), TERM_SCALE), np.ones(4)])
    weight = np.where(typed[used] | is_fix[used], 1, _UNDECLARED_WEIGHT)
    design = hstack([matrix[:, columns], csr_array(nuisance)], format="csr")
    weights = regression.fit(design, is_fix[used], weight, offset).coef_[: len(columns)]
    # Centred, so that they move labels between commits and leave the share of fixes to the prior.
    mean = float(np.mean(matrix[:, columns] @ weights))
    return Habits(np.append(columns, prior.column(BIAS)), np.append(weights, -mean))
