"""One evolver for every combination of constants."""

from collections.abc import Iterator
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from nn_core import evolution
from nn_core.data import Array
from nn_core.errors import require_memory
from nn_core.experiments.letters import diagnosis, portraits
from nn_core.experiments.letters.nets import Design
from nn_core.experiments.letters.reader import Reader, random_bytes
from nn_core.experiments.letters.roster import Roster
from nn_core.experiments.letters.script import write_script
from nn_core.randomness import Blocks
from nn_core.runs.experiment import Diagnosis, Earlier, Measures, State

# Costs are rough nanoseconds, worked out from sizes so that no result depends on a clock.
PIECE_COST = 1_000_000
TRAINING_COST = 12_000_000_000
BLOCK_WEIGHTS = 150_000  # mutations drawn at once: few enough to stay in the processor's cache


class Preview(NamedTuple):
    """What the next generation will do."""

    parents: Array  # (population,) the rank of the net whose copy fills each place
    errors: Array  # (populations, population) place by place, after mutation
    order: Array  # (populations, population) those places, best first


class Piece(NamedTuple):
    """A share of a generation's work: whole populations, or part of one."""

    populations: slice
    places: slice
    first: int  # how many of a start's weights come before it
    shape: tuple[int, ...]


class Letters(Reader):
    """`state["weights"]` is (starts, populations, individuals, weights), best first."""

    step_name = "generation"

    def first_state(self) -> State:
        settings, outputs = self.settings, self.targets.shape[1]
        populations = 1 if settings.selection == "joint" else outputs
        own_hidden = settings.hidden if settings.hidden_evolves else 0
        self.design = Design(self.feature_count, own_hidden, outputs // populations)
        self.shape = (len(self.seeds), populations, settings.population, self.design.size)
        share = round(settings.survivors * settings.population)
        self.survivor_count = min(max(1, share), settings.population - 1)
        self.work = settings.population * outputs * self.batch
        self._plan()
        self._parents = evolution.choose_parents(settings.population, self.survivor_count)
        self._blocks = Blocks(
            lambda first, count: self._draw(self._pieces[0], first, count),
            BLOCK_WEIGHTS // prod(self.shape),
        )

        self.state = {
            "weights": np.empty(self.shape, np.float32),
            "errors": np.empty(self.shape[:3], np.float32),
        }
        for piece in self._pieces:
            drawn = self.random_weights("weights", piece.first, prod(piece.shape[1:]))
            self.state["weights"][:, piece.populations, piece.places] = drawn.reshape(piece.shape)
        questions = self.design.outputs * self.batch
        self._roster = Roster(self.state["weights"], self.survivor_count, questions)
        self._breeding: Iterator[bool] | None = self._breed(0)
        self.step()
        return self.state

    def _plan(self) -> None:
        """Check the memory, set the limits, and cut a generation into pieces."""
        (starts, populations, individuals, size), design = self.shape, self.design
        neurons = design.outputs + design.own_hidden
        net_cost = 2 * size + self.batch * (3 * neurons + size // 40)
        cost = populations * individuals * net_cost
        shown = len(self.watched) * (self.feature_count + populations * neurons)
        self.footprint = starts * (12 * prod(self.shape[1:]) + 8 * shown) + 8 * BLOCK_WEIGHTS
        merged = 4 * populations**2 * design.own_hidden
        require_memory(
            self.footprint + merged, "use a smaller population, or fewer letters or hidden units"
        )
        self.stack_size = max(1, PIECE_COST // cost)
        self.limit = max(min(2000, TRAINING_COST // cost), self.settings.settles_at, 1)

        nets = max(1, PIECE_COST // net_cost)
        across, along = max(1, nets // individuals), min(nets, individuals)
        self._pieces = [
            Piece(
                slice(group, group + across),
                slice(place, place + along),
                (group * individuals + place) * size,
                (starts, min(across, populations - group), min(along, individuals - place), size),
            )
            for group in range(0, populations, across)
            for place in range(0, individuals, along)
        ]

    def _draw(self, piece: Piece, generation: int, count: int) -> list[Array]:
        """A piece's mutations. Only a piece that is a whole generation can draw several."""
        first = generation * prod(self.shape[1:]) + piece.first
        draws = random_bytes(self.seeds, "mutations", first, count * prod(piece.shape[1:]))
        draws = draws.reshape(len(self.seeds), count, -1).swapaxes(0, 1)
        size_at, generations = self.settings.mutation_size_at, range(generation, generation + count)
        if size_at(generations[0]) == size_at(generations[-1]):  # one size serves them all
            generations = generations[:1]
        sizes = np.array([size_at(each) for each in generations], np.float32)
        changes = evolution.mutations(draws, sizes[:, None, None])
        return list(changes.reshape(count, *piece.shape))

    def _breed(self, generation: int) -> Iterator[bool]:
        """Make and score a generation, pausing after each piece. Generation 0 is only scored."""
        weights, pieces, scores = self.state["weights"], self._pieces, []
        shown, targets = self.lesson(generation)
        asked = self._by_population(targets) if self.lessons_vary else self._clean_targets
        rivals = self._rivals(shown)
        children = np.empty_like(weights) if len(pieces) > 1 else None
        for piece in pieces:
            populations, places = piece.populations, piece.places
            if generation:
                if children is None:
                    nets = self._roster.clones()
                    changes = self._blocks[generation - 1]
                else:
                    nets = evolution.clone(weights[:, populations], self._parents[places])
                    changes = self._draw(piece, generation - 1, 1)[0]
                evolution.mutate(nets, changes, max(0, self.survivor_count - places.start))
            else:
                nets = weights[:, populations, places].copy()
            sums = self.design.sums(nets, shown)
            if rivals is not None:
                sums -= rivals[:, populations]
            scores.append(evolution.score(sums, asked[:, populations], self.settings.error_measure))
            if children is not None:
                children[:, populations, places] = nets
                yield False
        if children is None:
            self._children, self._scores = nets, scores[0]
        else:
            joined = np.hstack([part.reshape(len(weights), -1) for part in scores])
            self._children, self._scores = children, joined.reshape(self.shape[:3])

    def _by_population(self, targets: Array) -> Array:
        """(examples, outputs) targets, laid out as `Design.sums` lays out its answers."""
        return np.ascontiguousarray(targets.T).reshape(1, self.shape[1], -1, 1)

    @cached_property
    def _clean_targets(self) -> Array:
        targets = self._by_population(self.clean[1])
        # Equal shapes compare fastest. Only for counts: other errors would add up in another order.
        if len(self._pieces) == 1 and self.settings.error_measure == "wrong-bits":
            return targets.repeat(self.shape[2], -1)
        return targets

    def _rivals(self, shown: Array) -> Array | None:
        """What each letter's net must beat: a soft maximum of the other letters' champions.

        The strongest output wins, so being above zero matters less than being above the rest.
        """
        if self.settings.error_measure != "logistic" or self.settings.spells_bits:
            return None
        if self.shape[1] == 1:
            return None
        sums = self.sums(shown).mT.astype(np.float64, order="C")  # (starts, letters, examples)
        top = sums.max(axis=1, keepdims=True)
        strengths = np.exp(sums - top)
        others = np.maximum(strengths.sum(axis=1, keepdims=True) - strengths, 1e-15)
        return (top + np.log(others)).astype(np.float32)[..., None]

    def prepare(self) -> bool:
        self._breeding = self._breeding or self._breed(self.steps + 1)
        return next(self._breeding, True)

    def step(self) -> None:
        while not self.prepare():
            pass
        rows = self._roster.ranked_rows(self._scores)
        self._children.reshape(-1, self.shape[3]).take(rows, 0, self.state["weights"], "clip")
        self.state["errors"][...] = self._scores.take(rows)
        self._breeding = None

    def restore(self, steps: int, state: State) -> None:
        super().restore(steps, state)
        self._breeding = None

    def sums(self, shown: Array) -> Array:
        return self.design.merged_sums(self.state["weights"][:, :, 0], shown)

    def measure(self) -> Measures:
        measures = super().measure()
        # Scoring everybody again is only affordable where a generation is small.
        if self.settings.spells_bits and len(self._pieces) == 1:
            sums = self.design.sums(self.state["weights"], self.clean[0])
            wrong = evolution.score(sums, self._clean_targets, "wrong-bits").sum(axis=(1, 2))
            measures["average"] = wrong * (len(self.pixels) / len(self.watched) / self.shape[2])
        if self.settings.training_noise:  # on the next generation's copies, which none has seen
            shown, targets = self.lesson(self.steps + 1)
            sums = self.sums(shown)
            wrong = evolution.wrong_bits(sums, targets).sum(axis=2)
            if not self.settings.spells_bits:
                wrong = sums.argmax(axis=2) != targets.argmax(axis=1)
            measures["noisy_error"] = wrong.mean(axis=1) * len(self.pixels)
        return measures

    def causes(self, earlier: Earlier) -> list[str]:
        return diagnosis.causes(self, earlier)

    def diagnose(self, earlier: Earlier) -> Diagnosis:
        return diagnosis.diagnose(self, earlier)

    # The rest shows the first start.

    @property
    def errors(self) -> Array:
        """(populations, population): the scores that the latest selection went by, best first."""
        return self.state["errors"][0]

    @property
    def current_mutation_size(self) -> float:
        return self.settings.mutation_size_at(self.steps)

    def preview(self) -> Preview:
        while not self.prepare():
            pass
        errors = self._scores[0].astype(np.float32)
        return Preview(self._parents, errors, evolution.select(errors))

    def individual(self, population_index: int, rank: int) -> tuple[Array, Array]:
        """A net's weights, one row a neuron, and its (labels, its outputs) sums on `templates`.

        Hidden units of its own come first, each a row of its pixels' weights followed by its
        weights to the outputs.
        """
        net = self.state["weights"][:1, population_index, None, rank]
        shown = self.features(self.templates.reshape(len(self.labels), -1))[:1]
        hidden, output = self.design.layers(net[0, 0])
        weights = np.hstack([hidden, output.T]) if len(hidden) else output.copy()
        return weights, self.design.merged_sums(net, shown)[0]

    def leanings(self, rank: int = 0) -> Array:
        """(outputs, height, width): each pixel's pull on each output, were tanh a straight line."""
        hidden, output = self.design.layers(self.state["weights"][0, :, rank])
        if self.settings.hidden:
            output = output @ (hidden if self.fixed is None else self.fixed[0])
        return output[..., : self.pixels.shape[1]].reshape(-1, *self.templates.shape[1:]).copy()

    def portraits(self) -> Array:
        """(labels, height, width) from 0 to 1, for one net a letter."""
        return portraits.develop(self.leanings(), self.templates)

    def arrays(self) -> dict[str, Array]:
        hidden, output = self.design.merge(self.state["weights"][0, :, 0])
        if self.settings.hidden:
            layers = {"hidden": hidden if self.fixed is None else self.fixed[0], "output": output}
        else:
            layers = {"output": output[:, :-1], "bias": output[:, -1]}
        copies = {name: layer.copy() for name, layer in layers.items()}
        return copies | {"labels": np.array(self.labels), "ink": np.array(self.glyphs.ink)}

    def script(self) -> str:
        return write_script(self.arrays(), self.settings.spells_bits)
