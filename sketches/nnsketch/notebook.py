"""In a notebook, a run shows as a picture, and `play` gives its player."""

import io
from dataclasses import dataclass
from html import escape
from typing import Any

from nn_core.runs.run import Run
from nn_core.runs.sweep import Sweep
from nnsketch import catalogue

PICTURE = {"card": "all", "size": (1000, 560)}


@dataclass(repr=False)
class Page:
    html: str

    def _repr_html_(self) -> str:
        """In a frame of its own, so that several pages and the notebook cannot disturb another."""
        style = "width: 100%; height: 760px; border: 0"
        source = escape(self.html)
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'


def play(run: Run[Any], **options: Any) -> Page:
    """The run's player, as the last line of a cell. The options are `nnsketch render`'s."""
    return Page(_drawn(run, ".html", **options).decode())


def run_picture(run: Run[Any]) -> bytes | None:
    """As it stands. An experiment that no sketch draws has no picture."""
    if run.kind.name not in catalogue.names():
        return None
    return _drawn(run, ".png", steps=run.step, **PICTURE)


def sweep_picture(sweep: Sweep) -> bytes:
    return _drawn(sweep, ".png", size=(900, 600))


def _drawn(shown: Run[Any] | Sweep, kind: str, **options: Any) -> bytes:
    from nnsketch.sharing import writer_of

    writer_of(shown, kind, **options)(file := io.BytesIO())
    return file.getvalue()
