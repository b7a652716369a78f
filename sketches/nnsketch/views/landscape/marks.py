"""What lies on the surface: trails, the population, the ball and its arrows."""

from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import WHITE, faded
from nnsketch.views.landscape.scene import Scene

# The land has the same colours in every theme, and so has what lies on it.
SHADOW, BALL, MOMENTUM, GHOST = 0xFF10142B, 0xFFF0245E, 0xFFFFD23F, 0xFFC9A7FF
MOST_PARTS = 40  # of a trail that goes in and out of sight
ARROW_PIXELS = 52
DRAPE = 0.03  # a longer stride than this is cut up, so that it follows the ground


class Marks(NamedTuple):
    pen: Pen
    scene: Scene
    frame: Box

    def trail(self, weights: Array, colour: int, width: float) -> None:
        """Its shadow on the slice, as far as that lies on the square. It is faint behind hills."""
        places = self.scene.slice.places(weights)
        cuts = np.ceil(np.hypot(*np.diff(places, axis=0).T) / DRAPE).clip(1, 24)
        turns = np.r_[0, np.cumsum(cuts)]
        along = np.linspace(0, turns[-1], min(int(turns[-1]), 900) + 1)
        places = np.transpose([np.interp(along, turns, part) for part in places.T])
        pixels = self.scene.on_ground(self.frame, places)
        moved = np.r_[True, np.diff(pixels // 2, axis=0).any(axis=1)]  # most steps are tiny
        moved[-1] = True
        pixels, places = pixels[moved], places[moved]
        inside, seen = abs(places).max(axis=1) <= 1, self.scene.in_sight(places)
        segments, inside = np.c_[pixels[:-1], pixels[1:]], inside[:-1] & inside[1:]
        seen = inside & seen[:-1] & seen[1:]
        self.pen.lines(segments[inside & ~seen], faded(colour, 0.4), 1)
        ends = np.flatnonzero(np.diff(np.r_[False, seen, False])).reshape(-1, 2)
        parts = [pixels[first : last + 1] for first, last in ends[-MOST_PARTS:]]
        for part in parts:
            self.pen.path(part + 1, faded(SHADOW, 0.55), width + 1)
        for part in parts:
            self.pen.path(part, colour, width)

    def pixels(self, weights: Array) -> Array:
        """Those of the rows of weights that lie over the square."""
        places = self.scene.slice.places(weights)
        return self.scene.on_ground(self.frame, places[abs(places).max(axis=1) <= 1])

    def start(self, weights: Array) -> None:
        for x, y in self.pixels(weights[None]):
            self.pen.circle(x, y, 12, SHADOW)
            self.pen.circle(x, y, 8, WHITE)

    def cloud(self, nets: Array, survivors: int) -> None:
        for some, size, colour in ((nets[survivors:], 5, WHITE), (nets[1:survivors], 8, MOMENTUM)):
            middles = self.pixels(some[:200])
            self.pen.dots(middles, size + 2, SHADOW)
            self.pen.dots(middles, size, colour)

    def ball(self, weights: Array, loss: float, arrows: list[tuple[Array, int, float]]) -> None:
        """Each arrow is a change of weights, a colour and a length. It shows which way the change
        points within the slice, and not how large it is.
        """
        scene, pen, place = self.scene, self.pen, self.scene.slice.places(weights)
        if not abs(place).max() <= 1:
            return
        x, y = middle = scene.eye.place(self.frame, place, np.clip(scene.height_of(loss), 0, 1))
        for change, colour, length in arrows:
            way = scene.slice.directions @ change
            if np.hypot(*way) > 0 and np.isfinite(way).all():
                ends = np.array([place, place + 0.04 * way / np.hypot(*way)])
                (along,) = np.diff(scene.on_ground(self.frame, ends), axis=0)
                end = middle + along * length * ARROW_PIXELS / np.hypot(*along)
                pen.arrow(middle + 1, end + 1, SHADOW, 3.2)
                pen.arrow(middle, end, colour, 3)
        if not scene.in_sight(place[None])[0]:
            pen.circle(x, y, 18, BALL, outline=3)
            return
        pen.circle(x + 2, y + 2, 21, faded(SHADOW, 0.4))
        pen.circle(x, y, 20, WHITE)
        pen.circle(x, y, 16, BALL)
        pen.circle(x - 2.5, y - 3, 5, 0xC0FFFFFF)
