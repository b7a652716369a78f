"""Evolution of a stack: weights are (starts, populations, individuals, weights), best first."""

from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from nn_core import evolution, randomness
from nn_core.arrays import Array
from nn_core.network import Network
from nn_core.trainers.settings import TrainerSettings

Score = Callable[[Array], Array]
ROUNDING = 1e-4  # more than two processors can differ by, as a share of a weight or an error


class Generation(NamedTuple):
    weights: Array
    errors: Array  # (starts, populations, individuals)
    places: Array  # like `errors`: where each stood before they were ranked


def first_generation(nets: Array, score: Score, chosen: Array | None) -> Generation:
    errors = score(nets)
    places = ranking(errors, chosen, score, lambda: nets)
    return Generation(*evolution.in_order(nets, errors, places), places)


def next_generation(
    net: Network,
    settings: TrainerSettings,
    seeds: Array,
    step: int,
    nets: Array,
    score: Score,
    chosen: Array | None,
) -> Generation:
    """The generation after `step`. `chosen` is who survived it, if it has been bred before."""
    count, survivors, places = prod(nets.shape[1:]), settings.survivor_count, []
    draws = randomness.random_bytes(seeds, "mutations", step * count, count).reshape(nets.shape)
    mutations = evolution.even_mutations(as_weights(net, draws), settings.mutation_size_at(step))

    def rank(errors: Array) -> Array:
        places.append(
            ranking(errors, chosen, score, lambda: evolution.breed(nets, survivors, mutations))
        )
        return places[0]

    return Generation(*evolution.generation(nets, survivors, mutations, score, rank), places[0])


def ranking(errors: Array, chosen: Array | None, score: Score, nets: Callable[[], Array]) -> Array:
    """The places, best first.

    Another processor rounds differently, and may have settled a near tie the other way. So the
    survivors that were `chosen` before stand, if rounding can explain them, and only then.
    """
    places = evolution.rank(errors)
    if chosen is None or np.array_equal(places[..., : chosen.shape[-1]], chosen):
        return places
    count, ranks = chosen.shape[-1], places.argsort()
    np.put_along_axis(ranks, chosen.astype(int), np.arange(-count, 0), -1)
    claimed, children = ranks.argsort(), nets()
    nudges = ROUNDING * randomness.normal(np.zeros(1), "nudges", 0, children.shape[-1])[0]
    scores = [score(children * (1 + side * nudges).astype(np.float32)) for side in (-1, 0, 1)]
    slack = 0 if errors.dtype.kind in "iu" else ROUNDING / 10 * (errors + 0.1)  # a count is exact
    best = np.take_along_axis(np.min(scores, 0) - slack, claimed, -1)
    worst = np.take_along_axis(np.max(scores, 0) + slack, claimed, -1)
    for place in range(count):
        own, others = best[..., place, None], worst[..., place + 1 :]
        stood_behind = claimed[..., place, None] > claimed[..., place + 1 :]
        if ((own > others) | ((own == others) & stood_behind)).any():
            return places
    return claimed


def as_weights(net: Network, draws: Array) -> Array:
    """Random numbers are dealt out to the last layer first, a neuron at a time."""
    return draws if net.sizes[1:] == (1,) else draws.take(_dealt(net), axis=-1)


@lru_cache(maxsize=8)
def _dealt(net: Network) -> Array:
    turns, dealt = np.empty(net.weight_count, int), 0
    for layer in reversed(net.layers(turns)):
        layer[:] = np.arange(dealt, dealt + layer.size).reshape(layer.T.shape).T
        dealt += layer.size
    return turns
