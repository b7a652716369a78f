"""A population as a board of nets, best first, and one generation as a short film."""

from collections.abc import Callable
from math import ceil, sqrt

import numpy as np

from nn_core import evolution
from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nn_core.trainers.evolve import Generation
from nnsketch.draw.layout import Box
from nnsketch.draw.numbers import plain
from nnsketch.draw.pen import Pen
from nnsketch.views.shared.motion import eased

# What happens in each fifth of a generation. It begins and ends with the nets in order.
ACTS = (
    "Each tile is a net's weights, and a longer bar is a better score.",
    "Only the best survive.",
    "Each survivor is copied.",
    "Every copy is changed at random.",
    "All are scored, and sorted.",
)
BRIEFLY = "Weights, with a bar for the score."
MOST_NETS, MOST_WEIGHTS = 100, 70  # that are shown


def _tiles(letters: Letters, nets: Array) -> Array:
    """Each net's weights as a small table: a grid, if it has a weight a pixel."""
    shape = letters.grid
    if letters.populations > 1 and not letters.settings.hidden:
        return nets[:, : shape[0] * shape[1]].reshape(-1, *shape)
    count = min(nets.shape[1], MOST_WEIGHTS)
    rows = max(n for n in range(1, int(sqrt(count)) + 1) if count % n == 0)
    return nets[:, -count:].reshape(len(nets), rows, -1)


def _scores(errors: Array, now: Array) -> Array:
    """The length of each bar: 1 for the best there can be, falling to the worst of `now`."""
    best = 0 if not now[0] % 1 else 0.8 * now[0]
    return np.clip(1 - (errors - best) / max(now[-1] - best, 1e-9), 0.08, 1)


def draw_population(
    pen: Pen,
    box: Box,
    letters: Letters,
    group: int,
    phase: float,
    upcoming: Generation | None,
    pick: Callable[[int], None],
) -> list[Box]:
    """With the `upcoming` generation, `phase` plays it from 0 to 1. Returns each rank's place."""
    theme, survivors = pen.theme, letters.settings.survivor_count
    count, errors = min(letters.settings.population, MOST_NETS), letters.state["errors"][0, group]
    act, share = divmod(phase * len(ACTS), 1) if upcoming else (0, 0)
    box, caption = box.cut_y(-18, gap=4)
    words = pen.fitting([ACTS[int(act)]] if act else [ACTS[0], BRIEFLY], box.w)
    pen.text(words, box.cx, caption.cy, theme.ink if act else theme.muted, "centre")

    columns = survivors if 6 <= survivors <= 14 else ceil(sqrt(count))  # a column is a family
    rows = ceil(count / columns)
    w = max(5, int(min(box.w / columns, 1.5 * box.h / rows)))
    h = max(8, int(min(box.h / rows, 1.4 * box.w / columns)))
    board = Box(round(box.cx - w * columns / 2), round(box.y), w * columns, h * rows)
    ranks = np.arange(len(errors))
    homes = np.c_[np.minimum(ranks // columns, rows) * h, ranks % columns * w].astype(float)

    nets = letters.state["weights"][0, group]
    scale, places, shown = 2 * nets[:survivors].std() + 1e-9, homes, ranks < count
    along = eased(share, end=0.8)
    bars = _scores(errors, errors)
    if act == 1:  # the weakest go first
        shown &= ranks < max(survivors, count * (1 - along))
    elif act >= 2 and upcoming:
        parents = evolution.choose_parents(len(errors), survivors)
        new_ranks = upcoming.places[0, group].argsort()
        nets = nets[parents]
        bars = np.where(ranks < survivors, bars, 0)  # copies are yet to be scored
        if act == 2:
            places = homes[parents] + along * (homes - homes[parents])
        else:
            nets = nets + (along if act == 3 else 1) * (
                upcoming.weights[0, group, new_ranks] - nets
            )
        if act == 4:
            places, shown = homes + along * (homes[new_ranks] - homes), shown | (new_ranks < count)
            bars = _scores(upcoming.errors[0, group, new_ranks], errors)

    tables = theme.shade(_tiles(letters, nets[shown]) / scale)
    bar, gap = max(2, h // 8), max(2, w // 6)
    down, across = (
        np.arange(n) * side // n
        for n, side in zip((h - bar - 4, w - gap), tables.shape[1:], strict=True)
    )
    filled = np.arange(w - gap) < bars[shown, None, None] * np.full((bar, 1), w - gap)
    lines = np.where(filled, np.uint32(theme.good), np.uint32(theme.well))
    tiles = np.concatenate([tables[:, down][:, :, across], lines], axis=1)
    picture = np.full((h * (rows + 1), w * columns), theme.card, np.uint32)
    for tile, (y, x) in zip(
        tiles[::-1], places[shown][::-1].round().astype(int).tolist(), strict=True
    ):
        picture[y + 2 : y + h - 2, x + gap // 2 : x + gap // 2 + w - gap] = tile
    pen.image(picture[:-h], board)
    _outline(pen, board, columns, rows, min(survivors, count))

    cells = board.grid(columns, rows)[:count]

    def rank_at(x: float, y: float) -> int:
        row, column = board.cell_at((rows, columns), x, y)
        return min(count - 1, row * columns + column)

    def tip(x: float, y: float) -> str:
        rank = rank_at(x, y)
        return f"rank {rank + 1}: error {plain(float(errors[rank]))}\nclick to see its weights"

    pen.spot(
        board,
        click=lambda x, y: pick(rank_at(x, y)),
        tip=tip,
        stops=lambda: [(cell.cx, cell.cy) for cell in cells],
    )
    return cells


def _outline(pen: Pen, board: Box, columns: int, rows: int, survivors: int) -> None:
    whole, extra = divmod(survivors, columns)
    steps = (
        [(0, 0), (columns, 0), (columns, whole), (extra, whole)] if whole else [(0, 0), (extra, 0)]
    )
    steps += [(extra, whole + 1), (0, whole + 1)] if extra else []
    cell = board.w / columns, board.h / rows
    pen.path(np.array([*steps, (0, 0)]) * cell + board[:2], pen.theme.ink, 1.5)
