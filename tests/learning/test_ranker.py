import numpy as np

from vihje.learning.ranker import Ranker, sigmoid


def test_learns_the_true_probabilities_of_an_interaction():
    random = np.random.default_rng(0)
    features = random.normal(size=(30_000, 3)).astype(np.float32)
    probabilities = sigmoid(2 * features[:, 0] * features[:, 1] - 1)
    right = random.random(len(probabilities)) < probabilities
    assert np.abs(Ranker.fit(features, right)(features) - probabilities).mean() < 0.03
    assert np.abs(Ranker.fit(features, right, hidden=0)(features) - probabilities).mean() > 0.1


def test_one_example_is_enough_to_give_a_probability():
    features = np.ones((1, 4), np.float32)
    assert 0.5 < Ranker.fit(features, np.ones(1))(features)[0] <= 1


def test_a_residual_network_starts_at_zero_and_learns_what_the_first_feature_lacks(monkeypatch):
    random = np.random.default_rng(0)
    known, missed = random.normal(size=(2, 20_000))
    features = np.column_stack([sigmoid(known), missed]).astype(np.float32)
    right = random.random(len(known)) < sigmoid(known + missed)
    probabilities = Ranker.fit(features, right, residual=True)(features)
    assert np.abs(probabilities - sigmoid(known + missed)).mean() < 0.03
    monkeypatch.setattr("vihje.learning.ranker.STEPS", (0, 0))
    assert np.allclose(Ranker.fit(features, right, residual=True)(features), features[:, 0])
