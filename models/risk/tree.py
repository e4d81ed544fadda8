"""A grown fast-and-frugal tree: each level tests one feature and lets one side leave with a verdict."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np


@dataclass(frozen=True)
class Cue:
    feature: int
    threshold: float
    above: bool  # Which side of the threshold leaves here.
    risky: bool  # The verdict that it leaves with.

    @property
    def comparison(self) -> str:
        return "more than" if self.above else "at most"

    def matches(self, features: np.ndarray) -> np.ndarray:
        return (features[:, self.feature] > self.threshold) == self.above

    def mirrored(self) -> "Cue":
        """The same test, letting the other side leave."""
        return replace(self, above=not self.above, risky=not self.risky)


@dataclass(frozen=True)
class Tally:
    commits: int
    inducing: int


@dataclass(frozen=True)
class Tree:
    """There is one more exit than there are cues: the last cue decides both of its sides."""

    cues: tuple[Cue, ...]
    conditions: dict[Cue, str] = field(default_factory=dict)
    tallies: tuple[Tally, ...] = ()  # For each exit.

    @property
    def exits(self) -> tuple[Cue, ...]:
        return (*self.cues, self.cues[-1].mirrored())

    def exit_taken(self, features: np.ndarray) -> np.ndarray:
        return np.argmax([cue.matches(features) for cue in self.exits], axis=0)

    def predict(self, features: np.ndarray) -> np.ndarray:
        return np.array([cue.risky for cue in self.exits])[self.exit_taken(features)]

    def tallied(self, features: np.ndarray, truth: np.ndarray) -> "Tree":
        taken = self.exit_taken(features)
        leaving = (truth[taken == number] for number in range(len(self.exits)))
        return replace(self, tallies=tuple(Tally(len(group), int(group.sum())) for group in leaving))

    def worded(self, clause: Callable[[Cue], str]) -> "Tree":
        """`clause` gives a cue's words, such as "it adds {} line(s)"."""
        conditions = {cue: phrase(clause(cue), cue.threshold, cue.comparison) for cue in self.exits}
        return replace(self, conditions=conditions)

    def condition(self, cue: Cue) -> str:
        return self.conditions[cue]

    def sentences(self) -> list[str]:
        """One sentence for each level."""
        verdicts = {True: "look closer", False: "review as usual"}
        sentences = [
            f"{'Otherwise, if' if level else 'If'} {self.condition(cue)}, {verdicts[cue.risky]}."
            for level, cue in enumerate(self.cues)
        ]
        sentences[-1] = f"{sentences[-1][:-1]}; if not, {verdicts[not self.cues[-1].risky]}."
        return sentences


def phrase(clause: str, amount: float, comparison: str = "") -> str:
    """A clause such as "adds {} line(s)", filled in."""
    clause = re.sub(r"\((e?s)\)", "" if amount == 1 else r"\1", clause)
    if comparison and not amount:
        return clause.replace("{}", "no" if comparison == "at most" else "any")
    return clause.replace("{}", f"{comparison} {round(amount, 2):,.10g}".lstrip())
