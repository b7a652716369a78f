"""A trained net, written out as a function that needs only NumPy."""

from collections.abc import Sequence

from nn_core.data import Array
from nn_core.experiments.xor.examples import Examples

FORMULAS = {
    "sigmoid": "0.5 + 0.5 * np.tanh(sums / 2)  # the sigmoid",
    "tanh": "np.tanh(sums)",
    "relu": "np.maximum(sums, 0)",
    "linear": "sums",
}
EXTRAS = ("signal**2", "signal[:, :1] * signal[:, 1:2]", "np.sin(3 * signal)")


def write_script(examples: Examples, layers: Sequence[Array], activation: str) -> str:
    """`layers` are one net's (inputs + 1, neurons) arrays."""
    points = examples.points
    lines = [
        '"""Answers for rows of inputs, in the units and labels of the training data."""',
        f"features = {list(points.table.features)!r}",
        "inputs = np.asarray(inputs, float).reshape(-1, len(features))",
        f"signal = (inputs - {points.centre.tolist()}) / {points.scale.tolist()}",
    ]
    if extras := [code for code, used in zip(EXTRAS, examples.extras, strict=True) if used]:
        lines.append(f"signal = np.hstack([signal, {', '.join(extras)}])")
    for layer in layers:
        *weights, biases = (f"[{', '.join(map(str, row))}]" for row in layer)
        lines += ["weights = [", *(f"    {row}," for row in weights), "]"]
        lines.append(f"sums = signal @ weights + {biases}")
        if layer is not layers[-1]:
            lines.append(f"signal = {FORMULAS[activation]}")
    if examples.classes:
        choice = "sums.argmax(axis=1)" if examples.outputs > 1 else "sums[:, 0] > 0"
        lines.append(f"classes = {list(examples.classes)!r}")
        lines.append(f"return [classes[int(choice)] for choice in {choice}]")
    else:
        lines.append(f"return (sums[:, 0] * {examples.scale} + {examples.centre}).tolist()")
    return "\n    ".join(["def predict(inputs):", *lines]) + "\n"
