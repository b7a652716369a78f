"""A film or page of a run, made by `nnsketch render` in a process of its own."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from nnsketch import catalogue
from nnsketch.app.player import Player
from nnsketch.errors import MachineError
from nnsketch.files.runs.saving import save
from nnsketch.files.writing import write
from nnsketch.sketch import View

KINDS = {
    ".gif": ("GIF", "1024 640"),
    ".mp4": ("MP4", "1920 1080"),
    ".html": ("web page", "1280 800"),
}
RENDER = [sys.executable, "-P", "-m", "nnsketch", "render"]
CHOICES = "NNSKETCH_VIEW_CHOICES"  # names the file in which the window passes them to its renderer


def take_choices(view: View[Any]) -> None:
    """In the renderer: set the view up as the person had it in the window."""
    if name := os.environ.get(CHOICES):
        for attribute, value in pickle.loads(Path(name).read_bytes()).items():
            setattr(view, attribute, value)


class Film:
    """Takes the run as it stands now. Any thread may then `make` the film, or `cancel` it."""

    def __init__(self, player: Player, theme: str, path: Path) -> None:
        self._run, self._path, self._cancelled = player.run.copy(), path, threading.Event()
        self._choices = pickle.dumps(
            {name: getattr(player.view, name) for name in player.view.choices}
        )
        self.name, size = KINDS[path.suffix]
        self._options = ["--view", player.view.name, "--steps", str(player.clock.step)]
        self._options += ["--theme", theme, "--size", *size.split()]
        self._options += ["--card", player.enlarged] * bool(player.enlarged)
        if own := catalogue.own_sketches.get(player.sketch.name):
            self._options += ["--sketch", str(own[1])]

    def cancel(self) -> None:
        self._cancelled.set()

    def make(self) -> Path:
        with tempfile.TemporaryDirectory(prefix="nnsketch-", ignore_cleanup_errors=True) as folder:
            source = save(self._run, Path(folder, "run.json"))
            film = source.with_suffix(self._path.suffix)
            self._render([*RENDER, str(source), *self._options, "--out", str(film)], folder)
            with film.open("rb") as made:
                return write(self._path, lambda file: shutil.copyfileobj(made, file), False)

    def _render(self, command: list[str], folder: str) -> None:
        log, choices = Path(folder, "log.txt"), Path(folder, "choices")
        choices.write_bytes(self._choices)
        # Its own temporary files go in our folder, so that none is left if it is killed.
        variables = os.environ | dict.fromkeys(("TMPDIR", "TMP"), folder) | {CHOICES: str(choices)}
        with log.open("wb") as said:
            child = subprocess.Popen(command, stdout=said, stderr=said, env=variables)
        while child.poll() is None:
            if self._cancelled.wait(0.05):
                child.kill()
                child.wait()
        if child.returncode and self._cancelled.is_set():
            raise MachineError(f"The {self.name} was stopped before it was finished.")
        if child.returncode:
            last_line = log.read_text(errors="replace").strip().splitlines()[-1:]
            raise MachineError(" ".join([f"The {self.name} failed.", *last_line]))
