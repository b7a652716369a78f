"""Ending a process that has a py5 window. Left to itself, py5 hangs after an error."""

import functools
import multiprocessing.util
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from nn_core.runs import workers
from nnsketch.backend import java

TIDYING_SECONDS = 3


def guard(leave: Callable[[BaseException], NoReturn]) -> Callable[..., Any]:
    """A decorator for py5's callbacks, which hands whatever they raise to `leave`."""

    def guarded(callback: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(callback)
        def call(*arguments: Any) -> None:
            try:
                callback(*arguments)
            except BaseException as failure:
                leave(failure)

        return call

    return guarded


def end(code: int) -> NoReturn:
    """Exit, from any thread. It is Java that exits, so that it deletes its temporary files."""
    try:
        threading.Timer(TIDYING_SECONDS, os._exit, [code]).start()
        workers.stop()
        # What Python's own exit would do: free the workers' locks, or they are reported as leaked.
        multiprocessing.util._run_finalizers(0)  # type: ignore[attr-defined]
        java.tidy()
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):  # the terminal may have gone
                stream.flush()
        # Other threads complain as Java goes from under them.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        from jpype import JClass

        JClass("java.lang.System").exit(code)
    finally:
        os._exit(code)
