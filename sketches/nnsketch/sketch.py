"""A sketch is an experiment, and views that draw its state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar

from nn_core.errors import InputError
from nn_core.runs.diagnosis import Diagnosis
from nn_core.runs.experiment import Edit, Experiment
from nn_core.runs.run import Kind, Run
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen

Shared = TypeVar("Shared")


class Clock(Protocol):
    """What the timeline moves: a run, or many starts."""

    @property
    def step(self) -> int: ...
    @property
    def end(self) -> int: ...
    def seek(self, goal: int, deadline: float = ...) -> None: ...


class Playback(Protocol[Kind]):
    """What a view may know and ask of the player that shows it."""

    run: Run[Kind]
    paused: bool
    phase: float  # how far the next step is along, from 0 to 1, for animations

    @property
    def playing(self) -> bool: ...
    @property
    def speed(self) -> float: ...
    @property
    def waiting(self) -> bool: ...
    @property
    def insists(self) -> bool: ...
    def shared(self, kind: Callable[["Playback[Any]"], Shared]) -> Shared: ...
    def show(self, name: str = "") -> None: ...
    def seek(self, step: int) -> None: ...
    def play_at(self, speed: float | None) -> None: ...
    def edit(self, edit: Edit, what: str) -> None: ...
    def replace(self, run: Run[Kind], what: str) -> None: ...


class View(Generic[Kind]):
    """One way of looking at a run. Subclass it, give it a `name`, and write `draw`."""

    name = "main"
    speed: float | None = None  # steps a frame, for a view with a pace of its own
    tab = ""  # the view whose tab it shares, if it has none of its own
    choices: tuple[str, ...] = ()  # the attributes that hold how a person has set it up
    waits = False  # on turning to it, time rests until a key is pressed
    filmed = False  # its pictures are the frames of a film, one after another

    def __init__(self, player: Playback[Kind]) -> None:
        self.player = player

    @property
    def run(self) -> Run[Kind]:
        return self.player.run

    @property
    def tab_words(self) -> str:
        return self.name.replace("-", " ").capitalize()

    @property
    def clock(self) -> Clock:
        return self.run

    def look_like(self, other: "View[Kind]") -> None:
        """Take on what a person has chosen in another view of this kind, to film it."""
        self.filmed = True
        for name in self.choices:
            setattr(self, name, getattr(other, name))

    def set_axes(self, names: Sequence[str]) -> None:
        """Pick the weights or constants that run across and up."""
        raise InputError(f"The {self.name} view has no axes to pick: leave them out.")

    def get_ready(self) -> None:
        """Called after every change. It may raise InputError, to refuse the run."""

    def draw(self, pen: Pen, box: Box) -> None:
        """Draw inside `box`. Drawing never changes the run; the actions of spots may."""
        raise NotImplementedError

    def work(self, deadline: float) -> bool:
        """Use a frame's spare time, until `time.perf_counter` passes `deadline`.

        True while there is more to do, or the picture moves of its own accord.
        """
        return False

    def status(self) -> Diagnosis:
        return self.run.diagnose()

    def hint(self) -> str:
        """A key to try. It follows the status sentence in the window, but not on a page."""
        return ""

    def finished(self) -> bool:
        """Whether the story is over, so that the player may rest."""
        return bool(self.run.measures["solved"])

    def story_end(self) -> int:
        """Train to where a picture should be taken, when no step is asked for."""
        return self.run.train().step


@dataclass(frozen=True)
class Sketch:
    title: str
    experiment: type[Experiment[Any]]
    views: tuple[type[View[Any]], ...]
    speed: float | Callable[[Run[Any]], float] = 1  # steps a frame, until a person changes it
    reads: Literal["table", "letters"] | None = None  # what its --data takes

    @property
    def name(self) -> str:
        return self.experiment.name
