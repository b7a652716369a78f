"""The constants of backpropagation and of evolution, which XOR and letters share."""

from typing import Any, Literal, Self

from nn_core.runs.settings import Settings, constant


def backprop_constant(default: Any, meaning: str, *limits: float, **options: Any) -> Any:
    """A live constant that the panel shows only under backpropagation."""
    applies = options.pop("applies", lambda settings: True)
    options["applies"] = lambda settings: not settings.evolves and applies(settings)
    return constant(default, meaning, *limits, **{"live": True, "group": "Learning"} | options)


def _evolution(default: Any, meaning: str, *limits: float, **options: Any) -> Any:
    shared = {"live": True, "group": "Evolution", "applies": lambda settings: settings.evolves}
    return constant(default, meaning, *limits, **shared | options)


# fmt: off
class TrainerSettings(Settings):
    learning_constant: float = backprop_constant(
        0.5, "How far each update moves the weights.", 1e-6, 1000, group="", per_net=True
    )
    mutation_size: float = _evolution(
        0.3, "The standard deviation of the change to each weight of a clone.", 0.001, 10, group=""
    )
    trainer: Literal["backprop", "evolution"] = constant(
        "backprop", "Follow the gradient, or keep the best of many mutated clones.",
        group="Learning",
    )
    optimiser: Literal["plain", "momentum", "adam"] = backprop_constant(
        "plain", "How a gradient becomes a change of weights."
    )
    momentum: float = backprop_constant(
        0.9, "The share of each update that carries on into the next.", 0, 0.99, step=0.05,
        per_net=True, applies=lambda settings: settings.optimiser != "plain",
    )
    batch_size: int = backprop_constant(
        1, "The examples in each update; all of them, if there are no more.", 1, 10_000
    )
    l1: float = backprop_constant(
        0.0, "Pulls weights to exactly zero.", 0, 1, label="L1 penalty", per_net=True
    )
    l2: float = backprop_constant(
        0.0, "Keeps weights small.", 0, 1, label="L2 penalty", per_net=True
    )

    survivors: float = _evolution(
        0.1, "The share of each population that survives to be cloned.", 0.01, 0.9
    )
    population: int = _evolution(100, "How many nets a population has.", 2, 2000, live=False)
    fall_generations: int = _evolution(
        0, "Over how many generations the mutation size falls to its final size; 0 for no fall.",
        0, 10_000, step=50, label="Size falls over",
    )
    final_mutation_size: float = _evolution(
        0.005, "The mutation size once it has finished falling.", 0.0001, 10, label="Final size",
        applies=lambda settings: settings.evolves and settings.fall_generations > 0,
    )
    # fmt: on

    @property
    def evolves(self) -> bool:
        return self.trainer == "evolution"

    @property
    def survivor_count(self) -> int:
        return min(max(1, round(self.survivors * self.population)), self.population - 1)

    def at_step(self, step: int) -> Self:
        """The constants that backpropagation uses at a step. A sketch may let some fall."""
        return self

    def mutation_size_at(self, generation: int) -> float:
        """The size falls by the same factor in every generation, and then stays."""
        fallen = min(1, generation / self.fall_generations) if self.fall_generations else 0
        return self.mutation_size * (self.final_mutation_size / self.mutation_size) ** fallen


def with_default(name: str, default: Any) -> Any:
    """One of these constants again, for a sketch that starts it at another value."""
    field = TrainerSettings.model_fields[name]
    options = vars(TrainerSettings.about(name)).copy()
    limits = (options.pop("low"), options.pop("high"))
    return constant(default, str(field.description), *limits, **options)
