"""Time for one sketch: playing, pausing, seeking, and changes that can be undone."""

import re
from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from nn_core.errors import InputError
from nn_core.experiment import Diagnosis, Edit
from nn_core.timeline import Run
from nnsketch.files.presets import Preset
from nnsketch.sketch import Clock, Sketch, View

Shared = TypeVar("Shared")
FRAMES_A_SECOND = 60
SLOW_SPEEDS = [1 / frames for frames in (1200, 600, 300, 180, 120, 60, 30, 15, 6, 3, 2)]
SPEEDS = (*SLOW_SPEEDS, 1, 2, 3, 6, 12, 25, 50, 100, 200, inf)  # steps a frame
FRAMES_BEFORE_REST = 90
FRAMES_A_SENTENCE = 45
STATUS_SECONDS = 0.0006  # of a frame, on average, for diagnosing
SEEK_SECONDS = 0.1  # a seek may hold up a frame, sooner than show the steps on its way
MOST_UNDOS, UNDO_BYTES = 50, 150_000_000


class Undo(NamedTuple):
    """How things stood before a change."""

    run: Run[Any]
    preset: Preset | None
    view: str
    what: str


class Player:
    def __init__(self, sketch: Sketch, run: Run[Any], preset: Preset | None = None) -> None:
        self.sketch, self.run, self.preset = sketch, run, preset
        self.paused = self.resting = False
        self.never_rests = False
        self.phase = 0.0  # how far the next step is along, from 0 to 1, for animations
        self.goal: int | None = None  # of a seek that is under way
        self.picked = ""  # the constant that the arrow keys change
        self.changes = 0  # counts everything that a person did to the run
        self._shared: dict[type, Any] = {}
        self._finished_frames = 0.0
        self._past: list[Undo] = []
        self._future: list[Undo] = []
        self._gesture = ""
        self._sentence = Diagnosis("learning", "")
        self._sentence_key: Any = None
        self._frames = self._refresh_at = self._reword_at = self._owed = 0
        self._speeds: dict[str, float] = {}
        self.follow(preset)

    def follow(self, preset: Preset | None) -> None:
        """Begin with fresh views, and with a preset's view and speed."""
        self.preset, self._speeds, self.picked = preset, {}, ""
        self.views = [view(self) for view in self.sketch.views]
        self.view = self.views[0]
        if preset and preset.view:
            self.show(preset.view)
        if preset and preset.speed:
            self.speed = preset.speed

    def show(self, name: str) -> None:
        views = {view.name: view for view in self.views}
        if name not in views:
            raise InputError(f"{self.sketch.title} has no view {name}: try {', '.join(views)}.")
        self.view, self.phase, self.goal = views[name], 0.0, None
        self._wake()

    def check_view(self) -> None:
        """A view may find the run too large for it. It then gives way to the first."""
        try:
            self.view.get_ready()
        except InputError:
            self.show(self.views[0].name)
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
    def speed(self) -> float:
        usual = self.view.speed or self.sketch.speed
        return self._speeds.get(_pace(self.view)) or (usual(self.run) if callable(usual) else usual)

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speeds[_pace(self.view)] = speed

    def change_speed(self, direction: int) -> None:
        beyond = [s for s in SPEEDS[::direction] if direction * s > direction * self.speed]
        self.speed = beyond[0] if beyond else self.speed

    def toggle(self) -> None:
        if self.resting or self.view.finished():
            self._finished_frames = -inf  # asked to go on: rest no more until something changes
        self.paused, self.resting = self.playing, False

    def seek(self, step: int) -> None:
        self.goal, self.phase, self.paused = max(0, step), 0.0, True
        self._wake()

    def step_by(self, steps: int) -> None:
        self.seek((self.clock.step if self.goal is None else self.goal) + steps)

    def tick(self, deadline: float) -> bool:
        """One frame's training. True if the picture may have changed."""
        moving = self.playing or self.goal is not None
        self._frames += 1
        working = self.view.work(deadline - 0.001 * moving)
        if self.goal is not None:
            self.settle(deadline + SEEK_SECONDS)
        elif self.playing:
            self._play(deadline)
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
        self._sentence_key = None
        self.view.work(inf)

    def _play(self, deadline: float) -> None:
        before = self.clock.step
        steps, self.phase = divmod(self.phase + min(self.speed, 1e9) + 1e-9, 1)
        if steps := int(steps) + self._owed:
            if self.clock is self.run and before < self.run.end:
                steps = min(steps, max(1000, self.run.end // 100))  # or checkpoints skip the replay
            self.clock.seek(before + steps, deadline)
            # A slow frame's steps are made up later, if only a few frames' worth.
            short = max(0, before + steps - self.clock.step)
            self._owed = min(short, max(1, int(8 * self.speed))) if self.speed < inf else 0
        if not self.view.finished():
            self._finished_frames = min(self._finished_frames, 0)
        elif not self.never_rests and self.speed < inf:
            self._finished_frames += 1
            if self._finished_frames > FRAMES_BEFORE_REST and self.clock.step > before:
                self.resting, self.phase = True, 0.0

    def _wake(self) -> None:
        self.resting, self._finished_frames, self._owed = False, 0, 0

    @property
    def waiting(self) -> bool:
        """A lesson has put its question, and has not been started."""
        return bool(self.preset and self.preset.question and self.paused and not self.clock.end)

    def status(self) -> Diagnosis:
        """Fresh on every frame where that is cheap. Its wording holds for long enough to read."""
        if self.preset and self.waiting:
            return Diagnosis("learning", self.preset.question)
        key = (self.view, self.changes, self.playing, self.view.finished())
        if key != self._sentence_key or not self.playing or self._frames >= self._refresh_at:
            began, fresh = perf_counter(), self.view.status()
            self._refresh_at = self._frames + int((perf_counter() - began) / STATUS_SECONDS)
            reworded = _wording(fresh) != _wording(self._sentence)
            if (
                key != self._sentence_key
                or not (self.playing and reworded)
                or self._frames >= self._reword_at
            ):
                self._reword_at = self._frames + FRAMES_A_SENTENCE if reworded else self._reword_at
                self._sentence, self._sentence_key = fresh, key
        return self._sentence

    # Changes

    def edit(self, edit: Edit, what: str) -> None:
        """Edit the run at this step. `what` names the change when it is undone."""
        run = self.run.copy()
        run.edit(edit)
        self.replace(run, what)

    def replace(self, run: Run[Any], what: str) -> None:
        """Go on with another run. A held key or a drag makes one change, however long."""
        if what == self._gesture:
            run.ghosts = self.run.ghosts
        else:
            self._past.append(Undo(self.run, self.preset, self.view.name, what))
            self._trim_past()
        self._gesture, self._future = what, []
        self._take(run)

    def end_gesture(self) -> None:
        self._gesture = ""

    def undo(self, redo: bool = False) -> str:
        source, keep = (self._future, self._past) if redo else (self._past, self._future)
        if not source and not redo and self.run.edits:
            source.append(
                Undo(self._before_last_edit(), self.preset, self.view.name, "the last edit")
            )
        if not source:
            return f"Nothing to {'redo' if redo else 'undo'}."
        run, preset, view, what = source.pop()
        keep.append(Undo(self.run, self.preset, self.view.name, what))
        if not redo and run.data is self.run.data and self.run.step > run.step > 0:
            run.leave_ghost(self.run)
        self.preset, self._gesture = preset, ""
        self._take(run)
        self.show(view)
        return f"Redid {what}." if redo else f"Undid {what}. Shift+Z redoes it."

    def _before_last_edit(self) -> Run[Any]:
        """An opened run has no list of undos, but its edits can still be taken back."""
        run, last = self.run.copy(), self.run.edits[-1]
        if last.step == 0:
            return Run(run.kind, run.first_settings, run.data, run.edits[:-1])
        run.seek(last.step - 1)
        run.edits = run.edits[:-1]
        run.branch(last.step)
        run.seek(last.step)
        return run

    def _take(self, run: Run[Any]) -> None:
        if self.run.overflowed and self.run.step == self.run.end:
            self.paused = False  # it was the overflow that paused it
        if run.step != self.run.step:
            self.phase = 0.0
        self.run, self.goal, self.changes = run, None, self.changes + 1
        self._wake()

    def _trim_past(self) -> None:
        """Old runs keep only a few checkpoints, and the oldest go when memory is short."""
        for run, *_ in self._past[-3:-2]:
            run.checkpoints.thin(run.checkpoints.capacity // 40)
        del self._past[:-MOST_UNDOS]
        while self._past[2:] and sum(r.experiment.footprint for r, *_ in self._past) > UNDO_BYTES:
            del self._past[0]


def _wording(diagnosis: Diagnosis) -> str:
    """A sentence's first words, without their numbers."""
    return re.sub(r"[^A-Za-z]", "", diagnosis.sentence)[:8]


def _pace(view: View) -> str:
    return view.name if view.speed else ""
