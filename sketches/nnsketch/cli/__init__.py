"""The `nnsketch` command. A command's code is imported only when it is the one asked for."""

import os
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from signal import default_int_handler
from typing import NoReturn

from nnsketch import signals
from nnsketch.text import PrintableStream

USAGE = """\
Watch small neural networks learn, and steer them from the keyboard.

  nnsketch [perceptron|xor|letters]        open the window (press ? there for the keys)
  nnsketch train SKETCH|RUN.json           train with no window and no Java
  nnsketch sweep SKETCH --across CONSTANT  compare settings, with many starts at each
  nnsketch render SKETCH|RUN.json --out F  draw a picture, a film or a web page
  nnsketch open [RUN.json]                 reopen a saved run, or the last ones
  nnsketch check RUN.json...               replay runs, and mark homework
  nnsketch predict RUN.json FILE           answer for new points or letters
  nnsketch export RUN.json --out FILE      write .csv history, .npz weights or a NumPy .py
  nnsketch new FILE.py                     start a sketch of your own
  nnsketch run FILE.py                     open it in the window
  nnsketch doctor                          check Java, display and fonts
  nnsketch --version

Add --help to any of them for its settings, as in `nnsketch train xor --help`."""
COMMANDS = {
    "train": "training.train",
    "sweep": "sweep.sweep",
    "render": "drawing.render",
    "open": "drawing.reopen",
    "run": "drawing.run_own",
    "doctor": "drawing.doctor",
    "check": "check.check",
    "predict": "predict.predict",
    "export": "export.export",
    "new": "export.new",
}


def use_one_thread() -> None:
    """On arrays this small, NumPy's threads only fight each other and the window."""
    for library in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(library, "1")


def main() -> NoReturn:
    use_one_thread()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    signals.handle(default_int_handler)  # so that every way of stopping tidies up as Ctrl-C does
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Carry out a command line, and return its exit code."""
    first = arguments[0] if arguments else ""
    if first in ("-h", "--help", "help"):
        print(USAGE)
        return 0
    if first == "--version":
        print("nnsketch", import_module("importlib.metadata").version("nnsketch"))
        return 0
    module, function = COMMANDS.get(first, "drawing.show").split(".")
    with redirect_stdout(PrintableStream(sys.stdout)), redirect_stderr(PrintableStream(sys.stderr)):
        try:
            command = getattr(import_module(f"nnsketch.cli.{module}"), function)
            return command(arguments[first in COMMANDS :]) or 0
        except (Exception, KeyboardInterrupt) as failure:
            return report(failure)
        finally:
            if workers := sys.modules.get("nn_core.runs.workers"):
                workers.stop()


def report(failure: BaseException) -> int:
    """Say what went wrong: in a sentence, unless it is a fault in code. Returns the exit code."""
    from nn_core.errors import InputError
    from nnsketch import catalogue
    from nnsketch.errors import MachineError

    if isinstance(failure, InputError | MachineError):
        print(failure, file=sys.stderr)
        return 2 if isinstance(failure, InputError) else 1
    if isinstance(failure, KeyboardInterrupt | BrokenPipeError):
        print("Stopped.", file=sys.stderr)
        return 1
    # In a person's own sketch, the traceback starts at their file.
    frames = failure.__traceback__
    while frames and frames.tb_frame.f_code.co_filename not in catalogue.files_run:
        frames = frames.tb_next
    if not frames and not (catalogue.files_run and isinstance(failure, SyntaxError)):
        frames = failure.__traceback__
    traceback.print_exception(type(failure), failure, frames)
    return 1
