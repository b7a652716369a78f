"""A file that is being read in the background, while the window goes on answering."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from time import perf_counter
from typing import Any

Finish = Callable[[], Any]  # puts what was read into the window; it answers as a key's action does
# Each call into Java lets the reader take over Python for this long, and a frame makes hundreds.
SHORT_TURN_SECONDS, USUAL_TURN_SECONDS = 0.00005, sys.getswitchinterval()


class Reading:
    """`read` runs on another thread, so it must leave the window's state to its `Finish`."""

    def __init__(self, name: str, read: Callable[[], Finish]) -> None:
        self._name, self._began, self._outcome = name, perf_counter(), Future[Finish]()
        threading.Thread(target=self._work, args=[read], daemon=True).start()

    @property
    def notice(self) -> str:
        return f"Reading {self._name}… {perf_counter() - self._began:.0f} s. Esc gives up."

    def is_ready(self, deadline: float) -> bool:
        """Waits for it, but not past `deadline`."""
        wait([self._outcome], min(max(deadline - perf_counter(), 0), 3600))
        return self._outcome.done()

    def finish(self) -> Any:
        return self._outcome.result()()

    def _work(self, read: Callable[[], Finish]) -> None:
        sys.setswitchinterval(SHORT_TURN_SECONDS)
        try:
            self._outcome.set_result(read())
        except BaseException as failure:
            self._outcome.set_exception(failure)
        finally:
            sys.setswitchinterval(USUAL_TURN_SECONDS)
