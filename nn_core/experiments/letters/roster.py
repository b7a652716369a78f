"""Cloning and ranking all of a stack's populations at once, in few calls to NumPy."""

from math import gcd

import numpy as np

from nn_core import evolution
from nn_core.data import Array


class Roster:
    """`weights` is (starts, populations, individuals, size). Each net is asked `questions`."""

    def __init__(self, weights: Array, survivors: int, questions: int) -> None:
        starts, populations, individuals, size = self.shape = weights.shape
        # Neighbours whose parents are neighbours too are cloned as a team, in one long row.
        team = gcd(individuals, survivors)
        self._teams = weights.reshape(starts, populations, -1, team * size)
        self._parents = evolution.choose_parents(individuals // team, survivors // team)

        population = np.arange(starts * populations).repeat(individuals).reshape(self.shape[:3])
        self._first_rows = population * individuals
        # If a byte has room for a band of error counts for each population, one sort serves all.
        fits = 1 < starts * populations <= 256 // (questions + 1)
        self._bands = (population * (questions + 1)).astype(np.uint8) if fits else None

    def clones(self) -> Array:
        return evolution.clone(self._teams, self._parents).reshape(self.shape)

    def ranked_rows(self, errors: Array) -> Array:
        """Each population's nets, best first, counted across all the populations."""
        if self._bands is not None and errors.dtype == np.uint8:
            return evolution.select((errors + self._bands).ravel()).reshape(errors.shape)
        return evolution.select(errors) + self._first_rows
