"""Everything in the window: a player for each sketch, and what is shown over them."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from nn_core.errors import InputError
from nn_core.runs.run import Run
from nnsketch import catalogue
from nnsketch.app.jobs import FILMING, Camera, Jobs
from nnsketch.app.player import Player
from nnsketch.app.reading import Finish, Reading
from nnsketch.dialog import Dialog
from nnsketch.draw.cards import Cards
from nnsketch.draw.theme import THEMES
from nnsketch.files.presets import Preset
from nnsketch.widgets import Widget, widgets

QUICK_SECONDS = 0.1  # a file that is read this fast opens within the frame


class App:
    def __init__(self, player: Player, theme: str = "light") -> None:
        self.player, self.theme = player, THEMES[theme]
        self.players = {player.sketch.name: player}
        self.dialog: Dialog | None = None
        self.helping = self.pointing = self.full_screen = self.closing = False
        self.notice, self.trouble, self._notice_ends = "", False, 0.0
        self.size = (1280, 800)
        self.camera: Callable[[], Camera]  # set by the window
        self.cards: Callable[[], tuple[Cards, str]]  # the view's, and the one under the pointer
        self.jobs = Jobs()
        self.busy = True  # False when only a key or the mouse can change the picture
        self.reading: Reading | None = None
        self.course: list[Preset] = []  # a teacher's own, in place of the built-in one
        self.student = ""  # the name that was last typed for a lesson
        self._came_from: tuple[Run[Any], str] | None = None  # advice's run, and the sketch it left

    @property
    def title(self) -> str:
        return f"nnsketch: {self.player.sketch.title}"

    def tick(self, deadline: float) -> bool:
        """One frame's work. True if the picture may have changed."""
        before = self.notice
        if self.notice and perf_counter() > self._notice_ends:
            self.notice = ""
        if self.jobs.keeping_is_due:
            self.keep()
        if self.jobs.filming and not self.notice:
            self.say(FILMING.format(self.jobs.filming))
        for words, trouble in self.jobs.news():
            self.say(words, trouble)
        if self.reading:  # it gets the time that training would have had
            self.wait_for_reading(deadline)
            self.busy = not self.reading
        else:  # A question holds time still, so that its answer lands on the step that is shown.
            self.busy = not self.dialog and self.player.tick(deadline)
        return self.busy or self.notice != before

    def say(self, words: str, trouble: bool = False) -> None:
        self.notice, self.trouble = words, trouble
        self._notice_ends = perf_counter() + 2.5 + len(words) / 14

    def attempt(self, action: Callable[[], Any]) -> None:
        """Do what a person asked. It may answer with a Dialog to open, or a sentence to show."""
        dialog = self.dialog
        try:
            answer = action()
            self.player.check_view()
        except InputError as error:
            if dialog:
                dialog.problem, self.dialog = str(error), dialog
            else:
                self.say(str(error), trouble=True)
        else:
            if isinstance(answer, Dialog):
                self.dialog, self.helping, self.notice = answer, False, ""
            elif isinstance(answer, str):
                self.say(answer)

    def submit(self) -> Any:
        dialog, self.dialog = self.dialog, None
        return dialog.submit() if dialog else None

    # Files

    def read(self, name: str, read: Callable[[], Finish]) -> None:
        """Read a file without freezing the window. A later call takes this one's place."""
        self.reading = Reading(name, read)
        self.wait_for_reading(perf_counter() + QUICK_SECONDS)

    def wait_for_reading(self, deadline: float) -> None:
        if (reading := self.reading) and reading.is_ready(deadline):
            self.reading, self.notice = None, ""
            self.dialog = None  # it was a question about the run that is being replaced
            self.attempt(reading.finish)
            self.player.undos.gesture = ""
        elif reading:
            self.say(reading.notice)

    def keep(self, closing: bool = False) -> None:
        """Autosave the runs. The visible one goes last, and so opens first."""
        if closing and self.player.worked_on:
            self.player.saved = None
        self.jobs.keep(sorted(self.players.values(), key=lambda player: player is self.player))

    # Sketches and views

    def switch(self, name: str) -> None:
        if name not in self.players:
            self.players[name] = Player(catalogue.sketch_named(name), catalogue.start(name))
            self.players[name].never_rests = self.player.never_rests
        self.player = self.players[name]

    def adopt(self, run: Run[Any], what: str) -> None:
        """Show this run, in place of its sketch's."""
        self.keep()  # or the last half minute's work would last only as long as Z can undo
        name = run.kind.name
        if name in self.players:
            self.players[name].replace(run, what)
            self.players[name].opened += 1
        else:
            self.players[name] = Player(catalogue.sketch_named(name), run)
        self.switch(name)

    def next_view(self, direction: int) -> None:
        """While a card is enlarged, it is the next card."""
        player, views = self.player, self.player.tabs
        if player.enlarged:
            player.enlarged = self.cards()[0].beside(player.enlarged, direction)
        else:
            player.show(views[(views.index(player.tab) + direction) % len(views)].name)

    def enlarge(self, name: str = "") -> None:
        """Fill the window with the card named, or else the one pointed at, or else the largest."""
        cards, pointed = self.cards()
        self.player.enlarged = "" if self.player.enlarged else name or pointed or cards.leading

    def next_theme(self) -> str:
        names = list(THEMES)
        self.theme = THEMES[names[(names.index(self.theme.name) + 1) % len(names)]]
        return f"Theme: {self.theme.name}."

    # Constants

    @property
    def widgets(self) -> list[Widget]:
        lesson, settings = self.player.run.lesson, self.player.run.settings
        show = lesson.show if lesson else ()
        return widgets(settings, tuple(name for name in show if name in vars(settings))) or widgets(
            settings
        )

    @property
    def widget(self) -> Widget:
        return next(
            (widget for widget in self.widgets if widget.label == self.player.picked),
            self.widgets[0],
        )

    def pick(self, direction: int) -> None:
        rows = self.widgets
        self.player.picked = rows[(rows.index(self.widget) + direction) % len(rows)].label

    def follow_advice(self) -> str:
        player, remedy = self.player, self.player.status().remedy
        if not (remedy and remedy.can_be_followed):
            return "There is no advice to follow just now."
        run = catalogue.advised(player.run, remedy)
        self.switch(run.kind.name)
        self.player.replace(run, "following the advice")
        self.player.paused = False
        if self.player is not player:
            self._came_from = run, player.sketch.name
            self.player.show()
            return f"The same points, in the {self.player.sketch.title} sketch. Z goes back."
        return f"Followed the advice: “{remedy.words}” Z goes back."

    def undo(self, redo: bool) -> str:
        """Undoing advice that led to another sketch leads back."""
        run, words = self.player.run, self.player.undo(redo)
        if not redo and self._came_from and self._came_from[0] is run:
            self.switch(self._came_from[1])
            return "Undid following the advice."
        return words

    def restart(self, new_seed: bool) -> str:
        run = self.player.run
        seed = (run.settings.seed + new_seed) % 1_000_000_000
        again = run.restarted(seed=seed) if new_seed else run.replayed()
        self.player.replace(again, "the new start" if new_seed else "the replay")
        self.player.paused = False
        return f"New start: seed {seed}." if new_seed else f"Replaying seed {seed} from the start."
