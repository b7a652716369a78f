r"""Text from a person's files is only ever shown: it cannot steer a terminal or break an SVG.

>>> print(printable("red\x1b[31m\n猫"))
red\x1b[31m\n猫
"""

import re
from typing import Any, TextIO

# Control codes, marks that reorder a line, and what XML or UTF-8 cannot hold.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str, keep: str = "") -> str:
    """The text with each control character spelt out, other than those in `keep`."""
    return UNPRINTABLE.sub(lambda hit: hit[0] if hit[0] in keep else ascii(hit[0])[1:-1], text)


def slug(name: str) -> str:
    """So that "Many starts" and "many-starts" name the same view."""
    return "-".join(name.lower().split())


class PrintableStream:
    """Stands in for stdout or stderr, and lets only text, tabs and line ends through."""

    def __init__(self, stream: TextIO) -> None:
        self.unfiltered = stream

    def write(self, text: str) -> int:
        self.unfiltered.write(printable(text, keep="\n\t"))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unfiltered, name)


def unfiltered(stream: TextIO) -> TextIO:
    """The terminal itself, for our own colours and progress bars."""
    return stream.unfiltered if isinstance(stream, PrintableStream) else stream
