"""One net a letter: each champion's weights, which grow out of static into its letter."""

from collections.abc import Callable

from nn_core.experiments.letters import Letters
from nnsketch.draw.chart import percent
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import mosaic
from nnsketch.draw.numbers import signed
from nnsketch.draw.pen import Pen
from nnsketch.views.letters.develop import develop
from nnsketch.views.letters.grids import MOST_SHOWN, spelt
from nnsketch.views.letters.scores import Score, noise_words

CAPTIONS = (
    "Each net's weights, rescaled and with the average letter added, the same for all.",
    "Weights, rescaled and with the average letter added.",
)


def portraits_card(
    pen: Pen,
    box: Box,
    letters: Letters,
    score: Score | None,
    picked: int,
    pick: Callable[[int], None],
) -> None:
    theme, notes = pen.theme, []
    if score:
        noise = noise_words(letters.settings.noise_kind, score.amount)
        right = f"{percent(score.accuracy)} right with {noise}"
        notes = [f"{right} (nearest letter: {percent(score.ceiling)})", right]
    inside, caption = pen.card(box, "Champions", *notes).cut_y(-16, gap=6)
    pen.text(pen.fitting(CAPTIONS, caption.w), caption.cx, caption.cy, theme.muted, "centre")

    portraits = develop(letters.leanings(), letters.templates)[:MOST_SHOWN]
    count, height, width = portraits.shape
    gap = max(1, width // 5)
    columns = round(inside.w / inside.tiles(count, (width + gap) / (height + gap))[0].w)
    contrast = portraits * portraits * (3 - 2 * portraits)
    sheet = mosaic(theme.shade(contrast), columns, gap, theme.card)[:-gap, :-gap]
    wall = inside.fit(sheet.shape[1] / sheet.shape[0])
    pen.image(sheet, wall)
    tiles = wall.grid(columns, -(-count // columns), gap * wall.w / sheet.shape[1])[:count]
    if letters.populations > 1 and picked < count:
        pen.rect(tiles[picked].inset(-2), theme.ink, 3, outline=1.5)

    def index_at(x: float, y: float) -> int:
        return min(range(count), key=lambda i: abs(tiles[i].cx - x) + abs(tiles[i].cy - y))

    def tip(x: float, y: float) -> str:
        index = index_at(x, y)
        pull = letters.leanings()[index][tiles[index].cell_at((height, width), x, y)]
        name = spelt(letters.labels[index])
        return f"the net for {name}: this pixel's pull is {signed(pull)}\nclick for its population"

    pen.spot(
        wall,
        click=lambda x, y: pick(index_at(x, y)),
        tip=tip,
        stops=lambda: [(tile.cx, tile.cy) for tile in tiles],
    )
