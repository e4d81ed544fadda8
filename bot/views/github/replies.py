"""The App's replies to commands."""

from bot.git.limits import ChangeTooLarge
from bot.project.config import CONFIG_PATH
from bot.store.answers import Verdict
from bot.views.escape import code_span, plain

HELP = f"""\
Emblem learns which commits are bug fixes from your answers, and from those which changes are risky.

| Comment | Effect |
|---|---|
| `/emblem fix [SHA…]` | These commits are bug fixes |
| `/emblem not-fix [SHA…]` | They are not |
| `/emblem undo [SHA…]` | Takes the answers back |
| `/emblem explain [SHA]` | Shows a fix's cause, the first release with the bug, and where to backport it |
| `/emblem caused-by SHA\\|#PR\\|none\\|undo` | Names the cause of the fix commented on |
| `/emblem checked [SHA…]` | Someone has re-read these commits; `unchecked` takes that back |
| `/emblem suspects [GOOD]` | On an issue: the commits that most likely caused it, since the revision GOOD |
| `/emblem report` | Refreshes the report, and reopens it if closed |

Put each command on a line of its own, with only SHAs of 7 or more characters after it. \
Without a SHA it is about the commit or pull request commented on. \
Only people with write access are heard. Settings go in `{CONFIG_PATH}`."""


SUSPECTS_NEED_AN_ISSUE = "Comment `/emblem suspects` on an issue that describes the failure."


def unknown_good(revision: str) -> str:
    return f"{code_span(revision)} is no tag, branch or commit here. Name one that worked, or leave it out."


def nothing_since(good: str) -> str:
    return f"Nothing has landed since {code_span(good)}. Name an earlier revision that worked."


def refusal(reason: str) -> str:
    return f"Nothing was recorded: {plain(reason)}."


def unknown_commit(sha: str, word: str) -> str:
    problem = f"{code_span(sha)} does not name exactly one commit in this repository"
    if word == "explain":
        return f"{problem}."
    return f"{refusal(problem)} If that commit is pushed later, your comment will count then."


def nothing_landed(named: str) -> str:
    return refusal(f"{code_span(named)} is not a merged pull request or a commit with changes")


def missing_subject(word: str) -> str:
    if word in (Verdict.CAUSE, Verdict.NO_CAUSE, Verdict.UNDO_CAUSE):
        return "Nothing was recorded. Comment `/emblem caused-by` on the fix's commit or pull request."
    return (
        "Nothing was recorded. " * (word != "explain") + f"Name the commit, as in `/emblem {word} 1a2b3c4`."
    )


def too_large(error: ChangeTooLarge) -> str:
    return f"Emblem cannot read this change: {plain(error.reason)}. Once it has landed, name its commit."
