"""A preset is a lesson: a question, what to watch for, and the settings that show it."""

import tomllib
from importlib import resources
from pathlib import Path
from typing import Any

from nn_core.errors import InputError
from nn_core.runs.settings import Declared, Settings, constant
from nnsketch.files.reading import opened, read_text, user_path

FOLDER = Path(str(resources.files("nnsketch_assets") / "presets"))
LARGEST_FILE = 1_000_000


class Preset(Declared):
    name: str = constant("", "The file's name.")
    title: str = constant("", "Shown in the menu and above the constants.")
    question: str = constant("", "For the class to predict the answer to.")
    watch: str = constant("", "What to watch for.")
    sketch: str = constant("", "perceptron, xor or letters.")
    view: str = constant("", "The view that it opens in.")
    speed: float | None = constant(None, "Steps a frame.", 0.0001, 1_000_000)
    show: tuple[str, ...] = constant((), "The only constants that the panel shows.")
    settings: dict[str, Any] = constant({}, "Any of the sketch's constants.")

    def check(self, kind: type[Settings], views: list[str]) -> None:
        try:
            kind.of(self.settings)
        except InputError as error:
            raise InputError(f"{self.name}.toml, [settings]: {error}") from None
        if unknown := [name for name in self.show if name not in kind.model_fields]:
            known = ", ".join(kind.model_fields)
            raise InputError(
                f"{self.name}.toml, show: there is no constant {unknown[0]}: try {known}."
            )
        if self.view and self.view not in views:
            known = ", ".join(views)
            raise InputError(f"{self.name}.toml, view: there is no view {self.view}: try {known}.")


def course() -> list[str]:
    """The built-in presets, in teaching order."""
    return (FOLDER / "course.txt").read_text().split()


def read_preset(name: str) -> Preset:
    """A built-in preset by name, or a TOML file."""
    path = FOLDER / f"{name}.toml" if name in course() else user_path(name)
    if not path.is_file():
        raise InputError(f"There is no preset or file {name}: try {', '.join(course())}.")
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path.name} is over 1 MB, too large for a preset: check the name.")
    with opened(path):
        text = path.read_text("utf-8") if name in course() else read_text(path, [])
        try:
            values = _tidy(tomllib.loads(text))
            values["settings"] = _tidy(values.get("settings", {}))
            preset = Preset.of({"title": path.stem, **values, "name": path.stem})
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"it is not TOML: {error}. Mend that line.") from None
        except InputError as error:
            raise InputError(str(error).replace("no constant", "no key")) from None
    if not preset.sketch:
        raise InputError(f'{path.name} names no sketch: add a line such as sketch = "xor".')
    settings = dict(preset.settings)
    if isinstance(settings.get("data"), str) and (path.parent / settings["data"]).exists():
        settings["data"] = str(path.parent / settings["data"])  # data may lie beside its preset
    show = tuple(map(_field, preset.show))
    return preset.changed(sketch=preset.sketch.lower(), show=show, settings=settings)


def _field(key: str) -> str:
    """A key may be spelt as its flag is."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def _tidy(table: Any) -> Any:
    return {_field(key): value for key, value in table.items()} if type(table) is dict else table
