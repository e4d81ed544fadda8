"""From a pull request that is a fix to the commits in it that carry the fix."""

import numpy as np

from models.fixes import rules
from models.fixes.terms import Example, terms

_LIKELY = 1.0  # Log-odds.
_NOT_BEHAVIOUR = {f"subject:{cue}" for cue in ("docs", "test", "warning", "layout", "typing")}


def title_term(title: str) -> str | None:
    """What a pull request's title declares, if anything."""
    found = set(terms(Example(title))) if title else set()
    if rules.DECLARED_OTHER in found:
        return rules.TITLED_OTHER
    if not found.isdisjoint({rules.UPKEEP, *rules.NEVER_A_FIX}):
        return None
    says_fix = not found.isdisjoint({"opens:fix", "subject:bugfix"}) and found.isdisjoint(_NOT_BEHAVIOUR)
    return rules.TITLED_FIX if says_fix or not found.isdisjoint(rules.FOR_A_FIX) else None


def carriers(logits: np.ndarray) -> list[int]:
    """The likeliest, and any other that is a likely fix on its own."""
    return np.flatnonzero(logits >= min(logits.max(), _LIKELY)).tolist()
