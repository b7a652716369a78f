"""Bringing presets, data and saved runs into the window. If a file is bad, the run goes on."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nn_core.errors import InputError
from nn_core.experiments.line import ClassesNeededError
from nn_core.runs.run import Run
from nnsketch import catalogue
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.files.presets import Preset, course, read_preset
from nnsketch.files.runs.checking import replay_note

if TYPE_CHECKING:
    from nnsketch.app.state import App


def preset_menu(app: "App") -> Dialog:
    presets, current = [read_preset(name) for name in course()], app.player.preset
    options = [
        Option(f"{number}.  {preset.title}", preset.name, preset.name)
        for number, preset in enumerate(presets, 1)
    ]
    if current:
        options.append(Option("Leave the lesson, and show every constant", ""))
    hint = "A course, in order. For a preset of your own, type its file's name."
    dialog = menu("Presets", hint, options, lambda name: use_preset(app, name), free=True)
    if current and current in presets:
        dialog.picked = presets.index(current) + 1
    return dialog


def use_preset(app: "App", name: str) -> Dialog | str:
    if not name:
        app.player.preset = None
        return ""
    preset = read_preset(name)
    return _begin(app, preset.sketch, {}, preset)


def use_data(app: "App", name: str) -> Dialog | str:
    player = app.player
    if not player.sketch.reads:
        raise InputError("This sketch reads no data: switch to another first.")
    return _begin(app, player.sketch.name, catalogue.own_choices(player.run) | {"data": name})


def open_run(app: "App", path: Path) -> str:
    run, view, _ = catalogue.open_run(path)
    app.adopt(run, f"opening {path.name}")
    app.player.paused = True
    if view in [each.name for each in app.player.views]:
        app.player.show(view)
    return " ".join([f"Opened {path.name}, paused: Space goes on.", *replay_note(run)])


def open_file(app: "App", path: Path) -> str:
    """Say so first, and read it a frame later: a large file takes seconds."""

    def read() -> Dialog | str:
        if path.suffix.lower() == ".json":
            return open_run(app, path)
        return (use_preset if path.suffix.lower() == ".toml" else use_data)(app, str(path))

    app.later += [lambda: None, read]
    return f"Reading {path.name}…"


def _begin(
    app: "App", name: str, chosen: dict[str, Any], preset: Preset | None = None
) -> Dialog | str:
    sketch = catalogue.sketch_named(name)
    settings, data, notes = catalogue.prepare(sketch, chosen, preset)

    def finish(*classes: str) -> str:
        run = Run(
            sketch.experiment, settings.changed(classes=classes) if classes else settings, data
        )
        app.adopt(run, "the preset" if preset else "the new data")
        app.player.paused = bool(preset and preset.question)
        read = " ".join(note for note in notes if not note.startswith("--"))  # not about flags
        if preset:
            app.player.follow(preset)
            return read
        return read or "New data starts the run again. Z goes back."

    try:
        return finish()
    except ClassesNeededError as needed:
        return _ask_classes(needed.classes, finish)


def _ask_classes(classes: tuple[str, ...], answer: Callable[..., Any], first: str = "") -> Dialog:
    def picked(name: str) -> Any:
        return answer(first, name) if first else _ask_classes(classes, answer, name)

    hint = f"And {first} against which?" if first else "A perceptron tells two classes apart."
    options = [Option(name, name) for name in classes if name != first]
    return menu(f"Pick the {'second' if first else 'first'} class", hint, options, picked)
