"""Rebuilds SZZ's weights in models/introducers from the introducers that developers named.

ovs, its offshoot ovn, and patchwork are left out, so that `emblem szz` itself can be scored on them.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from benchmarks.common import open_clone
from benchmarks.named_causes import DPDK, OVN, OVS, PATCHWORK, SOURCES, examples, named_causes, scanned_home
from bot.history.szz.candidates import Candidates, Index, find_candidates
from bot.history.szz.clues import Clues, Term
from bot.history.szz.search import FROM_FIX
from models.introducers.fitting import fit_ranker
from models.introducers.ranker import Ranker, Weights

LEFT_OUT = (OVS, OVN, PATCHWORK)
DPDK_WEIGHT = 0.3  # It has three times the fixes of all the others together.
SHORTLIST_FIXES = 1500  # Of one project. Each has about a hundred related commits.


@dataclass(frozen=True)
class Source:
    name: str
    clues: list[Clues]
    named: dict[int, set[int]]
    blamed: set[tuple[int, int]]  # The (fix, commit) that plain blame gives.


def load(home: str, name: str) -> Source:
    project = open_clone(home, name)
    clues, named, steps = project.clues(), named_causes(name, project.history), project.history.steps
    blamed = {(fix, steps[step].count - 1) for fix in named for step in clues[fix].blamed}
    return Source(name, clues, named, blamed)


def fit(sources: Iterable[Source]) -> tuple[Ranker, Ranker]:
    """The shortlist's ranker, and that of the candidates which it picks."""
    sources, related = list(sources), []
    for source in sources:
        fixes = [fix for fix in sorted(source.named) if source.clues[fix].terms[Term.FUNCTION]]
        fixes = fixes[:: len(fixes) // SHORTLIST_FIXES + 1]
        queries = [source.clues[fix] for fix in fixes]
        found, rows, _ = Index(source.clues, FROM_FIX, queries).related(queries, fixes)
        features = {name: column[rows] for name, column in found.features.items()}
        related.append(examples(Candidates(found.fix[rows], found.introducer[rows], features), source.named))
    shortlist = fit_ranker(related, units=8, passes=15, decay=0.002)
    picked = [
        examples(batch, source.named, DPDK_WEIGHT if source.name == DPDK else 1)
        for source in sources
        for batch in find_candidates(source.clues, sorted(source.named), shortlist.scores)
    ]
    return shortlist, fit_ranker(picked, units=64, passes=30, decay=0.005)


if __name__ == "__main__":
    with scanned_home() as home:
        rankers = fit(load(home, name) for name in SOURCES if name not in LEFT_OUT)
    for weights, ranker in zip((Weights.SHORTLIST, Weights.FIX), rankers, strict=True):
        weights.path.write_text(ranker.to_json())
