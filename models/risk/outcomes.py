"""What was known, at some point in history, about which commits went on to need a fix."""

from dataclasses import dataclass

import numpy as np

FEWEST_INDUCING = 30  # With fewer, a repository's own past says little.
FEWEST_OF_A_CLASS = 10
SETTLED = 0.5


@dataclass(frozen=True)
class LinkArrays:
    """Links as parallel arrays: if `fix` is a fix, it suspects the earlier `introducer`."""

    fix: np.ndarray
    introducer: np.ndarray
    named: np.ndarray  # A developer stated the link.
    weight: np.ndarray  # 1 for a person's word, and less for what SZZ suspects.

    def where(self, rows: np.ndarray) -> "LinkArrays":
        return LinkArrays(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class Outcomes:
    """By position."""

    inducing: np.ndarray
    named: np.ndarray  # Inducing, on a person's word.
    # The share of this history's fixes that came sooner after their cause than this commit's age.
    exposure: np.ndarray

    @property
    def settled(self) -> np.ndarray:
        """Old enough that most fixes would have come by now."""
        return self.exposure >= SETTLED


def outcomes_at(known: int, bugs: LinkArrays) -> Outcomes:
    """The outcomes of the first `known` commits, from those commits alone. Each of `bugs` is from a fix."""
    found = bugs.where(bugs.fix < known)
    inducing, named = (np.bincount(found.introducer, which, known) > 0 for which in (None, found.weight == 1))
    # Age is counted in commits: bugs are found by work on a project, not by its lying idle.
    delays = np.sort(found.fix - found.introducer)
    exposure = np.searchsorted(delays, np.arange(known)[::-1], "right") / max(len(delays), 1)
    return Outcomes(inducing, named, exposure)


def has_both_classes(truth: np.ndarray) -> bool:
    """Enough of each to measure a ranking on."""
    return bool(np.bincount(truth, minlength=2).min() >= FEWEST_OF_A_CLASS)
