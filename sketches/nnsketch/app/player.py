"""Time for one sketch: playing, pausing, seeking, and changes that can be undone."""

from collections.abc import Callable, Sequence
from math import inf
from time import perf_counter
from typing import Any

from nn_core.errors import InputError
from nn_core.runs.diagnosis import Diagnosis
from nn_core.runs.experiment import Edit
from nn_core.runs.run import Run
from nnsketch.app.status import GoalStatus, SteadyStatus
from nnsketch.app.undo import Moment, Undos
from nnsketch.files.presets import Preset
from nnsketch.sketch import Clock, Shared, Sketch, View
from nnsketch.text import slug

FRAMES_A_SECOND = 60
SLOW_SPEEDS = [1 / frames for frames in (1200, 600, 300, 180, 120, 60, 30, 15, 6, 3, 2)]
SPEEDS = (*SLOW_SPEEDS, 1, 2, 3, 6, 12, 25, 50, 100, 200, inf)  # steps a frame
FRAMES_BEFORE_REST = 90
WORTH_KEEPING_SECONDS = 20  # of training, after which even an untouched run would be missed
SEEK_SECONDS = 0.1  # a seek may hold up a frame, sooner than show the steps on its way


class Player:
    def __init__(self, sketch: Sketch, run: Run[Any], preset: Preset | None = None) -> None:
        self.sketch, self.run = sketch, run
        self.paused = self.resting = False
        self.never_rests = False
        self.phase = 0.0  # how far the next step is along, from 0 to 1, for animations
        self.goal: int | None = None  # of a seek that is under way
        self.picked = ""  # the constant that the arrow keys change
        self.changes = 0  # counts everything that a person did to the run
        self.opened = 0  # counts the presets, files and data that have taken the run's place
        self.saved: tuple[int, int, str] | None = None  # how it stood when it was last in a file
        self._touched, self._training_seconds = False, 0.0
        self._shared: dict[type, Any] = {}
        self._finished_frames = 0.0
        self._owed = 0  # steps that slow frames fell short by
        self.undos, self._status = Undos(), SteadyStatus()
        self.goal_status = GoalStatus()
        self._speeds: dict[str, float] = {}
        self.follow(preset)

    def follow(self, preset: Preset | None) -> None:
        """Begin with fresh views, and with a preset's view and speed."""
        self._speeds, self.picked = {}, ""
        self.views = [view(self) for view in self.sketch.views]
        self.view = self.views[0]
        self.enlarged = ""  # the name of the card that fills the window
        if preset and (preset.view or preset.axes):
            self.show(preset.view, preset.axes)
        if preset and preset.speed:
            self.speed = preset.speed

    def reopen(self, view: str) -> None:
        """Stand paused, in the view that the run was saved in if there still is such a view."""
        self.paused = True
        if view in [each.name for each in self.views]:
            self.show(view)
        self.mark_opened()

    def show(self, name: str = "", axes: Sequence[str] = ()) -> None:
        """Turn to a view: the first, unless one is named."""
        views = {slug(view.name): view for view in self.views}
        name = slug(name or self.views[0].name)
        if name not in views:
            raise InputError(f"{self.sketch.title} has no view {name}: try {', '.join(views)}.")
        if axes:
            views[name].set_axes(axes)
        if views[name] is not self.view:
            self.enlarged = ""
        self.view, self.phase, self.goal = views[name], 0.0, None
        self._wake()
        self.resting = self.view.waits and not self.never_rests

    @property
    def tabs(self) -> list[View[Any]]:
        return [view for view in self.views if not view.tab]

    @property
    def tab(self) -> View[Any]:
        """The view whose tab is lit."""
        return next((view for view in self.views if view.name == self.view.tab), self.view)

    def check_view(self) -> None:
        """A view may find the run too large for it. It then gives way to the first."""
        try:
            self.view.get_ready()
        except InputError:
            self.show()
            raise

    def shared(self, kind: Callable[["Player"], Shared]) -> Shared:
        """The one `kind(player)` that all of this sketch's views use."""
        assert isinstance(kind, type)
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        return self._shared[kind]

    # Time

    @property
    def clock(self) -> Clock:
        return self.view.clock

    @property
    def playing(self) -> bool:
        return not (self.paused or self.resting)

    @property
    def insists(self) -> bool:
        """A person has asked to go on, though the story is over."""
        return self._finished_frames == -inf

    @property
    def flat_out(self) -> bool:
        """The run itself is training, as fast as it can."""
        return self.playing and self.speed == inf and self.clock is self.run

    @property
    def speed(self) -> float:
        usual = self.view.speed or self.sketch.speed
        return self._speeds.get(_pace(self.view)) or (usual(self.run) if callable(usual) else usual)

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speeds[_pace(self.view)] = speed

    def change_speed(self, direction: int) -> None:
        beyond = [s for s in SPEEDS[::direction] if direction * s > direction * self.speed]
        self.speed = beyond[0] if beyond else self.speed

    def play_at(self, speed: float | None) -> None:
        """With None, at the usual speed."""
        self.speed, self.paused = speed or 0, False
        self._wake()

    def toggle(self) -> None:
        if self.resting or self.view.finished():
            self._finished_frames = -inf  # asked to go on: rest no more until something changes
        self.paused, self.resting = self.playing, False

    def seek(self, step: int) -> None:
        self.goal, self.phase, self.paused = max(0, step), 0.0, True
        self._wake()

    @property
    def destination(self) -> int:
        """The step that a seek is heading for, or else the current one."""
        return self.clock.step if self.goal is None else self.goal

    def step_by(self, steps: int) -> None:
        self.seek(self.destination + steps)

    def tick(self, deadline: float) -> bool:
        """One frame's training. True if the picture may have changed."""
        moving = self.playing or self.goal is not None
        working = self.view.work(deadline - 0.001 * moving)
        if self.goal is not None:
            self.settle(deadline + SEEK_SECONDS)
        elif self.playing:
            self.play(deadline)
        if self.clock is self.run and self.run.overflowed and self.run.step == self.run.end:
            self.paused, self.goal, self.phase = True, None, 0.0
        return moving or working

    def settle(self, deadline: float = inf) -> None:
        """Work on the seek that is under way."""
        if self.goal is not None:
            self.clock.seek(self.goal, deadline)
            if self.clock.step >= self.goal:
                self.goal = None

    def pose(self, moment: float) -> None:
        """Stand at a step, or part of the way to the next, as if playing: for a picture."""
        self.seek(int(moment))
        self.settle()
        self.goal, self.paused, self.phase = None, not moment % 1, moment % 1
        self.resting, self._status = False, SteadyStatus()
        self.view.work(inf)

    def play(self, deadline: float) -> None:
        before = self.clock.step
        steps, self.phase = divmod(self.phase + min(self.speed, 1e9) + 1e-9, 1)
        if steps := int(steps) + self._owed:
            if self.clock is self.run and before < self.run.end:
                steps = min(steps, max(1000, self.run.end // 100))  # or checkpoints skip the replay
            began = perf_counter()
            self.clock.seek(before + steps, deadline)
            if self.clock is self.run:
                self._training_seconds += perf_counter() - began
            # A slow frame's steps are made up later, if only a few frames' worth.
            short = max(0, before + steps - self.clock.step)
            self._owed = min(short, max(1, int(8 * self.speed))) if self.speed < inf else 0
        if not self.view.finished():
            self._finished_frames = min(self._finished_frames, 0)
        elif not self.never_rests and self.speed < inf:
            self._finished_frames += 1
            if self._finished_frames > FRAMES_BEFORE_REST and steps:
                self.resting, self.phase = True, 0.0

    def _wake(self) -> None:
        self.resting &= self.view.waits
        self._finished_frames, self._owed = 0, 0

    @property
    def waiting(self) -> bool:
        """A lesson has put its question, and has not been started."""
        lesson = self.run.lesson
        return bool(lesson and lesson.question and self.paused and not self.clock.end)

    def status(self) -> Diagnosis:
        if self.run.lesson and self.waiting:
            return Diagnosis("learning", self.run.lesson.question)
        if not self.playing or self.clock is not self.run:
            self._status = SteadyStatus()
        status = self._status.say(self.view.status())
        return status._replace(sentence=f"{status.sentence} {self.view.hint()}".rstrip())

    # What the autosave keeps

    @property
    def worked_on(self) -> bool:
        """A person has changed the run in this window, or it would take long to train again."""
        return self._touched or self._training_seconds > WORTH_KEEPING_SECONDS

    @property
    def has_new_work(self) -> bool:
        """Going on with a run that was edited in an earlier window counts too."""
        carried_on = self.saved is not None and bool(self.run.edits)
        return (self.worked_on or carried_on) and self.saved != self._standing

    def mark_saved(self) -> None:
        self.saved = self._standing

    def mark_opened(self) -> None:
        """The run has come from a file or a preset, and looking at it is not work."""
        self._touched, self._training_seconds = False, 0.0
        self.mark_saved()

    @property
    def _standing(self) -> tuple[int, int, str]:
        return self.changes, self.run.step, self.view.name if self.worked_on else ""

    # Changes

    def edit(self, edit: Edit, what: str) -> None:
        """Edit the run at this step. `what` names the change when it is undone."""
        run = self.run.copy()
        run.edit(edit)
        self.replace(run, what)

    def replace(self, run: Run[Any], what: str) -> None:
        """Go on with another run."""
        if not self.undos.record(self._now, what):
            run.ghosts = self.run.ghosts
        self._take(run)

    def undo(self, redo: bool = False) -> str:
        if not (moment := self.undos.travel(self._now, redo)):
            return f"Nothing to {'redo' if redo else 'undo'}."
        run, view, what = moment
        if not redo and run.data is self.run.data and self.run.step > run.step > 0:
            run.leave_ghost(self.run)
        self._take(run)
        self.show(view)
        return f"Redid {what}." if redo else f"Undid {what}. Shift+Z redoes it."

    def take_back(self) -> None:
        """Undo a change that was never meant, leaving nothing to redo."""
        self.undo()
        self.undos.forget_future()

    @property
    def _now(self) -> Moment:
        return Moment(self.run, self.view.name)

    def _take(self, run: Run[Any]) -> None:
        if self.run.overflowed and self.run.step == self.run.end:
            self.paused = False  # it was the overflow that paused it
        if run.step != self.run.step:
            self.phase = 0.0
        self.run, self.goal, self.changes = run, None, self.changes + 1
        self._status = SteadyStatus()
        self._touched = True
        self._wake()


def _pace(view: View[Any]) -> str:
    return view.name if view.speed else ""
