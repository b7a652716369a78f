"""The window's files, written in the background so that it never freezes."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from time import perf_counter
from typing import Protocol

from nn_core.errors import InputError
from nnsketch.app.film import Film
from nnsketch.app.player import Player
from nnsketch.errors import MachineError
from nnsketch.files.exports import examples_text
from nnsketch.files.runs import autosave
from nnsketch.files.runs.saving import run_text
from nnsketch.files.writing import Writer, write, write_text

KEEP_SECONDS = 30
MOST_WAITING = 4  # files; each holds its memory until it is written
FILMING = "Making the {} of the run so far…"


class Camera(Protocol):
    def png(self) -> Writer: ...
    def svg(self) -> Writer: ...
    def pdf(self) -> Writer: ...


class Jobs:
    def __init__(self) -> None:
        self._writer = ThreadPoolExecutor(1)
        self._filmer = ThreadPoolExecutor(1)
        self._pending: list[Future[Path] | Future[None]] = []
        self._film: tuple[Film, Future[Path]] | None = None
        self._keep_at = perf_counter() + KEEP_SECONDS

    @property
    def filming(self) -> str:
        """The kind of film that is being made, if one is."""
        return self._film[0].name if self._film and not self._film[1].done() else ""

    @property
    def keeping_is_due(self) -> bool:
        return perf_counter() > self._keep_at and len(self._pending) <= bool(self.filming)

    def keep(self, players: Iterable[Player]) -> None:
        """Autosave the runs that hold new work, in this order."""
        self._keep_at = perf_counter() + KEEP_SECONDS
        for player in players:
            if player.has_new_work:
                player.mark_saved()
                run, view = player.run.copy(), player.view.name
                self._pending.append(self._writer.submit(autosave.keep, run, view, player.opened))

    def save_run(self, player: Player) -> str:
        self._require_room()
        run, view, path = player.run.copy(), player.view.name, _name(player)
        return self._start(lambda: write_text(path, run_text(run, view), overwrite=False))

    def save_examples(self, player: Player) -> str:
        self._require_room()
        run, path = player.run.copy(), _name(player)

        def work() -> Path:
            text, suffix = examples_text(run)
            return write_text(path.with_name(f"{path.stem}-data{suffix}"), text, overwrite=False)

        return self._start(work)

    def save_picture(self, player: Player, camera: Camera, suffix: str) -> str:
        self._require_room()
        writer = {".png": camera.png, ".svg": camera.svg, ".pdf": camera.pdf}[suffix]()
        path = _name(player).with_suffix(suffix)
        return self._start(lambda: write(path, writer, overwrite=False))

    def save_film(self, player: Player, theme: str, suffix: str) -> str:
        if self.filming:
            return f"The last {self.filming} is still being made."
        film = Film(player, theme, _name(player).with_suffix(suffix))
        self._film = film, self._filmer.submit(film.make)
        self._pending.append(self._film[1])
        return FILMING.format(film.name)

    def cancel_film(self) -> None:
        if self._film:
            self._film[0].cancel()

    def finish_files(self) -> None:
        self._writer.shutdown()

    def finish_film(self) -> None:
        self._filmer.shutdown()

    def news(self) -> list[tuple[str, bool]]:
        """What to say of each job that has ended since the last call, and whether it is trouble."""
        news = []
        for job in [job for job in self._pending if job.done()]:
            self._pending.remove(job)
            try:
                if path := job.result():
                    news.append((f"Saved {path}", False))
            except (InputError, MachineError, OSError) as error:
                news.append((str(error), True))
        return news

    def _require_room(self) -> None:
        if len(self._pending) - bool(self.filming) >= MOST_WAITING:
            raise InputError("Earlier files are still being written: try again in a moment.")

    def _start(self, work: Callable[[], Path]) -> str:
        self._pending.append(self._writer.submit(work))
        return "Saving…"


def _name(player: Player) -> Path:
    return Path(f"nnsketch-{player.sketch.name}-{player.clock.step}.json")
