"""Bringing presets, data and saved runs into the window. If a file is bad, the run goes on."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from nn_core.data.table import Column, Table
from nn_core.errors import InputError
from nn_core.experiments.line import ClassesNeededError
from nn_core.experiments.reading import TableChoices
from nn_core.runs.checking import replay_note
from nn_core.runs.run import Run
from nnsketch import catalogue
from nnsketch.app.columns import ColumnChooser
from nnsketch.app.reading import Finish
from nnsketch.app.state import App
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.files import tables
from nnsketch.files.presets import Preset, course_folder, read_course, read_preset
from nnsketch.files.reading import opened, user_path
from nnsketch.files.tables.columns import LabelNeededError, decide
from nnsketch.files.tables.sheets import read_sheet


def preset_menu(app: App) -> Dialog:
    presets, lesson = app.course or read_course(), app.player.run.lesson
    names = [preset.name for preset in presets]
    options = [
        Option(f"{number}.  {preset.title}", preset.name, preset.name)
        for number, preset in enumerate(presets, 1)
    ]
    if lesson:
        options.append(Option("Leave the lesson, and show every constant", ""))

    def answer(name: str) -> Any:
        if name in names:
            return _begin_lesson(app, presets[names.index(name)])
        return use_preset(app, name)

    hint = "A course, in order. For a preset or a course of your own, type its file or folder."
    dialog = menu("Presets", hint, options, answer, free=True)
    if lesson and lesson.name in names:
        has_no_name = lesson.own_start and not lesson.student
        dialog.picked = names.index(lesson.name) + (0 if has_no_name else 1)
    return dialog


def use_preset(app: App, name: str) -> Dialog | str | None:
    if not name:
        run = app.player.run.copy()
        run.lesson = None
        app.adopt(run, "leaving the lesson")
        return "You have left the lesson. Z goes back."
    if folder := course_folder(name):
        app.course = read_course(folder)
        return preset_menu(app)
    return _begin_lesson(app, read_preset(name))


def _begin_lesson(app: App, preset: Preset) -> Dialog | None:
    if preset.own_start:
        return ask_name(app, preset, {})
    _begin(app, preset.sketch, {}, preset.given_to(app.student * bool(preset.goal)))
    return None


def ask_name(app: App, preset: Preset, chosen: Mapping[str, Any]) -> Dialog:
    def answer(name: str) -> None:
        if not name.strip():
            raise InputError("Type your name first: your start is made from it.")
        app.student = name
        _begin(app, preset.sketch, chosen, preset.given_to(name))

    hint = "Type your name. It gives you a start of your own, and is saved with your run."
    return Dialog(preset.title, hint, answer, text=app.student, stays=True)


def use_data(app: App, name: str) -> None:
    player = app.player
    if not player.sketch.reads:
        raise InputError("This sketch reads no data: switch to another first.")
    chosen = catalogue.own_choices(player.run) | {"data": name}
    wanted = catalogue.table_wanted(player.sketch, chosen)
    if wanted and wanted[0] == user_path(name):  # a person's file, and not one of our samples
        ask_columns(app, chosen, *wanted)
    else:
        _begin(app, player.sketch.name, chosen)


def revisit_columns(app: App) -> None:
    run = app.player.run
    if not isinstance(run.data, Table) or run.data not in tables.origins:
        raise InputError("Only a table that was opened from its file shows its columns: press O.")
    path, choices = tables.origins[run.data]
    chosen = catalogue.own_choices(run) | {"data": str(path)}
    ask_columns(app, chosen, path, choices, run.data.columns)


def ask_columns(
    app: App,
    chosen: dict[str, Any],
    path: Path,
    choices: TableChoices,
    earlier: Sequence[Column] = (),
    preset: Preset | None = None,
) -> None:
    """Show a table's columns, and start a run with `chosen` once they are accepted."""
    name = app.player.sketch.name

    def read() -> Finish:
        doubt = ""
        with opened(path):
            sheet = read_sheet(path, choices)
            try:
                is_same = [column.name for column in earlier] == sheet.names
                columns = earlier if is_same else decide(sheet, choices)
            except LabelNeededError as needed:
                columns = decide(sheet, choices.changed(label=str(needed.places[0] + 1)))
                doubt = f"Which is the answer: {' or '.join(needed.names)}? Check it, then Enter."

        def accept(columns: Sequence[Column]) -> None:
            table = partial(tables.table_of, path, choices, sheet, columns)
            _begin(app, name, chosen, preset, table, chooser)

        chooser = ColumnChooser(path.name, sheet, columns, accept, doubt)
        return lambda: chooser

    app.read(path.name, read)


def read_run(app: App, path: Path) -> Finish:
    run, view, _ = catalogue.open_run(path)
    notes = replay_note(run)

    def finish() -> str:
        app.adopt(run, f"opening {path.name}")
        app.player.reopen(view)
        return " ".join([f"Opened {path.name}, paused: Space goes on.", *notes])

    return finish


def open_file(app: App, path: Path) -> Dialog | str | None:
    if path.suffix.lower() == ".json":
        app.read(path.name, lambda: read_run(app, path))
    elif path.suffix.lower() == ".toml":
        return use_preset(app, str(path))
    else:
        use_data(app, str(path))
    return None


def _begin(
    app: App,
    name: str,
    chosen: Mapping[str, Any],
    preset: Preset | None = None,
    table: Callable[[], tuple[Table, list[str]]] | None = None,
    asking: Dialog | None = None,
) -> None:
    """`table` makes the data from the answer to `asking`, which comes back if that will not do."""
    sketch = catalogue.sketch_named(name)

    def read() -> Finish:
        try:
            settings, data, notes = catalogue.prepare(sketch, chosen, preset, table and table())
            run = catalogue.new_run(sketch, settings, data, preset)
        except ClassesNeededError as needed:

            def between(*classes: str) -> str:
                narrowed = settings.changed(classes=classes)
                return show(catalogue.new_run(sketch, narrowed, data, preset), notes)

            return partial(_ask_classes, needed.classes, between)
        except InputError as error:
            if not asking:
                raise
            asking.problem = str(error)
            return lambda: asking
        return partial(show, run, notes)

    def show(run: Run[Any], notes: list[str]) -> str:
        lesson = app.player.run.lesson
        invited = (*lesson.show, *(lesson.goal.may_change if lesson.goal else ())) if lesson else ()
        if not preset and "data" in invited:  # a lesson that invites other data goes on
            run.lesson = lesson
        app.adopt(run, "the preset" if preset else "the new data")
        app.player.paused = bool(preset and preset.question)
        said = " ".join(note for note in notes if not note.startswith("--"))  # not about flags
        if preset:
            app.player.follow(preset)
            app.player.mark_opened()
            return said
        return said or "New data starts the run again. Z goes back."

    app.read(preset.name if preset else Path(chosen["data"]).name, read)


def _ask_classes(classes: tuple[str, ...], answer: Callable[..., Any], first: str = "") -> Dialog:
    def picked(name: str) -> Any:
        return answer(first, name) if first else _ask_classes(classes, answer, name)

    hint = f"And {first} against which?" if first else "A perceptron tells two classes apart."
    options = [Option(name, name) for name in classes if name != first]
    return menu(f"Pick the {'second' if first else 'first'} class", hint, options, picked)
