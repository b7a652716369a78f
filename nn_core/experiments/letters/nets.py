"""What an individual's row of weights means: the net that it is, and that net's answers."""

from dataclasses import dataclass

import numpy as np

from nn_core.data import Array


def features(pixels: Array, fixed: Array | None, hidden: int) -> Array:
    """What the evolving weights are shown: (..., examples, pixels) to (..., examples, features).

    `fixed` is the shared hidden layer, (starts, hidden, pixels), if there is one.
    """
    if fixed is not None:
        return np.tanh(pixels @ fixed.mT)
    if hidden:
        return pixels
    return np.concatenate([2 * pixels - 1, np.ones_like(pixels[..., :1])], axis=-1)


@dataclass(frozen=True)
class Design:
    """The shape of one individual. Its row holds its output weights, then any hidden ones."""

    features: int
    own_hidden: int  # hidden units that evolve with it
    outputs: int

    @property
    def size(self) -> int:
        return self.outputs * (self.own_hidden or self.features) + self.own_hidden * self.features

    def layers(self, nets: Array) -> tuple[Array, Array]:
        """(..., size) gives (..., own hidden, features) and (..., outputs, their inputs)."""
        front, cut = nets.shape[:-1], self.size - self.own_hidden * self.features
        return (
            nets[..., cut:].reshape(*front, self.own_hidden, self.features),
            nets[..., :cut].reshape(*front, self.outputs, -1),
        )

    def sums(self, nets: Array, shown: Array) -> Array:
        """Every net's raw outputs: (starts, populations, outputs x examples, individuals).

        `nets` is (starts, populations, individuals, size), `shown` (starts, examples, features).
        """
        starts, populations, individuals, _ = nets.shape
        if self.own_hidden:
            hidden, output = self.layers(nets)
            sums = (output @ np.tanh(hidden @ shown.mT[:, None, None])).transpose(0, 1, 3, 4, 2)
        else:
            output = nets.reshape(starts, populations, individuals, self.outputs, -1)
            sums = shown[:, None, None] @ output.transpose(0, 1, 3, 4, 2)
        return sums.reshape(starts, populations, -1, individuals)

    def merged_sums(self, champions: Array, shown: Array) -> Array:
        """One net of each population, (starts, populations, size), side by side as one net.

        The result is (starts, examples, all outputs).
        """
        if self.own_hidden:
            sums = self.sums(champions[:, :, None], shown)
            return sums.reshape(len(champions), -1, shown.shape[1]).mT
        return shown @ champions.reshape(len(champions), -1, self.features).mT

    def merge(self, champions: Array) -> tuple[Array, Array]:
        """The two layers of that one net, for one start. Outputs keep their own hidden units."""
        hidden, output = self.layers(champions)
        if self.own_hidden:
            output = np.einsum("poh,pq->poqh", output, np.eye(len(champions), dtype=np.float32))
        return hidden.reshape(-1, self.features), output.reshape(len(champions) * self.outputs, -1)
