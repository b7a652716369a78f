"""A run's story as a series of moments, for films and pages."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from nn_core.runs.run import Ghost, Run
from nnsketch.app.player import Player
from nnsketch.app.state import App

FRAMES_TO_ANIMATE = 4  # a step. With fewer, the animation between steps would only flicker.


def spaced(last: int, count: int) -> list[float]:
    """`count` moments from step 0 to `last`. A short story has some between its steps.

    >>> spaced(1, 5), spaced(10, 4)
    ([0.0, 0.25, 0.5, 0.75, 1.0], [0.0, 3.0, 7.0, 10.0])
    """
    moments = np.linspace(0, last, count)
    return (moments if count > FRAMES_TO_ANIMATE * last else moments.round()).tolist()


def relive(app: App, moments: Iterable[float]) -> Iterator[float]:
    """Pose the app at each moment in turn, with a run that knows nothing of what came later."""
    old, whole, run = app.player, app.player.run, app.player.run.copy()
    app.player = player = Player(old.sketch, run)  # the old views may know the end
    player.show(old.view.name)
    player.view.look_like(old.view)
    player.speed = old.speed
    for moment in moments:
        if player.clock is run:
            _stand_at(run, whole, int(moment))
        player.pose(moment)
        yield moment


def _stand_at(run: Run[Any], whole: Run[Any], step: int) -> None:
    if min(step, run.end) <= whole.end:  # it borrows the whole run's records, to get there fast
        run.history, run.checkpoints = whole.history.copy(), whole.checkpoints.copy()
        run.edits, run.end, run.solved_at = whole.edits, whole.end, whole.solved_at
        run.survivors = run.experiment.survivors = whole.survivors.until(step)
        run.overflowed = whole.overflowed
    run.seek(step)
    if run.step < run.end:
        run.branch(step + 1)
        run.edits = tuple(edit for edit in run.edits if edit.step <= step)
    run.ghosts = tuple(
        Ghost(*(part[ghost.steps <= step] for part in ghost)) for ghost in whole.ghosts
    )
