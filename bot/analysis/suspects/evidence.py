"""A failure as SZZ's clues, so that its cause is searched for in the same way as a fix's."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from zlib import crc32

import numpy as np

from bot.analysis.failures.failure import Failure
from bot.analysis.failures.frames import Role
from bot.analysis.suspects.places import Files, Place, locate
from bot.analysis.suspects.reach import Finder, Reached, Route
from bot.history.past import Revision
from bot.history.records import Evidence
from bot.history.szz.candidates import Index
from bot.history.szz.clues import EVERY_COMMIT, Clues, Term, Trait, folder_term, function_term, packed
from bot.history.szz.search import Overlap, Search, by_name, by_words
from bot.history.szz.wording import text_terms

FRAMES_QUOTED = 4  # The names on so many frames' lines are looked up.
HELPER_CALLERS = 40  # Commits that added its name.
MOST_MENTIONS = 20  # A name on more lines of one file points to none of them.


class FrameTie(IntEnum):
    """How a commit's surviving lines relate to the failure. Each frame counts by how deep it lies."""

    LINE = 0
    TOP_LINE = auto()
    ERROR_LINE = auto()
    FIRST_WROTE = auto()
    LAST_TOUCHED = auto()
    ADJOINING = auto()
    NEAR = auto()
    NEAREST = auto()  # The best frame alone.
    NEAR_AND_RECENT = auto()
    NEAR_ERROR = auto()
    NEAR_NOTE = auto()
    NEAR_TEST = auto()
    NEAR_HELPER = auto()  # In a function that is called all over, such as an allocator.
    LINES = auto()  # However deep.
    IN_FUNCTION = auto()
    IN_FUNCTION_AND_RECENT = auto()
    IN_FUNCTIONS = auto()  # However deep.
    FUNCTION_LINES = auto()
    ABOVE_IN_FUNCTION = auto()
    FILE_LINES = auto()
    MENTIONS_NAME = auto()  # On a line of a frame's file.
    NAMED = auto()  # These follow `Route`.
    NAMED_LINES = auto()
    CALLED = auto()
    CALLED_LINES = auto()
    TESTED = auto()
    TESTED_LINES = auto()
    REACHED_AND_RECENT = auto()


# A failure has no diff, so the three kinds of names hold others.
IN_TEXT, ON_LINES, OF_FUNCTIONS = Term.ADDED_NAME, Term.REMOVED_NAME, Term.KEPT_NAME
FROM_FAILURE = Search(
    ties=[tie.name.lower() for tie in FrameTie],
    overlaps={
        "same_function": Overlap(Term.FUNCTION, Term.FUNCTION, 5, Evidence.SAME_FUNCTION),
        "added_named": by_name(IN_TEXT, Term.ADDED_NAME, 3),
        "removed_named": by_name(IN_TEXT, Term.REMOVED_NAME, 3),
        "kept_named": by_name(IN_TEXT, Term.KEPT_NAME, 2),
        "added_quoted": by_name(ON_LINES, Term.ADDED_NAME, 2),
        "removed_quoted": by_name(ON_LINES, Term.REMOVED_NAME, 2),
        "kept_quoted": by_name(ON_LINES, Term.KEPT_NAME, 2),
        "added_call": by_name(OF_FUNCTIONS, Term.ADDED_NAME, 2),
        "kept_call": by_name(OF_FUNCTIONS, Term.KEPT_NAME, 2),
        "added_word": by_name(Term.SUBJECT_WORD, Term.ADDED_NAME, 2),
        "same_file": Overlap(Term.FILE, Term.FILE, 8, Evidence.SAME_FILE),
        "same_folder": Overlap(Term.FOLDER, Term.FOLDER, 4, Evidence.RECENT),
        "same_words": by_words(Term.MESSAGE_WORD, Term.SUBJECT_WORD, 4),
        "same_message": by_words(Term.MESSAGE_WORD, Term.MESSAGE_WORD, 2),
        "latest": Overlap(Term.PROJECT, Term.PROJECT, 10, Evidence.RECENT, is_weighed=False),
    },
    telling=("line", "in_function", "same_file", "tested"),
    most_terms=150,
    most_candidates=50,
)


@dataclass(frozen=True)
class Located:
    failure: Failure
    places: list[Place]
    reached: list[Reached]
    clues: Clues


def locate_failure(failure: Failure, revision: Revision, index: Index) -> Located:
    files = Files(revision)
    places = locate([*failure.traces, *([frame] for frame in failure.files)], failure.names, files)
    reached = Finder(files, index.postings[Term.ADDED_NAME]).reach(failure, places)
    count, added = len(revision.commits), index.postings[Term.ADDED_NAME]
    helpers = {
        p.function for p in places if len(added.commits_with(crc32(p.function), count)) > HELPER_CALLERS
    }
    ties = _ties(failure, places, reached, helpers, count)
    owners = np.flatnonzero(ties.any(axis=0))
    traits = np.zeros(len(Trait))
    traits[Trait.DAY] = index.traits[Trait.DAY, count - 1]
    terms = _terms(failure, places, reached)
    return Located(
        failure,
        places,
        reached,
        Clues([], owners.tolist(), ties[:, owners].T.tobytes(), terms, traits.tobytes()),
    )


def _terms(failure: Failure, places: Sequence[Place], reached: Sequence[Reached]) -> list[bytes]:
    lined = [(place.source, place.line) for place in places if place.line is not None]
    defined = [(each.source, each.span.start) for each in reached if each.name and each.weight > 0.3]
    files = [place.source.file for place in places if not place.is_failing_test]
    files += [each.source.file for each in reached if each.weight > 0.3]
    functions = {frame.function.encode() for trace in failure.traces[:3] for frame in trace[:10]}
    hashes = {
        IN_TEXT: {crc32(name.encode()) for name in failure.names},
        ON_LINES: {crc32(name) for source, line in lined[:FRAMES_QUOTED] for name in source.names(line)},
        OF_FUNCTIONS: set(map(crc32, (functions | {place.function for place in places[:10]}) - {b""})),
        Term.FUNCTION: {
            function_term(source.file.file_id, source.heading(line)) for source, line in lined + defined
        },
        Term.FILE: {file.file_id for file in files},
        Term.FOLDER: {folder_term(file.path) for file in files},
        Term.SUBJECT_WORD: {crc32(word.encode()) for word in failure.words},
        Term.MESSAGE_WORD: text_terms(
            " ".join(
                [
                    *failure.names,
                    *failure.words,
                    *(place.source.file.path for place in places[:3] if not place.is_failing_test),
                ]
            )
        ),
    }
    return [EVERY_COMMIT if term == Term.PROJECT else packed(hashes.get(term, ())) for term in Term]


def _ties(
    failure: Failure, places: Sequence[Place], reached: Sequence[Reached], helpers: set[bytes], count: int
) -> np.ndarray:
    """A row for each FrameTie and a column for each commit."""
    ties = np.zeros((len(FrameTie), count + 1), dtype=np.float32)  # The last column is nobody's.

    def credit(has: FrameTie, share: FrameTie, writers: np.ndarray, weight: float) -> None:
        ties[has, writers] += weight  # Once for each commit, however many lines it has.
        np.add.at(ties[share], writers, weight / len(writers))

    for rank, place in enumerate(places):
        file, line, weight = place.source.file, place.line, place.weight
        if not place.is_failing_test:
            np.add.at(ties[FrameTie.FILE_LINES], file.writers, weight / len(file.writers))
        if line is None:
            continue
        _credit_nearness(ties, place, line, place.function in helpers)
        credit(
            FrameTie.IN_FUNCTION,
            FrameTie.FUNCTION_LINES,
            file.writers[place.span.start : place.span.stop],
            weight,
        )
        ties[FrameTie.IN_FUNCTIONS, file.writers[place.span.start : place.span.stop]] += 0.3
        ties[FrameTie.ABOVE_IN_FUNCTION, file.writers[place.span.start : line]] += weight
        if place.is_exact:
            ties[FrameTie.LINE, file.writers[line]] += weight
            ties[FrameTie.LINES, file.writers[line]] += 0.3
            ties[FrameTie.TOP_LINE, file.writers[line]] += rank == 0
            ties[FrameTie.ERROR_LINE, file.writers[line]] += weight * (
                place.role in (Role.ERROR, Role.WARNING)
            )
            ties[FrameTie.FIRST_WROTE, file.first_writers[line]] += weight
            ties[FrameTie.LAST_TOUCHED, file.last_touched[line]] += weight
    for source in dict.fromkeys(place.source for place in places[:10] if not place.is_failing_test):
        for name in failure.names[:20]:
            if 0 < len(lines := list(source.lines_with(name.encode()))) <= MOST_MENTIONS:
                np.add.at(ties[FrameTie.MENTIONS_NAME], source.file.writers[lines], 1 / len(lines))
    for each in reached:
        writers = each.source.file.writers[each.span.start : each.span.stop]
        route = each.route.name
        credit(FrameTie[route], FrameTie[f"{route}_LINES"], writers, each.weight * (1 if each.name else 0.2))

    recency = 4 * (8 + count - np.arange(count + 1)) ** -0.4
    ties[FrameTie.NEAR_AND_RECENT] = ties[FrameTie.NEAR] * recency
    ties[FrameTie.IN_FUNCTION_AND_RECENT] = ties[FrameTie.IN_FUNCTION] * recency
    ties[FrameTie.REACHED_AND_RECENT] = sum(ties[FrameTie[route.name]] for route in Route) * recency
    return ties[:, :count]


def _credit_nearness(ties: np.ndarray, place: Place, line: int, is_helper: bool) -> None:
    """By the distance from the frame to each commit's nearest line in the file."""
    file = place.source.file
    lines = np.array(place.span) if place.is_failing_test else np.arange(len(file.writers))
    distances = np.abs(lines - line) + (0 if place.is_exact else 3)
    order = np.argsort(distances)
    writers, nearest = np.unique(file.writers[lines[order]], return_index=True)
    distance = distances[order[nearest]]
    nearness = place.weight / (1 + distance / 3)
    ties[FrameTie.NEAR, writers] += nearness
    ties[FrameTie.NEAREST, writers] = np.maximum(ties[FrameTie.NEAREST, writers], nearness)
    ties[FrameTie.ADJOINING, writers] += place.weight * (distance <= 2)
    ties[FrameTie.NEAR_ERROR, writers] += nearness * (place.role in (Role.ERROR, Role.WARNING))
    ties[FrameTie.NEAR_NOTE, writers] += nearness * (place.role == Role.NOTE)
    ties[FrameTie.NEAR_HELPER, writers] += nearness * is_helper
    ties[FrameTie.NEAR_TEST, writers] += nearness * place.is_failing_test
