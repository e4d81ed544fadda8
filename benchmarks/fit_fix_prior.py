"""Rebuilds models/fixes/prior.tsv: python -m benchmarks.fit_fix_prior"""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.common import clone, data_file
from bot.history.file_kinds import FileKinds
from bot.studies.label_files import read_labelled
from models.fixes.prior import SHIPPED, Prior
from models.fixes.terms import BIAS, SAYS_FIX, WORD_PREFIXES, Diff, Example, terms
from models.logistic import PriorLogisticRegression
from models.message import declaration

HUMAN_LABELLED = ("libmesh", "lammps")
# Repository -> licence, newest commit read, and how many are read.
CONVENTIONAL = {
    "goreleaser/goreleaser": ("MIT", "cd616d2c080b", 4000),
    "googleapis/python-bigquery": ("Apache-2.0", "24d45d0d5bf8", 2000),
    "influxdata/telegraf": ("MIT", "b27263146617", 4000),
    "numpy/numpy": ("BSD-3-Clause", "1f90bbb55e65", 9000),
    "spinnaker/clouddriver": ("Apache-2.0", "2f5e98f0320a", 4000),
    "starship/starship": ("ISC", "6f33dcec91b7", 3000),
}
WITH_TRAILERS = {
    "ovn-org/ovn": ("Apache-2.0", "2411e964d3e2", 3000),
}

# Set by rule: a declaration is the label in the sources that have it, and none of them has tickets' labels.
STATED = {
    "declared:fix": 1.5,
    "declared:introducer": 2.5,
    **{f"declared:{name}": -3.0 for name in ("feat", "docs", "style", "ci")},
    **{f"declared:{name}": -2.5 for name in ("test", "refactor", "perf", "chore")},
    "declared:build": -1.0,
    "cites:ticket-with-symptom": 1.5,
    "closes-issue:bug": 4.5,
    "closes-issue:feature": -2.5,
    "closes-issue:upkeep": -2.5,
}
# Added after fitting, where the labelled projects follow the word "fix" and a maintainer would not.
LEANINGS = {
    BIAS: 0.4,  # Both leave many plain fixes unmarked.
    "refers:fixes": 1.2,  # "Fixes #12", which they almost never write.
    "strongest:bug": 0.5,
    "strongest:crash": 0.7,
    "strongest:averted-crash": 1.3,  # "Prevent a segfault".
    "touches:only-documentation": -1.0,  # "Fix a link".
}
DECLARED_SHARE = 0.35  # Of a term's declared weight, at which its fit to people's labels starts.
WORDS_KEPT = 700
DIFF_PREFIXES = ("lines:", "files:", "touches:")
LISTED_DECLARATION = re.compile(r"(?<=\n\* )\w+(?:\(.*?\))?!?: ")
FIXES_TRAILER = re.compile(r"^Fixes: *[0-9a-f]{7}.*", re.MULTILINE)


class Source(NamedTuple):
    terms: list[set[str]]
    is_fix: np.ndarray
    noun_discount: float


def source(examples: Sequence[Example], is_fix: Sequence[bool] | np.ndarray) -> Source:
    blank = Prior({})
    return Source(
        list(map(terms, examples)), np.array(is_fix, float), blank.noun_discount(blank.encode(examples))
    )


def human_source(name: str) -> Source:
    labelled = read_labelled(data_file(f"fix-labels/{name}.csv.gz"))
    return source(labelled.examples, labelled.is_fix)


def read_commits(name: str, newest: str, count: int) -> Iterator[Example]:
    options = ["--no-merges", "--no-renames", "--numstat", "--format=%x00%an%x00%B%x00", f"-{count}", newest]
    log = subprocess.check_output(["git", "-C", clone(name), "log", *options], text=True, errors="replace")
    fields, kinds = log.split("\0")[1:], FileKinds([])
    for author, message, counts in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        files = [line.split("\t") for line in counts.strip().splitlines()]
        added, deleted = (sum(int(file[side]) for file in files if file[side] != "-") for side in (0, 1))
        if "bot" not in author.lower():
            yield Example(
                message, Diff(added, deleted, [kinds.of(file[2], False).name.lower() for file in files])
            )


def conventional_commits(name: str, newest: str, count: int) -> tuple[list[Example], list[bool]]:
    """Commits with their declared type cut off, and whether it was `fix`."""
    typed = [(e, declared) for e in read_commits(name, newest, count) if (declared := declaration(e.message))]
    # A squash lists its commits' subjects, each with a declaration of its own.
    hidden = [Example(LISTED_DECLARATION.sub("", d.description), e.diff) for e, d in typed]
    return hidden, [d.type == "fix" for _, d in typed]


def declared_sources() -> list[Source]:
    sources = [source(*conventional_commits(name, *entry[1:])) for name, entry in CONVENTIONAL.items()]
    for name, (_, newest, count) in WITH_TRAILERS.items():
        commits = list(read_commits(name, newest, count))
        hidden = [Example(FIXES_TRAILER.sub("", commit.message), commit.diff) for commit in commits]
        sources.append(source(hidden, [bool(FIXES_TRAILER.search(commit.message)) for commit in commits]))
    return sources


def fit_terms(
    sources: list[Source], spreads: Mapping[str, float], start: Mapping[str, float]
) -> dict[str, float]:
    """Moves the terms in `spreads` from their weights in `start`."""
    commits = [(found, source.noun_discount) for source in sources for found in source.terms]
    rows = CountVectorizer(analyzer=list, vocabulary=list(spreads)).transform(found for found, _ in commits)
    offsets = [
        sum(start.get(t, 0) for t in found) - discount * (SAYS_FIX in found) for found, discount in commits
    ]
    labels = np.concatenate([source.is_fix for source in sources])
    moves = PriorLogisticRegression(0, list(spreads.values())).fit(rows, labels, offset=offsets).coef_
    return {**start, **{term: start.get(term, 0) + move for term, move in zip(spreads, moves, strict=True)}}


def fit_weights(
    sources: list[Source], vocabulary: list[str], start: Mapping[str, float], word_spread: float
) -> dict[str, float]:
    """The message's terms first and alone, so that the table is as good as it can be without a diff."""
    of_diff = dict.fromkeys((term for term in vocabulary if term.startswith(DIFF_PREFIXES)), 0.3)
    of_message = {
        t: word_spread if t.startswith(WORD_PREFIXES) else 0.6 for t in vocabulary if t not in of_diff
    }
    start = {**start, **STATED}
    without_diff = {term: weight for term, weight in start.items() if not term.startswith(DIFF_PREFIXES)}
    return fit_terms(sources, of_diff, start | fit_terms(sources, of_message | {BIAS: 3.0}, without_diff))


def fit_table(human: list[Source], declared: list[Source]) -> dict[str, tuple[float, float]]:
    def fit(vocabulary: list[str]) -> tuple[dict[str, float], dict[str, float]]:
        by_authors = fit_weights(declared, vocabulary, {}, word_spread=0.3)
        start = {term: DECLARED_SHARE * weight for term, weight in by_authors.items()}
        return fit_weights(human, vocabulary, start, word_spread=0.15), by_authors

    counts = [Counter(term for found in source.terms for term in found) for source in human + declared]
    total = sum(counts, Counter())
    usable = sorted(term for term in total if total[term] >= 5 and term not in STATED)
    structure = [term for term in usable if not term.startswith(WORD_PREFIXES)]
    # A word that few projects use is jargon, and says nothing about the next project.
    words = [t for t in usable if t.startswith(WORD_PREFIXES) and sum(count[t] >= 2 for count in counts) >= 4]
    weights, by_authors = fit(structure + words)
    words.sort(key=lambda term: -(weights[term] ** 2 + by_authors[term] ** 2) * total[term] ** 0.5)
    weights, by_authors = fit(structure + words[:WORDS_KEPT])
    for term, leaning in LEANINGS.items():
        weights[term] += leaning
    return {term: (round(weights[term], 2), round(by_authors[term], 2)) for term in sorted(weights)}


def main() -> None:
    table = fit_table([human_source(name) for name in HUMAN_LABELLED], declared_sources())
    header = [
        "The log-odds that a commit is a fix are the sum of its terms' weights. Words are shown as stems.",
        "With cites:ticket, they are the sum of the declared column if that is higher.",
        "Rebuild with: python -m benchmarks.fit_fix_prior",
        "",
        "weight: fitted on libMesh and LAMMPS commits that graduate students labelled for Tu, Yu and Menzies",
        "(arXiv 1905.01719; github.com/sillywalk/defect-prediction, GPL-3.0), starting from the next column.",
        "declared: fitted on the Conventional Commits types and Fixes: trailers of",
        *(f"  {name} ({licence})" for name, (licence, _, _) in (CONVENTIONAL | WITH_TRAILERS).items()),
        "Set by rule: declared:*, closes-issue:* and cites:ticket-with-symptom. Moved by rule:",
        "  " + ", ".join(f"{term} {leaning:+}" for term, leaning in LEANINGS.items()),
        "",
        "term\tweight\tdeclared",
    ]
    lines = [f"# {line}".rstrip() for line in header]
    lines += [f"{term}\t{weight:+.2f}\t{declared:+.2f}" for term, (weight, declared) in table.items()]
    SHIPPED.write_text("\n".join(lines) + "\n", "utf-8")
    print(f"Wrote {len(table)} terms to {SHIPPED}")


if __name__ == "__main__":
    main()
