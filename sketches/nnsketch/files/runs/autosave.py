"""The window's runs, kept in the user's state folder for `nnsketch open` to bring back."""

import os
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from nn_core.runs.run import Run
from nnsketch.files.runs.saving import save
from nnsketch.files.writing import DRAFTS, WriteError

MOST_A_SKETCH, MOST_BYTES = 10, 1_000_000_000
STALE_SECONDS = 3600  # a draft this old was left by a window that was killed
THIS_WINDOW = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}"


def folder() -> Path:
    return platformdirs.user_state_path("nnsketch", appauthor=False) / "runs"


def keep(run: Run[Any], view: str, number: int = 0) -> None:
    """Each window, and each run that it opens, has a file of its own, so that none is lost."""
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise WriteError(folder(), error) from None
    save(run, folder() / f"{run.kind.name}.{THIS_WINDOW}-{number}.json", view)
    with suppress(OSError):  # another window may be tidying too
        _tidy()


def newest_first(sketch: str = "*") -> list[Path]:
    return sorted(folder().glob(f"{sketch}.*.json"), key=lambda path: -path.stat().st_mtime_ns)


def _tidy() -> None:
    """Keep the newest runs that fit. A large old run goes before a small older one does."""
    kept, room = Counter[str](), MOST_BYTES
    for path in newest_first():
        sketch, size = path.name.split(".")[0], path.stat().st_size
        if kept[sketch] < MOST_A_SKETCH and size <= room:
            kept[sketch] += 1
            room -= size
        else:
            path.unlink()
    for draft in folder().glob(DRAFTS):
        if draft.stat().st_mtime < time.time() - STALE_SECONDS:
            draft.unlink()
