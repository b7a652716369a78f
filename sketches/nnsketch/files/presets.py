"""A preset is a lesson: a question, what to watch for, and the settings that show it."""

import os
import tomllib
from importlib import resources
from pathlib import Path
from typing import Any, Self

from nn_core.errors import InputError
from nn_core.runs.homework import FREEDOMS
from nn_core.runs.lesson import Brief, Goal
from nn_core.runs.settings import Settings, constant
from nnsketch.files.reading import BUILT_IN_DATA, natural, opened, read_text, user_path
from nnsketch.text import slug

FOLDER = Path(str(resources.files("nnsketch_assets") / "presets"))
LARGEST_FILE = 1_000_000


class Preset(Brief):
    sketch: str = constant("", "perceptron, xor or letters.")
    view: str = constant("", "The view that it opens in.")
    axes: tuple[str, ...] = constant((), "What runs across that view, and up it.")
    speed: float | None = constant(None, "Steps a frame.", 0.0001, 1_000_000)
    settings: dict[str, Any] = constant({}, "Any of the sketch's constants.")

    def given_to(self, student: str) -> Self:
        return self.changed(student=" ".join(student.split()))

    def check(self, kind: type[Settings], views: list[str]) -> None:
        try:
            kind.of(self.settings)
        except InputError as error:
            raise InputError(f"{self.name}.toml, [settings]: {error}") from None
        may_change = self.goal.may_change if self.goal else ()
        for key, names, others in (("show", self.show, ()), ("may_change", may_change, FREEDOMS)):
            known = dict.fromkeys([*kind.model_fields, *others])
            if unknown := [name for name in names if name not in known]:
                raise InputError(
                    f"{self.name}.toml, {key}: there is no constant {unknown[0]}: "
                    f"try {', '.join(known)}."
                )
        if self.own_start and "seed" in may_change:
            raise InputError(
                f"{self.name}.toml: own_start sets the seed: take it out of may_change."
            )
        if self.view and slug(self.view) not in map(slug, views):
            raise InputError(
                f"{self.name}.toml, view: there is no view {self.view}: try {', '.join(views)}."
            )


def course() -> list[str]:
    """The built-in presets, in teaching order."""
    return (FOLDER / "course.txt").read_text().split()


def read_course(folder: Path = FOLDER) -> list[Preset]:
    """A folder's presets: in the order of its course.txt, and any others by name, 2 before 10."""
    listing, order = folder / "course.txt", []
    if listing.is_file():
        with opened(listing):
            order = [line.strip().lower() for line in read_text(listing, []).splitlines()]

    def place(path: Path) -> tuple[int, list[str]]:
        names = (path.stem.lower(), path.name.lower())
        places = (at for at, line in enumerate(order) if line in names)
        return next(places, len(order)), natural(path.stem.casefold())

    paths = [p for p in folder.glob("[!.]*") if p.suffix.lower() == ".toml" and p.is_file()]
    if not paths:
        raise InputError(f"There are no .toml presets in {folder}: name the course's folder.")
    return [read_preset(str(path)) for path in sorted(paths, key=place)]


def course_folder(name: str) -> Path | None:
    """The folder that this names, if it names one and not a built-in preset."""
    return user_path(name) if name and name not in course() and user_path(name).is_dir() else None


def read_preset(name: str) -> Preset:
    """A built-in preset by name, or a TOML file."""
    path = FOLDER / f"{name}.toml" if name in course() else user_path(name)
    if path.is_dir():
        raise InputError(f"{name} is a whole course: name one of its .toml files.")
    if not path.is_file():
        raise InputError(f"There is no preset or file {name}: try {', '.join(course())}.")
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path.name} is over 1 MB, too large for a preset: check the name.")
    with opened(path):
        text = path.read_text("utf-8") if path.parent == FOLDER else read_text(path, [])
        try:
            values = _tidy(tomllib.loads(text))
            values["settings"] = _tidy(values.get("settings", {}))
            if "goal" in values:
                values["goal"] = _goal(_tidy(values["goal"]))
            preset = Preset.of({"title": path.stem, **values, "name": path.stem})
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"it is not TOML: {error}. Mend that line.") from None
        except InputError as error:
            raise InputError(str(error).replace("no constant", "no key")) from None
    if not preset.sketch:
        raise InputError(f'{path.name} names no sketch: add a line such as sketch = "xor".')
    settings = dict(preset.settings)
    data = settings.get("data")
    if isinstance(data, str) and data not in BUILT_IN_DATA and os.path.lexists(path.parent / data):
        settings["data"] = str((path.parent / data).absolute())  # it may lie beside its preset
    show = tuple(map(_field, preset.show))
    return preset.changed(sketch=preset.sketch.lower(), show=show, settings=settings)


def _goal(table: Any) -> Goal:
    if type(table) is not dict:
        raise InputError("the goal is a table: write [goal] on a line, and its keys below it.")
    goal = Goal.of(table)
    return goal.changed(may_change=tuple(map(_field, goal.may_change)))


def _field(key: str) -> str:
    """A key may be spelt as its flag is."""
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def _tidy(table: Any) -> Any:
    return {_field(key): value for key, value in table.items()} if type(table) is dict else table
