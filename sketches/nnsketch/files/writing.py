"""Writing files whole or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import IO

from nnsketch.errors import MachineError

Writer = Callable[[IO[bytes]], object]
DRAFTS = ".nnsketch-*.part"
REMEDIES = {
    errno.ENOSPC: "free some space, or use another folder",
    errno.EACCES: "close it if another program has it open, or use another name or folder",
    errno.EINVAL: 'use a name with none of < > : " | ? *',
    errno.ENAMETOOLONG: "use a shorter name",
    errno.ENOENT: "name a file in a folder that exists",
}


class WriteError(MachineError):
    def __init__(self, path: Path, error: OSError) -> None:
        remedy = REMEDIES.get(error.errno or 0, "use another name or folder")
        super().__init__(f"Could not write {path} ({error.strerror}): {remedy}.")


def write(path: Path, writer: Writer, overwrite: bool = True) -> Path:
    """Write beside `path`, then move into place. Without `overwrite`, a taken name is numbered."""
    try:
        replacing = overwrite and _replaceable(path)
        path = Path(os.path.realpath(path))
        draft = _draft_for(path)
        try:
            with draft.open("xb") as file:
                if replacing:  # first, so that a private file is never open to others
                    _copy_permissions(path, draft)
                writer(file)
                file.flush()
                os.fsync(file.fileno())
            return draft.replace(path if overwrite else _claim(path))
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise WriteError(path, error) from None


def write_text(path: Path, text: str, overwrite: bool = True) -> Path:
    return write(path, lambda file: file.write(text.encode()), overwrite)


def rehearse(path: Path) -> None:
    """Raise the WriteError that `write` would, as far as can be known, and change nothing."""
    try:
        taken = _replaceable(path)
        real = Path(os.path.realpath(path))
        draft = _draft_for(real)
        draft.touch(exist_ok=False)
        try:
            if not taken:  # only the system knows which names it allows
                draft = draft.rename(real)
        finally:
            draft.unlink()
    except OSError as error:
        raise WriteError(path, error) from None


def _replaceable(path: Path) -> bool:
    """Whether a file is there already. Raises OSError if it is one that must stay."""
    device = os.path.abspath(path).startswith("\\\\.\\")  # noqa: PTH100  Windows' NUL, CON, ...
    if not device and not os.path.exists(path):  # noqa: PTH110
        return False
    if device or not path.is_file():
        raise OSError(errno.EPERM, "it is a folder or a device")
    if not path.stat().st_mode & 0o222:
        raise OSError(errno.EPERM, "it is read-only")
    path.open("r+b").close()  # which fails if it is someone else's, or Excel has it open
    return True


def _draft_for(path: Path) -> Path:
    return path.with_name(DRAFTS.replace("*", secrets.token_hex(4)))


def _copy_permissions(old: Path, new: Path) -> None:
    with suppress(OSError):  # a memory stick may have none
        shutil.copymode(old, new)
        if os.name == "posix":
            shutil.chown(new, group=old.stat().st_gid)


def _claim(path: Path) -> Path:
    for number in count(1):
        free = path.with_stem(f"{path.stem}-{number}") if number > 1 else path
        try:
            free.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    return free
