"""The net as it learns: a letter on its way through, and the population or examples behind it."""

from functools import partial
from math import inf
from time import perf_counter

from nn_core.experiments.letters import Letters
from nn_core.experiments.letters.noise import corrupt
from nn_core.trainers.evolve import Generation
from nnsketch.draw.chart import error_card
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen, saying
from nnsketch.sketch import Playback
from nnsketch.views.letters.examples import examples_card
from nnsketch.views.letters.flow import draw_flow
from nnsketch.views.letters.grids import MOST_SHOWN, spelt
from nnsketch.views.letters.individual import individual_card
from nnsketch.views.letters.neurons import neurons_card
from nnsketch.views.letters.population import MOST_NETS, draw_population
from nnsketch.views.letters.portraits import portraits_card
from nnsketch.views.letters.readings import readings_card
from nnsketch.views.letters.view import LettersView

NOISE_SECONDS = 0.8  # between fresh draws of the noise on show
SLOW = 0.05  # generations a frame, below which each one is acted out
TURN_FRAMES, CROSSING = 120, 0.55  # each letter's turn, and the share of it spent crossing the net


class EvolveView(LettersView):
    name = "evolve"

    def __init__(self, player: Playback[Letters]) -> None:
        super().__init__(player)
        self.picked: int | None = None  # the population on show; without it, the worst
        self.rank: int | None = None  # of the individual on show
        self.turn = 0.0  # counts the letters that have gone through the net
        self.draw_number = 0
        self._upcoming: tuple[object, Generation | None] = (None, None)

    @property
    def tab_words(self) -> str:
        return "Evolve" if self.run.settings.evolves else "Learn"

    @property
    def upcoming(self) -> Generation | None:
        """The next generation, while its making is being acted out."""
        moment, generation = self._upcoming
        return generation if moment == (self.run, self.run.step) else None

    @property
    def group(self) -> int:
        letters = self.run.experiment
        if self.picked is None and letters.settings.spells_bits:
            return int(letters.wrong_bits().sum(axis=0).argmax()) % letters.populations
        return (self.picked or 0) % letters.populations

    def work(self, deadline: float) -> bool:
        run, player = self.run, self.player
        if not (player.playing and player.speed < SLOW and run.settings.evolves):
            self._upcoming = None, None
        elif not self.upcoming and (deadline == inf or run.experiment.prepare()):
            self._upcoming = (run, run.step), run.experiment.upcoming()
        before = self.draw_number, self.turn
        if deadline == inf:  # a picture depends on the step alone
            self.turn = run.step + (player.phase or CROSSING)
        elif player.playing or self.turn % 1 < CROSSING:
            self.turn += 1 / TURN_FRAMES
        if run.settings.test_noise and not player.paused and deadline < inf:
            self.draw_number = int(perf_counter() / NOISE_SECONDS) % 100_000
        return before != (self.draw_number, self.turn)

    def pick(self, group: int, rank: int | None = None) -> None:
        self.picked, self.rank = group, rank

    def send(self, index: int) -> None:
        self.turn = float(index)

    def draw(self, pen: Pen, box: Box) -> None:
        letters, settings = self.run.experiment, self.run.settings
        left, right = box.cut_x(0.62 * box.w)
        picture, readings = left.cut_y(
            -max(104, (0.3 if len(letters.labels) > 15 else 0.2) * box.h)
        )
        upper, corner = right.cut_y(-max(140, 0.3 * box.h))
        clean = letters.alphabet.specimens[:MOST_SHOWN]
        shown = corrupt(clean, settings.noise_kind, settings.test_noise, self.draw_number)
        current = -1
        if settings.spells_bits or (settings.tanh_units and not settings.hidden_learns):
            current = int(self.turn) % len(shown)
            inside = pen.card(
                picture,
                "A letter goes through the net",
                "blue is positive, orange negative",
                name="net",
            )
            if not pen.hidden:
                progress = min(1, self.turn % 1 / CROSSING)
                draw_flow(pen, inside, letters, letters.think(shown[current]), progress, current)
        elif settings.hidden_learns:
            neurons_card(pen, picture, letters)
        else:
            outlined = self.group if letters.populations > 1 else -1
            portraits_card(pen, picture, letters, outlined, self.pick)
        readings_card(pen, readings, letters, shown, current, self.send)

        if settings.evolves:
            self.draw_population(pen, upper)
        else:
            examples_card(pen, upper, self.player)
        if self.rank is None or self.rank >= settings.population * settings.evolves:
            error_card(pen, corner, self.run)
        else:
            individual_card(
                pen, corner, letters, self.group, self.rank, partial(self.pick, self.group)
            )

    def draw_population(self, pen: Pen, box: Box) -> None:
        letters, settings, group = self.run.experiment, self.run.settings, self.group
        whose = f"bit {group + 1}" if settings.spells_bits else spelt(letters.labels[group])
        title = f"{settings.population:,} " + (
            f"nets for {whose}" if letters.populations > 1 else "whole nets"
        )
        note = f"the best {MOST_NETS}" if settings.population > MOST_NETS else "best first"
        inside = pen.card(box, title, note, name="population")
        if pen.hidden:
            return
        if settings.spells_bits and letters.populations > 1:
            tabs, inside = inside.cut_y(40, gap=6)
            self.draw_tabs(pen, tabs)
        pick = partial(self.pick, group)
        cells = draw_population(pen, inside, letters, group, self.player.phase, self.upcoming, pick)
        if self.rank is not None and self.rank < len(cells):
            pen.rect(cells[self.rank], pen.theme.bad, outline=2)

    def draw_tabs(self, pen: Pen, box: Box) -> None:
        """A tab for each bit's population, with how its champion is doing."""
        letters, theme = self.run.experiment, pen.theme
        wrong, group = letters.wrong_bits().sum(axis=0), self.group
        for bit, tab in enumerate(box.grid(7, gap=2)):
            pen.rect(tab, theme.picked if bit == group else theme.well, 5)
            if bit == group:
                pen.rect(tab, theme.ink, 5, outline=1.2)
            pen.text(f"bit {bit + 1}", tab.cx, tab.y + 11, align="centre")
            if wrong[bit]:
                pen.text(f"×{wrong[bit]}", tab.cx, tab.y + 29, theme.bad, "centre")
            else:
                pen.tick(tab.cx, tab.y + 29, theme.good)
            words = (
                f"bit {bit + 1}: its best net gets {wrong[bit]} of {len(letters.watched):,} wrong"
            )
            pen.spot(tab, click=partial(lambda b, x, y: self.pick(b), bit), tip=saying(words))
