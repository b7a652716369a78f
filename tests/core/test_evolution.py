import math

import numpy as np
import pytest

from nn_core import evolution

FORMULAS = {
    "wrong-bits": lambda total, target: (1 if total >= 0 else -1) != target,
    "squared": lambda total, target: (math.tanh(total) - target) ** 2,
    "hinge": lambda total, target: max(0, 1 - total * target) ** 2,
    "logistic": lambda total, target: math.log(1 + math.exp(-total * target)),
}


@pytest.mark.parametrize("measure", FORMULAS)
def test_scores_follow_their_formulas(measure):
    random = np.random.default_rng(1)
    sums, targets = 3 * random.normal(size=(600, 4)), random.choice([-1, 1], (600, 1))
    sums[:9] = 0
    expected = [sum(map(FORMULAS[measure], column, targets[:, 0])) for column in sums.T]
    assert evolution.score(sums, targets, measure) == pytest.approx(expected)


def test_the_logistic_error_does_not_overflow():
    assert evolution.logistic(np.float32([-1e4, 1e4]), np.float32(1)).tolist() == [1e4, 0]


def test_those_in_front_win_ties():
    errors = np.random.default_rng(1).integers(3, size=200)
    assert evolution.select(errors).tolist() == sorted(range(200), key=lambda place: errors[place])


def test_mutations_are_even_with_the_stated_deviation():
    changes = evolution.mutations(np.arange(256, dtype=np.uint8), 0.3)
    assert (changes.mean(), changes.std()) == pytest.approx((0, 0.3), abs=1e-6)
    assert np.ptp(np.diff(changes)) < 1e-6


def test_survivors_stay_and_their_clones_change():
    population = np.arange(5.0)[:, None]
    clones = evolution.clone(population, evolution.choose_parents(5, survivors=2))
    children = evolution.mutate(clones, np.full((5, 1), 0.5), survivors=2)
    assert children[:, 0].tolist() == [0, 1, 0.5, 1.5, 0.5]
