"""Does a saved run's recipe really give its weights, history and result?"""

from collections.abc import Callable
from math import isclose
from time import perf_counter
from typing import Any

import numpy as np

from nn_core.runs.experiment import State
from nn_core.runs.run import Run
from nnsketch.files.runs.saving import Opened, this_machine

TOLERANCE = 1e-3  # relative and absolute, for a run from another processor or NumPy
QUICK_SECONDS = 0.5


def check(opened: Opened, seek: Callable[[Run[Any], int], None] = Run.seek) -> tuple[bool, str]:
    """Replay the run from its seed. Returns whether it passes, and why."""
    run = opened.run
    replay = Run(run.kind, run.first_settings, run.data, run.edits)
    pairs: list[tuple[str, Any, Any]] = []
    kept = dict(zip(run.checkpoints.steps, run.checkpoints.items, strict=True))
    charted = dict(zip(run.history.steps, run.history.items, strict=True))
    for step in sorted({*kept, *charted, run.step, run.end}):
        seek(replay, step)
        pairs.append(("steps", {"step": step}, {"step": replay.step}))
        if step in kept:
            pairs.append(("weights", kept[step], replay.snapshot()))
        if step in charted:
            pairs.append(("history", charted[step], replay.measures))
        if step == run.step:
            pairs.append(("weights", run.state, replay.snapshot()))
            pairs.append(("result", opened.result, replay.result()))
    pairs.append(("first solved step", {"at": run.solved_at}, {"at": replay.solved_at}))
    if run.overflowed:
        pairs.append(("overflow", {"is": True}, {"is": replay.train(1).overflowed}))

    different = [what for what, stored, found in pairs if not _agree(stored, found, 0)]
    if not different:
        return True, "agrees"
    close = all(_agree(stored, found, TOLERANCE) for _, stored, found in pairs)
    if set(run.machines) <= {this_machine()} or not (close or "weights" in different):
        return False, f"DIFFERS: its {different[0]} and the replay's do not match"
    if close:
        return True, f"other processor: agrees within {TOLERANCE}"
    if _agree(opened.result, run.result(), TOLERANCE):
        return True, "other processor: replay drifts, but its weights confirm its result"
    return False, "DIFFERS: other processor, and its weights do not give its result"


def replay_note(run: Run[Any]) -> list[str]:
    """A warning for a run that is being opened, if its last stretch replays differently here."""
    replay = run.copy()
    replay.restore(*run.checkpoints.at_or_before(max(0, run.step - 1)))
    replay.checkpoints.forget_from(replay.step + 1)
    replay.seek(run.step, perf_counter() + QUICK_SECONDS)
    if replay.step == run.step and not _agree(run.state, replay.state, 0):
        return [
            "This run replays differently here (another processor or NumPy, or a changed file). "
            "These are its stored weights and history; rewinding recomputes the steps between."
        ]
    if replay.step < run.step and not set(run.machines) <= {this_machine()}:
        return ["This run comes from another processor or NumPy: rewinding may round differently."]
    return []


def _agree(stored: State | dict[str, Any], found: dict[str, Any], tolerance: float) -> bool:
    def same(first: Any, second: Any) -> bool:
        if first is None or second is None:
            return first is second
        if isinstance(first, np.ndarray):
            return np.allclose(first, second, tolerance, tolerance)
        return isclose(first, second, rel_tol=tolerance, abs_tol=tolerance)

    return all(same(value, found.get(name)) for name, value in stored.items())
