"""A run as a figure, a film or a page, drawn with no display."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from math import ceil
from pathlib import Path
from typing import Any, Literal

from PIL.Image import Image
from pydantic import field_validator

from nn_core.errors import InputError
from nn_core.runs import homework
from nn_core.runs.run import Run
from nn_core.runs.settings import Declared, constant
from nn_core.runs.sweep import Sweep
from nnsketch import catalogue
from nnsketch.app.moments import relive, spaced
from nnsketch.app.player import Player
from nnsketch.app.state import App
from nnsketch.backend.pictures import Camera
from nnsketch.draw.cards import WHOLE_VIEW
from nnsketch.draw.chart import describe
from nnsketch.files import gif, mp4, page
from nnsketch.files.reading import user_path
from nnsketch.files.writing import Writer, write
from nnsketch.sketch import Sketch
from nnsketch.text import slug
from nnsketch.views.compare.view import CompareView
from nnsketch.widgets import widgets

KINDS = (".png", ".svg", ".pdf", ".gif", ".mp4", ".html")
SMALLEST_SIDE, LARGEST_SIDE = 64, 8192
LARGEST_FILM = 4096 * 2304  # pixels: the most that H.264 players take
USUAL_SECONDS = {".gif": 4.8, ".mp4": 10, ".html": 12}
MOST_EDITS = 20  # that get a moment of their own on a page
PAGE_COLOURS = ("page", "card", "rule", "ink", "muted", "positive", "good", "bad")


class Look(Declared):
    view: str = constant("", "The view, as its tab names it: many-starts, say.")
    axes: tuple[str, ...] = constant((), "The weights or constants that run across and up it.")
    theme: Literal["light", "dark", "projector"] = constant("light", "The colours and text size.")
    size: tuple[int, int] = constant((1280, 800), "Width and height, in pixels.")

    @field_validator("size", mode="wrap")
    @classmethod
    def _check_size(cls, size: Any, read: Any) -> Any:
        if len(size) != 2 or not all(SMALLEST_SIDE <= n <= LARGEST_SIDE for n in read(size)):
            raise ValueError(
                f"--size takes a width and a height, from {SMALLEST_SIDE} to {LARGEST_SIDE}."
            )
        return read(size)


class Framing(Look):
    card: str = constant("", "Draw this card alone, with no controls; all gives every card.")
    steps: int | None = constant(
        None, "The step to draw; without it, the saved one, or where it is solved.", 0, 10**10
    )
    seconds: float | None = constant(None, "How long a film or a page plays for.", 0.5, 600)


def render(shown: Run[Any] | Sweep, path: str | Path, **options: Any) -> Path:
    """Write a .png, .svg, .pdf, .gif, .mp4 or .html file. The options are `nnsketch render`'s."""
    return write(user_path(path), writer_of(shown, kind_of(str(path)), **options))


def writer_of(shown: Run[Any] | Sweep, kind: str, **options: Any) -> Writer:
    """A run is left as it is. A sweep is its curve or heat map, as the Compare view draws it."""
    if isinstance(shown, Sweep):
        if kind in USUAL_SECONDS:
            raise InputError("A sweep is one picture: write a .png, .svg or .pdf.")
        framing, recipe = Framing.of({"card": "sweep"} | options), shown.grid.groups[0][0]
        run = Run(recipe.kind, recipe.settings, recipe.data)
        player = Player(Sketch("Sweep", recipe.kind, (CompareView,)), run)
        assert isinstance(player.view, CompareView)
        player.view.given = shown
    else:
        framing = Framing.of(options)
        player = Player(catalogue.sketch_named(shown.kind.name), shown.copy())
        player.show(framing.view, framing.axes)
        player.check_view()
    return writer(App(player, framing.theme), kind, framing)


def kind_of(name: str) -> str:
    if (kind := Path(name).suffix.lower()) not in KINDS:
        endings = f"{', '.join(KINDS[:-1])} or {KINDS[-1]}"
        raise InputError(f"render needs --out FILE, with a name that ends in {endings}.")
    return kind


def writer(app: App, kind: str, framing: Framing) -> Writer:
    """What draws the app's view into a file of this kind. It moves the app's player."""
    player, (width, height) = app.player, framing.size
    if framing.seconds and kind not in USUAL_SECONDS:
        raise InputError(f"A {kind} is one picture: drop --seconds, or write an .mp4.")
    if kind == ".mp4":
        if width * height > LARGEST_FILM:
            raise InputError("Few players take an MP4 as large as that: use --size 3840 2160.")
        width, height = width + width % 2, height + height % 2  # H.264 colours pairs of pixels
    card = slug(framing.card) or WHOLE_VIEW * (kind == ".html")
    camera = Camera(app, (width, height), card=card)
    _require_card(camera)
    last = _last_step(player, framing.steps)
    if kind not in USUAL_SECONDS:
        player.pose(last)
        return {".png": camera.png, ".svg": camera.svg, ".pdf": camera.pdf}[kind]()

    seconds = framing.seconds or USUAL_SECONDS[kind]
    if kind == ".html":
        return _page(camera, last, seconds)
    if kind == ".gif":
        moments = spaced(last, 1 + round(1000 * seconds / gif.FRAME_MS))
        return partial(gif.write_gif, pictures=_frames(camera, moments))
    moments = spaced(last, round(seconds * mp4.FRAMES_A_SECOND))
    return partial(mp4.write_mp4, pictures=_frames(camera, moments), size=camera.size)


def _require_card(camera: Camera) -> None:
    if camera.card in ("", WHOLE_VIEW):
        return
    camera.picture()
    if camera.card not in (names := camera.pen.cards.names):
        player = camera.app.player
        others = [view.name for view in player.views if view is not player.view]
        raise InputError(
            f"The {player.view.name} view has no card {camera.card:.40}: try "
            f"{', '.join(dict.fromkeys([*names, WHOLE_VIEW]))}."
            + f" For other cards, add --view {' or '.join(others)}."
            * bool(others)
        )


def _last_step(player: Player, steps: int | None) -> int:
    if steps is not None:
        return steps
    as_saved = player.run.end and player.clock is player.run
    return player.run.step if as_saved else player.view.story_end()


def _frames(camera: Camera, moments: list[float]) -> Iterator[Image]:
    """A moment that lasts several frames is drawn once."""
    lengths = {moment: len(list(same)) for moment, same in groupby(moments)}
    for moment in relive(camera.app, lengths):
        yield from [camera.picture()] * lengths[moment]


def _page(camera: Camera, last: int, seconds: float) -> Writer:
    app, player = camera.app, camera.app.player
    run, lesson, unit = player.run, player.run.lesson, player.run.experiment.step_name
    edits = [edit for edit in run.edits if edit.step <= last and player.clock is run]
    edited = sorted({edit.step for edit in edits})
    moments = {
        *spaced(last, page.MOST_MOMENTS - MOST_EDITS),
        *edited[:: ceil(len(edited) / MOST_EDITS) or 1],
    }
    about = page.About(
        title=lesson.title if lesson else f"{player.sketch.title}: {player.view.tab_words}",
        question=lesson.question if lesson else "",
        answer=lesson.watch if lesson else "",
        goal=homework.wording(run),
        settings=[(widget.label, widget.text) for widget in widgets(run.first_settings)],
        edits=[(edit.step, f"At {unit} {edit.step:,}: {describe(edit)}") for edit in edits],
        seconds=seconds,
        colours={name: getattr(app.theme, name) for name in PAGE_COLOURS},
    )

    def shot(moment: float) -> page.Shot:
        view = app.player.view
        return page.Shot(moment, f"{unit} {view.clock.step:,}", view.status(), *camera.cards())

    return partial(page.write_page, about=about, shots=map(shot, relive(app, sorted(moments))))
