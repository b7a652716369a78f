"""One picture of the error surface: which slice it shows, and how it is worked out."""

from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nn_core.experiments.surfaces import Loss, Slice, best_directions, share_held
from nnsketch.draw import relief
from nnsketch.draw.layout import Box
from nnsketch.draw.ramps import resized
from nnsketch.draw.relief import Eye

MOVING_WORK, STILL_WORK = 5_000_000, 40_000_000  # neurons' outputs, for the heights of a picture
EASING = 0.12  # how much of the way to its new place a moving slice goes in one picture
MOST_SMOOTHED = 500_000  # pixels. A smaller still picture is painted at twice its size.
FOOTING = 0.8  # of the lowest ground. From zero, most slopes would be too gentle to see.
LEAST_RANGE = 1e-6


class Request(NamedTuple):
    """All that a picture depends on. Workers paint it, so it holds no run."""

    loss: Loss
    trail: Array  # (points, weights)
    picked: tuple[int, int] | None  # two weights, or None for the plane that best holds the trail
    zoom: float
    eye: Eye
    size: tuple[int, int]  # in pixels
    line_width: float
    background: int
    moving: bool  # so the slice changes gently, and a quicker picture will do
    before: Slice | None  # the one on the screen
    stays: bool  # the ball has just been dropped on that slice


class Scene(NamedTuple):
    """Heights run from 0 to 1 and follow the square root of the loss, which opens the valleys."""

    slice: Slice
    held: float  # the share of the trail that lies in the slice
    turning: bool  # so the slice is only on its way to the best plane
    eye: Eye
    roots: tuple[float, float]  # of the losses at heights 0 and 1
    heights: Array
    colours: Array

    def height_of(self, loss: Array | float) -> Array:
        return (np.sqrt(loss) - self.roots[0]) / (self.roots[1] - self.roots[0])

    def loss_at(self, share: float) -> float:
        """Colours start from no loss at all, so only a real solution is deep blue."""
        return share * self.roots[1] ** 2

    def in_sight(self, places: Array) -> Array:
        """False where higher ground stands in front of a place."""
        eye, nearer = self.eye, np.r_[0, 0.04 * 1.3 ** np.arange(14)][:, None]
        x, y = np.moveaxis(places - nearer[..., None] * eye.ground(0, 1), -1, 0)
        ground = relief.sample(self.heights, x, y) * (np.maximum(abs(x), abs(y)) <= 1)
        rises = eye.rise(-nearer, ground)
        return rises.max(axis=0) <= rises[0] + 0.01

    def on_ground(self, frame: Box, places: Array) -> Array:
        """The pixels of the surface at these places of the slice."""
        return self.eye.place(frame, places, relief.sample(self.heights, *places.T))

    def pointed(self, frame: Box, x: float, y: float) -> Array | None:
        """The place on the slice that shows at this pixel, if any does."""
        seen, eye = self.eye.extent, self.eye
        across, depths = seen.x + (x - frame.x) / frame.w * seen.w, np.linspace(-1.5, 1.5, 2000)
        places = np.transpose(eye.ground(across, depths))
        places = places[np.abs(places).max(axis=1) <= 1]
        above = self.on_ground(frame, places)[:, 1] <= y
        return places[above.argmax()] if above.any() and not above[0] else None


@np.errstate(all="ignore")
def make_scene(request: Request) -> Scene:
    moving, loss = request.moving, request.loss
    plane = request.before if request.before and request.stays else _slice(request)
    side = int(np.clip(((MOVING_WORK if moving else STILL_WORK) / loss.size) ** 0.5, 12, 200))
    roots = np.sqrt(plane.heights(loss, min(side, 96) if moving else side))
    finite = roots[np.isfinite(roots)] if np.isfinite(roots).any() else np.zeros(1)
    low = FOOTING * float(np.fmin(finite.min(), np.sqrt(loss.at(request.trail[-1:])[0])))
    high = max(float(finite.max()), low + LEAST_RANGE * max(1, low))
    heights = relief.smoothed((np.fmin(roots, high) - low) / (high - low)).clip(0, 1)
    samples = 1 if moving or np.prod(request.size) > MOST_SMOOTHED else 2
    size = (samples * request.size[0], samples * request.size[1])
    colours = relief.paint(
        heights, low / high, request.eye, size, request.background, samples * request.line_width
    )
    colours = resized(colours, request.size) if samples > 1 else colours
    held = share_held(request.trail, plane.directions)
    return Scene(plane, held, moving, request.eye, (low, high), heights, colours)


def _slice(request: Request) -> Slice:
    """It passes through the trail's last weights, and has room for the rest of it."""
    trail, before = request.trail.astype(float), request.before
    here, easing = trail[-1], EASING if request.moving else 1
    if request.picked:
        directions = (np.arange(len(here)) == np.array(request.picked)[:, None]).astype(float)
    else:
        directions = best_directions(trail, request.loss)
        if before:
            directions = _eased(before.directions, directions, easing)
    places = (trail - here) @ directions.T
    low, high = places.min(axis=0), places.max(axis=0)
    typical = max(0.5, float(np.linalg.norm(trail[0])))
    reach = float(np.hypot(0.75 * (high - low).max(), min(1.5 * typical, 4))) / request.zoom
    middle = (low + high) / 2 / max(1, request.zoom) ** 2  # a closer look is at the ball
    if before:
        reach += (1 - easing) * (before.reach - reach)
        middle += (1 - easing) * ((before.centre - here) @ directions.T - middle)
        middle = middle.clip(-0.9 * reach, 0.9 * reach)
    return Slice(here + middle @ directions, directions, reach)


def _eased(before: Array, after: Array, easing: float) -> Array:
    """Neither direction is turned right round, which would mirror the picture."""
    after = after * np.where((before * after).sum(axis=1, keepdims=True) < 0, -1, 1)
    left, _, right = np.linalg.svd(before + easing * (after - before), full_matrices=False)
    return left @ right  # the nearest pair that is at right angles
