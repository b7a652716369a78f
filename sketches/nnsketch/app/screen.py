"""One whole frame: the bars and the panel, with the current view between them."""

from math import sqrt
from typing import Any

from nnsketch.app import bars, overlays
from nnsketch.app.controls import Controls
from nnsketch.app.panel import draw_panel
from nnsketch.app.state import App
from nnsketch.draw.cards import WHOLE_VIEW
from nnsketch.draw.layout import GAP, Box
from nnsketch.draw.pen import Pen
from nnsketch.sketch import View

SMALLEST = (1024, 640)
ENLARGED = (896, 560)  # the room of an enlarged card, which magnifies its text too
SMALLEST_CARD, SMALLEST_VIEW = (520, 380), (800, 500)  # in a figure


def zoom_for(width: int, height: int, app: App, scaling: float = 1) -> float:
    """Views are laid out for 1024x640 or more. Outside the theme's range the picture is scaled.

    `scaling` is the desktop's: 1.5 where it shows everything at 150%.
    """

    def fitting(size: tuple[int, int]) -> float:
        return min(max(width, 1) / size[0], max(height, 1) / size[1])

    if app.player.enlarged:
        return fitting(ENLARGED)
    return min(fitting(SMALLEST), max(scaling, fitting(app.theme.room)))


def figure_zoom(width: int, height: int, card: str) -> float:
    """A figure of any shape has about the room of an enlarged card, and its text grows with it."""
    least, usual = (SMALLEST_VIEW, SMALLEST) if card == WHOLE_VIEW else (SMALLEST_CARD, ENLARGED)
    by_area = sqrt(width * height / (usual[0] * usual[1]))
    return min(max(1, by_area), width / least[0], height / least[1])


def draw_figure(pen: Pen, width: float, height: float, view: View[Any], card: str) -> None:
    """One card, or all of the view's, with no controls. A single card's border lies outside."""
    pen.spots, pen.bare = [], True
    pen.g.background(pen.theme.page)
    draw_view(pen, Box(0, 0, width, height).inset(6 if card == WHOLE_VIEW else -4), view, card)


def draw_screen(
    pen: Pen, width: float, height: float, app: App, controls: Controls | None = None
) -> None:
    """Without `controls` it is a picture to keep, with nothing laid over it."""
    pen.spots = []
    pen.g.background(pen.theme.page)
    least = ENLARGED if app.player.enlarged else SMALLEST
    box = Box(0, 0, max(width, least[0]), max(height, least[1]))
    view_spots = (_draw_enlarged if app.player.enlarged else _draw_usual)(pen, box, app)
    if controls:
        controls.view_spots, controls.stale = slice(view_spots), False
        overlays.draw_overlays(pen, box, app, controls)


def draw_view(pen: Pen, stage: Box, view: View[Any], card: str = "") -> None:
    """All of a view, or one card of it alone. `pen.cards.names` then lists its cards."""
    with pen.view(stage, card):
        view.draw(pen, stage)
    if pen.cards.only and card not in pen.cards.names:
        words = f"This run has no card named {card}. Its cards are {', '.join(pen.cards.names)}."
        pen.paragraph(words, pen.card(stage), pen.theme.muted)


def _draw_usual(pen: Pen, box: Box, app: App) -> int:
    """Returns how many of the pen's spots are the view's."""
    header, rest = box.cut_y(46)
    status, rest = rest.trim(left=12, right=12).cut_y(50)
    body, footer = rest.cut_y(-62, gap=GAP - 4)
    stage, panel = body.cut_x(-min(260, max(224, 0.2 * box.w)))

    draw_view(pen, stage, app.player.view)  # first, so that it cannot paint over the rest
    view_spots = len(pen.spots)
    bars.draw_header(pen, header, app)
    bars.draw_status(pen, status, app)
    bars.draw_footer(pen, footer, app)
    draw_panel(pen, panel, app)
    return view_spots


def _draw_enlarged(pen: Pen, box: Box, app: App) -> int:
    stage, strip = box.inset(6).cut_y(-44, gap=6)
    draw_view(pen, stage, app.player.view, app.player.enlarged)
    view_spots = len(pen.spots)
    bars.draw_strip(pen, strip, app)
    return view_spots
