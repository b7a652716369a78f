"""Ending a process that has a py5 window. Left to itself, py5 hangs after an error."""

import functools
import multiprocessing.util
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from nn_core.runs import workers
from nnsketch.backend import java

PATIENCE_SECONDS, TIDYING_SECONDS = 2, 3
_ending = threading.Lock()
_asked_for: list[int] = []  # exit codes


def guard(leave: Callable[[BaseException], NoReturn]) -> Callable[..., Any]:
    """A decorator for py5's callbacks, which hands whatever they raise to `leave`."""

    def guarded(callback: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(callback)
        def call(*arguments: Any) -> None:
            try:
                callback(*arguments)
            except BaseException as failure:
                leave(failure)
            if _asked_for:
                end(_asked_for[0])

        return call

    return guarded


def end_soon(code: int) -> NoReturn:
    """Leave the exit to a callback, since Java can crash if one returns to it as it exits."""
    _asked_for.append(code)
    time.sleep(PATIENCE_SECONDS)
    end(code)  # the sketch is stuck, or is not looping


def end(code: int) -> NoReturn:
    """Exit, from any thread. It is Java that exits, so that it deletes its temporary files.

    Other threads fail as Java goes from under them, and must not exit with a code of their own.
    """
    _ending.acquire()  # so any that come here later wait
    try:
        last_resort = threading.Timer(TIDYING_SECONDS, os._exit, [code])
        last_resort.daemon = False  # and so does the main thread, if it reaches its end
        last_resort.start()
        workers.stop()
        # What Python's own exit would do: free the workers' locks, or they are reported as leaked.
        multiprocessing.util._run_finalizers(0)  # type: ignore[attr-defined]
        java.tidy()
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):  # the terminal may have gone
                stream.flush()
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # nor are their complaints wanted
        from jpype import JClass

        JClass("java.lang.System").exit(code)
    finally:
        os._exit(code)
