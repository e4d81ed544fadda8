"""Whether a commit is a revert, and whether the change that it takes back was at fault."""

import re

from models.message import Message
from models.references import reverted

_OPENING = re.compile(r"""revert(?:ed|s|ing)?:? +(?:["'“`]|(?:commit |pr )?(?:#\d|[0-9a-f]{7,}\b))""", re.I)
_QUOTED_REVERTS = re.compile(r"(?:revert\W+)*(?:re-?(?:apply|land)\b)?", re.IGNORECASE)
_NEVER_MEANT_TO_STAY = re.compile(
    r"""\b(?:tmp|temp):|\b(?:wip|do not merge)\b|["'(\[:] ?(?:temporar\w+|debug)\b"""
    r"|^revert\W+(?:chore\S* )?(?:release:? v?\d|v?\d+\.\d|(?:bump|update|set) (?:the )?version|version bump"
    r"|prepare\b.*\b(?:release|development)|maven-release)",
    re.IGNORECASE,
)
_OTHER_REASON = re.compile(
    r"(?:no longer|not) (?:be )?(?:needed|necessary|required|used|ready)|(?:needed|necessary) any ?more"
    r"|(?:pushed|merged|committed|landed) (?:\w+ ){0,3}(?:by (?:mistake|accident)|accidentally|too early)"
    r"|(?:accidentally|mistakenly|prematurely) (?:pushed|merged|committed|landed)|wrong branch"
    r"|(?:until|after|for) the (?:next )?(?:\S+ )?release|postpon|superseded|in favou?r of",
    re.IGNORECASE,
)
_HARM = re.compile(r"\b(?:br(?:oke|eaks)|regress|crash|caus(?:e[sd]|ing)|leak|hangs?\b)", re.IGNORECASE)


def is_revert(text: str, message: Message) -> bool:
    """`text` is the whole message."""
    if message.declared and message.declared.type == "revert":
        return True
    # A long message may mention a revert among other work, so only the start of its body counts.
    is_likely = "evert" in text and not message.declared
    return is_likely and bool(_OPENING.match(message.subject) or reverted(message.body[:200]))


def is_housekeeping(message: Message) -> bool:
    """It lands a change again, undoes a release step or a trial, or gives a reason that is no fault."""
    opening = _QUOTED_REVERTS.match(message.subject)
    undos = opening[0].lower().split() if opening else []
    # "Reapply" is git's word for two reverts, and an even number of them lands the change again.
    if undos and sum(1 if "revert" in word else 2 for word in undos) % 2 == 0:
        return True
    if _HARM.search(message.body):
        return False
    reason = " ".join(message.body.split())
    return bool(_NEVER_MEANT_TO_STAY.search(message.subject) or _OTHER_REASON.search(reason))
