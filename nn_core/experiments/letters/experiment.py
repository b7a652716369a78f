"""The letters experiment: a reader that can explain itself, and be exported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nn_core.activations import ACTIVATIONS, softmax
from nn_core.data import Array, Data
from nn_core.data.fitting import SQUARE, fit
from nn_core.experiments.letters import diagnosis
from nn_core.experiments.letters.marking import MarkedReader
from nn_core.experiments.letters.script import write_script
from nn_core.experiments.letters.settings import LettersSettings, suggest
from nn_core.experiments.letters.thought import Thought
from nn_core.runs.diagnosis import Diagnosis, Earlier


class Letters(MarkedReader):
    name = "letters"
    settings_type = LettersSettings

    @classmethod
    def suggest(cls, values: Mapping[str, Any], data: Data) -> dict[str, Any]:
        return suggest(values, data)

    def causes(self, earlier: Earlier) -> list[str]:
        return diagnosis.causes(self, earlier, self.measure())

    def diagnose(self, earlier: Earlier) -> Diagnosis:
        return diagnosis.diagnose(self, earlier)

    def predict(self, inputs: Array) -> list[Any]:
        return [
            self.labels[index] if index >= 0 else None for index in self.read(self._grids(inputs))
        ]

    def probabilities(self, inputs: Array) -> dict[str, Array]:
        if self.settings.spells_bits:
            return {}
        shares = softmax(self.outputs(self._grids(inputs)).astype(float))
        return dict(zip(self.labels, shares.T, strict=True))

    def _grids(self, pictures: Array) -> Array:
        """Pictures of another size are fitted, if the letters that were learnt had been."""
        if self.glyphs.fitted and pictures.ndim == 3 and pictures.shape[1:] != self.grid:
            return fit(pictures, SQUARE)
        return pictures

    @property
    def net_name(self) -> str:
        sizes = [self.pixels.shape[1], *(len(biases) for _, biases in self.layers)]
        return f"{'-'.join(map(str, sizes))} net"

    @property
    def layers(self) -> list[tuple[Array, Array]]:
        """The first start's whole net: each layer's (inputs, neurons) weights, and its biases.

        The populations' champions stand side by side, and each keeps its own hidden units.
        """
        tables = [] if self.fixed is None else [self.fixed[0]]
        champions = self.net.layers(self.weights[0].reshape(self.populations, -1))
        tables.append(np.hstack(list(champions[0])))
        for layer in champions[1:]:
            apart = np.einsum("pio,pq->piqo", layer, np.eye(len(layer), dtype=np.float32))
            tables.append(apart.reshape(len(layer) * layer.shape[1], -1))
        if self.net.biases:
            return [(table[:-1], table[-1]) for table in tables]
        return [(table, np.zeros_like(table[0])) for table in tables]

    def think(self, grid: Array) -> Thought:
        layers, signals = self.layers, [self.inputs(grid.ravel())]
        for weights, biases in layers[:-1]:
            signals.append(ACTIVATIONS[self.net.activation](signals[-1] @ weights + biases))
        sums = self.outputs(grid[None])[0]
        return Thought(
            grid,
            [*signals, sums],
            [weights for weights, _ in layers],
            self.net.activation,
            int(self.alphabet.decode(sums)),
            self.settings.spells_bits,
        )

    def arrays(self) -> dict[str, Array]:
        """The whole net, with a row for each neuron."""
        layers, names = self.layers, ["output"]
        arrays = {"labels": np.array(self.labels), "ink": np.array(self.glyphs.ink)}
        if self.settings.is_deep:
            arrays["average"] = self.alphabet.average
        names[:0] = [f"hidden_{n}" if n > 1 else "hidden" for n in range(1, len(layers))]
        for name, (weights, biases) in zip(names, layers, strict=True):
            arrays[name] = weights.T.copy()
            if self.net.biases:
                arrays["bias" if name == "output" else f"{name}_bias"] = biases.copy()
        return arrays

    def script(self) -> str:
        return write_script(self.arrays(), self.settings, self.glyphs.fitted)
