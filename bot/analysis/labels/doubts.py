"""Why a commit is in doubt, in one sentence. A commit with no reason to give is not worth a question."""

from bot.history.records import Commit, FileKind
from models.fixes.cues import cue_words
from models.fixes.terms import PLAINLY_FIXING, opening_cue
from models.message import parse_message
from models.references import closings

_SMALL_CHANGE = 30  # Lines of code.
_FEW_FILES = 2
_SHORTEST_TEST = 3  # Lines. Less only keeps the tests in step with a refactoring.
_NOT_BEHAVIOUR = ("docs", "test", "typing", "warning", "build", "review", "spelling", "lint")
# A subject that opens with one of these has said what the commit is for, unless it also names a fault.
_PURPOSES = ("add", "tidy", "update", "speed", "polish", "layout")
_BY_STRONG_CUE = {
    "It says “{}”, but not whether the product misbehaved.": ("bugfix", "fix", "bug"),
    "It mentions a fault (“{}”), but not whether it fixes one.": ("crash", "wrong", "failure", "complaint"),
}
_BY_WEAK_CUE = {
    "It says “{}”, which could be a fix or an improvement.": ("correct", "resolve", "guard", "care"),
    "It deals with a special case (“{}”), as fixes often do.": ("missing", "edge"),
    "It says “{}”, but not whether what it takes back had a bug.": ("revert",),
}


def doubt(commit: Commit, is_toss_up: bool = False) -> str | None:
    """For a toss-up, the shape of the change is reason enough."""
    code = [file for file in commit.files if file.kind == FileKind.PRODUCTION and file.alters_product]
    subject = parse_message(commit.message).subject
    said = cue_words(subject)
    if not code or not said.keys().isdisjoint(_NOT_BEHAVIOUR):
        return None
    opening = opening_cue(subject)
    if opening == "add" and said.keys().isdisjoint(("guard", *PLAINLY_FIXING)):
        return None  # A fault that it names is its topic, as in "Add a crash report".
    if why := _quoting(said, _BY_STRONG_CUE):
        return why
    if opening in _PURPOSES or not said.keys().isdisjoint(("speed", "polish")):
        return None
    if "tidy" not in said and (why := _quoting(said, _BY_WEAK_CUE)):
        return why
    if closings(commit.message):
        return "It closes an issue, but does not say whether that was a bug."
    if len(code) > _FEW_FILES or sum(file.code_added + file.code_deleted for file in code) > _SMALL_CHANGE:
        return None
    # A change that only adds code and tests is more often a small feature.
    test_growth = sum(file.added - file.deleted for file in commit.files if file.kind == FileKind.TEST)
    if test_growth >= _SHORTEST_TEST and any(file.code_deleted for file in code):
        return "It changes a few existing lines and comes with a test, as fixes often do."
    if "condition" in said and any(file.code_added > file.code_deleted for file in code):
        return "It changes what happens in one case, as fixes often do."
    return "It is a small change to the product, and does not say what it is for." if is_toss_up else None


def _quoting(said: dict[str, str], sentences: dict[str, tuple[str, ...]]) -> str | None:
    found = (
        sentence.format(said[cue]) for sentence, cues in sentences.items() for cue in cues if cue in said
    )
    return next(found, None)
