"""A progress bar, for work that turns out to be long."""

import sys
from time import perf_counter
from typing import Any

from nn_core.runs.run import Run
from nn_core.runs.starts import Starts

QUIET_SECONDS, UPDATE_SECONDS = 1.0, 0.2


def seek(clock: Run[Any] | Starts[Any], goal: int, until_solved: bool = False) -> None:
    first = clock.step

    def work(seconds: float) -> bool:
        """True when there is no more to do. A seek that returns early has finished."""
        deadline = perf_counter() + seconds
        clock.seek(goal, deadline, until_solved)
        return perf_counter() <= deadline or clock.step >= goal or (until_solved and clock.done)

    if work(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Training", total=goal - first)
        while not work(UPDATE_SECONDS):
            bar.update(task, completed=clock.step - first)
