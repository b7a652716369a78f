"""The runs that changes left behind, so that each change can be taken back."""

from typing import Any, NamedTuple

from nn_core.runs.run import Run

MOST_UNDOS, UNDO_BYTES = 50, 150_000_000


class Moment(NamedTuple):
    """How things stood on one side of a change."""

    run: Run[Any]
    view: str
    change: str = ""


class Undos:
    def __init__(self) -> None:
        self.gesture = ""  # the change that a held key or a drag is still making
        self._past: list[Moment] = []
        self._future: list[Moment] = []

    def record(self, before: Moment, change: str) -> bool:
        """False if it only carries on the gesture, which is one change however long it lasts."""
        is_new, self.gesture, self._future = change != self.gesture, change, []
        if is_new:
            self._past.append(before._replace(change=change))
            self._save_memory()
        return is_new

    def travel(self, now: Moment, redo: bool) -> Moment | None:
        """The moment before the last change or, with `redo`, after the one last undone."""
        source, keep = (self._future, self._past) if redo else (self._past, self._future)
        if not source and not redo and now.run.edits:  # an opened run has edits, but no undos
            source.append(now._replace(run=_before_last_edit(now.run), change="the last edit"))
        if not source:
            return None
        self.gesture = ""
        keep.append(now._replace(change=source[-1].change))
        return source.pop()

    def forget_future(self) -> None:
        self._future = []

    def _save_memory(self) -> None:
        """Old runs keep only a few checkpoints, and the oldest go altogether."""
        past = self._past
        for old in past[-3:-2]:
            old.run.checkpoints.thin(old.run.checkpoints.capacity // 40)
        del past[:-MOST_UNDOS]
        while past[2:] and sum(old.run.experiment.footprint for old in past) > UNDO_BYTES:
            del past[0]


def _before_last_edit(run: Run[Any]) -> Run[Any]:
    step, edits = run.edits[-1].step, run.edits[:-1]
    if step == 0:
        return Run(run.kind, run.first_settings, run.data, edits, lesson=run.lesson)
    run = run.copy()
    run.seek(step - 1)
    run.edits = edits
    run.branch(step)
    run.seek(step)
    return run
