"""A perceptron learns which side of a line each point is on."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from nn_core import perceptron, randomness
from nn_core.data import Array, Data, Table, datasets
from nn_core.data.separable import separable
from nn_core.errors import InputError
from nn_core.experiments.points import Points, PointSettings, make_points, source, suggest_split
from nn_core.experiments.row_script import row_reader
from nn_core.experiments.standards import comparison
from nn_core.runs.diagnosis import Cause, Diagnosis, Earlier, Remedy
from nn_core.runs.experiment import Experiment, Measures, State
from nn_core.runs.settings import constant

EVERY_ROW = slice(None)
FEW_WRONG = 0.05  # a share of the points: a line that misses fewer needs no advice


class LineSettings(PointSettings):
    learning_constant: float = constant(
        0.001, "How far a mistake moves the weights.", 1e-6, 100, live=True
    )
    classes: tuple[str, ...] = constant(
        (), "The two classes to tell apart.", group=None, picks_data=True
    )


class ClassesNeededError(InputError):
    """The data has more than two classes, and a person must pick a pair."""

    def __init__(self, table: Table) -> None:
        self.classes = table.classes
        super().__init__(
            f"A perceptron tells two classes apart, and {table.name} has {len(table.classes)} "
            f"({', '.join(table.classes[:12])}): which two? Name them with --classes A B."
        )


class Line(Experiment[LineSettings]):
    name = "perceptron"
    settings_type = LineSettings
    error_name = "mistakes"
    rule = "no training point is on the wrong side"
    limit = 200_000

    @classmethod
    def suggest(cls, values: Mapping[str, Any], data: Data) -> dict[str, Any]:
        few_points = data is not None or values.get("data") in datasets.GATES
        return suggest_split(values, data) | ({"learning_constant": 0.01} if few_points else {})

    def start(self) -> State:
        table = source(self.settings, self.data)
        self.examples = len(table.inputs)
        pair = two_classes(table, self.settings.classes)
        self.own_table = self.data if pair is table else pair  # unless it is a whole built-in set
        self.points = make_points(pair, self.settings, self.data_edits)
        self.inputs, self.desired = _examples(self.points)
        self.stack_size = max(1, 500_000 // len(self.inputs))
        self.footprint = 8 * len(self.seeds) * (4 * self.inputs.shape[1] + 16)
        weights = 2 * randomness.uniform(self.seeds, "weights", 0, self.inputs.shape[1]) - 1
        return {
            "weights": weights,
            # The latest update, kept so that its arithmetic can be shown.
            "before": weights.copy(),
            "point": np.zeros_like(weights),
            "update": np.zeros((len(weights), 3)),  # its step, desired answer and constant
        }

    @property
    def weights(self) -> Array:
        return self.state["weights"]

    @property
    def next_row(self) -> int:
        """Points are taken in turn."""
        return self.steps % self.points.trained

    def step(self) -> None:
        state, rate = self.state, self.settings.learning_constant
        point, desired = self.inputs[self.next_row], self.desired[self.next_row]
        wrong = perceptron.guess(state["weights"], point[None])[:, 0] != desired
        if np.count_nonzero(wrong):
            state["before"][wrong], state["point"][wrong] = state["weights"][wrong], point
            state["update"][wrong] = self.steps + 1, desired, rate
            state["weights"][:] = perceptron.learn(state["weights"], point, desired, rate)

    def mistakes(self, rows: Array | slice = EVERY_ROW) -> Array:
        """(starts, rows): True where a point is on the wrong side."""
        return perceptron.guess(self.state["weights"], self.inputs[rows]) != self.desired[rows]

    def measure(self) -> Measures:
        wrong, trained = self.mistakes(), self.points.trained
        count = wrong[:, :trained].sum(axis=1)
        measures = {"error": count, "accuracy": 1 - count / trained, "solved": count == 0}
        if tested := wrong.shape[1] - trained:
            missed = wrong[:, trained:].sum(axis=1)
            measures |= {"test_error": missed, "test_accuracy": 1 - missed / tested}
        return measures

    def comparison(self) -> dict[str, Any]:
        return comparison(self.points, self.predict)

    def causes(self, earlier: Earlier) -> list[str]:
        unsolved = Cause.NO_LINE if _separable(self.points) is False else Cause.LEARNING
        return [Cause.SOLVED if done else unsolved for done in self.measure()["solved"]]

    def diagnose(self, earlier: Earlier) -> Diagnosis:
        wrong, total = int(self.measure()["error"][0]), self.points.trained
        cut = "line" if self.inputs.shape[1] == 3 else "flat cut"
        points = f"{total:,} {'training ' * (total < len(self.inputs))}points"
        now = f"{wrong:,} of {points} {'is' if wrong == 1 else 'are'} on the wrong side"
        cause, remedy, rate = self.causes(earlier)[0], None, self.settings.learning_constant
        finding = f"Learning: {now}. Each mistake pulls the {cut} towards putting that point right."
        if cause == Cause.SOLVED:
            finding = (
                f"Solved: all {points} are on the right side, so the weights stay as they are."
            )
        elif cause == Cause.NO_LINE:
            finding = f"No {cut} can separate these classes, so it never settles: {now}."
            if not self.data and self.settings.noise and self.settings.data in ("line", "blobs"):
                finding += " The noise has given some points the wrong label."
            elif wrong > FEW_WRONG * total:
                words = "A net with a hidden layer can bend the boundary."
                changes = {"hidden": (4,)} if self.points.table.form == "gate" else {}
                remedy = Remedy(words, changes, experiment="xor")
        elif self.steps - earlier.step > 10 * total and wrong >= 0.9 * earlier.error[0]:
            cause, size = Cause.PLATEAU, float(np.linalg.norm(self.weights[0]))
            finding = f"Not there yet: {now}. Mending one point can spoil another."
            if wrong > FEW_WRONG * total and rate < 1e-3 * size:
                larger = min(100, float(f"{size / 200:.1g}"))
                finding = f"Slow: {now}, and each mistake hardly moves the {cut}."
                words = f"Raise the learning constant to {larger:g}."
                remedy = Remedy(words, {"learning_constant": larger})
        return Diagnosis.of(cause, finding, remedy, error=wrong)

    def own_weights(self) -> Array:
        """The first start's weights and bias, for inputs in the data's own units."""
        *weights, bias = self.state["weights"][0]
        unscaled = np.array(weights) / self.points.scale
        return np.append(unscaled, bias - unscaled @ self.points.centre)

    def outputs(self, inputs: Array, starts: slice = slice(1)) -> Array:
        """Answers for inputs in the data's own units: (starts, rows, 1), 0 or 1."""
        answers = perceptron.guess(
            self.state["weights"][starts], _biased(self.points.scaled(inputs))
        )
        return (answers[..., None] + 1) / 2

    def predict(self, inputs: Array) -> list[Any]:
        return [self.points.table.classes[int(side)] for side in self.outputs(inputs)[0, :, 0]]

    def script(self) -> str:
        *weights, bias = self.own_weights().tolist()
        table = self.points.table
        return (
            f"{row_reader(self.points)}\n\n"
            f"FEATURES = {table.features!r}\nCLASSES = {table.classes!r}\n"
            f"WEIGHTS = np.array({weights!r})\nBIAS = {bias!r}\n\n\n"
            "def predict(rows):\n"
            '    """One class for each row of COLUMNS."""\n'
            "    sums = inputs_of(rows) @ WEIGHTS + BIAS\n"
            "    return [CLASSES[int(total >= 0)] for total in sums]\n"
        )

    def arrays(self) -> dict[str, Array]:
        weights = self.own_weights()
        classes = np.array(self.points.table.classes)
        return {"weights": weights[:-1], "bias": weights[-1:], "classes": classes}


@lru_cache(maxsize=2)
def two_classes(table: Table, names: tuple[str, ...]) -> Table:
    """The rows of the two classes named. A built-in surface is cut at height zero."""
    if table.form == "square" and not table.classes:
        return replace(table, targets=(table.targets >= 0).astype(int), classes=("low", "high"))
    if not table.classes:
        raise InputError(
            f"A perceptron needs two classes, and {table.label} in {table.name} is a quantity: "
            "pick another column with --label, or use the xor sketch."
        )
    if not names and len(table.classes) == 2:
        return table
    if not names and table.form == "measurements":
        raise ClassesNeededError(table)
    spelling = {name.casefold(): name for name in table.classes}
    names = tuple(spelling.get(name.casefold(), name) for name in names) or table.classes[:2]
    if len(names) != 2 or len(set(names) & set(table.classes)) != 2:
        raise InputError(f"--classes takes two of: {', '.join(table.classes[:12])}.")
    first, second = (table.targets == table.classes.index(name) for name in names)
    kept = first | second
    return replace(table.take(kept), targets=second[kept].astype(int), classes=names)


def _biased(inputs: Array) -> Array:
    return np.column_stack([inputs, np.ones(len(inputs))])


@lru_cache(maxsize=2)
def _examples(points: Points) -> tuple[Array, Array]:
    return _biased(points.inputs), 2.0 * points.table.targets - 1


@lru_cache(maxsize=2)
def _separable(points: Points) -> bool | None:
    inputs, desired = _examples(points)
    return separable(inputs[: points.trained], desired[: points.trained])
