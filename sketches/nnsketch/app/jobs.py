"""The window's files, written in the background so that it never freezes."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from nn_core.errors import InputError
from nnsketch import catalogue
from nnsketch.files.exports import examples_text
from nnsketch.files.runs import autosave
from nnsketch.files.runs.saving import run_text, save
from nnsketch.files.writing import WriteError, write, write_text

if TYPE_CHECKING:
    from nnsketch.app.state import App

KEEP_SECONDS = 30
FILMING = "Making a GIF of the run so far…"
GIF_SIZE = ("1024", "640")


class Jobs:
    def __init__(self, app: "App") -> None:
        self.app = app
        self._writer = ThreadPoolExecutor(1)
        self._filmer = ThreadPoolExecutor(1)
        self._pending: list[Future[Path | None]] = []
        self._filming: Future[Path | None] | None = None
        self._kept: dict[str, Any] = {}
        self._keep_at = perf_counter() + KEEP_SECONDS

    def tick(self) -> None:
        if perf_counter() > self._keep_at:
            self.keep()
        if self._filming and not self._filming.done() and not self.app.notice:
            self.app.say(FILMING)
        for words, trouble in self._news():
            self.app.say(words, trouble)

    def finish(self) -> list[str]:
        """Keep the runs, wait for every file, and return what there is to say."""
        self._kept.pop(self.app.player.sketch.name, None)
        self.keep()
        if self._filming and not self._filming.done():
            print("Finishing the GIF…", file=sys.stderr)
        self._writer.shutdown()
        self._filmer.shutdown()
        return [words for words, _ in self._news()]

    def keep(self) -> None:
        """Save each run that has changed. The visible one goes last, and so opens first."""
        self._keep_at = perf_counter() + KEEP_SECONDS
        players = self.app.players.values()
        for player in sorted(players, key=lambda player: player is self.app.player):
            mark = (player.changes, player.run.step, player.view.name)
            if self._kept.get(player.sketch.name) != mark:
                self._kept[player.sketch.name] = mark
                self._pending.append(self._writer.submit(autosave.keep, player.run.copy(), mark[2]))

    def save_run(self) -> str:
        run, view, path = self.app.player.run.copy(), self.app.player.view.name, self._name()
        return self._start(lambda: write_text(path, run_text(run, view), overwrite=False))

    def save_examples(self) -> str:
        run, path = self.app.player.run.copy(), self._name()

        def work() -> Path:
            text, suffix = examples_text(run)
            return write_text(path.with_name(f"{path.stem}-data{suffix}"), text, overwrite=False)

        return self._start(work)

    def save_picture(self, vector: bool) -> str:
        camera = self.app.camera()
        writer = camera.svg() if vector else camera.png()
        path = self._name().with_suffix(".svg" if vector else ".png")
        return self._start(lambda: write(path, writer, overwrite=False))

    def save_gif(self) -> str:
        """Have `nnsketch render` film the run so far, in a process of its own."""
        if self._filming and not self._filming.done():
            return "The last GIF is still being made."
        player, path = self.app.player, self._name().with_suffix(".gif")
        run = player.run.copy()
        options = ["--view", player.view.name, "--steps", str(player.clock.step)]
        options += ["--theme", self.app.theme.name, "--size", *GIF_SIZE]
        if own := catalogue.own_sketches.get(player.sketch.name):
            options += ["--sketch", str(own[1])]

        def work() -> Path:
            with tempfile.TemporaryDirectory() as folder:
                source, film = save(run, Path(folder, "run.json")), Path(folder, "run.gif")
                command = [sys.executable, "-P", "-m", "nnsketch", "render", str(source), *options]
                done = subprocess.run([*command, "--out", film], capture_output=True, text=True)
                if done.returncode:
                    raise InputError(f"The GIF failed. {done.stderr.strip().split(os.linesep)[-1]}")
                with film.open("rb") as made:
                    return write(path, lambda file: shutil.copyfileobj(made, file), overwrite=False)

        self._filming = self._filmer.submit(work)
        self._pending.append(self._filming)
        return FILMING

    def _name(self) -> Path:
        player = self.app.player
        return Path(f"nnsketch-{player.sketch.name}-{player.clock.step}.json")

    def _start(self, work: Callable[[], Path]) -> str:
        self._pending.append(self._writer.submit(work))
        return "Saving…"

    def _news(self) -> list[tuple[str, bool]]:
        news = []
        for job in [job for job in self._pending if job.done()]:
            self._pending.remove(job)
            try:
                if path := job.result():
                    news.append((f"Saved {path}", False))
            except (InputError, WriteError, OSError) as error:
                news.append((str(error), True))
        return news
