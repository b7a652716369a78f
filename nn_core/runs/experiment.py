"""What every experiment provides: start, step, measure and diagnose."""

from collections.abc import Mapping
from math import inf
from time import perf_counter
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from nn_core.data import Array, Data
from nn_core.errors import InputError
from nn_core.runs.diagnosis import Cause, Diagnosis, Earlier
from nn_core.runs.records import Survivors
from nn_core.runs.settings import Settings

State = dict[str, Array]
Measures = dict[str, Any]
Constants = TypeVar("Constants", bound=Settings)


class Edit(NamedTuple):
    """Something a person changed after `step` steps.

    constant: `name` is its field and `value` its new value.
    weight:   `name` is for people, and `value` is (index into the weights, new value), or a
              tuple of each for several weights.
    data:     `name` is add, remove or relabel; the experiment gives `value` its meaning.
    """

    step: int
    kind: Literal["constant", "weight", "data"]
    name: str
    value: Any


class Experiment(Generic[Constants]):
    """One way of learning, for one start or a stack of them. It knows no window, clock or file.

    All that training changes is in `state`, whose arrays have one row a seed and keep their
    shapes. Everything else follows from the constructor's arguments.
    """

    name: ClassVar[str]
    settings_type: ClassVar[type[Settings]]
    step_name = "step"
    error_name = "error"
    rule = "the experiment says so"  # completes "Solved means that ..."
    limit = 100_000  # where training gives up, when no number of steps is asked for
    examples = 0  # how many rows or glyphs were read
    stack_size = 1  # how many starts are best trained in one object
    footprint = 0  # bytes that this object needs while it trains

    def __init__(
        self,
        settings: Constants,
        data: Data,
        seeds: Array,
        data_edits: tuple[Edit, ...] = (),
        survivors: Survivors | None = None,
        blank: bool = False,
    ) -> None:
        """`data_edits` are the edits made to the data so far. Evolution fills in `survivors`.

        A `blank` experiment is about to be restored, so its state need only have the right shapes.
        """
        self.blank = blank
        self.survivors = Survivors(most=0) if survivors is None else survivors
        self.settings, self.data, self.seeds, self.data_edits = settings, data, seeds, data_edits
        self.steps = 0
        self.state = self.start()

    @classmethod
    def suggest(cls, values: Mapping[str, Any], data: Data) -> dict[str, Any]:
        """Defaults that suit the data. The `values` that a person chose override them."""
        return {}

    def start(self) -> State:
        """Make what follows from the settings and data, and return the state at step 0."""
        raise NotImplementedError

    def prepare(self) -> bool:
        """Do a few milliseconds of a slow step ahead, leaving `state` alone. True when ready."""
        return True

    def step(self) -> None:
        """Learn once, changing `state`. The caller then adds one to `steps`."""
        raise NotImplementedError

    def measure(self) -> Measures:
        """`error`, `accuracy`, `solved` and whatever else is worth charting, one a start."""
        raise NotImplementedError

    def are_solved(self) -> Any:
        """`solved` alone, for experiments that can tell it faster than they can `measure`."""
        return self.measure()["solved"]

    def report(self) -> Measures:
        """`measure` on every example, for experiments that chart a sample of large data."""
        return self.measure()

    def comparison(self) -> dict[str, Any]:
        """What a result says besides, to judge its scores by: a baseline, say."""
        return {}

    def causes(self, earlier: Earlier) -> list[str]:
        """For each start: "solved", "learning", or a few words on why it is failing."""
        return [Cause.SOLVED if done else Cause.LEARNING for done in np.ravel(self.are_solved())]

    def diagnose(self, earlier: Earlier) -> Diagnosis:
        """The status sentence of the first start."""
        measures = self.measure()
        now = f"the {self.error_name} is {np.ravel(measures['error'])[0]:.3g}"
        if np.ravel(measures["solved"])[0]:
            return Diagnosis.of(Cause.SOLVED, f"Solved: {now}.")
        return Diagnosis.of(Cause.LEARNING, f"Learning: {now}.")

    def predict(self, inputs: Array) -> list[Any]:
        """The first start's answers for new examples, in the data's own units and labels."""
        raise InputError(f"The {self.name} sketch makes no predictions: give it `predict`.")

    def probabilities(self, inputs: Array) -> dict[str, Array]:
        """How likely each answer is for each new example, where the net can tell."""
        return {}

    def script(self) -> str:
        """The source of a NumPy function `predict` that gives the same answers."""
        raise InputError(f"The {self.name} sketch exports no script: give it `script`.")

    def arrays(self) -> dict[str, Array]:
        """The first start's trained net, by name, for export."""
        return self.state

    @property
    def numbers_a_step(self) -> int:
        """Roughly how many numbers a step works out, for each start."""
        return sum(array.size for array in self.state.values()) // len(self.seeds)

    @property
    def net_name(self) -> str:
        """Such as "2-2-1 net", if it has a net."""
        return ""

    def evidence(self) -> State:
        """What a replay must reproduce, the chief array first. Rounding is no excuse in "exact"."""
        return self.state

    def train_until(self, goal: int, deadline: float = inf) -> None:
        """Step to `goal`, or until `time.perf_counter` passes `deadline`."""
        while self.steps < goal:
            if deadline == inf or self.prepare():
                self.step()
                self.steps += 1
            if perf_counter() > deadline:
                break

    def restore(self, steps: int, state: State) -> None:
        self.steps = steps
        for name, array in self.state.items():
            array[...] = state[name]
