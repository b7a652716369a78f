import math

import numpy as np
import pytest

from nn_core import evolution, losses
from nn_core.experiments.letters.reader import COSTS
from nn_core.trainers.evolve import ranking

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
    assert COSTS[measure](sums, targets).sum(axis=0) == pytest.approx(expected)


def test_the_logistic_error_does_not_overflow():
    assert losses.logistic(np.float32([-1e4, 1e4]), np.float32(1)).tolist() == [1e4, 0]


def test_those_in_front_win_ties():
    errors = np.random.default_rng(1).integers(3, size=200)
    assert evolution.rank(errors).tolist() == sorted(range(200), key=lambda place: errors[place])


def test_mutations_are_even_with_the_stated_deviation():
    changes = evolution.even_mutations(np.arange(256, dtype=np.uint8), 0.3)
    assert (changes.mean(), changes.std()) == pytest.approx((0, 0.3), abs=1e-6)
    assert np.ptp(np.diff(changes)) < 1e-6


def test_a_generation_follows_a_worked_example():
    # The survivors 0 and 1 are cloned in turn, each clone gains 0.5, and the nearest to 2 wins.
    population, errors = evolution.generation(
        np.arange(5.0)[:, None], 2, np.full((5, 1), 0.5), lambda nets: abs(nets[:, 0] - 2)
    )
    assert population[:, 0].tolist() == [1.5, 1, 0.5, 0.5, 0]
    assert errors.tolist() == [0.5, 1, 1.5, 1.5, 2]


@pytest.mark.parametrize(
    ("errors", "chosen", "places"),
    [
        ([1.000001, 1.0, 2.0], [0], [0, 1, 2]),  # a near tie stands as it was settled
        ([1.01, 1.0, 2.0], [0], [1, 0, 2]),  # a worse net does not
        ([3, 3, 5], [1], [0, 1, 2]),  # nor does the loser of a tie between counts
    ],
)
def test_survivors_on_record_stand_only_if_rounding_explains_them(errors, chosen, places):
    errors, nets = np.array(errors), np.ones((3, 1))
    assert ranking(errors, np.array(chosen), lambda nets: errors, lambda: nets).tolist() == places
