"""What every reader shares: opening a file, and naming it in messages."""

import gzip
import locale
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from nn_core.data.datasets import NAMES
from nn_core.errors import InputError

BUILT_IN_DATA = (*NAMES, "font", "handwriting")
MOST_BYTES = 250_000_000
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Excel writes on this machine. A few words are too little to tell code pages apart by.
CODE_PAGE = locale.getencoding() if os.name == "nt" else "cp1252"


@contextmanager
def opened(file: str | Path) -> Iterator[Path]:
    """Give the file's path, and put its name in front of whatever goes wrong with it."""
    path = Path(file)
    name = path.name or str(path)
    try:
        yield path
    except InputError as error:
        joint = "," if str(error).startswith("line ") else ":"
        error.args = (f"{name}{joint} {error}",)
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}: check the path and permissions.") from None


@contextmanager
def decoding(kind: str) -> Iterator[None]:
    """Libraries meet a damaged file with every sort of exception."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"it is damaged or is not {kind}: save it again.") from error


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if its name ends in .gz."""
    with path.open("rb") as file, decoding("a .gz file"):
        source = gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file
        content = source.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"it is over the limit of {MOST_BYTES // 10**6} MB: use a part of it.")
    if not content:
        raise InputError("it is empty: save it again.")
    return content


def read_text(path: Path, notes: list[str], encoding: str = "") -> str:
    """A file's text, with every kind of line end as a newline."""
    from chardet import detect

    content, likely = read_bytes(path), (*UNICODE, CODE_PAGE.replace("cp65001", "cp1252"))
    guess = partial(detect, include_encodings=likely, no_match_encoding="utf-8")
    found = encoding or guess(content, max_bytes=MOST_BYTES)["encoding"]
    if not found:
        raise InputError("it is binary, not text: save it as UTF-8 text or CSV.")
    if not (encoding or content.isascii() or found.lower().startswith("utf")):
        notes.append(f"Read it as {found}: if words look wrong, save it as UTF-8.")
    try:
        return re.sub(r"\r(\r?\n)?", "\n", content.decode(found).removeprefix("\ufeff"))
    except (LookupError, UnicodeError):
        raise InputError(
            f"it cannot be read as {found}: save it as UTF-8, or give a table's --encoding."
        ) from None


def data_name(path: Path) -> str:
    """A file's name, kept apart from the names of the built-in data."""
    name = path.resolve().name if path.name in ("", "..") else path.name
    return f"{name} (file)" if name in BUILT_IN_DATA else name


def user_path(name: str | Path) -> Path:
    """Unlike `Path.expanduser`, this leaves a name such as ~$book.xlsx alone."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def natural(name: str) -> list[str]:
    """A sorting key that puts a2 before a10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def how_many(count: int, noun: str) -> str:
    """Such as "1 step" or "2 classes"."""
    plural = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{plural}"


def first_few(names: Sequence[object]) -> str:
    return ", ".join(str(name)[:40] for name in names[:10]) + ", ..." * (len(names) > 10)


def counted(names: Sequence[object], noun: str) -> str:
    """Such as "2 columns (x, y)"."""
    return f"{how_many(len(names), noun)} ({first_few(names)})"
