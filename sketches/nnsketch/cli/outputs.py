"""Which files a command may write. It is decided before the work, not after it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from nn_core.errors import InputError
from nnsketch.files.reading import user_path
from nnsketch.files.writing import WriteError, rehearse

# Each kind of file that a command writes: its name, and how one begins.
KINDS = {
    "run": ("a saved run", rb'\s*\{\s*"format"\s*:\s*"nnsketch run"'),
    "stats": ("a file of frame timings", rb'\{"frame_ms"'),
    "marks": ("a mark sheet", rb"(\xef\xbb\xbf)?file,student,sketch,.*,same run as\r?\n"),
    "sweep": ("the table of a sweep", rb"(\xef\xbb\xbf)?[\w,]+,solved_share,interval_low,"),
    ".csv": ("an exported history", rb"step,(?=.*\berror\b)(?=.*\bsolved\b)"),
    ".py": ("an exported net", rb'"""A net trained by nnsketch'),
    ".npz": ("a NumPy archive", rb"(?s)PK\x03\x04.{26}[^\0]*\.npy"),
    ".png": ("a PNG picture", rb"\x89PNG"),
    ".gif": ("a GIF", rb"GIF8"),
    ".mp4": ("an MP4 film", rb"(?s).{4}ftyp"),
    ".pdf": ("a PDF that nnsketch made", "%PDF-1.4\n%ñš".encode()),
    ".html": (
        "a page that nnsketch made",
        rb'<!doctype html>\s*<meta name="generator" content="nns',
    ),
    ".svg": ("an SVG picture", rb"(<\?xml[^>]*>)?\s*<svg"),
}


def output_path(name: str, kind: str, inputs: Iterable[Path] = ()) -> Path:
    """A path that can be written, and holds nothing or an earlier file of this kind."""
    path = user_path(name)
    try:
        rehearse(path)
    except WriteError as error:
        raise InputError(str(error)) from None
    if not path.exists():
        return path
    # An input may be a folder of letters, and may go by another name.
    places = [path, *path.resolve().parents]
    if any(place.samefile(read) for read in filter(os.path.exists, inputs) for place in places):
        raise InputError(f"{name} is a file that this command reads: write to another name.")
    with path.open("rb") as file:
        beginning = file.read(4096)
    description, pattern = KINDS[kind]
    if beginning and not re.match(pattern, beginning):
        raise InputError(
            f"{name} is there already, and is not {description}: write to another name."
        )
    return path
