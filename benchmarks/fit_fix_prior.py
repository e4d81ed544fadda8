"""Rebuilds models/fixes/prior.tsv: python -m benchmarks.fit_fix_prior"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack, vstack
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.label_sources import STUDENT_LABELLED, TYPED, WITH_TRAILERS, read_source
from bot.studies.label_files import LabelledCommits
from models.fixes import rules
from models.fixes.prior import LEAN, SHIPPED
from models.fixes.terms import (
    BIAS,
    NO_SUBJECT,
    SILENT_PATCH,
    SILENT_PULL_REQUEST,
    SILENT_STEP,
    TICKET_TITLE,
    WORD_PREFIXES,
    terms,
)
from models.logistic import PriorLogisticRegression

SOURCES = (*TYPED, *WITH_TRAILERS, *STUDENT_LABELLED)
# Types mark every fix. `Fixes:` lines mark only some, and the students mostly those that say "fix".
SOURCE_WEIGHTS = dict.fromkeys(TYPED, 1.0) | dict.fromkeys(SOURCES[len(TYPED) :], 0.4)
# Cutting a type from a message also cuts its "fix", so these sources cannot show what silence means.
SILENCE = {
    SILENT_PULL_REQUEST: 0.0,
    SILENT_PATCH: -0.5,
    SILENT_STEP: -1.0,
    NO_SUBJECT: -1.0,
    TICKET_TITLE: 1.2,
}
# Every fourth commit is also read without its diff, so that one table serves for both.
WITHOUT_DIFF_EVERY = 4
WORD_SCALE, CUE_SCALE = 0.25, 0.6
FEWEST_PROJECTS = 5  # A word that fewer use is jargon, and says nothing about the next project.
WORDS_KEPT = 1500


class Source(NamedTuple):
    terms: list[list[str]]
    is_fix: list[bool]


def as_source(labelled: LabelledCommits) -> Source:
    pairs = list(zip(labelled.examples, labelled.is_fix.tolist(), strict=True))
    pairs += [(example._replace(diff=None), is_fix) for example, is_fix in pairs[::WITHOUT_DIFF_EVERY]]
    read = [(terms(example), is_fix) for example, is_fix in pairs]
    kept = [(found, is_fix) for found, is_fix in read if set(found).isdisjoint(rules.TERMS)]
    return Source([found for found, _ in kept], [is_fix for _, is_fix in kept])


def fit_weights(
    sources: Mapping[str, Source], matrices: Mapping[str, csr_array], mean: np.ndarray, scale: np.ndarray
) -> tuple[np.ndarray, dict[str, float]]:
    """The terms' weights, and an intercept for each source, so that no word stands in for a project."""
    own = block_diag([np.ones((len(source.is_fix), 1)) for source in sources.values()])
    design = hstack([vstack([matrices[name] for name in sources]), own], format="csr")
    regression = PriorLogisticRegression(
        np.r_[mean, np.zeros(len(sources))], np.r_[scale, np.ones(len(sources))]
    )
    regression.fit(
        design,
        np.concatenate([source.is_fix for source in sources.values()]),
        own @ [SOURCE_WEIGHTS[name] for name in sources],
    )
    weights, intercepts = np.split(regression.coef_, [len(scale)])
    return weights, dict(zip(sources, intercepts, strict=True))


def fit_table(sources: Mapping[str, Source]) -> dict[str, tuple[float, float]]:
    counts = [Counter(term for found in source.terms for term in found) for source in sources.values()]
    total, projects = sum(counts, Counter()), Counter(t for count in counts for t in count if count[t] > 1)
    vocabulary = sorted(
        term
        for term in projects
        if projects[term] >= FEWEST_PROJECTS and term not in SILENCE and not term.startswith("folder:")
    )
    vectorizer = CountVectorizer(analyzer=list, vocabulary=vocabulary, binary=True)
    matrices = {name: vectorizer.transform(source.terms) for name, source in sources.items()}
    is_word = np.array([term.startswith(WORD_PREFIXES) for term in vocabulary])
    scale, bias = np.where(is_word, WORD_SCALE, CUE_SCALE), vocabulary.index(BIAS)

    weights, _ = fit_weights(sources, matrices, np.zeros(len(scale)), scale)
    importance = is_word * weights**2 * np.sqrt([total[term] for term in vocabulary])
    scale[is_word & (importance < np.sort(importance)[-WORDS_KEPT])] = 0
    weights, intercepts = fit_weights(sources, matrices, np.zeros(len(scale)), scale)
    weights[bias] += np.mean([intercepts[name] for name in sources if name in TYPED]) + LEAN

    students = {name: source for name, source in sources.items() if name in STUDENT_LABELLED}
    literal, intercepts = fit_weights(students, matrices, weights / 3, scale)
    literal[bias] += np.mean(list(intercepts.values()))

    table = {term: (weights[n], literal[n]) for n, term in enumerate(vocabulary) if scale[n]}
    table |= {term: (weight, 0.0) for term, weight in SILENCE.items()}
    table |= {term: (weight, weight) for term, weight in rules.WEIGHTS.items()}
    table |= {rules.REVERT: (rules.WEIGHTS[rules.REVERT], 0.0)}  # It does not say "fix".
    return {term: (round(table[term][0], 2), round(table[term][1], 2)) for term in sorted(table)}


def write_table(table: Mapping[str, tuple[float, float]]) -> None:
    header = [
        "The log-odds that a commit is a fix are the sum of its terms' weights. Words are shown as stems.",
        "Rebuild with: python -m benchmarks.fit_fix_prior",
        "",
        "weight: fitted on the students' labels below, and on the declared types and Fixes: lines of",
        *(f"  {name} ({licence})" for name, (licence, _, _) in (TYPED | WITH_TRAILERS).items()),
        "literal: fitted on libMesh and LAMMPS commits that graduate students labelled for Tu, Yu and",
        "Menzies (arXiv 1905.01719; github.com/sillywalk/defect-prediction, GPL-3.0). Only answers use it.",
        "Set by rule: declared:*, title:*, closes-issue:*, upkeep:*, silent:* and subject:empty.",
        f"The bias includes a lean of {LEAN:+}.",
        "",
        "term\tweight\tliteral",
    ]
    lines = [f"# {line}".rstrip() for line in header]
    lines += [f"{term}\t{weight:+.2f}\t{literal:+.2f}" for term, (weight, literal) in table.items()]
    SHIPPED.write_text("\n".join(lines) + "\n", "utf-8")
    print(f"Wrote {len(table)} terms to {SHIPPED}")


if __name__ == "__main__":
    write_table(fit_table({name: as_source(read_source(name)) for name in SOURCES}))
