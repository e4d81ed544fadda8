"""What a message refers to: issues, tickets, pull requests and other commits."""

import re
from typing import NamedTuple

_NUMBER = r"(?:#|\bgh-)(?P<number>\d{1,9})\b"
# "Fixes bug 12" may be in any tracker, so it gives no number.
_CLOSES = re.compile(
    rf"\b(?P<verb>fix|clos|resolv)(?:e[sd]?)?:? +(?:(?:issue |bug )?{_NUMBER}|(?:issue|bug) \d)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r" \d(?:(?<=bug \d)|(?<=issue \d))")
_PULL_REQUEST = re.compile(r"^Merge pull request #(\d{1,9})\b|\(#(\d{1,9})\)$")
_TICKET_KEY = re.compile(r"[A-Z][A-Z0-9]{1,15}(?<!UTF|SHA|ISO|RFC|AVX)-(\d+)")
_TICKET_HINT = re.compile(r"-(?<=[A-Z]{2}-)\d\d")  # Starts with a plain character, which makes it fast.

_SHA = r"(?:\S+/commit/)?(?P<sha>[0-9a-f]{7,64})\b"
_PULL = r"(?:(?:pr|pull request)\s*#?|#|gh-)(?P<pull>\d{1,8})\b"
_SUBJECT = r"(?P<subject>[^\n]{8,200}?(?:\n[^\n]{1,100}?)?)"  # It may have been wrapped once.
_QUOTED_SUBJECT = rf"""(?:[\s,:(]+["'“]{_SUBJECT}["'”](?:\)|[.,]?\s|$))?"""
_CAUSE = (
    r"(?:(?:introduced|caused|broken|broke|regressed)\s+(?:back\s+)?(?:in|by|with|since)"
    r"|regression\s+(?:from|in|since|of|after)|fallout\s+(?:from|of))"
)
# `Fixes: #12` names an issue, so a trailer counts only with a commit id.
_TRAILER = re.compile(
    rf"^[ \t]*(?:fixe[sd]|(?:regressed|introduced|caused)-by):?[ \t]+(?:commit:?\s+)?{_SHA}{_QUOTED_SUBJECT}",
    re.MULTILINE | re.IGNORECASE,
)
_TRAILER_HINT = re.compile(
    r"\n[ \t]*(?i:fixe[sd]|regressed-|introduced-|caused-)"
)  # Far quicker to rule out.
_PROSE = re.compile(
    rf"{_CAUSE}:?\s+(?:the\s+)?(?:commit:?\s+)?[`(\[]?(?:{_SHA}|{_PULL}){_QUOTED_SUBJECT}", re.IGNORECASE
)
_REVERT = re.compile(rf"\breverts\s+commit\s+{_SHA}", re.IGNORECASE)
_REVERT_SUBJECT = re.compile(r'Revert "(?P<subject>.+)"')
_REFERENCE = re.compile(
    r"""^revert\b.*|["“].*|(?<!\w)'.*|\b[0-9a-f]{7,64}\b.*|(?:#|\bgh-|\bpr ?)\d+""", re.IGNORECASE
)
_MAY_REFER = re.compile(r"""[\d"“']|[a-f]{7}|^revert""")  # Far quicker to rule out.
_MENTIONS = {
    _TRAILER: ("fixe", "regressed-by", "introduced-by", "caused-by"),
    _PROSE: ("introduced", "caused", "broke", "regress", "fallout"),
}


class Closing(NamedTuple):
    says_fix: bool  # Rather than "closes" or "resolves".
    number: int | None


class Mention(NamedTuple):
    """A commit or pull request that a message names. What it does not give is empty."""

    sha: str = ""
    pull: str = ""
    subject: str = ""


def closings(text: str) -> list[Closing]:
    """Each closing keyword, as in "Fixes #12"."""
    lowered = text.lower()
    if not ("#" in lowered or "gh-" in lowered or _NUMBERED.search(lowered)):
        return []
    return [
        Closing(found["verb"] == "fix", int(found["number"]) if found["number"] else None)
        for found in _CLOSES.finditer(lowered)
    ]


def pull_request_number(subject: str) -> int:
    """The number that GitHub puts in the subject of a merge or squash, or 0."""
    found = _PULL_REQUEST.search(subject)
    return int(found[1] or found[2]) if found else 0


def closed_numbers(text: str) -> list[int]:
    """The pull request that the text is the squash of, and the issues that it closes."""
    numbers = [pull_request_number(text.partition("\n")[0]), *(each.number for each in closings(text))]
    return [number for number in dict.fromkeys(numbers) if number]


def cites_ticket(text: str) -> bool:
    """A key with one digit is more often a name, such as MD-5."""
    return bool(_TICKET_HINT.search(text)) and any(len(digits) > 1 for digits in _TICKET_KEY.findall(text))


def without_tickets(text: str) -> str:
    """A tracker's key names the project, not the work: "BUILD-123" is no change to the build."""
    return _TICKET_KEY.sub(
        lambda key: key[0] if key[0].startswith("CVE-") else " ", re.sub(_NUMBER, " ", text)
    )


def own_words(subject: str) -> str:
    """A subject without the commit ids, subjects and pull requests that it names."""
    subject = subject[:300]
    return _REFERENCE.sub("", subject) if _MAY_REFER.search(subject.lower()) else subject


def named_causes(message: str) -> list[Mention]:
    """As in `Fixes: <sha>`, "introduced in <sha>" or "regression from #123"."""
    lowered = message.lower()
    return [
        Mention(**found.groupdict(""))
        for pattern, words in _MENTIONS.items()
        if any(map(lowered.__contains__, words))
        for found in pattern.finditer(message)
    ]


def has_cause_trailer(message: str) -> bool:
    """As in `Fixes: <sha>`, which declares a fix. Prose may name a commit for other reasons."""
    return bool(_TRAILER_HINT.search(message) and _TRAILER.search(message))


def reverted(message: str) -> list[Mention]:
    """By id first, then by the subject that git quotes."""
    if "revert" not in message.lower():
        return []
    found = [*_REVERT.finditer(message), _REVERT_SUBJECT.match(message.lstrip())]
    return [Mention(**each.groupdict("")) for each in found if each]
