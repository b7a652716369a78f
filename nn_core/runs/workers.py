"""Worker processes, one for each core. None starts until it is needed, or outlives this one."""

import atexit
import gc
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from multiprocessing import Pipe
from typing import Any, TypeVar

Result = TypeVar("Result")
IDLE_SECONDS = 60
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
niceness = 0  # a window raises this, so that drawing comes first
_pools: list[Any] = []


@cache
def cores() -> int:
    import loky

    return min(loky.cpu_count(), 32)


def submit(function: Callable[..., Result], *arguments: Any, remote: bool = True) -> Future[Result]:
    """Call a function in a worker or, if it is not `remote`, here and now."""
    if not remote:
        done = Future[Result]()
        done.set_result(function(*arguments))
        return done
    import loky

    # loky's reusable pool is one for each thread, and each frame of a window is a new thread.
    if _pools:
        with suppress(loky.BrokenProcessPool):  # a worker has died, so begin again
            return _pools[0].submit(function, *arguments)
    start_up = {"initializer": _begin, "initargs": (_lifeline()[0], niceness), "env": ONE_THREAD}
    _pools[:] = [loky.ProcessPoolExecutor(cores(), timeout=IDLE_SECONDS, **start_up)]
    return _pools[0].submit(function, *arguments)


@atexit.register
def stop() -> None:
    """End the workers now, in the middle of their work if need be."""
    while _pools:
        _pools.pop().shutdown(kill_workers=True)
        # A lock that lingers, or is half freed by loky's thread, is reported as leaked.
        for thread in threading.enumerate():
            if thread.name == "QueueFeederThread":
                thread.join(2)
        gc.collect()


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe that nothing is written to. It closes when this process ends, however it ends."""
    return Pipe(duplex=False)


def _begin(lifeline: Any, niceness: int) -> None:
    def end_with_parent() -> None:
        try:
            lifeline.recv()
        finally:
            os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer
    if hasattr(os, "nice"):
        os.nice(niceness)
