"""A trained net, written out as a function that needs only NumPy."""

from collections.abc import Sequence

from nn_core.data import Array
from nn_core.experiments.row_script import row_reader
from nn_core.experiments.xor.examples import Examples

FORMULAS = {
    "sigmoid": "0.5 + 0.5 * np.tanh(sums / 2)  # the sigmoid",
    "tanh": "np.tanh(sums)",
    "relu": "np.maximum(sums, 0)",
    "linear": "sums",
}
EXTRAS = ("signal**2", "signal[:, :1] * signal[:, 1:2]", "np.sin(3 * signal)")
SHARES = {
    "one": "0.5 + 0.5 * np.tanh(np.hstack([-sums, sums]) / 2)",
    "sigmoid": FORMULAS["sigmoid"],
    "softmax": "np.exp(sums - sums.max(axis=1, keepdims=True))",
}
QUANTITY = """

def predict(rows):
    return (output_sums(rows)[:, 0] * {scale} + {centre}).tolist()
"""
CLASSES = """

CLASSES = {classes!r}


def predict(rows):
    sums = output_sums(rows)
    return [CLASSES[int(choice)] for choice in {choice}]


def probabilities(rows):
    sums = output_sums(rows)
    shares = {shares}
    return [dict(zip(CLASSES, (row / row.sum()).tolist())) for row in shares]
"""


def write_script(examples: Examples, layers: Sequence[Array], activation: str, output: str) -> str:
    """`layers` are one net's (inputs + 1, neurons) arrays."""
    points = examples.points
    lines = [
        '"""The last layer\'s sums, for rows in the units and words of the training data."""',
        f"signal = (inputs_of(rows) - {points.centre.tolist()}) / {points.scale.tolist()}",
    ]
    if extras := [code for code, used in zip(EXTRAS, examples.extras, strict=True) if used]:
        lines.append(f"signal = np.hstack([signal, {', '.join(extras)}])")
    for layer in layers:
        *weights, biases = (f"[{', '.join(map(str, row))}]" for row in layer)
        lines += ["weights = [", *(f"    {row}," for row in weights), "]"]
        lines.append(f"sums = signal @ weights + {biases}")
        if layer is not layers[-1]:
            lines.append(f"signal = {FORMULAS[activation]}")
    body = "\n    ".join(["def output_sums(rows):", *lines, "return sums"])
    if not examples.classes:
        ending = QUANTITY.format(scale=examples.scale, centre=examples.centre)
    else:
        shares = SHARES[output if examples.outputs > 1 else "one"]
        choice = "sums.argmax(axis=1)" if examples.outputs > 1 else "sums[:, 0] > 0"
        ending = CLASSES.format(classes=list(examples.classes), choice=choice, shares=shares)
    return f"{row_reader(points)}\n\n{body}\n{ending}"
