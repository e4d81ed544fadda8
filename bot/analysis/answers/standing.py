"""From everything said about one commit, what stands now."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.store.answers import Answer, Verdict

NAMES_CAUSE = frozenset({Verdict.CAUSE, Verdict.NO_CAUSE})
ABOUT_CAUSE = NAMES_CAUSE | {Verdict.WRONG_CAUSE, Verdict.SKIP_CAUSE}
_DECIDES = NAMES_CAUSE | {Verdict.FIX, Verdict.NOT_FIX}
WITHDRAWS = {
    Verdict.UNDO: ABOUT_CAUSE | _DECIDES | {Verdict.SKIP},
    Verdict.UNDO_CAUSE: ABOUT_CAUSE,
    Verdict.UNCHECKED: frozenset({Verdict.CHECKED}),
}


class Entry(NamedTuple):
    place: int  # In the log.
    answer: Answer


class Standing(NamedTuple):
    answer: Answer | None = None  # Its verdict is FIX, NOT_FIX or SKIP.
    cause: Answer | None = None  # CAUSE or NO_CAUSE.
    rejected: tuple[str, ...] = ()  # Suspects that someone called wrong.
    is_cause_skipped: bool = False
    is_checked: bool = False

    @property
    def verdict(self) -> Verdict | None:
        return self.answer.verdict if self.answer else None


def in_force(entries: Iterable[Entry]) -> list[Entry]:
    """An undo withdraws its author's entries, or else everyone's. Unchecking clears everyone's marks."""
    live: list[Entry] = []
    undos: dict[tuple[Verdict, str, float], str] = {}
    for entry in sorted(entries, key=lambda entry: entry.place):
        said = entry.answer
        if said.verdict not in WITHDRAWS:
            live.append(entry)
            continue
        if undos.setdefault((said.verdict, said.by, said.at), said.sha) != said.sha:
            continue  # One undo, logged for each commit of a pull request.
        earlier = [each for each in live if each.answer.verdict in WITHDRAWS[said.verdict]]
        own = [each for each in earlier if each.answer.by == said.by and said.verdict != Verdict.UNCHECKED]
        withdrawn = {each.place for each in own or earlier}
        live = [each for each in live if each.place not in withdrawn]
    return live


def standing(entries: Iterable[Entry]) -> Standing:
    """The latest answer stands, and a skip displaces none."""
    decided = skipped = cause = None
    rejected, verdicts = list[str](), set()
    for _, said in in_force(entries):
        verdicts.add(said.verdict)
        if said.verdict in NAMES_CAUSE:
            decided, cause = said._replace(verdict=Verdict.FIX), said
            rejected = [sha for sha in rejected if sha != said.cause]
        elif said.verdict in _DECIDES:
            decided = said
        elif said.verdict == Verdict.SKIP:
            skipped = said
        elif said.verdict == Verdict.WRONG_CAUSE and said.cause:
            rejected.append(said.cause)
    if cause and (cause.cause in rejected or (decided and decided.verdict == Verdict.NOT_FIX)):
        cause = None
    marks = Verdict.SKIP_CAUSE in verdicts, Verdict.CHECKED in verdicts
    return Standing(decided or skipped, cause, tuple(rejected), *marks)
