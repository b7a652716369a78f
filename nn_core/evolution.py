"""Learning with no gradients: the best survive, and their clones mutate.

A population has a row of weights for each individual, best first. Any axes in front of those are
more populations, which evolve side by side and never mix. Here fifty 2-3-1 nets learn XOR:

>>> from nn_core.network import Network
>>> net, random = Network(sizes=(2, 3, 1)), np.random.default_rng(1)
>>> inputs = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
>>> targets = np.array([[0], [1], [1], [0]])
>>> def score(nets):
...     return net.loss(nets, inputs, targets)
>>> population = random.uniform(-1, 1, (50, net.weight_count))
>>> for step in range(100):
...     mutations = random.normal(0, 1, population.shape)
...     population, errors = generation(population, 5, mutations, score)
>>> net.outputs(population[0], inputs).round().ravel()
array([0., 1., 1., 0.])
"""

from collections.abc import Callable

import numpy as np

from nn_core.arrays import Array

BYTE_MEAN = 127.5  # of the numbers 0 to 255
BYTE_DEVIATION = ((256**2 - 1) / 12) ** 0.5


def choose_parents(individuals: int, survivors: int) -> Array:
    """Whose copy fills each place. Survivors keep their own, and share the rest in turn.

    >>> choose_parents(7, survivors=3)
    array([0, 1, 2, 0, 1, 2, 0])
    """
    return np.arange(individuals) % survivors


def breed(population: Array, survivors: int, mutations: Array) -> Array:
    """The survivors as they are, and a mutated clone in every other place."""
    parents = choose_parents(population.shape[-2], survivors)
    children = population.take(parents, axis=-2) + mutations
    children[..., :survivors, :] = population[..., :survivors, :]
    return children


def rank(errors: Array) -> Array:
    """The individuals' places, best first. Survivors stand in front, so they win ties."""
    return errors.argsort(kind="stable")


def in_order(population: Array, errors: Array, order: Array) -> tuple[Array, Array]:
    """Each population and its errors, rearranged by its row of `order`."""
    individuals, weights = population.shape[-2:]
    # Counting the rows through all the populations lets one `take` serve them all.
    rows = order + np.arange(0, order.size, individuals).reshape(*order.shape[:-1], 1)
    return population.reshape(-1, weights).take(rows, axis=0), errors.take(rows)


def generation(
    population: Array,
    survivors: int,
    mutations: Array,
    score: Callable[[Array], Array],
    rank: Callable[[Array], Array] = rank,
) -> tuple[Array, Array]:
    """The next population and its errors, best first. `score` gives each individual an error."""
    children = breed(population, survivors, mutations)
    errors = score(children)
    return in_order(children, errors, rank(errors))


def even_mutations(random_bytes: Array, size: float | Array) -> Array:
    """One mutation a byte, spread evenly about zero with a standard deviation of `size`.

    Bytes are far cheaper to draw than bell-shaped numbers, and serve as well.
    """
    return (random_bytes.astype(np.float32) - BYTE_MEAN) * (size / BYTE_DEVIATION)
