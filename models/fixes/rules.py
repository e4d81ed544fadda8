"""The terms whose weights are set by rule: what authors declare, and what is never a bug fix."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from models.declarations import type_named
from models.fixes.reverts import is_housekeeping, is_revert
from models.message import Message
from models.references import has_cause_trailer
from models.text import words

DECLARED_FIX = "declared:fix"
DECLARED_OTHER = "declared:other"
NAMES_CAUSE = "declared:cause"
REVERT = "declared:revert"
TITLED_FIX = "title:fix"
TITLED_OTHER = "title:other"
CLOSES_BUG = "closes-issue:bug"
CLOSES_FEATURE = "closes-issue:feature"
CLOSES_UPKEEP = "closes-issue:upkeep"
NO_PRODUCT = "never:no-product"
AUTOMATED = "never:automated"
FOLLOW_UP = "never:follow-up"  # It corrects something that had not landed yet.
UPKEEP = "upkeep:wording"
NO_CODE = "upkeep:no-code"

# In log-odds, on top of wording that reaches about 5 either way.
WEIGHTS = {
    DECLARED_FIX: 7.0,
    NAMES_CAUSE: 6.0,
    REVERT: 6.0,
    TITLED_FIX: 6.0,
    CLOSES_BUG: 5.0,
    DECLARED_OTHER: -5.0,
    TITLED_OTHER: -2.0,
    CLOSES_FEATURE: -2.5,
    CLOSES_UPKEEP: -2.5,
    UPKEEP: -3.0,
    NO_CODE: -3.0,
}
FOR_A_FIX = (DECLARED_FIX, NAMES_CAUSE, REVERT, TITLED_FIX, CLOSES_BUG)
AGAINST_A_FIX = (DECLARED_OTHER, CLOSES_FEATURE, CLOSES_UPKEEP)
# No wording and no declaration outweighs these. Only an answer about that very commit does.
NEVER_A_FIX = (NO_PRODUCT, AUTOMATED, FOLLOW_UP)

TERMS = (*WEIGHTS, *NEVER_A_FIX)

_FAULTS = frozenset({"crash", "bug", "bugfix", "failure", "symptom", "condition", "complaint", "edge"})
_ABOUT_TEXT = frozenset({"spelling", "lint", "layout", "docs", "typing"})
_AUTOSQUASH = ("fixup!", "squash!", "amend!")
_BY_A_TOOL = re.compile(
    r"\[(?:pre-commit\.ci|autofix\.ci|snyk|dependabot)\b|restyled by "
    r"|(?:apply )?(?:auto(?:mated|matic)?[- ]?(?:fix(?:es)?|format\w*)|fixes from styleci)\W*(?:$|\(#|from )"
    r"|(?:bump|upgrade|update) \S+ (?:requirement )?from [~^<>=v]*\d+\.\S+ to \S"
    r"|update (?:dependency|module) \S+ to v?\d",
    re.IGNORECASE,
)
_TOOLS = re.compile(
    r"dependabot|renovate|greenkeeper|depfu|snyk|pyup|steward|whitesource|pre-commit|autofix|restyled|styleci"
    r"|deepsource|sourcery|imgbot|format|lint|prettier|weblate|transifex|crowdin",
    re.IGNORECASE,
)
_ISSUE_LABELS = {
    CLOSES_BUG: {"bug", "bugfix", "defect", "regression", "crash", "fix"},
    CLOSES_FEATURE: {"feature", "enhancement", "feat"},
    CLOSES_UPKEEP: {"documentation", "docs", "refactor", "refactoring", "chore", "dependencies", "cleanup"},
}


def message_rules(text: str, message: Message, cues: set[str], bot: str) -> Iterator[str]:
    """`text` is the whole message, and `cues` are its subject's."""
    subject, _, declared = message
    description = declared.description if declared else subject
    if subject.startswith(_AUTOSQUASH):
        yield FOLLOW_UP
    elif _BY_A_TOOL.match(description) or (bot and (_TOOLS.search(bot) or cues & _ABOUT_TEXT - {"docs"})):
        yield AUTOMATED
    elif is_revert(text, message):
        yield UPKEEP if is_housekeeping(message) else REVERT
    elif _is_upkeep(cues) or (declared and declared.type == "fix" and _is_not_shipped(declared.scope)):
        yield UPKEEP
    else:
        if declared:
            yield DECLARED_FIX if declared.type == "fix" else DECLARED_OTHER
        if has_cause_trailer(text):
            yield NAMES_CAUSE


def _is_upkeep(cues: set[str]) -> bool:
    """As in "Fix typo" or "Address review comments", but not "Fix a crash caused by a typo"."""
    return ("spelling" in cues or "lint" in cues or "review" in cues) and cues.isdisjoint(_FAULTS)


def no_code_rule(cues: set[str]) -> str:
    """For a change of comments, spacing, or the names or modes of files, which seldom matters."""
    return NO_CODE if cues.isdisjoint(_ABOUT_TEXT) or "crash" in cues else NO_PRODUCT


def hint_terms(labels: Iterable[str]) -> set[str]:
    """From the labels or type of the issue or pull request that a commit closes."""
    spellings = [set(words(label)) for label in labels]
    affirmed = set(
        chain.from_iterable(label for label in spellings if label.isdisjoint({"not", "no", "won't"}))
    )
    return {term for term, names in _ISSUE_LABELS.items() if names & affirmed}


def _is_not_shipped(scope: str) -> bool:
    return type_named(scope) in ("docs", "test", "ci") or scope.startswith(("deps", "lint"))
