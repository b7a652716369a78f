"""Picking a file, with the keyboard or the mouse."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nn_core.errors import InputError
from nnsketch.dialog import Dialog, Option
from nnsketch.files.reading import user_path


def file_dialog(folder: Path, open_file: Callable[[Path], Any], folders_too: bool) -> Dialog:
    """Typing narrows the list, and may be a whole path."""

    def options(text: str) -> list[Option]:
        parent, start = os.path.split(text)
        here = folder / user_path(parent)
        try:
            found = [(entry.is_dir(), entry.name) for entry in os.scandir(here)]
        except (OSError, ValueError):
            return []
        found.sort(key=lambda entry: (entry[1] != start, not entry[0], entry[1].casefold()))
        rows = [
            Option(name + "/" * is_folder, here / name)
            for is_folder, name in found
            if start.casefold() in name.casefold() and (name[0] != "." or start[:1] == ".")
        ]
        whole = [Option("Read this whole folder as letters", str(here))] if folders_too else []
        return rows if start else [Option("../", here / "..", "up"), *whole, *rows]

    def answer(picked: Path | str) -> Any:
        if isinstance(picked, Path) and picked.is_dir():
            return file_dialog(picked.resolve(), open_file, folders_too)
        path = folder / user_path(picked)
        if not os.path.exists(path):  # noqa: PTH110
            raise InputError(f"There is no file {picked}: check the name, or pick from the list.")
        return open_file(path)

    return Dialog("Open a table, letters, a preset or a run", f"In {folder}", answer, options)
