"""A bar for each input column: how much the net's answers depend on it."""

from collections.abc import Sequence
from functools import partial

from nn_core.experiments.xor import Xor
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import percent, plain
from nnsketch.draw.pen import Button, Pen, saying
from nnsketch.sketch import Playback
from nnsketch.views.shared.plane import Plane


def importance_card(pen: Pen, box: Box, player: Playback[Xor], buttons: Sequence[Button]) -> None:
    theme, plane = pen.theme, player.shared(Plane)
    inside = pen.card(box, "Inputs that matter", name="inputs", buttons=buttons)
    if pen.hidden:
        return
    table, ranking = plane.points.table, plane.ranking()
    rows, footer = inside.cut_y(-16, gap=2)
    count = min(len(ranking), max(1, int(rows.h // 18)))
    more = f", and {len(table.sources) - count} more" * (count < len(table.sources))
    meaning = "how far shuffling it moves the answer"
    captions = [f"{meaning}{more}", meaning, "effect of shuffling it"]
    pen.text(pen.fitting(captions, footer.w), footer.x, footer.cy, theme.muted)

    def show(column: int, axis: int, x: float, y: float) -> None:
        plane.pick(axis, plane.input_of(column))

    say = percent if table.classes else plain
    listed, largest = list(ranking.items())[:count], max(1e-12, *ranking.values())
    left = min(0.45 * rows.w, max(pen.width(table.sources[at].name) for at, _ in listed) + 10)
    cells = rows._replace(h=min(rows.h, 32 * count)).grid(1, count)
    for (at, moved), row in zip(listed, cells, strict=True):
        name, span = table.sources[at].name, table.spans[at]
        is_shown = any(span.start <= feature < span.stop for feature in plane.shown)
        pen.text(name, row.x, row.cy, theme.ink if is_shown else theme.muted, room=left - 8)
        track = Box(row.x + left, row.cy - 0.3 * row.h, row.w - left - 56, 0.6 * row.h)
        bar = track._replace(w=max(1, track.w * moved / largest))
        pen.rect(bar, theme.ink if is_shown else theme.faint, 2)
        figure = f"{moved:.0%}" if table.classes else plain(moved, 2)
        pen.text(figure, bar.right + 6, row.cy, theme.muted, room=row.right - bar.right - 4)
        tip = (
            f"With {name} taken from another row, the answer moves by {say(moved)} on average. "
            "Click to show it across the map, or right-click to show it upwards."
        )
        pen.spot(row, click=partial(show, at, 0), remove=partial(show, at, 1), tip=saying(tip))
