"""SZZ: from each commit, taken as a fix, to the commits suspected of introducing the bug."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from bot.history.order import Step
from bot.history.records import Commit, Evidence, Link
from bot.history.szz.candidates import Candidates, find_candidates
from bot.history.szz.clues import Clues
from bot.history.szz.search import FROM_FIX
from bot.history.szz.stated import named_introducers
from models.introducers.ranker import Weights, shipped_ranker

# Keeping a link raises F1 when its confidence is above about half of the F1 itself.
KEEP_ANY = 0.28
KEEP_BEST = 0.2
# Before this many commits, most of history is recent and in the same few files, which then says little.
YOUNG_HISTORY = 100
# A link's evidence is the first of these that it has.
EVIDENCE = {
    "changed": Evidence.CHANGED_LINES,
    "first_wrote": Evidence.CHANGED_LINES,
    "shifted": Evidence.CHANGED_LINES,
    "near": Evidence.NEIGHBOURING_LINES,
    "near_first_wrote": Evidence.NEIGHBOURING_LINES,
    "around": Evidence.NEIGHBOURING_LINES,
} | {name: overlap.evidence for name, overlap in FROM_FIX.overlaps.items() if overlap.latest}


def link_commits(
    steps: Sequence[Step], commits: Sequence[Commit], clues: Sequence[Clues], start: int
) -> list[tuple[list[Link], list[Link]]]:
    """The suspected and the stated links of each commit from position `start` on."""
    fixes = range(start, len(commits))
    named = named_introducers(commits, steps, fixes)
    suspected: defaultdict[int, list[Link]] = defaultdict(list)
    odds: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for candidates in find_candidates(clues, fixes, shipped_ranker(Weights.SHORTLIST).scores):
        confidence = shipped_ranker(Weights.FIX).confidence(
            candidates.features, candidates.fix, _unseen_share(candidates)
        )
        for link in likeliest(candidates, confidence):
            suspected[link.fix].append(link)
        for row in np.flatnonzero(np.isin(candidates.fix, list(named))).tolist():
            odds[int(candidates.fix[row])][int(candidates.introducer[row])] = float(confidence[row])
    return [(suspected[fix], _stated(fix, named[fix], odds[fix]) if fix in named else []) for fix in fixes]


def likeliest(candidates: Candidates, confidence: np.ndarray) -> Iterator[Link]:
    """The links worth keeping, each fix's best first."""
    fix = candidates.fix - candidates.fix[0]

    def has(feature: str) -> np.ndarray:
        return candidates.features[feature] > 0

    def count(rows: np.ndarray) -> np.ndarray:
        return np.bincount(fix, rows)[fix]

    # Where one commit wrote all that a fix changes, or all around what it inserts, people expect that one.
    # In a longer history the ranker knows better.
    is_plain = has("changed") & (count(has("changed") | has("first_wrote")) == 1)
    is_plain |= has("near") & (count(has("near")) == 1) & (count(has("changed")) == 0)
    is_plain &= candidates.fix < YOUNG_HISTORY
    order = np.lexsort((-confidence, ~is_plain, fix))
    is_best = np.empty(len(fix), dtype=bool)
    is_best[order] = np.diff(fix, prepend=-1) != 0
    is_best &= has("changed") | has("near") | has("shifted") | (confidence >= KEEP_BEST)
    is_likely = (confidence >= KEEP_ANY) & (has("changed") | (candidates.fix >= YOUNG_HISTORY))
    rows = order[(is_best | is_likely)[order]]
    return map(
        Link,
        candidates.fix[rows].tolist(),
        candidates.introducer[rows].tolist(),
        _evidence(candidates, rows),
        confidence[rows].round(4).tolist(),
    )


def _evidence(candidates: Candidates, rows: np.ndarray) -> list[Evidence]:
    kinds = list(EVIDENCE.values())
    first = np.argmax([candidates.features[name][rows] > 0 for name in EVIDENCE], axis=0)
    return [kinds[index] for index in first.tolist()]


def _unseen_share(candidates: Candidates) -> np.ndarray:
    """The share of earlier commits that are not candidates, where the cause may also lie."""
    return np.maximum(1 - np.bincount(candidates.fix)[candidates.fix] / candidates.fix, 0.01)


def _stated(fix: int, named: list[tuple[Sequence[int], Evidence]], odds: dict[int, float]) -> list[Link]:
    """Where a message names a whole pull request, the ranker picks among its commits."""
    links = {}
    for group, evidence in named:
        weights = {position: odds.get(position, 0) + 0.01 for position in group}
        best = max(weights, key=weights.__getitem__)
        links[best] = Link(fix, best, evidence, round(weights[best] / sum(weights.values()), 4))
    return list(links.values())
