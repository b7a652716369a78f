"""What a view draws with: shapes, text and pictures, and the places that answer the pointer."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from nn_core.data import Array
from nnsketch.draw.cards import Cards
from nnsketch.draw.layout import Box
from nnsketch.draw.theme import Theme

Action = Callable[[], Any]  # may return a Dialog to open
PointAction = Callable[[float, float], Any]
Align = Literal["left", "centre", "right"]
Button = tuple[str, Action, str]  # its words, what it does, and its key
SQUARE, ROUND = 1, 2  # py5's ends of lines
NOWHERE = Box(-9, -9, 0, 0)


class Canvas(Protocol):
    """A py5 graphics object, with the few things that are done faster beside it."""

    g: Any
    scale: float  # pixels to each unit of a box

    def rect(self, box: Box, colour: int, radius: float, outline: float) -> None: ...
    def text(self, words: str, x: float, y: float, size: int, colour: int) -> None: ...
    def text_width(self, words: str, size: int) -> float: ...
    def image(self, colours: Array, box: Box) -> None: ...
    def facets(self, corners: Array, colours: Array) -> None: ...
    def clip(self, box: Box | None) -> None: ...
    def layer(self, name: Hashable, box: Box, draw: Callable[[], None], stale: bool) -> None: ...


@dataclass
class Spot:
    """A place that answers the pointer, whether the mouse or the arrow keys move it."""

    box: Box
    click: PointAction | None = None
    drag: PointAction | None = None  # on the press, and on every move until the release
    remove: PointAction | None = None  # right button, or Delete
    rub: PointAction | None = None  # as `drag`, but with the right button or Delete
    scroll: Callable[[int], Any] | None = None
    tip: Callable[[float, float], str] | None = None
    stops: Callable[[], Any] | None = None  # where arrow keys land; its centre if None
    key: str = ""  # a key that clicks it


def saying(words: str) -> Callable[[float, float], str]:
    """A tip that is the same all over its spot."""
    return lambda x, y: words


class Pen:
    """Use `pen.g` for any py5 drawing of your own. Colours are 0xAARRGGBB."""

    def __init__(self, canvas: Canvas, theme: Theme) -> None:
        self.canvas, self.theme = canvas, theme
        self.spots: list[Spot] = []
        self.pointer = (-1.0, -1.0)
        self.cards = Cards(NOWHERE)  # those of the view that was last drawn
        self.hidden = False  # another card is shown alone, so nothing drawn now will be seen
        self.bare = False  # a figure, with no buttons or hints
        self._in_view = False
        self._layers: dict[Hashable, tuple[Any, list[Spot]]] = {}

    @property
    def g(self) -> Any:
        return self.canvas.g

    @contextmanager
    def view(self, stage: Box, only: str = "") -> Iterator[None]:
        """Draw a view inside this. The card named `only` fills the stage, and the rest are hidden.

        Whatever is drawn belongs to the card that was begun last.
        """
        self.cards, self._in_view = Cards(stage, only), True
        self._hide(bool(self.cards.only))
        try:
            with self.g.push(), np.errstate(all="ignore"):
                yield
        finally:
            self._in_view = False
            self._hide(False)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        """What is drawn inside this shows only within the box."""
        self.canvas.clip(NOWHERE if self.hidden else box)
        yield
        self._hide(self.hidden)

    def _hide(self, hidden: bool) -> None:
        self.hidden = hidden
        self.canvas.clip(NOWHERE if hidden else None)  # for what is drawn straight on `g`

    def spot(self, box: Box, **answers: Any) -> None:
        if not self.hidden:
            self.spots.append(Spot(box, **answers))
        elif answers.get("key"):
            self.key(answers["key"], lambda: answers["click"](box.cx, box.cy))

    def key(self, key: str, action: Action) -> None:
        """A key of the view's own, with no button."""
        self.spots.append(Spot(NOWHERE, lambda x, y: action(), stops=list, key=key))

    def points_at(self, box: Box) -> bool:
        return not self.hidden and box.contains(*self.pointer)

    def cached(self, name: Hashable, key: Any, box: Box, draw: Callable[[], None]) -> None:
        """Call `draw` only when `key` has changed; otherwise show what it drew last time."""
        if self.hidden:
            return
        key, first = (key, box, self.theme.name, self.bare), len(self.spots)
        old_key, spots = self._layers.get(name, (None, []))
        self.canvas.layer(name, box, draw, key != old_key)
        if key == old_key and len(self.spots) == first:
            self.spots += spots
        self._layers[name] = key, self.spots[first:]

    def rect(self, box: Box, colour: int, radius: float = 0, outline: float = 0) -> None:
        """Filled or, with `outline`, only a border of that width."""
        if not self.hidden:
            self.canvas.rect(box, colour, radius, outline)

    def circle(self, x: float, y: float, size: float, colour: int, outline: float = 0) -> None:
        self.rect(Box.around(x, y, size), colour, size / 2, outline)

    def dots(self, centres: Array, size: float, colour: int) -> None:
        """Many circles at once."""
        if len(centres) and not self.hidden:
            self._stroke(colour, size)
            self.g.stroke_cap(ROUND)
            self.g.points(np.ascontiguousarray(centres, np.float32))
            self.g.stroke_cap(SQUARE)

    def lines(self, segments: Array | Sequence[Any], colour: int, width: float = 1) -> None:
        """Each segment is (x1, y1, x2, y2)."""
        if len(segments) and not self.hidden:
            self._stroke(colour, width)
            self.g.lines(np.ascontiguousarray(segments, np.float32))

    def path(self, points: Array | Sequence[Any], colour: int, width: float | None = None) -> None:
        """A line through the (x, y) points or, with no width, a filled shape."""
        if self.hidden:
            return
        g = self.g
        if width is None:
            g.no_stroke()
            g.fill(colour)
        else:
            g.no_fill()
            self._stroke(colour, width)
        g.begin_shape()
        g.vertices(np.ascontiguousarray(points, np.float32))
        g.end_shape()

    def paths(self, points: Array, colour: int, width: float = 1) -> None:
        """Many thin lines, (lines, points, 2), at once."""
        self.lines(np.concatenate([points[:, :-1], points[:, 1:]], 2).reshape(-1, 4), colour, width)

    def arrow(self, start: Array, end: Array, colour: int, width: float = 2) -> None:
        along = (end - start) / max(float(np.hypot(*(end - start))), 1e-9) * 5 * width
        across = np.array([-along[1], along[0]]) * 0.45
        self.path([start, end - 0.8 * along], colour, width)
        self.path([end, end - along + across, end - along - across], colour)

    def facets(self, corners: Array, colours: Array) -> None:
        """Many filled shapes that meet without seams: corners is (shapes, corners, 2)."""
        if not self.hidden:
            self.canvas.facets(corners, colours)

    def tick(self, x: float, y: float, colour: int) -> None:
        self.path([(x - 5, y), (x - 1.5, y + 4), (x + 5, y - 4)], colour, 2.2)

    def crosses(
        self, centres: Array, size: float, width: float = 1.6, colour: int | None = None
    ) -> None:
        """The mark of a mistake, at each (x, y)."""
        ends = np.tile(centres, 2)[:, None] + np.array([[-1, -1, 1, 1], [-1, 1, 1, -1]]) * size / 2
        self.lines(ends.reshape(-1, 4), self.theme.bad if colour is None else colour, width)

    def image(self, colours: Array, box: Box) -> None:
        """Stretch (rows, columns) colours over the box, as sharp cells."""
        if not self.hidden:
            self.canvas.image(colours, box)

    def width(self, words: str, size: int = 0) -> float:
        return self.canvas.text_width(words, size or self.theme.small)

    def fitting(self, wordings: Sequence[str], room: float) -> str:
        """The first wording that fits, or the last one cut short."""
        fits = (words for words in wordings if self.width(words) <= room)
        return self.shorten(next(fits, wordings[-1]), room)

    def shorten(self, words: str, room: float, size: int = 0) -> str:
        while (width := self.width(words, size)) > room and len(words) > 1:
            kept = min(len(words) - 2, int(len(words) * max(room, 0) / width))
            words = words[:kept].rstrip() + "…"
        return words

    def text(
        self,
        words: str,
        x: float,
        y: float,
        colour: int | None = None,
        align: Align = "left",
        size: int = 0,
        room: float = np.inf,
    ) -> float:
        """One line centred on `y`, cut short if it is wider than `room`. Returns its width."""
        size = size or self.theme.small
        words = self.shorten(words, room, size)
        width = self.width(words, size)
        left = x - width * {"left": 0, "centre": 0.5, "right": 1}[align]
        if not self.hidden:
            self.canvas.text(words, left, y + 0.34 * size, size, colour or self.theme.ink)
        return width

    def label(self, words: str, x: float, y: float, colour: int | None = None) -> None:
        """Centred on a patch of its own, so that it can be read over a picture."""
        patch = Box.around(x, y, self.width(words) + 12, 20)
        self.rect(patch, self.theme.rule, 10)
        self.rect(patch.inset(1), self.theme.card, 9)
        self.text(words, x, y, colour, "centre")

    def wrap(self, words: str, room: float, size: int = 0) -> list[str]:
        lines: list[str] = []
        for paragraph in words.split("\n"):
            lines.append("")
            space, used = self.width(" ", size), 0.0
            for word in paragraph.split(" "):
                width = self.width(word, size)
                if lines[-1] and used + width > room:
                    lines.append("")
                    used = 0.0
                lines[-1] += f" {word}" if lines[-1] else word
                used += width + space
        return lines

    def paragraph(self, words: str, box: Box, colour: int | None = None, size: int = 0) -> float:
        """Wrapped text from the top of the box, as much as fits. Returns the height used."""
        leading = (size or self.theme.small) + 4
        lines, most = self.wrap(words, box.w, size), max(1, int(box.h // leading))
        lines = [*lines[: most - 1], " ".join(lines[most - 1 :])][: len(lines)]
        for row, line in enumerate(lines):
            self.text(line, box.x, box.y + (row + 0.5) * leading, colour, "left", size, box.w + 1)
        return len(lines) * leading

    def card(
        self,
        box: Box,
        title: str = "",
        *notes: str,
        name: str = "",
        hint: str = "",
        buttons: Sequence[Button] = (),
    ) -> Box:
        """A titled card, with the first of the notes that fits. Draw in the room that it returns.

        That room is not always inside `box`, since a card can be enlarged by its `name`, which is
        its title's words unless given. A `hint` says what a click does, and figures leave it out.
        """
        if self._in_view:
            place = self.cards.place(box, title, name)
            self._hide(place is None)
            box = place or box
        self.rect(box, self.theme.card, 8)
        self.rect(box.inset(0.5), self.theme.rule, 7.5, outline=1)
        inside = box.trim(14, 10, 14, 10)
        if not title:
            return inside
        right, y = inside.right, inside.y + 11
        for words, action, key in reversed(buttons):
            right -= self.button(words, right, y, action, key, "right") + 8
        left = inside.x + self.text(
            title, inside.x, y - 1, size=self.theme.body, room=right - inside.x
        )
        if hint and not self.bare:
            notes = (*(f"{note}   {hint}" for note in notes[:1]), *notes, hint)
        if note := next((note for note in notes if self.width(note) < right - left - 12), ""):
            self.text(note, right, y, self.theme.muted, "right")
        return inside.trim(top=28)

    def button(
        self, words: str, x: float, y: float, action: Action, key: str = "", align: Align = "left"
    ) -> float:
        """A small button centred on `y`, which its key also presses. Returns its width."""
        if self.bare:
            return 0
        words = f"{key.upper()}  {words}" if key else words
        width = self.width(words) + 16
        box = Box(x - width * {"left": 0, "centre": 0.5, "right": 1}[align], y - 11, width, 22)
        self.rect(box, self.theme.well, 6)
        self.text(words, box.cx, y, align="centre")
        self.spot(box, click=lambda x, y: action(), key=key)
        return width

    def choice(
        self, words: str, x: float, y: float, action: Action, key: str, align: Align = "left"
    ) -> float:
        """A button that names what is shown, so a figure keeps its words."""
        if self.bare:
            return self.text(words, x, y, align=align)
        return self.button(words, x, y, action, key, align)

    def _stroke(self, colour: int, width: float) -> None:
        self.g.stroke(colour)
        self.g.stroke_weight(float(width))
