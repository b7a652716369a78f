"""Learning with no gradients: score, select, clone, mutate.

A population is an array of (individuals, weights), best first. Any axes in front of those are
more populations, which evolve side by side and never mix. Here twenty one-neuron nets learn AND:

>>> examples = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]])  # the last input is a bias
>>> targets = np.array([[-1], [-1], [-1], [+1]])
>>> population, random = np.zeros((20, 3)), np.random.default_rng(1)
>>> for generation in range(30):
...     children = clone(population, choose_parents(20, survivors=2))
...     changes = mutations(random.integers(256, size=(20, 3)), size=0.3)
...     population = mutate(children, changes, survivors=2)
...     errors = score(examples @ population.T, targets, "wrong-bits")
...     population = population[select(errors)]
>>> np.sign(examples @ population[0])
array([-1., -1., -1.,  1.])
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
ZERO = np.zeros((), np.float32)  # quicker to compare with than a Python 0
BYTE_MEAN = 127.5  # of the numbers 0 to 255
BYTE_DEVIATION = ((256**2 - 1) / 12) ** 0.5


def wrong_bits(sums: Array, targets: Array) -> Array:
    """True for a wrong sign; zero answers +1. A near miss counts the same as a wild one."""
    return (sums >= ZERO) != (targets > ZERO)


def squared(sums: Array, targets: Array) -> Array:
    """How far a tanh output is from its target, squared."""
    return np.square(np.tanh(sums) - targets)


def hinge(sums: Array, targets: Array) -> Array:
    """How far a sum falls short of being right by a margin of 1, squared."""
    return np.square(np.maximum(1 - sums * targets, 0))


def logistic(sums: Array, targets: Array) -> Array:
    """Minus the logarithm of the probability that the net gives to the right answer."""
    against = sums * -targets
    # This is log(1 + exp(against)), arranged so that exp cannot overflow.
    return np.maximum(against, 0) + np.log1p(np.exp(-np.abs(against)))


ERRORS = {"wrong-bits": wrong_bits, "squared": squared, "hinge": hinge, "logistic": logistic}


def score(sums: Array, targets: Array, measure: str) -> Array:
    """Each individual's error, added up over all that it was asked.

    sums (questions, individuals) and targets (questions, 1), +1 or -1, give (individuals,).
    """
    errors = ERRORS[measure](sums, targets)
    if errors.dtype == bool:  # counts sort fastest in the smallest type that holds them
        return np.add.reduce(errors.view(np.uint8), -2, np.min_scalar_type(errors.shape[-2]))
    return errors.sum(axis=-2)


def select(errors: Array) -> Array:
    """The individuals' places, best first. Survivors stand in front, so they win ties."""
    return errors.argsort(kind="stable")


def choose_parents(individuals: int, survivors: int) -> Array:
    """Whose copy fills each place. Survivors keep their own, and share the rest in turn.

    >>> choose_parents(7, survivors=3)
    array([0, 1, 2, 0, 1, 2, 0])
    """
    return np.arange(individuals) % survivors


def clone(population: Array, parents: Array) -> Array:
    """A copy of each parent: (parents, weights). Whoever is nobody's parent dies out."""
    return population.take(parents, axis=-2)


def mutations(random_bytes: Array, size: float | Array) -> Array:
    """One change a byte, spread evenly about zero with a standard deviation of `size`."""
    changes = random_bytes.astype(np.float32)
    changes -= BYTE_MEAN
    changes *= size / BYTE_DEVIATION
    return changes


def mutate(clones: Array, changes: Array, survivors: int) -> Array:
    """Change the clones in place, and return them. The survivors, in front, stay as they are."""
    changes[..., :survivors, :] = 0
    clones += changes
    return clones
