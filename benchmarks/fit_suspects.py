"""Rebuilds models/introducers/failure_weights.json from the failures that benchmarks.failures mines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.common import data_file, open_clone
from benchmarks.failures import Case, Kind, mine, revision_of
from benchmarks.named_causes import DPDK, OVS, RDMA_CORE, SOURCES, named_causes, scanned_home
from bot.analysis.failures.failure import parse_failure
from bot.analysis.suspects.evidence import FROM_FAILURE, FrameTie, Located, locate_failure
from bot.analysis.suspects.ranking import candidates_for, odds_of_none
from bot.history.past import Past, Revision
from bot.history.szz.candidates import Index
from models.introducers.fitting import Examples, fit_ranker
from models.introducers.ranker import Ranker, Weights

WITH_SHARED_FAILURES = (OVS, DPDK, RDMA_CORE)
RANGES = (30, 200, 1000, None)  # Commits since the good revision. Each that holds the cause gives an example.
MOST_OF_A_KIND = 60  # For one project.
WEIGHTS = {Kind.FRAMES: 1.3, Kind.REPORT: 0.6, Kind.WORDS: 0.3, Kind.TEST: 0.7, Kind.UNRELATED: 0.3}


@dataclass(frozen=True)
class Trial:
    """One failure, searched for in one range."""

    source: str
    kind: Kind
    span: int | None
    is_shared: bool  # One of data/failures, in the range given there.
    examples: Examples
    baselines: dict[str, list[bool]]  # For each, whether its first three are causes.


def trials_of(home: str, source: str) -> list[Trial]:
    project = open_clone(home, source)
    shared = {}
    if source in WITH_SHARED_FAILURES:
        listed = json.loads(data_file(f"failures/{source.partition('/')[2]}.json").read_text())
        shared = {entry["fix"]: entry for entry in listed}

    def work(past: Past) -> list[Trial]:
        position, named = project.history.position, named_causes(source, project.history)
        named |= {position[fix]: {position[sha] for sha in entry["causes"]} for fix, entry in shared.items()}
        index = Index(past.clues, FROM_FAILURE, None)
        return [trial for case in mine(past, named, MOST_OF_A_KIND) for trial in tried(past, index, case)]

    def tried(past: Past, index: Index, case: Case) -> Iterator[Trial]:
        revision = revision_of(past, case)
        count, shas = len(revision.commits), [commit.sha for commit in revision.commits]
        causes = revision.renumbered[sorted(case.causes)]
        # A branch's commits are numbered anew, so the index of the whole history does not fit them.
        if shas[-1] != past.scanner.commits[count - 1].sha:
            index = Index(revision.clues, FROM_FAILURE, None)
        located = locate_failure(parse_failure(case.text), revision, index)
        ranges = [(span, False, np.arange(count) >= count - (span or count)) for span in RANGES]
        if case.kind == Kind.FRAMES and (entry := shared.get(past.scanner.commits[case.fix].sha)):
            since = past.objects.parents(entry["bad"], entry["good"])
            ranges[2] = (1000, True, np.array([sha in since for sha in shas]))
        for span, is_shared, among in ranges:
            if is_shared or np.append(among, False)[causes].any():
                found = candidates_for(located, revision, index, among)
                truth = np.isin(found.introducer, causes)
                features = {name: column.astype(np.float32) for name, column in found.features.items()}
                examples = Examples(
                    features, found.fix, truth, WEIGHTS[case.kind], odds_of_none(found, among)
                )
                ranked = _baselines(located, revision, among).items()
                hits = {name: [position in causes for position in order[:3]] for name, order in ranked}
                yield Trial(source, case.kind, span, is_shared, examples, hits)

    return project.look_back(project.history.tip, work)


def _baselines(located: Located, revision: Revision, among: np.ndarray) -> dict[str, list[int]]:
    """Each rule's commits in order. Where it names too few, the newest in the trace's files follow."""
    files = {place.source.file.file_id for place in located.places}
    latest = np.flatnonzero(among)[::-1][:1000].tolist()
    newest = [p for p in latest if any(file.file_id in files for file in revision.commits[p].files)] + latest
    blamed = [int(p.source.file.last_touched[p.line]) for p in located.places if p.line is not None]
    ties = np.frombuffer(located.clues.ties, np.float32).reshape(-1, len(FrameTie))[
        :, FrameTie.NEAR_AND_RECENT
    ]
    near = [located.clues.owners[row] for row in np.argsort(-ties).tolist() if ties[row]]
    orders = {"newest": newest, "blame": blamed + newest, "nearness": near + newest}
    return {
        name: [p for p in dict.fromkeys(order) if p < len(among) and among[p]]
        for name, order in orders.items()
    }


def fit(trials: Iterable[Trial]) -> Ranker:
    return fit_ranker([trial.examples for trial in trials], units=48, passes=15, decay=0.07)


if __name__ == "__main__":
    with scanned_home() as home:
        ranker = fit([trial for source in SOURCES for trial in trials_of(home, source)])
    Weights.FAILURE.path.write_text(ranker.to_json())
