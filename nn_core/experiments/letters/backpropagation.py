"""Evolution's rival: the same letters and fixed hidden layer, learnt by gradient descent."""

import numpy as np

from nn_core import network
from nn_core.data import Array
from nn_core.errors import require_memory
from nn_core.experiments.letters.reader import Reader
from nn_core.optimisers import plain
from nn_core.runs.experiment import State

PACE = 10  # the learning constant times the number of inputs, so that wide nets do not overshoot


class Backpropagation(Reader):
    """One net of tanh neurons. A step is one update, from the examples of one generation."""

    limit = 2000

    def first_state(self) -> State:
        own_hidden = [self.settings.hidden] if self.settings.hidden_evolves else []
        outputs = self.targets.shape[1]
        self.sizes = (self.feature_count, *own_hidden, outputs)
        count = int(np.add(self.sizes[:-1], 1) @ self.sizes[1:])
        self.work = 2 * outputs * self.batch  # once forward and once back
        each = 24 * count + 12 * len(self.watched) * sum(self.sizes)
        self.stack_size, self.footprint = max(1, 2_000_000 // each), each * len(self.seeds)
        require_memory(self.footprint, "use fewer letters or hidden units")
        self.descent = network.Rule(plain(PACE / self.feature_count), cross_entropy=True)
        weights, first = self.random_weights("weights", 0, count), self.sizes[0] * self.sizes[1]
        self._biases = weights[:, first : first + self.sizes[1]]
        self._biases[...] = 0  # the first layer's stay at 0, as the evolved nets have none
        return {"weights": weights}

    def step(self) -> None:
        shown, targets = self.lesson(self.steps + 1)
        net = self._wire(shown, learns=True)
        network.learn(net, net.inputs, targets.T[None], self.descent)
        self._biases[...] = 0

    def sums(self, shown: Array) -> Array:
        net = self._wire(shown, learns=False)
        network.forward(net, net.inputs)
        return (net.layers[-1].weights.mT @ net.layers[-1].inputs).mT

    def _wire(self, shown: Array, learns: bool) -> network.Network:
        """The net, with its inputs."""
        inputs = np.ones((len(shown), self.feature_count + 1, shown.shape[1]), np.float32)
        inputs[:, :-1] = shown.mT
        weights, activations = self.state["weights"], ["tanh"] * (len(self.sizes) - 1)
        return network.Network(weights, self.sizes, activations, shown.shape[1], inputs, learns)
