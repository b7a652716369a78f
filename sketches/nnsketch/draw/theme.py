"""Colours and text sizes. One scale serves everywhere: blue is positive, orange negative."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nn_core.data import Array

WHITE = 0xFFFFFFFF


def blend(start: int, end: int, share: Array | float) -> Array:
    """The colours that lie `share` of the way from `start` to `end`, as 0xAARRGGBB."""
    colours = np.full(np.shape(share), 0xFF000000, np.uint32)
    for shift in (0, 8, 16):
        low, high = start >> shift & 255, end >> shift & 255
        colours |= np.asarray(low + 0.5 + (high - low) * np.asarray(share), np.uint32) << shift
    return colours


def faded(colour: int, opacity: float) -> int:
    """The colour, letting what is under it show through."""
    return int(colour) & 0xFFFFFF | round(255 * min(max(opacity, 0), 1)) << 24


@dataclass(frozen=True)
class Theme:
    name: str = "light"
    page: int = 0xFFF1F3F7
    card: int = WHITE
    rule: int = 0xFFD9DEE7  # borders and grid lines
    well: int = 0xFFE9ECF2  # empty pixels and tracks
    ink: int = 0xFF191E2B
    muted: int = 0xFF566074
    faint: int = 0xFFA5ADBD
    bar: int = 0xFF191E2B
    on_bar: int = 0xFFBCC4D4
    picked: int = 0xFFE1EEF9
    positive: int = 0xFF0072B2
    negative: int = 0xFFDD7A00
    good: int = 0xFF007F5F
    bad: int = 0xFFC2184F
    more_classes: tuple[int, ...] = (0xFF1B9E77, 0xFF8E5CC7, 0xFF8C6D31, 0xFFE377C2, 0xFF6B7686)
    small: int = 14
    body: int = 16
    stroke: float = 1.0  # multiplies the width of curves
    # Larger windows show this much, magnified; smaller ones show less, down to 1024x640.
    room: tuple[int, int] = (1280, 800)

    def class_colour(self, index: int) -> int:
        colours = (self.negative, self.positive, *self.more_classes)
        return colours[index % len(colours)]

    def signed(self, value: float) -> int:
        return self.positive if value >= 0 else self.negative

    def shade(self, values: Array) -> Array:
        """Colours for values from -1 to 1."""
        return self.scale.take(_levels(values * 127 + 127.5, 254))

    def class_shade(self, classes: Array, strength: Array) -> Array:
        """Each class's colour, fading away as `strength` goes from 1 to 0."""
        return self._class_scales[classes % len(self._class_scales), _levels(strength * 127, 127)]

    @cached_property
    def _class_scales(self) -> Array:
        colours = (self.negative, self.positive, *self.more_classes)
        middle = int(blend(self.card, self.well, 0.55))  # so that a blank map shows on its card
        return np.array([blend(middle, colour, np.linspace(0, 1, 128)) for colour in colours])

    @cached_property
    def scale(self) -> Array:
        """The 255 colours from -1 to 1."""
        return np.concatenate([self._class_scales[0, :0:-1], self._class_scales[1]])


def _levels(values: Array, top: int) -> Array:
    return np.fmax(np.fmin(values, top), 0).astype(np.uint8)  # fmin also tames NaN


LIGHT = Theme()
DARK = Theme(
    name="dark",
    page=0xFF0F131B,
    card=0xFF1A202C,
    rule=0xFF323B4D,
    well=0xFF272F3F,
    ink=0xFFEDF0F6,
    muted=0xFFA6B0C3,
    faint=0xFF626D83,
    bar=0xFF05070B,
    picked=0xFF1F3650,
    positive=0xFF4DB2F5,
    negative=0xFFFFA233,
    good=0xFF3CCB9B,
    bad=0xFFFF6B93,
    more_classes=(0xFF2FBF94, 0xFFB794F4, 0xFFC9A35C, 0xFFF29AD6, 0xFF9AA5B8),
)
PROJECTOR = replace(
    LIGHT,
    name="projector",
    page=0xFFDFE3EA,
    rule=0xFF8E97A8,
    well=0xFFDCE0E8,
    ink=0xFF000000,
    muted=0xFF1E2430,
    faint=0xFF7A8496,
    bar=0xFF000000,
    on_bar=WHITE,
    picked=0xFFCFE6FA,
    positive=0xFF005A9C,
    negative=0xFFD46A00,
    good=0xFF00664B,
    bad=0xFFB00040,
    small=15,
    body=17,
    stroke=1.5,
    room=(1024, 640),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK, PROJECTOR)}
