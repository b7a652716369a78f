"""Fonts, and the widths of text. Import it only after `java.start`."""

import zipfile
from functools import cache, lru_cache
from typing import Any, NamedTuple

from jpype import JClass

from nnsketch.backend.java import jars
from nnsketch.text import printable

Font = JClass("java.awt.Font")
String = JClass("java.lang.String")


class Lettering(NamedTuple):
    string: Any
    font: Any
    width: float


@lru_cache(maxsize=4096)
def lettering(words: str, size: int, scale: float, exact: bool) -> Lettering:
    """Unless it is `exact`, each letter is a whole number of pixels wide at this scale."""
    words = printable(words)
    string, font = String(words), _own_font(size)
    if not words.isascii() and font.canDisplayUpTo(string) >= 0:
        font = Font("SansSerif", Font.PLAIN, size)  # the system's, for other scripts
    width = font.getStringBounds(string, context(scale, exact)).getWidth()
    return Lettering(string, font, float(width))


@cache
def _own_font(size: int = 0) -> Any:
    if size:
        return _own_font().deriveFont(float(size))
    with zipfile.ZipFile(jars() / "core.jar") as jar:
        file = JClass("java.io.ByteArrayInputStream")(
            jar.read("font/ProcessingSansPro-Regular.ttf")
        )
    return Font.createFont(Font.TRUETYPE_FONT, file)


@lru_cache(maxsize=8)
def context(scale: float, exact: bool) -> Any:
    scaling = JClass("java.awt.geom.AffineTransform").getScaleInstance(scale, scale)
    return JClass("java.awt.font.FontRenderContext")(scaling, True, exact)
