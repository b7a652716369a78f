"""The letters experiment: a reader that can explain itself, and be exported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nn_core.data import Array, Data
from nn_core.experiments.letters import diagnosis
from nn_core.experiments.letters.reader import Reader
from nn_core.experiments.letters.script import write_script
from nn_core.experiments.letters.settings import LettersSettings, suggest
from nn_core.runs.diagnosis import Diagnosis, Earlier


class Letters(Reader):
    name = "letters"
    settings_type = LettersSettings

    @classmethod
    def suggest(cls, values: Mapping[str, Any], data: Data) -> dict[str, Any]:
        return suggest(values, data)

    def causes(self, earlier: Earlier) -> list[str]:
        return diagnosis.causes(self, earlier)

    def diagnose(self, earlier: Earlier) -> Diagnosis:
        return diagnosis.diagnose(self, earlier)

    def predict(self, inputs: Array) -> list[Any]:
        return [self.labels[index] if index >= 0 else None for index in self.read(inputs)]

    @property
    def layers(self) -> list[Array]:
        """The first start's trained nets: (populations, inputs, neurons) for each layer."""
        return self.net.layers(self.weights[0].reshape(self.populations, -1))

    def leanings(self) -> Array:
        """(outputs, height, width): each pixel's pull on each output, were tanh a straight line."""
        *hidden, output = self.layers
        for layer in hidden if self.fixed is None else [self.fixed[:1]]:
            output = layer @ output
        return np.hstack(list(output)).T[:, : self.pixels.shape[1]].reshape(-1, *self.grid)

    def arrays(self) -> dict[str, Array]:
        """The populations' champions as one net, with a row for each neuron."""
        *hidden, output = (layer.mT for layer in self.layers)
        if hidden:  # each output keeps its own hidden units
            output = np.einsum("poh,pq->poqh", output, np.eye(len(output), dtype=np.float32))
        output = output.reshape(self.targets.shape[1], -1).copy()
        layers = {"output": output[:, :-1], "bias": output[:, -1]}
        for layer in hidden if self.fixed is None else [self.fixed[:1].mT]:
            layers = {"hidden": np.vstack(list(layer)), "output": output}
        return layers | {"labels": np.array(self.labels), "ink": np.array(self.glyphs.ink)}

    def script(self) -> str:
        return write_script(self.arrays(), self.settings.spells_bits)
