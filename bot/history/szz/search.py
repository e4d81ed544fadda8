"""What makes an earlier commit a candidate. A fix and a failure are both searched for in this form."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.history.blame.lines import NOBODY
from bot.history.records import Evidence
from bot.history.szz.clues import Term, Tie

COMMON_NAME = 300  # A name that so many commits have had points to none of them.
COMMON_WORD = 600


class Overlap(NamedTuple):
    own: Term  # What the fix or failure has,
    theirs: Term  # and what the earlier commit had.
    latest: int  # So many of the latest such commits become candidates, and so does the first. 0 names none.
    evidence: Evidence
    most_commits: int = NOBODY
    is_weighed: bool = True  # Whether each candidate is searched for all such terms, which takes time.


class Search(NamedTuple):
    ties: Sequence[str]  # The columns of `Clues.ties`.
    overlaps: Mapping[str, Overlap]
    telling: Sequence[str]  # The ties and overlaps for which it also matters who else has them.
    most_terms: int  # Of one kind.
    most_candidates: int


def by_name(own: Term, theirs: Term, latest: int) -> Overlap:
    return Overlap(own, theirs, latest, Evidence.SHARED_IDENTIFIERS, COMMON_NAME)


def by_words(own: Term, theirs: Term, latest: int) -> Overlap:
    return Overlap(own, theirs, latest, Evidence.SIMILAR_SUBJECT, COMMON_WORD)


FROM_FIX = Search(
    ties=[tie.name.lower() for tie in Tie],
    overlaps={
        "same_function": Overlap(Term.FUNCTION, Term.FUNCTION, 5, Evidence.SAME_FUNCTION),
        "uses_name": by_name(Term.ADDED_NAME, Term.ADDED_NAME, 2),
        "removes_name": by_name(Term.REMOVED_NAME, Term.ADDED_NAME, 3),
        "keeps_name": by_name(Term.KEPT_NAME, Term.ADDED_NAME, 2),
        "restores_name": by_name(Term.ADDED_NAME, Term.REMOVED_NAME, 2),
        "also_removes_name": by_name(Term.REMOVED_NAME, Term.REMOVED_NAME, 2)._replace(is_weighed=False),
        "mentions_name": by_name(Term.MESSAGE_WORD, Term.ADDED_NAME, 1),
        "same_file": Overlap(Term.FILE, Term.FILE, 5, Evidence.SAME_FILE),
        "same_words": by_words(Term.SUBJECT_WORD, Term.SUBJECT_WORD, 3),
        "same_message": by_words(Term.MESSAGE_WORD, Term.MESSAGE_WORD, 0),
        "same_folder": Overlap(Term.FOLDER, Term.FOLDER, 2, Evidence.RECENT, is_weighed=False),
        "authors_latest": Overlap(Term.AUTHOR, Term.AUTHOR, 2, Evidence.RECENT, is_weighed=False),
        "latest": Overlap(Term.PROJECT, Term.PROJECT, 4, Evidence.RECENT, is_weighed=False),
    },
    telling=("changed", "first_wrote", "near", "same_function"),
    most_terms=28,
    most_candidates=12,
)
