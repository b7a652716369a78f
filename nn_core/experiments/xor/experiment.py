"""The XOR experiment: a net of points that can explain itself, and be exported."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from nn_core.data import Array, Data
from nn_core.experiments.standards import comparison
from nn_core.experiments.xor.diagnosis import describe
from nn_core.experiments.xor.point_net import PointNet
from nn_core.experiments.xor.script import write_script
from nn_core.experiments.xor.settings import XorSettings, suggest
from nn_core.experiments.xor.symptoms import Symptoms
from nn_core.runs.diagnosis import Diagnosis, Earlier


class Update(NamedTuple):
    """The next update of one net. Lists have an item a layer, the first hidden one first."""

    rows: Array  # the batch, as rows of `points.table`; the next five describe the first
    inputs: Array  # (inputs,) as the net sees them
    target: Array  # (outputs,)
    sums: list[Array]  # (neurons,)
    outputs: list[Array]
    deltas: list[Array]  # d loss / d sum: plain descent adds -constant x input x delta
    weights: list[Array]  # (inputs + 1, neurons) before the update
    changes: list[Array]  # what the whole batch adds to them; under evolution, the next champion's
    restarted: bool  # `weights` are fresh ones, drawn as this step begins


class Xor(PointNet):
    name = "xor"
    settings_type = XorSettings

    @classmethod
    def suggest(cls, values: Mapping[str, Any], data: Data) -> dict[str, Any]:
        return suggest(values, data)

    def causes(self, earlier: Earlier) -> list[str]:
        return Symptoms(self, earlier).causes()

    def diagnose(self, earlier: Earlier) -> Diagnosis:
        return describe(Symptoms(self, earlier))

    def weight_index(self, layer: int, row: int, column: int) -> int:
        """Where `layers[layer][:, row, column]` is in `weights`."""
        return int(self.net.layers(np.arange(self.net.weight_count))[layer][row, column])

    def predict(self, inputs: Array) -> list[Any]:
        if not self.task.classes:
            return self.outputs(inputs)[0, :, 0].tolist()
        return [self.task.classes[choice] for choice in self.choices(inputs).tolist()]

    def probabilities(self, inputs: Array) -> dict[str, Array]:
        if not self.task.classes:
            return {}
        outputs = self.outputs(inputs)[0].astype(float)
        shares = outputs if self.task.outputs > 1 else np.c_[1 - outputs, outputs]
        return dict(zip(self.task.classes, shares.T / shares.sum(axis=1), strict=True))

    def comparison(self) -> dict[str, Any]:
        return comparison(self.points, self.predict)

    def arrays(self) -> dict[str, Array]:
        arrays = {
            "centre": self.points.centre,
            "scale": self.points.scale,
            "inputs": np.array(self.input_names),
            "activations": np.array(self.activations),
        }
        for number, layer in enumerate(self.layers, 1):
            arrays[f"weights_{number}"] = layer[0, :-1].copy()
            arrays[f"biases_{number}"] = layer[0, -1].copy()
        if self.task.classes:
            return arrays | {"classes": np.array(self.task.classes)}
        centre, scale = np.array([self.task.centre]), np.array([self.task.scale])
        return arrays | {"target_centre": centre, "target_scale": scale}

    def script(self) -> str:
        """The source of a stand-alone `predict(rows)`, to follow `import numpy as np`."""
        first = [layer[0] for layer in self.layers]
        return write_script(self.task, first, self.settings.activation, self.net.output)

    @np.errstate(all="ignore")
    def explain(self) -> Update:
        """What the next step will do to the first start, found by taking it on a copy."""
        net, twin = self.net, Xor(self.settings, self.data, self.seeds[:1], self.data_edits)
        twin.restore(self.steps, {name: array[:1] for name, array in self.state.items()})
        before = twin.weights[0]  # a restart writes its fresh weights here
        twin.step()
        after, rows = twin.weights[0], twin.batch_rows(self.steps + 1, 1)[0, :, 0]
        inputs, targets = self.task.rows(rows[:1])
        signals, layers = net.forward(before, inputs), net.layers(before)
        onward = after if self.output_first and not self.settings.evolves else before
        return Update(
            rows=rows,
            inputs=inputs[0],
            target=targets[0],
            sums=[net.sums(*pair)[0] for pair in zip(layers, signals, strict=False)],
            outputs=[signal[0] for signal in signals[1:]],
            deltas=[delta[0] for delta in net.deltas(onward, signals, targets)],
            weights=layers,
            changes=net.layers(after - before),
            restarted=twin.restart_count > self.restart_count,
        )
