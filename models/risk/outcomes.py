"""What was known, at some point in history, about which commits went on to need a fix."""

from dataclasses import dataclass

import numpy as np

FEWEST_INDUCING = 30  # With fewer, a repository's own past says little.
FEWEST_OF_A_CLASS = 10


@dataclass(frozen=True)
class LinkArrays:
    """SZZ links as parallel arrays: if `fix` is a fix, it suspects the earlier `introducer`."""

    fix: np.ndarray
    introducer: np.ndarray
    named: np.ndarray  # A developer stated the link.


@dataclass(frozen=True)
class Outcomes:
    """By position."""

    inducing: np.ndarray
    # The share of this history's fixes that came sooner after their cause than this commit's age.
    exposure: np.ndarray

    @property
    def settled(self) -> np.ndarray:
        """Old enough that most fixes would have come by now."""
        return self.exposure >= 0.5

    @property
    def weight(self) -> np.ndarray:
        """A recent commit is not yet known to be clean, so it counts as clean only in part."""
        return np.where(self.inducing, 1.0, self.exposure)


def outcomes_at(known: int, links: LinkArrays, is_fix: np.ndarray) -> Outcomes:
    """The outcomes of the first `known` commits, from those commits alone."""
    found = (links.fix < known) & is_fix[links.fix]
    introducers = links.introducer[found]
    inducing = np.bincount(introducers, minlength=known) > 0
    # Age is counted in commits: bugs are found by work on a project, not by its lying idle.
    delays = np.sort(links.fix[found] - introducers)
    exposure = np.searchsorted(delays, np.arange(known)[::-1], "right") / max(len(delays), 1)
    return Outcomes(inducing, exposure)


def has_both_classes(truth: np.ndarray) -> bool:
    """Enough of each to measure a ranking on."""
    return bool(np.bincount(truth, minlength=2).min() >= FEWEST_OF_A_CLASS)
