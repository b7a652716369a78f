"""The constants of the letters sketch. The defaults are the post's method."""

from collections.abc import Mapping
from typing import Any, Literal

from nn_core.data import Data, Glyphs
from nn_core.experiments.letters.alphabet import is_ascii
from nn_core.runs.settings import constant, seed_constant
from nn_core.trainers.settings import TrainerSettings, with_default

FOR_LARGER_FILES = {
    "output_code": "one-per-letter",
    "hidden": 0,
    "error_measure": "logistic",
    "mutation_size": 0.1,
    "fall_generations": 400,
}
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
        choices=("a-e", "a-z", "0-9", "ascii"), picks_data=True,
    )
    test_noise: int = constant(
        0, "Spoils the letters shown, never those trained on: pixels flipped, or a strength.",
        0, 20, live=True, step=1, shows_only=True,
    )
    noise_kind: NoiseKind = constant(
        "flips", "How the test noise spoils a letter.", live=True, group="Noise", shows_only=True
    )
    training_noise: float = constant(
        0.0, "The share of pixels flipped in the fresh copies that each step learns from.",
        0, 0.5, live=True, step=0.02, group="Noise",
    )

    error_measure: Literal["wrong-bits", "squared", "hinge", "logistic"] = constant(
        "wrong-bits", "How a net is scored. All but wrong-bits reward coming closer.",
        live=True, group="Evolution", applies=lambda settings: settings.evolves,
    )

    hidden: int = constant(
        10, "Hidden tanh units. With 0, the outputs read the pixels, as +1 and -1, and a bias.",
        0, 512, group="Network", label="Hidden units",
    )
    hidden_layer: Literal["fixed", "evolves"] = constant(
        "fixed", "All nets share one fixed random hidden layer, or each net's own is trained too.",
        group="Network", applies=lambda settings: settings.hidden > 0,
    )
    output_code: Literal["ascii-bits", "one-per-letter"] = constant(
        "ascii-bits", "Seven outputs spell the ASCII code, or the strongest of one a letter wins.",
        group="Network",
    )

    data: str = constant("font", "A letters file, folder or font.", group=None, picks_data=True)
    label: str = constant("", "The column of a pixel table that holds the labels.", group=None)
    grid: tuple[int, ...] = constant((), "The width and height of a pixel table.", group=None)
    font_size: int = constant(12, "The size in pixels for a TTF or OTF font.", 4, 64, group=None)
    # fmt: on

    @property
    def spells_bits(self) -> bool:
        return self.output_code == "ascii-bits"

    @property
    def hidden_learns(self) -> bool:
        return self.hidden > 0 and self.hidden_layer == "evolves"

    @property
    def settles_at(self) -> int:
        """The first step that may count as solved."""
        return self.fall_generations if self.training_noise and self.evolves else 0


def suggest(values: Mapping[str, Any], data: Data) -> dict[str, Any]:
    suited = {"hidden_layer": "evolves"} if values.get("trainer") == "backprop" else {}
    if not isinstance(data, Glyphs) or data.is_font:
        return suited
    # The post's ten hidden units can be relied on for about five glyphs.
    post_will_do = len(data.labels) <= 5 and all(map(is_ascii, data.labels))
    if post_will_do or values.get("output_code") == "ascii-bits":
        return suited | {"letters": "all"}
    return suited | {"letters": "all"} | FOR_LARGER_FILES
