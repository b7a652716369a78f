"""Writing files whole or not at all."""

import os
import secrets
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import IO

from nnsketch.errors import MachineError

Writer = Callable[[IO[bytes]], object]


class WriteError(MachineError):
    def __init__(self, path: Path, cause: str | None) -> None:
        super().__init__(
            f"Could not write {path} ({cause}): free some space, or use another folder."
        )


def write(path: Path, writer: Writer, overwrite: bool = True) -> Path:
    """Write beside `path`, then move into place. Without `overwrite`, a taken name is numbered."""
    path = path.resolve()
    draft = path.with_name(f".nnsketch-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            writer(file)
            file.flush()
            os.fsync(file.fileno())
        return draft.replace(path if overwrite else _claim(path))
    except OSError as error:
        raise WriteError(path, error.strerror) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def write_text(path: Path, text: str, overwrite: bool = True) -> Path:
    return write(path, lambda file: file.write(text.encode()), overwrite)


def _claim(path: Path) -> Path:
    for number in count(1):
        free = path.with_stem(f"{path.stem}-{number}") if number > 1 else path
        try:
            free.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    return free
