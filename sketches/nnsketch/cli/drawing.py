"""The commands that need Java: the window, `render` and `doctor`."""

from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NoReturn

from nn_core.errors import InputError
from nn_core.runs.settings import Declared, constant
from nnsketch import catalogue, sharing
from nnsketch.app.film import take_choices
from nnsketch.app.opening import ask_columns, ask_name, read_run
from nnsketch.app.player import Player
from nnsketch.app.state import App
from nnsketch.backend import java
from nnsketch.backend.window import open_window
from nnsketch.cli import report
from nnsketch.cli.flags import Options, note, parse, split
from nnsketch.cli.outputs import output_path
from nnsketch.cli.starting import Start, StartOptions, start_from
from nnsketch.files.presets import course_folder, read_course
from nnsketch.files.reading import how_many
from nnsketch.files.runs import autosave
from nnsketch.files.runs.saving import require_saveable, save
from nnsketch.files.writing import write
from nnsketch.sharing import Framing, Look
from nnsketch.text import slug


class WindowOptions(Look, StartOptions):
    card: str = constant("", "Fill the window with this card.")
    speed: str = constant("", "Steps a frame, such as 0.1 or 50, or max.")
    frames: int | None = constant(None, "Close after this many frames.", 1, 10**9)
    save: str = constant("", "Write the visible run to this .json file on closing.")
    stats: str = constant("", "Write each frame's timing to this .json file on closing.")

    @property
    def can_ask(self) -> bool:
        return not self.frames


class RenderOptions(Framing, StartOptions):
    out: str = constant("", f"The file to write: {', '.join(sharing.KINDS)}.")


class Speed(Declared):
    speed: float = constant(1.0, "Steps a frame.", 0.0001, 1_000_000)


def show(arguments: list[str], command: str = "") -> NoReturn:
    start, options = start_from(command, arguments, WindowOptions, default="perceptron")
    app, preset = _app(start, options), start.preset
    if folder := course_folder(options.preset):
        app.course = read_course(folder)
        app.say(f"P lists the course: {how_many(len(app.course), 'lesson')}.")
    app.student = options.student
    if preset and preset.own_start and not preset.student and options.can_ask:
        app.dialog = ask_name(app, preset, start.typed)
        app.course = app.course or [preset]  # so that P can ask again
    _open(app, options, start)


def run_own(arguments: list[str]) -> NoReturn:
    if not (arguments and arguments[0].endswith((".py", "-h", "--help"))):
        raise InputError("Name your sketch's file, as in `nnsketch run my.py`.")
    show(arguments, "run")


def reopen(arguments: list[str]) -> NoReturn:
    names, flags = split(arguments)
    latest = [path for name in catalogue.names() for path in autosave.newest_first(name)[:1]]
    if not names:
        parse("open [RUN.json]", flags, WindowOptions)
        if not latest:
            raise InputError("No run has been kept yet: change one in the window, or name a file.")
        newest = autosave.newest_first()[0].name.split(".")[0]
        if newest not in catalogue.names():
            note(f"The last run was of your own sketch, {newest}: add --sketch FILE.py to open it.")
    front = names or [str(next(path for path in autosave.newest_first() if path in latest))]
    if not Path(front[0]).is_file():
        raise InputError(f"There is no file {front[0]}: check the name.")
    start, options = start_from("open", [*front, *flags], WindowOptions)
    app = _app(start, options)
    for path in [] if names else latest:
        if str(path) != front[0]:
            with suppress(InputError):  # one damaged file must not keep the others shut
                read_run(app, path)()
    app.switch(start.sketch.name)
    _open(app, options, start)


def _app(start: Start, options: Look) -> App:
    player = Player(start.sketch, start.run(), start.preset)
    if start.saved:
        player.reopen(start.view)
    if options.view:
        player.show(options.view)
    if options.axes:
        player.view.set_axes(options.axes)
    player.check_view()
    app = App(player, options.theme)
    if start.notes or start.saved:
        app.say(" ".join(start.notes) or "The run is paused where it was saved: Space goes on.")
    if start.doubtful is not None:
        values = (start.preset.settings if start.preset else {}) | start.doubtful
        if wanted := catalogue.table_wanted(start.sketch, values):
            ask_columns(app, start.doubtful, *wanted, preset=start.preset)
    return app


def _open(app: App, options: WindowOptions, start: Start) -> NoReturn:
    player = app.player
    player.enlarged = slug(options.card)
    if options.speed:
        is_flat_out = options.speed.lower() == "max"
        player.speed = inf if is_flat_out else Speed.of({"speed": options.speed}).speed
    if options.frames or player.speed == inf:
        player.never_rests, player.paused, player.resting = True, False, False
    saving = output_path(options.save, "run", start.inputs) if options.save else None
    if saving:
        require_saveable(app.player.run)
    stats = output_path(options.stats, "stats") if options.stats else None
    if saving and stats and saving.resolve() == stats.resolve():
        raise InputError("--save and --stats name the same file: give each its own.")

    def finish(failure: BaseException | None) -> int:
        """Everything is saved before a film is waited for."""
        try:
            app.keep(closing=True)
            app.jobs.finish_files()
            if saving:
                note(f"Saved {save(app.player.run, saving, app.player.view.name)}")
        finally:
            code = report(failure) if failure else 0
            if app.jobs.filming:
                note(f"Finishing the {app.jobs.filming}… Ctrl-C gives it up.")
            app.jobs.finish_film()
            note(*(words for words, _ in app.jobs.news()))
        return code

    open_window(app, options.size, options.frames, stats, finish)


def render(arguments: list[str]) -> None:
    start, options = start_from("render", arguments, RenderOptions)
    kind = sharing.kind_of(options.out)
    path, app = output_path(options.out, kind, start.inputs), _app(start, options)
    take_choices(app.player.view)
    note(f"Saved {write(path, sharing.writer(app, kind, options))}")


def doctor(arguments: list[str]) -> int:
    parse("doctor", arguments, Options)
    findings = list(java.findings())
    for name, well, words in findings:
        print(f"{name:8} {'ok' if well else 'MISSING':8} {words}")
    return int(not all(well for _, well, _ in findings))
