"""Why a commit is suspected of a failure, in facts that a person can check."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple
from zlib import crc32

import numpy as np

from bot.analysis.failures.frames import Role
from bot.analysis.suspects.evidence import Located
from bot.analysis.suspects.places import Place
from bot.analysis.suspects.reach import Route
from bot.history.order import DAY
from bot.history.past import Revision
from bot.history.szz.clues import Term
from bot.history.szz.wording import text_terms
from models.text import counted

MOST_REASONS = 3
NEARBY = 10  # Lines.
ROUTES = {
    Route.NAMED: "which the failure names",
    Route.CALLED: "which a frame calls",
    Route.TESTED: "which the failing test reaches",
}
ROLES = {
    Role.ASSERTION: "where it fails",
    Role.ERROR: "where the error is",
    Role.WARNING: "where the warning is",
    Role.NOTE: "which a note points to",
    Role.MENTION: "which the text points to",
}


class Reason(NamedTuple):
    template: str
    quoted: tuple[str, ...] = ()  # Strangers' text, one for each `{}`.
    is_evidence: bool = True

    def text(self, quote: Callable[[str], str]) -> str:
        return self.template.format(*map(quote, self.quoted))


def reasons_for(position: int, located: Located, revision: Revision) -> list[Reason]:
    """The strongest first, which also says how long before the bad revision the commit came."""
    found = dict.fromkeys([*_lines(position, located), *islice(_names(position, located, revision), 2)])
    reasons = list(found)[:MOST_REASONS] or list(islice(_weak(position, located, revision), 2))
    days = (revision.date(revision.sha) - revision.date(revision.commits[position].sha)) // DAY
    when = f"{_period(days)} before" if days > 0 else "on the same day"
    return [reasons[0]._replace(template=f"{reasons[0].template}, {when}"), *reasons[1:]]


def _lines(position: int, located: Located) -> list[Reason]:
    """For each function, the best that can be said."""
    best: dict[tuple[str, bytes], tuple[float, Reason]] = {}

    def offer(path: str, function: bytes, strength: float, reason: Reason) -> None:
        if strength > best.get((path, function), (0,))[0]:
            best[path, function] = strength, reason

    for place in located.places:
        file, line, name = place.source.file, place.line, place.function.decode(errors="replace")
        if line is None:
            continue
        own = np.flatnonzero(file.writers == position)
        nearest = int(own[np.abs(own - line).argmin()]) if len(own) else -NEARBY - 1
        what = _what(place)
        if place.is_exact and nearest == line:
            strength, reason = 4, Reason(f"wrote line {line + 1} of {{}}, {what}", (file.path,))
        elif place.is_exact and position in (file.first_writers[line], file.last_touched[line]):
            verb = "first wrote" if position == file.first_writers[line] else "moved or reformatted"
            strength, reason = 2, Reason(f"{verb} line {line + 1} of {{}}, {what}", (file.path,))
        elif name and len(inside := own[(own >= place.span.start) & (own < place.span.stop)]):
            nearest = int(inside[np.abs(inside - line).argmin()])
            template = f"wrote line {nearest + 1} of {{}}, in {{}}, {what}"
            strength, reason = 3, Reason(template, (file.path, name))
        elif abs(nearest - line) <= NEARBY and (nearest in place.span or not place.is_failing_test):
            template = f"wrote line {nearest + 1} of {{}}, near line {line + 1}, {what}"
            strength, reason = 1, Reason(template, (file.path,))
        else:
            continue
        offer(file.path, place.function, strength * place.weight, reason)
    for each in located.reached:
        file = each.source.file
        if each.name and len(
            own := np.flatnonzero(file.writers[each.span.start : each.span.stop] == position)
        ):
            template = f"wrote {counted(len(own), 'line')} of {{}} in {{}}, {ROUTES[each.route]}"
            offer(file.path, each.name, each.weight, Reason(template, (each.name.decode(), file.path)))
    return [reason for _, reason in sorted(best.values(), key=lambda pair: -pair[0])[:2]]


def _what(place: Place) -> str:
    if place.is_failing_test:
        return "in the failing test"
    return ROLES.get(place.role) or f"frame {place.number}" + (
        f" of trace {place.trace}" if place.trace > 1 else ""
    )


def _names(position: int, located: Located, revision: Revision) -> Iterator[Reason]:
    telling = [name for name in located.failure.names if not name.endswith(("Error", "Exception"))]
    for term, verb in ((Term.REMOVED_NAME, "removed"), (Term.ADDED_NAME, "added")):
        hashes = set(np.frombuffer(revision.clues[position].terms[term], np.uint32).tolist())
        names = [name for name in telling if crc32(name.encode()) in hashes][:2]
        if names:
            slots = " and ".join(["{}"] * len(names))
            yield Reason(f"{verb} code with {slots}, which the failure names", tuple(names))


def _weak(position: int, located: Located, revision: Revision) -> Iterator[Reason]:
    commit = revision.commits[position]
    touched = {file.file_id for file in commit.files}
    files = [
        (place.source.file, "which the failure names")
        for place in located.places
        if not place.is_failing_test
    ]
    files += [(each.source.file, "which the failure leads to") for each in located.reached]
    changed = next(
        ((file.path, why) for file, why in files if file.file_id in touched or position in file.writers), None
    )
    if changed:
        yield Reason(f"changed {{}}, {changed[1]}", changed[:1])
    subject = text_terms(commit.subject)
    shared = {
        min(terms): word
        for word in (*located.failure.names, *located.failure.words)[::-1]
        if (terms := text_terms(word) & subject)
    }
    if words := tuple(shared.values())[::-1][:3]:
        yield Reason(f"its subject shares {', '.join(['{}'] * len(words))} with the failure", words)
    if not (changed or words):
        later = len(revision.commits) - 1 - position
        place = f"landed {counted(later, 'commit')} earlier" if later else "is the latest commit"
        yield Reason(f"has no clear tie to the failure; it {place}", is_evidence=False)


def _period(days: int) -> str:
    if days < 60:
        return counted(days, "day")
    return counted(round(days / 30.4), "month") if days < 730 else counted(round(days / 365.25), "year")
