"""A progress bar, for work that turns out to be long."""

import sys
from collections.abc import Callable, Sized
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

    def work(deadline: float) -> bool:
        """A seek that returns early has finished."""
        clock.seek(goal, deadline, until_solved)
        arrived = clock.step >= goal or (until_solved and clock.done)
        return perf_counter() <= deadline or arrived or len(stops) > 0

    follow(work, lambda: (clock.step - first) / max(1, goal - first))


def follow(work: Callable[[float], bool], share_done: Callable[[], float]) -> None:
    """`work` goes on until the deadline that it is given, and is True when no more is to do."""
    if work(perf_counter() + QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(file=unfiltered(sys.stderr))
    bar = Progress(console=console, transient=True, disable=not sys.stderr.isatty())
    task = bar.add_task("Training", total=1)
    try:
        with suppress(OSError):  # here and below: the terminal may close, and the run be saved yet
            bar.start()
        while not work(perf_counter() + UPDATE_SECONDS):
            bar.update(task, completed=share_done())
    finally:
        with suppress(OSError):
            bar.stop()
