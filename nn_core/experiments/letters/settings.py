"""The constants of the letters sketch. The defaults follow a blog post: see docs/letters.md."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from pydantic import field_validator

from nn_core.data import Data, Glyphs
from nn_core.runs.settings import constant, seed_constant
from nn_core.trainers.settings import TrainerSettings, backprop_constant, with_default

# One net a letter, straight on the pixels: what evolution does best with.
NET_A_LETTER = {
    "output_code": "one-per-letter",
    "hidden": 0,
    "error_measure": "logistic",
    "mutation_size": 0.1,
    "fall_generations": 400,
}
DEEP_NET = {"relu_layers": (96, 48), "learning_constant": 0.006, "l2": 0.0005}
# A person who gives one of these means to evolve.
OF_EVOLUTION = {
    *("selection", "error_measure", "population", "survivors", "hidden_layer"),
    *("mutation_size", "final_mutation_size", "fall_generations"),
}
MOST_LAYERS = 4
NoiseKind = Literal["flips", "gaussian", "blur", "shift"]


# fmt: off
class LettersSettings(TrainerSettings):
    seed: int = seed_constant(2442)  # most are solved in a generation or two: too fast to watch
    trainer: Literal["backprop", "evolution"] = with_default("trainer", "evolution")
    mutation_size: float = with_default("mutation_size", 0.3)
    learning_constant: float = with_default("learning_constant", 0.1)
    optimiser: Literal["plain", "momentum", "adam"] = with_default("optimiser", "adam")
    batch_size: int = with_default("batch_size", 128)
    selection: Literal["per-bit", "joint"] = constant(
        "per-bit", "Evolve a population for each output, or one population of whole nets.",
        applies=lambda settings: settings.evolves,
    )
    letters: str = constant(
        "a-e", "What to learn: ranges such as a-z, ascii, all, any string, or words,with,commas.",
        choices=("a-e", "a-z", "A-Z", "0-9", "ascii"), picks_data=True,
    )
    test_noise: int = constant(
        0, "Spoils the letters shown, never those trained on: pixels flipped, or a strength.",
        0, 20, live=True, step=1, shows_only=True,
    )
    messiness: float = constant(
        0.0, "How much each copy to learn from is bent and slanted. 1 is everyday handwriting.",
        0, 3, live=True, step=0.1, group="Noise",
    )
    noise_kind: NoiseKind = constant(
        "flips", "How the test noise spoils a letter.", live=True, group="Noise", shows_only=True
    )
    training_noise: float = constant(
        0.0, "The share of pixels flipped in the fresh copies that each step learns from.",
        0, 0.5, live=True, step=0.02, group="Noise",
    )
    fall_steps: int = backprop_constant(
        0, "Over how many steps the learning constant falls to a twentieth; 0 for no fall.",
        0, 100_000, step=250, label="Constant falls over",
    )
    error_measure: Literal["wrong-bits", "squared", "hinge", "logistic"] = constant(
        "wrong-bits", "How a net is scored. All but wrong-bits reward coming closer.",
        live=True, group="Evolution", applies=lambda settings: settings.evolves,
    )

    relu_layers: tuple[int, ...] = constant(
        (), "The sizes of hidden ReLU layers, which have biases. They take the tanh units' place.",
        0, 512, most_layers=MOST_LAYERS, group="Network", label="ReLU neurons",
        applies=lambda settings: not settings.evolves,
    )
    hidden: int = constant(
        10, "Hidden tanh units. With 0, the outputs read the pixels, as +1 and -1, and a bias.",
        0, 512, group="Network", label="Hidden units",
        applies=lambda settings: not settings.is_deep,
    )
    hidden_layer: Literal["fixed", "evolves"] = constant(
        "fixed", "All nets share one fixed random hidden layer, or each net's own is trained too.",
        group="Network", applies=lambda settings: settings.tanh_units > 0,
    )
    output_code: Literal["ascii-bits", "one-per-letter"] = constant(
        "ascii-bits", "Seven outputs spell the ASCII code, or the strongest of one a letter wins.",
        group="Network",
    )

    data: str = constant(
        "font", "A letters file, folder or font; or font or handwriting, which are built in.",
        choices=("font", "handwriting"), group="Data", picks_data=True,
    )
    test_share: float = constant(
        0.0, "The share of each letter's examples that is kept out of training, to test on.",
        0, 0.5, group=None,
    )
    label: str = constant("", "The column of a pixel table that holds the labels.", group=None)
    grid: tuple[int, ...] = constant((), "The width and height of unfitted pixels.", group=None)
    font_size: int = constant(12, "The size in pixels for a TTF or OTF font.", 4, 64, group=None)
    # fmt: on

    @field_validator("relu_layers")
    @classmethod
    def _check_layers(cls, sizes: tuple[int, ...]) -> tuple[int, ...]:
        sizes = tuple(size for size in sizes if size)
        if len(sizes) > MOST_LAYERS:
            raise ValueError(f"A net has at most {MOST_LAYERS} ReLU layers: give fewer sizes.")
        return sizes

    @property
    def spells_bits(self) -> bool:
        return self.output_code == "ascii-bits"

    @property
    def is_deep(self) -> bool:
        return bool(self.relu_layers) and not self.evolves

    @property
    def tanh_units(self) -> int:
        return 0 if self.is_deep else self.hidden

    @property
    def hidden_learns(self) -> bool:
        return self.is_deep or (self.hidden > 0 and self.hidden_layer == "evolves")

    @property
    def settles_at(self) -> int:
        """The first step that may count as solved."""
        if not self.evolves:
            return self.fall_steps
        return self.fall_generations if self.training_noise or self.messiness else 0

    def at_step(self, step: int) -> Self:
        """The learning constant falls by the same amount in every step, and then stays."""
        if not self.fall_steps:
            return self
        left = 1 - 0.95 * min(1, step / self.fall_steps)
        return self.model_copy(update={"learning_constant": left * self.learning_constant})


def suggest(values: Mapping[str, Any], data: Data) -> dict[str, Any]:
    """Seven evolved bits for the 5x7 font. Other letters get what reads new examples best."""
    suited: dict[str, Any] = {}
    if values.get("trainer") == "backprop":
        suited["hidden_layer"] = "evolves"
    if not isinstance(data, Glyphs) or (data.is_font and not data.strokes):
        return suited
    suited["letters"] = "0-9" if data.strokes else "all"
    if not data.is_font:
        suited["test_share"] = 0.2
    if values.get("output_code") == "ascii-bits":
        return suited

    suited |= NET_A_LETTER | DEEP_NET
    suited["trainer"] = "evolution" if OF_EVOLUTION & set(values) else "backprop"
    # Enough steps to see each example about 16 times.
    steps = min(max(500, len(data.labels) // 1000 * 125), 7500)
    suited["fall_steps"] = 1500 if data.strokes else steps
    if "hidden" in values:
        suited["relu_layers"] = (values["hidden"],)
    # Ink and paper alone are spoilt by flipping, and greys by bending.
    is_typed = np.isin(data.pixels[:100], (0, 1)).all()
    return suited | ({"training_noise": 0.12} if is_typed else {"messiness": 1.0})
