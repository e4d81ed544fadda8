"""What the answers so far have achieved."""

from dataclasses import dataclass
from math import sqrt

from bot.analysis.labels.fixes import FixLabels
from models.fixes.correction import Correction
from models.fixes.encoded import Encoded
from models.fixes.prior import shipped_prior
from models.text import counted

_FEWEST_AUDITED = 5
_Z_95 = 1.96


@dataclass(frozen=True)
class Audit:
    """How the model does on the questions drawn at random, when it is trained without them."""

    right: int
    asked: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        centre = self.right + _Z_95**2 / 2
        reach = _Z_95 * sqrt(self.right * (self.asked - self.right) / self.asked + _Z_95**2 / 4)
        return (centre - reach) / (self.asked + _Z_95**2), (centre + reach) / (self.asked + _Z_95**2)


@dataclass(frozen=True)
class LabelProgress:
    answers: int
    fixes: int
    corrected: int  # Answers that overruled what the model would say with none.
    relabelled: int  # Other commits whose label the answers changed.
    found_share: float
    audit: Audit | None

    @property
    def sentence(self) -> str:
        if not self.answers:
            return "No answers yet, so which commits are fixes is the model's guess."
        sentence = (
            f"{counted(self.answers, 'answer')} corrected {counted(self.corrected, 'label')}"
            f" and changed the model's mind on {counted(self.relabelled, 'other commit')}."
        )
        if self.audit:
            low, high = self.audit.interval
            sentence += (
                f" It is right on {self.audit.right} of {self.audit.asked} commits drawn at random"
                f" (95% interval {low:.0%} to {high:.0%})."
            )
        return sentence


def label_progress(terms: Encoded, labels: FixLabels) -> LabelProgress:
    prior, drawn = shipped_prior(), labels.drawn_at_random
    changed = labels.is_fix != (Correction(labels.correction.habits).logits(prior, terms) >= 0)
    audit = None
    if len(drawn) >= _FEWEST_AUDITED:
        is_right = (labels.unaudited.logits(prior, terms)[drawn] >= 0) == labels.is_fix[drawn]
        audit = Audit(int(is_right.sum()), len(drawn))
    return LabelProgress(
        answers=len(labels.answers),
        fixes=int(labels.is_fix.sum()),
        corrected=int((changed & labels.answered).sum()),
        relabelled=int((changed & ~labels.answered).sum()),
        found_share=found_share(labels),
        audit=audit,
    )


def found_share(labels: FixLabels) -> float:
    """By the model's own probabilities, the share of all fixes that are labelled as fixes."""
    return float(labels.probability[labels.is_fix].sum() / max(labels.probability.sum(), 1e-9))
