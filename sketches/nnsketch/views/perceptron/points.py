"""The points, and the guess line: where it is wrong, where it has been, and what pulls it."""

from functools import partial

import numpy as np

from nn_core import perceptron
from nn_core.data import Array
from nn_core.experiments.line import Line
from nn_core.runs.experiment import Edit
from nnsketch.draw.chart import Axes
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import cut, half_planes
from nnsketch.draw.pen import Pen, saying
from nnsketch.draw.theme import blend, faded
from nnsketch.sketch import Playback
from nnsketch.views.perceptron.lines import Straight, draw_dashed, line_of, true_line, weight_names
from nnsketch.views.shared.motion import SLOW, eased, speed_button
from nnsketch.views.shared.plane import Plane
from nnsketch.views.shared.plane_frame import draw_frame
from nnsketch.views.shared.plane_points import Scatter

TRAIL = 30  # earlier lines
HANDLES = (0.18, 0.82)  # how far along the line they are
SHORTEST_PULL = 0.07  # of the plot's width, so that a small change of weights can still be seen


def points_card(pen: Pen, box: Box, player: Playback[Line]) -> None:
    line, plane = player.run.experiment, player.shared(Plane)
    wrong, truth = line.mistakes(plane.marked)[0], true_line(line)
    notes = Scatter.notes(plane, wrong)
    inside = pen.card(
        box, "Points", *notes, hint="drag the line", buttons=[speed_button(player, 120)]
    )
    if pen.hidden:
        return
    axes = draw_frame(pen, inside, plane)
    scatter, weights = Scatter(plane, axes), line.state["weights"][0]

    # In slow motion the next point pulls first, and then the line gives way.
    point, desired = line.inputs[line.next_row], line.desired[line.next_row]
    change = perceptron.learn(weights[None], point, desired, line.settings.learning_constant)[0]
    change, phase = change - weights, player.phase * (player.speed <= 6 * SLOW)
    guess = line_of(plane, weights + eased(phase, 0.7, 1) * change)

    ends = half_planes(pen, axes, guess)
    if truth:
        _shade_wedge(pen, axes, guess, truth)
    _draw_trail(pen, axes, plane)
    scatter.draw(pen, wrong)
    if truth:
        draw_dashed(pen, cut(axes, truth)[1])
    tip = _draw_guess(pen, axes, ends, guess) if ends else None
    if player.speed < 1:
        _draw_next_point(pen, scatter, line.next_row, phase, bool(change.any()))
    if tip is not None and phase and change.any():
        _draw_pull(pen, scatter, line, tip, phase)
    if ends and not pen.bare and len(set(plane.shown)) == 2:
        _offer_handles(pen, axes, plane, ends)


def _shade_wedge(pen: Pen, axes: Axes, guess: Straight, truth: Straight) -> None:
    """Where the two lines disagree, every answer is wrong."""
    for sign in (1, -1):
        guessed, untrue = [sign * part for part in guess], [-sign * part for part in truth]
        if wedge := cut(axes, guessed, within=untrue)[0]:
            pen.path(wedge, int(blend(pen.theme.card, pen.theme.bad, 0.2)))


def _draw_trail(pen: Pen, axes: Axes, plane: Plane) -> None:
    """Earlier lines, from the run's checkpoints, fading with age."""
    run, speed = plane.player.run, plane.player.speed
    gap = 100 if speed >= 2 else max(1, round(10 * speed))
    newest = run.step // gap * gap
    wanted = range(max(0, newest - (TRAIL - 1) * gap), newest + 1, gap)
    for step, state in dict(map(run.checkpoints.at_or_before, wanted)).items():
        youth = 1 - (run.step - step) / (TRAIL * gap)
        if youth > 0 and (ends := cut(axes, line_of(plane, state["weights"][0]))[1]):
            pen.lines([np.ravel(ends)], faded(pen.theme.ink, 0.5 * youth**1.5), 1.3)


def _draw_guess(pen: Pen, axes: Axes, ends: list[Array], guess: Straight) -> Array:
    """The weight vector stands square on the line, and points to the +1 side. Returns its tip."""
    box, theme = axes.box, pen.theme
    pen.path(ends, theme.ink, 3.6 * theme.stroke)
    towards = np.array([guess[0] * np.ptp(axes.xs), -guess[1] * np.ptp(axes.ys)]) / 2
    length, middle = np.hypot(*towards), (ends[0] + ends[1]) / 2
    tip = middle + towards / length * (0.08 + 0.2 * np.tanh(length)) * box.w
    with pen.clipped(box):
        pen.arrow(middle, tip, theme.ink, 3.2)
    x, y = tip + towards / length * (38, 16)
    if box.trim(32, 11, 32, 11).contains(x, y):
        pen.label("weights", x, y)
    return tip


def _draw_next_point(pen: Pen, scatter: Scatter, row: int, phase: float, is_wrong: bool) -> None:
    theme, (x, y) = pen.theme, scatter.places(row)
    colour = theme.ink if not phase else theme.bad if is_wrong else theme.good
    size = scatter.size + 14 + 40 * (1 - eased(phase, 0, 0.2)) * bool(phase)
    pen.circle(x, y, size, colour, outline=3)


def _draw_pull(pen: Pen, scatter: Scatter, line: Line, tip: Array, phase: float) -> None:
    """The point, as an arrow from the origin, is scaled down and added to the weights' tip.

    If it belongs on the -1 side it turns round on the way, and so is subtracted.
    """
    axes, points, row = scatter.axes, line.points, line.next_row
    origin = axes.place(*points.centre[scatter.plane.shown])
    arrow = (scatter.places(row) - origin) * eased(phase, 0.05, 0.3)
    share = 2 * line.settings.learning_constant
    share = min(1, max(share, SHORTEST_PULL * axes.box.w / max(1, np.hypot(*arrow))))
    moved, absorbed = eased(phase, 0.35, 0.65), eased(phase, 0.75, 1)
    arrow *= (1 + moved * (line.desired[row] * share - 1)) * (1 - absorbed)
    start, colour = origin + moved * (tip - origin), pen.theme.bad
    with pen.clipped(axes.box):
        pen.lines([(*scatter.places(row), *(start + arrow))], faded(colour, 1 - absorbed), 1.4)
        if np.hypot(*arrow) > 12:
            pen.arrow(start, start + arrow, colour, 3.6)


def _offer_handles(pen: Pen, axes: Axes, plane: Plane, ends: list[Array]) -> None:
    """The middle of the line slides it, and either half swings it about the far handle."""
    first, last = (ends[0] + share * (ends[1] - ends[0]) for share in HANDLES)
    for x, y in (first, last):
        pen.circle(x, y, 15, pen.theme.ink)
        pen.circle(x, y, 9, pen.theme.card)
    player, run, shown = plane.player, plane.player.run, plane.shown

    def scaled(place: Array) -> Array:
        return plane.points.scaled(plane.rows(*np.array(axes.value(*place))[:, None]))[0]

    def square_to(start: Array, end: Array) -> Array:
        return (scaled(end) - scaled(start))[shown][::-1] * (1, -1)

    def drag(share: float, x: float, y: float) -> None:
        start, end, pointer = first, last, np.array([x, y])
        if abs(share - 0.5) < 0.12:
            start, end = pointer, pointer + last - first
        else:
            start, end = (pointer, last) if share < 0.5 else (first, pointer)
        if np.hypot(*(end - start)) < 1:
            return
        moved, weights = run.copy(), run.state["weights"][0].copy()
        side = np.sign(square_to(first, last) @ weights[shown])
        square = square_to(start, end)
        weights[shown] = square * side * np.hypot(*weights[shown]) / np.hypot(*square)
        weights[-1] = -scaled(start) @ weights[:-1]
        names = weight_names(run.experiment)
        for index in (*shown, len(weights) - 1):
            moved.edit(Edit(0, "weight", names[index], (index, float(weights[index]))))
        player.paused = True
        player.replace(moved, "the drag of the line")

    tip = saying("Drag to move the line; Space then learns from there.")
    for share in np.linspace(0, 1, 2 + int(np.hypot(*(ends[1] - ends[0])) / 10)):
        x, y = ends[0] + share * (ends[1] - ends[0])
        pen.spot(Box.around(x, y, 12), drag=partial(drag, share), tip=tip, stops=list)
