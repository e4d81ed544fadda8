import numpy as np

from models.fixes.paper import PaperLabeller, PaperParameters, estimate_fixes, term_matrix
from models.fixes.replay import replay
from models.odds import sigmoid
from tests.analysis.labels.corpus import corpus, labeller_for


def test_the_default_method_learns_a_person_s_idea_of_a_fix():
    messages, truth = corpus(600)
    labeller = labeller_for(messages)
    before = np.mean((labeller.probabilities >= 0.5) == truth)
    *_, answers = replay(labeller, truth.__getitem__, [40])
    assert len(answers) == 40
    assert before < 0.95 < 0.99 < np.mean((labeller.probabilities >= 0.5) == truth)


def test_a_batch_is_varied_and_holds_no_copy_of_an_answered_commit():
    messages = [
        *(f"Fix order in the install script for release {n}" for n in range(30)),
        "Fix order in the install script for release 3 too",
        *(f"Fix compiler warning {n}" for n in range(30)),
        "Correct the sign of the force",
    ]
    everything = np.arange(len(messages))
    chosen = labeller_for(messages).choose(everything, 10)
    assert sorted(messages[row].split()[1] for row in chosen) == ["compiler", "order", "the"]
    chosen = labeller_for(messages, {0: False}).choose(everything[1:], 10)
    assert sorted(messages[row].split()[1] for row in chosen) == ["compiler", "the"]


def test_of_equally_doubtful_commits_the_one_with_relatives_is_asked_first():
    family = [f"Handle zorb {name}" for name in ("qa", "qb", "qc", "qd", "qe", "qf")]
    messages = [*family, "Handle quux wug"]
    labeller = labeller_for(messages)
    assert np.ptp(labeller.probabilities) < 1e-9
    assert messages[labeller.choose(np.arange(len(messages)), 1)[0]] in family


def test_the_model_settles_when_answers_are_only_noise():
    draw = np.random.default_rng(0)
    messages = ["Fix crash in the parser"] * 600 + ["Handle null"] * 600
    answers = {row: bool(draw.random() < 0.7) for row in range(200)}
    assert not labeller_for(messages, dict(list(answers.items())[:30])).has_settled
    assert labeller_for(messages, answers).has_settled
    still_learning = answers | dict.fromkeys(range(600, 620), True)
    assert not labeller_for(messages, still_learning).has_settled


def test_the_paper_s_method_goes_through_its_phases_and_stops_early():
    messages, _ = corpus(900)
    truth = ["crash" in message for message in messages]
    labeller = PaperLabeller(messages, PaperParameters(n3=40))
    phases = []
    rounds = replay(labeller, truth.__getitem__, [900])
    while not labeller.is_finished:
        answers = next(rounds)
        phases.append(labeller.phase)
    assert ["random" in phases[0], "boundary" in phases[2], "likeliest" in phases[-1]] == [True] * 3
    assert sum(answers.values()) >= 0.9 * sum(truth)
    assert len(answers) < 300


def test_the_paper_s_features_are_the_heaviest_terms_at_unit_length():
    matrix = term_matrix(["the cache cache leak", "the cache", "rare"], size=1).toarray()
    assert matrix.tolist() == [[1], [1], [0]]
    assert term_matrix(["the", ""], size=5).nnz == 0


def test_semi_estimates_the_fixes_not_yet_found():
    draw = np.random.default_rng(0)
    scores = draw.normal(-1, 1, 3000)
    is_fix = draw.random(3000) < sigmoid(4 * scores)
    asked = np.argsort(-scores)[:600]
    found, unanswered = asked[is_fix[asked]], np.setdiff1d(np.arange(3000), asked)
    estimate = estimate_fixes(scores, found, unanswered)
    assert abs(estimate - is_fix.sum()) < is_fix.sum() - len(found)
