"""Everything in the window: a player for each sketch, and what is shown over them."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

from nn_core.errors import InputError
from nn_core.runs.experiment import Edit
from nn_core.runs.run import Run
from nnsketch import catalogue
from nnsketch.app.jobs import Jobs
from nnsketch.app.opening import use_data
from nnsketch.app.player import Player
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.draw.theme import THEMES
from nnsketch.widgets import Widget, choice_name, widgets


class App:
    def __init__(self, player: Player, theme: str = "light") -> None:
        self.player, self.theme = player, THEMES[theme]
        self.players = {player.sketch.name: player}
        self.dialog: Dialog | None = None
        self.helping = self.pointing = self.full_screen = self.closing = False
        self.notice, self.trouble, self._notice_ends = "", False, 0.0
        self.size = (1280, 800)
        self.camera: Callable[[], Any]  # set by the window
        self.jobs = Jobs(self)
        self.busy = True  # False when only a key or the mouse can change the picture
        self.later: list[Callable[[], Any]] = []  # one is done on each frame

    @property
    def title(self) -> str:
        return f"nnsketch: {self.player.sketch.title}"

    def tick(self, deadline: float) -> bool:
        """One frame's work. True if the picture may have changed."""
        before = self.notice
        if self.notice and perf_counter() > self._notice_ends:
            self.notice = ""
        if waiting := bool(self.later):
            self.attempt(self.later.pop(0))
            self.player.undos.gesture = ""
        self.jobs.tick()
        # A question holds time still, so that its answer lands on the step that is shown.
        self.busy = waiting or (not self.dialog and self.player.tick(deadline))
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

    # Sketches and views

    def switch(self, name: str) -> None:
        if name not in self.players:
            self.players[name] = Player(catalogue.sketch_named(name), catalogue.start(name))
            self.players[name].never_rests = self.player.never_rests
        self.player = self.players[name]

    def adopt(self, run: Run[Any], what: str) -> None:
        """Show this run, in place of its sketch's."""
        name = run.kind.name
        if name in self.players:
            self.players[name].replace(run, what)
            lesson = self.players[name].preset  # which ends, unless it invites other data
            self.players[name].preset = lesson if lesson and "data" in lesson.show else None
        else:
            self.players[name] = Player(catalogue.sketch_named(name), run)
        self.switch(name)

    def next_view(self, direction: int) -> None:
        views = self.player.views
        self.player.show(views[(views.index(self.player.view) + direction) % len(views)].name)

    def next_theme(self) -> str:
        names = list(THEMES)
        self.theme = THEMES[names[(names.index(self.theme.name) + 1) % len(names)]]
        return f"Theme: {self.theme.name}."

    # Constants

    @property
    def widgets(self) -> list[Widget]:
        preset, settings = self.player.preset, self.player.run.settings
        return widgets(settings, preset.show if preset else ()) or widgets(settings)

    @property
    def widget(self) -> Widget:
        return next(
            (widget for widget in self.widgets if widget.label == self.player.picked),
            self.widgets[0],
        )

    def pick(self, direction: int) -> None:
        rows = self.widgets
        self.player.picked = rows[(rows.index(self.widget) + direction) % len(rows)].label

    def ask_value(self) -> Dialog:
        widget = self.widget
        hint = f"{widget.meaning} It is {widget.text} now."
        if not widget.choices:
            return Dialog(widget.label, hint, lambda text: self.set(widget, widget.typed(text)))
        options = [Option(name, name) for name in map(choice_name, widget.choices)]
        if widget.about.choices:  # free text, so what is typed comes first
            return Dialog(
                widget.label, hint, lambda text: self.set(widget, text),
                lambda text: [] if text else options,
            )  # fmt: skip
        return menu(widget.label, hint, options, lambda text: self.set(widget, text))

    def set(self, widget: Widget, value: Any) -> Any:
        player, name = self.player, widget.name
        value = getattr(player.run.settings.changed(**{name: value}), name)
        what = f"the change of {widget.label.lower()}"
        if value == getattr(player.run.settings, name):
            return None
        if name == "data" and player.sketch.reads:
            return use_data(self, value)
        if widget.about.live:
            player.edit(Edit(0, "constant", name, value), what)
            return None
        player.replace(player.run.restarted(**{name: value}), what)
        return f"A change of {widget.label.lower()} starts the run again. Z goes back."

    def restart(self, new_seed: bool) -> str:
        run = self.player.run
        seed = (run.settings.seed + new_seed) % 1_000_000_000
        self.player.replace(run.restarted(seed=seed), "the new start" if new_seed else "the replay")
        self.player.paused = False
        return f"New start: seed {seed}." if new_seed else f"Replaying seed {seed} from the start."
