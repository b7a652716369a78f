"""Examples on show, each of which opens on the pad."""

from nn_core.data import Array
from nn_core.experiments.letters import Letters
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.sketch import Playback
from nnsketch.views.letters.grids import draw_wall, ink, spelt, tiles_spot
from nnsketch.views.letters.pad import Pad

FRAMES_A_BATCH = 30  # that one batch stays on show, however fast the steps go


class Batch:
    """The examples of a recent step."""

    def __init__(self, player: Playback[Letters]) -> None:
        self.player = player
        self._kept: tuple[object, Array, Array] | None = None

    def now(self) -> tuple[Array, Array]:
        player, step = self.player, self.player.run.step
        if player.playing:
            step -= step % max(1, round(FRAMES_A_BATCH * min(player.speed, 10)))
        letters = player.run.experiment
        if not self._kept or self._kept[0] != (letters, step):
            pixels, answers = letters.examples_of(step + 1)
            self._kept = (letters, step), pixels[0].reshape(-1, *letters.grid), answers
        return self._kept[1:]


def examples_card(pen: Pen, box: Box, player: Playback[Letters]) -> None:
    inside = pen.card(box, "Learning from", name="examples", hint="click to open")
    if pen.hidden:
        return
    side = max(36, inside.h / 7)
    count = max(1, int(inside.w // side)) * max(1, int(inside.h // side))
    grids, answers = player.shared(Batch).now()
    tiles = draw_wall(pen, inside, ink(pen, grids[:count]))
    example_spot(pen, inside, player, tiles, grids, answers)


def example_spot(
    pen: Pen, box: Box, player: Playback[Letters], tiles: list[Box], grids: Array, answers: Array
) -> None:
    labels = player.run.experiment.labels

    def open_example(index: int) -> None:
        player.shared(Pad).open(grids[index], labels[answers[index]])
        player.show("draw")

    def tip(index: int, x: float, y: float) -> str:
        return f"meant as {spelt(labels[answers[index]])}"

    tiles_spot(pen, box, tiles, tip, open_example)
