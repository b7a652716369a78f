"""The constants of the letters sketch. The defaults are the post's method."""

from typing import Literal

from nn_core.runs.settings import Settings, constant, seed_constant

NoiseKind = Literal["flips", "gaussian", "blur", "shift"]


# fmt: off
class LettersSettings(Settings):
    seed: int = seed_constant(2442)  # most are solved in a generation or two: too fast to watch
    mutation_size: float = constant(
        0.3, "The standard deviation of the change to each weight of a clone.", 0.001, 10, live=True
    )
    selection: Literal["per-bit", "joint"] = constant(
        "per-bit", "Evolve a population for each output, or one population of whole nets."
    )
    letters: str = constant(
        "a-e", "What to learn: ranges such as a-z, ascii, all, any string, or words,with,commas.",
        choices=("a-e", "a-z", "0-9", "ascii"),
    )
    test_noise: int = constant(
        0, "Spoils the letters shown, never those trained on: pixels flipped, or a strength.",
        0, 20, live=True, step=1,
    )
    noise_kind: NoiseKind = constant(
        "flips", "How the test noise spoils a letter.", live=True, group="Noise"
    )
    training_noise: float = constant(
        0.0, "The share of pixels flipped in the fresh copies that each generation is scored on.",
        0, 0.5, live=True, step=0.02, group="Noise",
    )

    survivors: float = constant(
        0.1, "The share of each population that survives to be cloned.", 0.01, 0.9,
        live=True, group="Evolution",
    )
    population: int = constant(100, "How many nets a population has.", 2, 2000, group="Evolution")
    error_measure: Literal["wrong-bits", "squared", "hinge", "logistic"] = constant(
        "wrong-bits", "How a net is scored. All but wrong-bits reward coming closer.",
        live=True, group="Evolution",
    )
    fall_generations: int = constant(
        0, "Over how many generations the mutation size falls to its final size; 0 for no fall.",
        0, 10_000, live=True, step=50, group="Evolution", label="Size falls over",
    )
    final_mutation_size: float = constant(
        0.005, "The mutation size once it has finished falling.", 0.0001, 10, live=True,
        group="Evolution", applies=lambda settings: settings.fall_generations > 0,
        label="Final size",
    )

    hidden: int = constant(
        10, "Hidden tanh units. With 0, the outputs read the pixels, as +1 and -1, and a bias.",
        0, 512, group="Network", label="Hidden units",
    )
    hidden_layer: Literal["fixed", "evolves"] = constant(
        "fixed", "All nets share one fixed random hidden layer, or each evolves its own.",
        group="Network", applies=lambda settings: settings.hidden > 0,
    )
    output_code: Literal["ascii-bits", "one-per-letter"] = constant(
        "ascii-bits", "Seven outputs spell the ASCII code, or the strongest of one a letter wins.",
        group="Network",
    )

    data: str = constant("font", "A letters file, folder or font.", group=None)
    label: str = constant("", "The column of a pixel table that holds the labels.", group=None)
    grid: tuple[int, ...] = constant((), "The width and height of a pixel table.", group=None)
    font_size: int = constant(12, "The size in pixels for a TTF or OTF font.", 4, 64, group=None)
    # fmt: on

    @property
    def spells_bits(self) -> bool:
        return self.output_code == "ascii-bits"

    @property
    def hidden_evolves(self) -> bool:
        return self.hidden > 0 and self.hidden_layer == "evolves"

    @property
    def settles_at(self) -> int:
        """The first generation that may count as solved."""
        return self.fall_generations if self.training_noise else 0

    def mutation_size_at(self, generation: int) -> float:
        """The size falls by the same factor in every generation, and then stays."""
        fallen = min(1, generation / self.fall_generations) if self.fall_generations else 0
        return self.mutation_size * (self.final_mutation_size / self.mutation_size) ** fallen
