import random

import numpy as np
import pytest

from models.fixes.fitted import fit_model
from models.fixes.habits import logits_at_the_time
from models.fixes.prior import shipped_prior
from models.fixes.terms import Example
from tests.analysis.labels.corpus import PARTS, corpus, labeller_for

UNDECLARED = ["Unwedge the parser", "Burnish the parser"]


def history(fix, other, size=256):
    draw = random.Random(0)
    return [draw.choice([fix, other, other]).format(draw.choice(PARTS)) for _ in range(size)]


def encode(messages):
    return shipped_prior().encode(map(Example, messages))


@pytest.mark.parametrize(
    ("fix", "other"),
    [
        ("fix: unwedge the {}", "feat: burnish the {}"),
        ("Unwedge the {}\n\nFixes: 1a2b3c4d5e6f", "Burnish the {}"),
    ],
)
def test_declared_commits_teach_how_the_others_are_worded(fix, other):
    before = labeller_for(UNDECLARED).probabilities
    after = labeller_for([*history(fix, other), *UNDECLARED]).probabilities[-2:]
    assert before[0] == before[1]
    assert after[0] > 3 * after[1]


def test_silence_counts_against_a_commit_where_people_say_fix():
    plain, quiet = (
        labeller_for([*history(fix, "Add a {}"), "Handle long names"]).probabilities[-1]
        for fix in ("Fix crash in the {}", "Prevent a crash in the {}")
    )
    assert plain < 0.5 < quiet


def test_labels_at_the_time_never_change_with_later_commits():
    messages = [*corpus(100)[0], *history("Prevent a crash in the {}", "fix: handle the {}")]
    whole = logits_at_the_time(shipped_prior(), encode(messages))
    for count in (1, 40, 200):
        assert np.array_equal(logits_at_the_time(shipped_prior(), encode(messages[:count])), whole[:count])


def test_a_few_new_commits_need_no_new_fit_and_a_new_answer_does():
    messages, prior = history("fix: unwedge the {}", "feat: burnish the {}", 300), shipped_prior()
    first = fit_model(prior, encode(messages[:256]), {3: True}, set(), None)
    assert fit_model(prior, encode(messages[:260]), {3: True}, set(), first) is first
    answered = fit_model(prior, encode(messages[:260]), {3: False}, set(), first)
    assert answered.correction.habits is first.correction.habits
    assert not np.array_equal(answered.correction.slopes, first.correction.slopes)
    grown = fit_model(prior, encode(messages), {3: True}, set(), first)
    assert not np.array_equal(grown.correction.habits.weights, first.correction.habits.weights)
