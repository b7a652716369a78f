"""One whole frame: the bars and the panel, with the current view between them."""

import numpy as np

from nnsketch.app import bars, overlays
from nnsketch.app.controls import Controls
from nnsketch.app.panel import draw_panel
from nnsketch.app.state import App
from nnsketch.draw.layout import GAP, Box
from nnsketch.draw.pen import Pen
from nnsketch.draw.theme import Theme

SMALLEST = (1024, 640)


def zoom_for(width: int, height: int, theme: Theme, scaling: float = 1) -> float:
    """Views are laid out for 1024x640 or more. Outside the theme's range the picture is scaled.

    `scaling` is the desktop's: 1.5 where it shows everything at 150%.
    """

    def fitting(size: tuple[int, int]) -> float:
        return min(max(width, 1) / size[0], max(height, 1) / size[1])

    return min(fitting(SMALLEST), max(scaling, fitting(theme.room)))


def draw_screen(
    pen: Pen, width: float, height: float, app: App, controls: Controls | None = None
) -> None:
    """Without `controls` it is a picture to keep, with nothing laid over it."""
    pen.spots = []
    pen.g.background(pen.theme.page)
    header, rest = Box(0, 0, max(width, SMALLEST[0]), max(height, SMALLEST[1])).cut_y(46)
    status, rest = rest.trim(left=12, right=12).cut_y(50)
    body, footer = rest.cut_y(-62, gap=GAP - 4)
    stage, panel = body.cut_x(-min(260, max(224, 0.2 * width)))

    with pen.g.push(), np.errstate(all="ignore"):  # first, so that it cannot paint over the rest
        app.player.view.draw(pen, stage)
    view_spots = slice(len(pen.spots))
    bars.draw_header(pen, header, app)
    bars.draw_status(pen, status, app)
    bars.draw_footer(pen, footer, app)
    draw_panel(pen, panel, app)
    if controls:
        controls.view_spots, controls.stale = view_spots, False
        overlays.draw_overlays(pen, Box(0, 0, header.w, footer.bottom), app, controls)
