"""The constants of the XOR sketch, and the values that suit other data."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import field_validator

from nn_core.data import Data, Table, datasets
from nn_core.experiments.points import (
    FEWEST_TO_SPLIT,
    PointSettings,
    data_constant,
    make_points,
    suggest_split,
)
from nn_core.experiments.standards import noisiness
from nn_core.runs.settings import constant
from nn_core.trainers.settings import TrainerSettings, backprop_constant, with_default

MOST_LAYERS, MOST_NEURONS = 6, 32


class XorSettings(TrainerSettings, PointSettings):
    data: str = data_constant("xor")
    learning_constant: float = with_default("learning_constant", 0.5)
    mutation_size: float = with_default("mutation_size", 3.0)
    hidden: tuple[int, ...] = constant(
        (2,), "The neurons in each hidden layer, or 0 for none.", 1, MOST_NEURONS,
        step=1, label="Hidden neurons", most_layers=MOST_LAYERS,
    )  # fmt: skip
    activation: Literal["sigmoid", "tanh", "relu", "linear"] = constant(
        "sigmoid", "What a hidden neuron does to its weighted sum.",
        live=True, group="Network", applies=lambda settings: bool(settings.hidden),
    )  # fmt: skip
    weight_range: float = constant(
        1.0, "Weights start at random between minus this and plus this.", 0, 100,
        group="Network", per_net=True,
    )  # fmt: skip
    loss: Literal["squared", "cross-entropy"] = constant(
        "squared", "What learning makes smaller. A numeric target always uses squared.",
        live=True, group="Network",
        applies=lambda settings: settings.data not in datasets.SURFACES,
    )  # fmt: skip
    update_order: Literal["textbook", "output-first"] = backprop_constant(
        "textbook", "Output-first sends the error back through weights that it has just changed.",
        applies=lambda settings: bool(settings.hidden),
    )  # fmt: skip
    restarts: bool = backprop_constant(
        False, "Draw fresh weights when progress stalls, until solved."
    )
    patience: int = backprop_constant(
        8000, "Restart when this many steps take less than a tenth off the error.", 1, 1_000_000,
        applies=lambda settings: settings.restarts,
    )  # fmt: skip
    every_class: bool = constant(
        False, "Solved needs each class to be learnt, however rare. On for tables.", group=None
    )
    centred: bool = constant(
        False, "Feed a gate's inputs as -1 and +1, not 0 and 1.",
        live=True, group="Data", applies=lambda settings: settings.data in datasets.GATES,
    )  # fmt: skip
    squares: bool = constant(False, "Add each input's square as an input.", group="Data")
    product: bool = constant(False, "Add the product of the first two inputs.", group="Data")
    sines: bool = constant(False, "Add the sine of three times each input.", group="Data")

    @field_validator("hidden")
    @classmethod
    def _check_hidden(cls, hidden: tuple[int, ...]) -> tuple[int, ...]:
        if hidden == (0,):
            return ()
        if len(hidden) > MOST_LAYERS or not all(1 <= size <= MOST_NEURONS for size in hidden):
            raise ValueError(
                f"hidden cannot be {' '.join(map(str, hidden)):.40}: give up to {MOST_LAYERS} "
                f"layers of 1 to {MOST_NEURONS} neurons each, or 0 for none."
            )
        return hidden


def suggest(values: Mapping[str, Any], data: Data) -> dict[str, Any]:
    """The plain 2-2-1 net is too small and too slow for anything but a gate."""
    name = values.get("data", "xor")
    if data is None and name in tuple(datasets.GATES):
        return {}
    suited = {
        "hidden": (8,),
        "activation": "tanh",
        "loss": "cross-entropy",
        "optimiser": "adam",
        "learning_constant": 0.003,
        "batch_size": 16,
        "mutation_size": 0.1,
    }
    if isinstance(data, Table):
        suited |= _for_table(values, data)
    elif name in ("spiral", "hills"):
        suited |= {"hidden": (12, 12, 12), "learning_constant": 0.005, "batch_size": 32}
    return suited | suggest_split(values, data)


def _for_table(values: Mapping[str, Any], table: Table) -> dict[str, Any]:
    """A net with room to spare, and a penalty that keeps it from learning the noise."""
    split = {name: values[name] for name in ("test_share", "data_seed") if name in values}
    split = suggest_split(values, table) | split
    points = make_points(table, PointSettings.of(split), ())
    suited: dict[str, Any] = {
        "data": table.name,  # or the table would be taken for a gate, which has no test
        "every_class": bool(table.classes),
        "batch_size": 128,
        # Sums of many inputs must start small, or the neurons begin saturated.
        "weight_range": float(f"{min(0.5, len(table.sources) ** -0.5):.1g}"),
    }
    noise = noisiness(points) if len(table.inputs) >= FEWEST_TO_SPLIT else 0
    if table.classes:
        layers = 1 if points.trained < 3000 else 2
        suited |= {"hidden": (MOST_NEURONS,) * layers, "activation": "relu"}
    else:
        suited |= {"hidden": (16, 16), "loss": "squared"}
    # These suit the well-known teaching tables, and more rows need less of a penalty.
    strength = 5 * noise if table.classes else 5 * noise**2
    return suited | {"l2": float(f"{(0.02 + strength) / points.trained:.2g}")}
