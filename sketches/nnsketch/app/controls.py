"""Keys and clicks into actions."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from nnsketch import catalogue
from nnsketch.app.constants import ask_value, set_value
from nnsketch.app.file_dialog import file_dialog
from nnsketch.app.opening import open_file, preset_menu, revisit_columns
from nnsketch.app.state import App
from nnsketch.dialog import Option, menu
from nnsketch.draw.cards import Cards
from nnsketch.draw.pen import Pen, PointAction, Spot

ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
SAME_AS = {"=": "+", "_": "-", "<": ",", ">": ".", "h": "?", " ": "Space"}
ECHO_SECONDS = 1.5
BUTTON_HEIGHT = 30  # two quick clicks on anything as low as this are just two clicks


class Key(NamedTuple):
    """`action` gets the app, which of the `keys` was pressed, and whether Shift is down."""

    keys: tuple[str, ...]
    meaning: str
    action: Callable[[App, int, bool], Any]
    once: bool = False  # holding the key down does not repeat it


def _nudge(app: App, which: int, fine: bool) -> Any:
    return set_value(app, app.widget, app.widget.nudged(2 * which - 1, fine))


def _switch(app: App, which: int, shift: bool) -> None:
    for name in catalogue.names()[which : which + 1]:
        app.switch(name)


def _open(app: App, which: int, shift: bool) -> Any:
    if shift:
        return revisit_columns(app)
    return file_dialog(Path.cwd(), partial(open_file, app), app.player.sketch.reads == "letters")


def _jump(app: App, which: int, shift: bool) -> None:
    player, end = app.player, app.player.clock.end
    player.seek(min(player.destination + (2 * which - 1) * max(1, end // 20), end))


def _save_examples(app: App, which: int, shift: bool) -> str:
    return app.jobs.save_examples(app.player)


def _export(app: App, which: int, vector: bool) -> str:
    return app.jobs.save_picture(app.player, app.camera(), ".svg" if vector else ".png")


def _film(app: App, which: int, shift: bool) -> Any:
    def make(suffix: str) -> str:
        if suffix == ".pdf":
            return app.jobs.save_picture(app.player, app.camera(), suffix)
        return app.jobs.save_film(app.player, app.theme.name, suffix)

    options = [
        Option("An MP4 film of the run so far, for slides", ".mp4"),
        Option("A web page that plays the run so far", ".html"),
        Option("A PDF of this moment", ".pdf"),
    ]
    hint = "This card alone." if app.player.enlarged else "For one card, first enlarge it with M."
    return menu("Share", hint, options, make) if shift else make(".gif")


def _flip(name: str) -> Callable[[App, int, bool], None]:
    return lambda app, which, shift: setattr(app, name, not getattr(app, name))


KEYS = (
    Key(("Up", "Down"), "pick a constant", lambda s, which, _: s.pick(2 * which - 1)),
    Key(("Left", "Right"), "change it; Shift for fine steps", _nudge),
    Key(("Enter",), "type an exact value", lambda s, *_: ask_value(s)),
    Key(("Space",), "pause, resume", lambda s, *_: s.player.toggle(), once=True),
    Key((",", "."), "one step back, forward", lambda s, which, _: s.player.step_by(2 * which - 1)),
    Key(("PgUp", "PgDn"), "rewind, wind forward", _jump),
    Key(("-", "+"), "slower, faster", lambda s, which, _: s.player.change_speed(2 * which - 1)),
    Key(("r", "n"), "replay this start; new start", lambda s, which, _: s.restart(bool(which))),
    Key(("z",), "undo; Shift to redo", lambda s, _, shift: s.undo(redo=shift)),
    Key(("u",), "use the status sentence's advice", lambda s, *_: s.follow_advice(), once=True),
    Key(("c",), "move the pointer with the arrows", _flip("pointing")),
    Key(("1", "2", "3", "4"), "switch sketch; each keeps its run", _switch),
    Key(
        ("Tab",),
        "next view; Shift for the previous",
        lambda s, _, shift: s.next_view(1 - 2 * shift),
    ),
    Key(("m",), "enlarge a card; Tab for the next", lambda s, *_: s.enlarge(), once=True),
    Key(("p",), "presets: a course of lessons", lambda s, *_: preset_menu(s)),
    Key(("o",), "open a file; Shift for its columns", _open),
    Key(("s",), "save the run", lambda s, *_: s.jobs.save_run(s.player), once=True),
    Key(("d",), "save the points or letters", _save_examples, once=True),
    Key(("e",), "export a PNG; Shift for SVG", _export, once=True),
    Key(("g",), "a GIF; Shift for MP4, page, PDF", _film, once=True),
    Key(("t",), "theme: light, dark, projector", lambda s, *_: s.next_theme()),
    Key(("f",), "full screen; Esc leaves it", _flip("full_screen"), once=True),
    Key(("?",), "all keys (H too); Esc closes", _flip("helping"), once=True),
    Key(("q",), "quit", lambda s, *_: setattr(s, "closing", True), once=True),
)


def perform(app: App, key: str, shift: bool = False) -> Any:
    row = next(row for row in KEYS if key in row.keys)
    return row.action(app, row.keys.index(key), shift)


def key_name(key: str) -> str:
    return key.upper() if len(key) == 1 else key


class Controls:
    """Answers events from the spots of the frame that was last drawn."""

    def __init__(self, app: App, pen: Pen, redraw: Callable[[], None]) -> None:
        self.app, self.pen, self._redraw = app, pen, redraw
        self.stale = True  # something has happened since the spots were drawn
        self.view_spots = slice(0)  # those of the pen's spots that the view made
        self._dragged: PointAction | None = None  # what the pointer does until the release
        self._echo = ("", 0.0)
        self._held = ""  # the key that is down
        self._before_click = ("", 0)  # the card that was clicked, and the run's count of changes
        app.cards = self._cards

    @property
    def spots(self) -> list[Spot]:
        if self.stale:
            self._redraw()
        return self.pen.spots

    def _cards(self) -> tuple[Cards, str]:
        if self.stale:
            self._redraw()
        return self.pen.cards, self.pen.cards.at(*self.pen.pointer)

    @property
    def echo(self) -> str:
        """The key just pressed, for a class to see."""
        return self._echo[0] if perf_counter() < self._echo[1] else ""

    def press(self, key: str, shift: bool = False, latin: str = "") -> None:
        """`key` is a character or a name such as Tab. `latin` stands in for other alphabets."""
        app = self.app
        if app.dialog:
            self._echo = ("", 0.0)
            return self._attempt(lambda: self._type(key))
        if len(key) == 1:
            key = (key if key.isascii() else latin or key).lower()
        key = SAME_AS.get(key, key)
        repeated, self._held = key == self._held, key
        if repeated and any(row.once and key in row.keys for row in KEYS):
            return None
        self._echo = (
            "Shift " * (shift and key.isalpha()) + key_name(key),
            perf_counter() + ECHO_SECONDS,
        )
        if key == "Esc":
            if not (app.helping or app.pointing or app.reading):  # one thing at a time
                app.full_screen &= bool(app.player.enlarged)
                app.player.enlarged = ""
            app.helping, app.pointing, app.reading = False, False, None
            app.notice, self.stale = "", True
        elif app.pointing and key in ARROWS:
            self._hop(np.array(ARROWS[key]), 4 if shift else 1)
        elif app.pointing and key in ("Enter", "Delete", "Backspace"):
            (self.click if key == "Enter" else self.remove)(*self.pen.pointer)
            self._dragged = None
        elif any(key in row.keys for row in KEYS):
            self._attempt(lambda: perform(app, key, shift))
            if key == "c" and app.pointing:
                self._hop(np.zeros(2), 1)
                app.say("Arrows move the pointer, Enter clicks, Delete removes, Esc leaves.")
        elif spot := next((spot for spot in self.spots if spot.key == key), None):
            self._do(spot.click, spot.box.cx, spot.box.cy)
        return None

    def release(self) -> None:
        self._dragged, self._held = None, ""
        self.app.player.undos.gesture = ""

    def click(self, x: float, y: float) -> None:
        self.pen.pointer = x, y
        app, spot = self.app, self.spot_at(x, y, "click", "drag")
        is_other = app.dialog or app.helping or (spot and spot.box.h <= BUTTON_HEIGHT)
        card = "" if is_other or app.player.enlarged else self._cards()[1]
        self._before_click = card, app.player.changes
        if spot:
            self._dragged = spot.drag
            self._do(spot.click, x, y)
            self._do(spot.drag, x, y)

    def click_again(self, x: float, y: float) -> None:
        """A double click enlarges the card, and takes back whatever its first half did."""
        app, (card, changes) = self.app, self._before_click
        if not card:
            return self.click(x, y)
        if app.player.changes != changes:
            app.player.take_back()
        elif not app.dialog:
            self.click(x, y)  # which switches back what the first one switched
        app.dialog, app.notice, self._dragged = None, "", None
        return self._attempt(lambda: app.enlarge(card))

    def remove(self, x: float, y: float) -> None:
        if spot := self.spot_at(x, y, "remove", "rub", "click"):
            self._dragged = spot.rub
            self._do(spot.remove, x, y)
            self._do(spot.rub, x, y)

    def move(self, x: float, y: float) -> None:
        self.pen.pointer = x, y
        if self._dragged and not self.app.dialog:
            self._do(self._dragged, x, y)

    def leave(self) -> None:
        if not self.app.pointing:
            self.pen.pointer = -1, -1

    def scroll(self, turns: int) -> None:
        spot = self.spot_at(*self.pen.pointer, "scroll")
        if spot and spot.scroll and turns:
            spot.scroll(1 if turns > 0 else -1)

    def spot_at(self, x: float, y: float, *answers: str) -> Spot | None:
        """The topmost spot under the pointer that has one of these answers."""
        under = (spot for spot in reversed(self.spots) if spot.box.contains(x, y))
        return next((spot for spot in under if any(getattr(spot, name) for name in answers)), None)

    def _attempt(self, action: Callable[[], Any]) -> None:
        self.app.attempt(action)
        self.stale = True

    def _do(self, action: Callable[[float, float], Any] | None, x: float, y: float) -> None:
        if action:
            self._attempt(lambda: action(x, y))

    def _type(self, key: str) -> Any:
        dialog = self.app.dialog
        assert dialog
        if key == "Enter":
            return self.app.submit()
        if key == "Esc":
            self.app.dialog = None
        else:
            dialog.press(key)
        return None

    def _hop(self, direction: Any, hops: int) -> None:
        """Move the pointer to the nearest stop that way or, with no direction, to the nearest."""
        spots = self.spots[self.view_spots]
        stops = [spot.stops() if spot.stops else [(spot.box.cx, spot.box.cy)] for spot in spots]
        places = np.array([place for some in stops for place in some], float).reshape(-1, 2)
        for _ in range(hops if len(places) else 0):
            offsets = places - self.pen.pointer
            ahead, aside = offsets @ direction, np.abs(offsets @ direction[::-1])
            costs = np.where(ahead > 1, ahead + 3 * aside, np.inf)
            if not direction.any():
                costs = np.hypot(*offsets.T)
            if np.isfinite(costs.min()):
                self.pen.pointer = tuple(places[costs.argmin()].tolist())
