"""A progress bar, for work that turns out to be long."""

import sys
from collections.abc import Sized
from contextlib import suppress
from time import perf_counter
from typing import Any

from nn_core.runs.run import Run
from nn_core.runs.starts import Starts
from nnsketch.text import unfiltered

QUIET_SECONDS, UPDATE_SECONDS = 1.0, 0.2


def seek(
    clock: Run[Any] | Starts[Any], goal: int, until_solved: bool = False, stops: Sized = ()
) -> None:
    """It ends early, at a whole step, once there is a request in `stops`."""
    first = clock.step

    def work(seconds: float) -> bool:
        """True when there is no more to do. A seek that returns early has finished."""
        deadline = perf_counter() + seconds
        clock.seek(goal, deadline, until_solved)
        arrived = clock.step >= goal or (until_solved and clock.done)
        return perf_counter() <= deadline or arrived or len(stops) > 0

    if work(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(file=unfiltered(sys.stderr))
    bar = Progress(console=console, transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task("Training", total=goal - first)
    try:
        with suppress(OSError):  # here and below: the terminal may close, and the run be saved yet
            bar.start()
        while not work(UPDATE_SECONDS):
            bar.update(task, completed=clock.step - first)
    finally:
        with suppress(OSError):
            bar.stop()
