"""A task, a net and a trainer. A subclass gives the task and the net; `--trainer` does the rest."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from math import prod
from typing import TypeVar

import numpy as np

from nn_core import randomness
from nn_core.arrays import Array
from nn_core.network import Network
from nn_core.runs.experiment import Experiment, State
from nn_core.trainers import backprop, evolve
from nn_core.trainers.settings import TrainerSettings

Constants = TypeVar("Constants", bound=TrainerSettings)
PIECE = 50_000  # neurons' outputs worked out at once for a start: few enough to stay in the cache
SLOW = 500_000  # weights and outputs in a generation that would hold up a frame
BREEDER = ThreadPoolExecutor(1)


class NetExperiment(Experiment[Constants]):
    net: Network
    batch_size: int  # the examples that a step learns from
    populations = 1
    output_first = False
    _ahead: Future[evolve.Generation] | None = None

    def batch(self, step: int) -> tuple[Array, Array]:
        """What the update or generation that leads to `step` learns from: inputs and targets."""
        raise NotImplementedError

    def scorer(self, step: int) -> evolve.Score:
        """The function that gives each individual of that generation its error."""
        raise NotImplementedError

    @property
    def weights(self) -> Array:
        """(starts, weights) of the trained nets. Populations' champions stand end to end."""
        weights = self.state["weights"]
        return weights[:, :, 0].reshape(len(weights), -1) if self.settings.evolves else weights

    @property
    def net_count(self) -> int:
        """How many nets each start has."""
        return self.populations * self.settings.population if self.settings.evolves else 1

    @property
    def numbers_a_step(self) -> int:
        """How many weights and neurons' outputs a step works out, for each start."""
        return self.net_count * (self.net.weight_count + self.batch_size * sum(self.net.sizes[1:]))

    def random_weights(self, purpose: str, first: int, count: int, reach: float = 1) -> Array:
        """(starts, count) weights from -reach to reach."""
        draws = randomness.uniform(self.seeds, purpose, first, count)
        return (reach * (2 * draws - 1)).astype(np.float32)

    @np.errstate(all="ignore")
    def first_state(self, reach: float = 1) -> State:
        net, settings = self.net, self.settings
        if not settings.evolves:
            return backprop.first_state(self.random_weights("weights", 0, net.weight_count, reach))
        self.step_name = "generation"
        shape = (len(self.seeds), self.populations, settings.population, net.weight_count)
        if self.blank:
            return {"weights": np.zeros(shape, "f4"), "errors": np.zeros(shape[:3], "f4")}
        draws = self.random_weights("weights", 0, prod(shape[1:]), reach).reshape(shape)
        nets = evolve.as_weights(net, draws)
        self.state = {"weights": nets}  # which the scorer may look at
        return self._adopt(evolve.first_generation(nets, self._score(0), self.survivors.get(0)), 0)

    def step(self) -> None:
        if self.settings.evolves:
            self.state |= self._adopt(self.upcoming(), self.steps + 1)
        else:
            settings, batch = self.settings.at_step(self.steps), self.batch(self.steps + 1)
            self.state |= backprop.step(self.net, settings, self.state, batch, self.output_first)

    def prepare(self) -> bool:
        """A slow generation is bred by a thread, so that the window can go on drawing."""
        if self.settings.evolves and self.numbers_a_step > SLOW and not self._ahead:
            self._ahead = BREEDER.submit(self._breed, self.steps)
        return not self._ahead or bool(wait([self._ahead], 0.001).done)

    def upcoming(self) -> evolve.Generation:
        """The next generation. The state is left as it is."""
        return self._ahead.result() if self._ahead else self._breed(self.steps)

    def restore(self, steps: int, state: State) -> None:
        super().restore(steps, state)
        self._ahead = None

    def evidence(self) -> State:
        if not self.settings.evolves:
            return self.state
        nets = self.state["weights"]  # near ties may leave those that die in any order
        survivors = nets[:, :, : self.settings.survivor_count]
        weights = np.concatenate([survivors, np.sort(nets, axis=2)], axis=2)
        return {"exact": weights, "errors": self.state["errors"]}

    @np.errstate(all="ignore")
    def _breed(self, step: int) -> evolve.Generation:
        nets, chosen = self.state["weights"], self.survivors.get(step + 1)
        return evolve.next_generation(
            self.net, self.settings, self.seeds, step, nets, self._score(step + 1), chosen
        )

    def _score(self, step: int) -> evolve.Score:
        score = self.scorer(step)
        outputs = self.populations * self.batch_size * sum(self.net.sizes[1:])
        size = max(1, PIECE // outputs)
        firsts = range(0, self.settings.population, size)
        return lambda nets: np.concatenate([score(nets[:, :, n : n + size]) for n in firsts], 2)

    def _adopt(self, generation: evolve.Generation, step: int) -> State:
        self._ahead = None
        self.survivors.note(step, generation.places[..., : self.settings.survivor_count])
        return {"weights": generation.weights, "errors": generation.errors.astype(np.float32)}
