"""py5, ready for a plain sketch: write `from nnsketch.plain import py5` for `import py5`.

It is the ordinary py5, on the Java that came with nnsketch. Left to itself, py5 hangs after an
error in `draw`; here an error, `sys.exit` or Ctrl-C ends the program, as it would any other.
"""

import sys
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from nnsketch import signals
from nnsketch.backend import java, process
from nnsketch.errors import MachineError

try:
    java.start(window=True)
except MachineError as error:
    sys.exit(str(error))

import py5
from py5.bridge import Py5Bridge

__all__ = ["py5"]


def _leave(failure: BaseException) -> NoReturn:
    if not isinstance(failure, SystemExit):
        guard = failure.__traceback__  # the sketch's own lines come after it
        traceback.print_exception(type(failure), failure, guard and guard.tb_next)
    elif isinstance(failure.code, int | None):
        process.end(failure.code or 0)
    else:
        print(failure.code, file=sys.stderr)
    process.end(1)


def _add_guarded(bridge: Any, functions: dict[str, Callable[..., None]], *more: Any) -> None:
    guarded = process.guard(_leave)
    _add(bridge, {name: guarded(function) for name, function in functions.items()}, *more)


# Every callback reaches Java through this method. py5 is pinned, and a test holds the name.
_add, Py5Bridge.add_functions = Py5Bridge.add_functions, _add_guarded
signals.watch(lambda number: process.end_soon(128 + number))
