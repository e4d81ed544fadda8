"""Finding a repository's themes: TF-IDF of the subjects, then k-means."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import silhouette_score
from threadpoolctl import threadpool_limits

from models.topics.naming import name_themes
from models.topics.preparation import prepare
from models.topics.themes import ThemeModel, VocabularySizes, subject_tokens

MOST_THEMES = 16
_CURVE_END = 24  # An elbow shows only if the curve goes on past it.
_SEED_TERMS = 200
_SILHOUETTE_SAMPLE = 2000


def fit_themes(messages: Sequence[str]) -> ThemeModel | None:
    """None if the subjects have too little to say to be told apart."""
    subjects = [subject_tokens(message) for message in messages]
    terms_of = prepare(subjects)
    prepared = [tuple(term for token in tokens for term in terms_of[token.lower()]) for tokens in subjects]
    counts = Counter(term for found in prepared for term in set(found))
    fewest = max(3, len(subjects) // 1000)
    terms = sorted(term for term, count in counts.items() if count >= fewest)
    if len(terms) < 2:
        return None
    # A term counts once in a subject.
    vectorizer = TfidfVectorizer(analyzer=list, binary=True, vocabulary=terms)
    matrix = csr_array(vectorizer.fit_transform(prepared))
    # A thousand "Run bootstrap" commits would otherwise count for more than every real area of work.
    repeats = Counter(prepared)
    weights = np.array([repeats[found] ** -0.5 for found in prepared])
    # Threads only slow down matrices this sparse, and would make the sums differ between machines.
    with threadpool_limits(1):
        fits = list(_growing_fits(matrix, weights))
        if len(fits) < 2:
            return None
        best, k_from = _choose(fits, matrix)
        silhouette = _silhouette(best, matrix)
    return ThemeModel(
        themes=name_themes(matrix, best.labels_, terms, prepared, _spellings(subjects, terms_of)),
        terms_of={token: found for token, found in terms_of.items() if vectorizer.vocabulary_.keys() & found},
        vectorizer=vectorizer,
        clusters=best,
        vocabulary=VocabularySizes(len(terms_of), len(counts), len(terms)),
        k_from=k_from,
        silhouette=silhouette,
    )


def _growing_fits(matrix: csr_array, weights: np.ndarray) -> Iterator[KMeans]:
    """k-means for k = 1, 2, ..., each started from the last one's centres and the most useful new one.

    Random starts make the inertia of short texts so noisy that its elbow is an accident of the seed.
    """
    has_term = (matrix > 0).T.astype(float).tocsr()
    frequency = has_term.sum(axis=1)
    common = np.argsort(-frequency, kind="stable")[:_SEED_TERMS]
    seeds = (has_term[common] @ matrix).toarray() / frequency[common, None]
    to_seeds = _distances(matrix, seeds)
    centres = matrix.mean(axis=0)[None, :]
    for k in range(1, _CURVE_END + 1):
        fit = KMeans(k, init=centres, n_init=1, tol=0).fit(matrix, sample_weight=weights)
        yield fit
        nearest = _distances(matrix, fit.cluster_centers_).min(axis=1, keepdims=True)
        gains = weights @ np.maximum(nearest - to_seeds, 0)
        if gains.max() < 1e-6:
            return
        centres = np.vstack([fit.cluster_centers_, seeds[gains.argmax()]])


def _distances(matrix: csr_array, centres: np.ndarray) -> np.ndarray:
    """Squared distances, less each row's own squared length, which no comparison needs."""
    return (centres**2).sum(axis=1) - 2 * (matrix @ centres.T)


def _choose(fits: list[KMeans], matrix: csr_array) -> tuple[KMeans, str]:
    elbow = _elbow(np.array([fit.inertia_ for fit in fits]))
    if elbow is not None and 2 < elbow <= MOST_THEMES:
        return fits[elbow - 1], "elbow"
    return max(fits[1:MOST_THEMES], key=lambda fit: _silhouette(fit, matrix)), "silhouette"


def _elbow(inertias: np.ndarray) -> int | None:
    """The k at which the curve sags furthest below its chord, if by more than one step along that chord."""
    chord = np.linspace(inertias[0], inertias[-1], len(inertias))
    sag = chord - inertias
    return int(sag.argmax()) + 1 if sag.max() > chord[0] - chord[1] else None


def _silhouette(fit: KMeans, matrix: csr_array) -> float:
    sample = np.random.default_rng(0).permutation(len(fit.labels_))[:_SILHOUETTE_SAMPLE]
    labels = fit.labels_[sample]
    return float(silhouette_score(matrix[sample], labels)) if 1 < len(set(labels)) < len(labels) else 0.0


def _spellings(subjects: Sequence[Sequence[str]], terms_of: dict[str, tuple[str, ...]]) -> dict[str, str]:
    """Terms as the project most often writes them: "AOD" and "windows", not "aod" and "window"."""
    written = Counter(token.lower() if token.istitle() else token for tokens in subjects for token in tokens)
    commonest: dict[str, str] = {}
    for token, _ in written.most_common():
        if len(found := terms_of[token.lower()]) == 1:
            commonest.setdefault(found[0], token)
    return commonest
