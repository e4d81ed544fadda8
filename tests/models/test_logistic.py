import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from models.logistic import PriorLogisticRegression


@pytest.mark.parametrize("container", [np.asarray, csr_array])
def test_with_a_standard_prior_the_fit_is_scikit_learns(container):
    random = np.random.default_rng(0)
    X, weight = random.normal(size=(500, 3)), random.random(500)
    y = X @ [1, -2, 0] + random.logistic(size=500) > 0
    theirs = LogisticRegression(C=1, fit_intercept=False, tol=1e-8).fit(X, y, weight)
    ours = PriorLogisticRegression().fit(container(X), y, weight)
    assert ours.coef_ == pytest.approx(theirs.coef_[0], abs=0.001)
    assert (ours.predict(container(X)) == theirs.predict(X)).all()


def test_a_tight_prior_or_no_data_leaves_the_prior_mean():
    X, y = np.ones((50, 2)), np.zeros(50)
    assert PriorLogisticRegression(5, 1e-4).fit(X, y).coef_ == pytest.approx(5, abs=0.01)
    assert PriorLogisticRegression(5, 1).fit(X[:0], y[:0]).coef_ == pytest.approx(5)


def test_an_offset_takes_the_place_of_a_weight():
    X, y = np.ones((1000, 1)), np.arange(1000) % 2
    assert PriorLogisticRegression(0, 100).fit(X, y, offset=3).coef_ == pytest.approx(-3, abs=0.001)
