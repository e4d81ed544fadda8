"""Fitted themes, and placing commits in them. `clustering` does the fitting."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from models.message import parse_message
from models.references import without_tickets
from models.text import tokens


def subject_tokens(message: str) -> list[str]:
    subject, _, declared = parse_message(message)
    # "docs:" and "test:" name an area of the project. The other prefixes only name a type.
    if declared and declared.type not in ("docs", "test", "ci", "build"):
        subject = f"{declared.scope} {declared.description}"
    return tokens(without_tickets(subject))


@dataclass(frozen=True)
class Theme:
    name: str
    terms: list[str]
    is_remainder: bool  # Holds the commits that no other theme claims, so they have little in common.


@dataclass(frozen=True)
class VocabularySizes:
    written: int  # Distinct lower-case tokens in the subjects.
    prepared: int  # Terms left by text preparation.
    used: int  # Of those, the ones in enough subjects to be clustered on.

    @property
    def reduction(self) -> float:
        return 1 - self.used / self.written


@dataclass(frozen=True)
class ThemeModel:
    """A nearest-centre classifier, which gives the fitted commits the clusters that k-means gave them."""

    themes: list[Theme]
    terms_of: dict[str, tuple[str, ...]]  # By lower-case token.
    vectorizer: TfidfVectorizer
    clusters: KMeans
    vocabulary: VocabularySizes
    k_from: str  # "elbow" or "silhouette".
    silhouette: float

    def tf_idf(self, messages: Sequence[str]) -> csr_matrix:
        return self.vectorizer.transform(
            [term for token in subject_tokens(message) for term in self.terms_of.get(token.lower(), ())]
            for message in messages
        )

    def place(self, messages: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each message's theme, and how much it has in common with that theme's centre."""
        matrix = self.tf_idf(messages)
        nearest = self.clusters.predict(matrix)
        return nearest, (matrix @ self.clusters.cluster_centers_.T)[np.arange(len(messages)), nearest]
