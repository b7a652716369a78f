"""The window's runs, kept in the user's state folder for `nnsketch open` to bring back."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from nn_core.runs.run import Run
from nnsketch.files.runs.saving import save
from nnsketch.files.writing import WriteError

MOST_A_SKETCH = 10
THIS_WINDOW = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"


def folder() -> Path:
    return platformdirs.user_state_path("nnsketch", appauthor=False) / "runs"


def keep(run: Run[Any], view: str) -> None:
    """Each window has files of its own, so opening another loses nothing."""
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(folder(), error.strerror) from None
    save(run, folder() / f"{run.kind.name}.{THIS_WINDOW}.json", view)
    with suppress(OSError):  # another window may be tidying too
        for old in newest_first(run.kind.name)[MOST_A_SKETCH:]:
            old.unlink()


def newest_first(sketch: str = "*") -> list[Path]:
    return sorted(folder().glob(f"{sketch}.*.json"), key=lambda path: -path.stat().st_mtime_ns)
