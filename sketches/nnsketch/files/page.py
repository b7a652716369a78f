"""One HTML file that plays a run's pictures. It fetches nothing, and trains nothing."""

import base64
import io
import json
from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources
from string import Template
from typing import IO, Any, NamedTuple

from PIL.Image import Image

from nn_core.runs.diagnosis import Diagnosis
from nnsketch.text import printable

MOST_MOMENTS = 81
# With that many pictures of 1280x800, this keeps the page under 10 MB, base64 included.
BYTES_A_PIXEL = 0.085
QUALITIES = (85, 60, 30, 5)
Place = tuple[int, int, int, int]  # left, top, right and bottom, in pixels


class Shot(NamedTuple):
    moment: float
    label: str  # such as "step 1,200"
    status: Diagnosis
    picture: Image
    cards: dict[str, Place]  # a narrow screen shows them one below another


class About(NamedTuple):
    title: str
    question: str
    answer: str
    goal: str
    settings: Sequence[tuple[str, str]]
    edits: Sequence[tuple[int, str]]
    seconds: float
    colours: dict[str, int]


def write_page(file: IO[bytes], about: About, shots: Iterable[Shot]) -> None:
    pictures: dict[bytes, int] = {}  # a card that has not changed is stored once
    moments = []
    for shot in shots:
        cards = [
            [pictures.setdefault(packed, len(pictures)), printable(name), *place]
            for packed, (name, place) in zip(_pack(shot), shot.cards.items(), strict=True)
        ]
        mood, sentence = shot.status.mood, printable(shot.status.sentence)
        moments.append([shot.moment, printable(shot.label), mood, sentence, cards])
    story = {
        "size": shot.picture.size,
        "seconds": about.seconds,
        "moments": moments,
        "edits": [(step, printable(words)) for step, words in about.edits],
        "pictures": [base64.b64encode(packed).decode() for packed in pictures],
    }
    template = Template(resources.files(__package__).joinpath("page.html").read_text("utf-8"))
    page = template.substitute(
        {name: _text(getattr(about, name)) for name in ("title", "question", "answer", "goal")},
        colours="".join(f"--{k}:#{argb & 0xFFFFFF:06x};" for k, argb in about.colours.items()),
        settings="".join(f"<dt>{_text(k)}</dt><dd>{_text(v)}</dd>" for k, v in about.settings),
        story=json.dumps(story).replace("<", r"\u003c"),  # so that no text can end its element
    )
    file.write(page.encode())


def _text(words: str) -> str:
    return escape(printable(words, keep="\n"))


def _pack(shot: Shot) -> list[bytes]:
    """Each card as WebP, at the best quality that there is room for."""
    crops = [shot.picture.crop(place) for place in shot.cards.values()]
    for quality in QUALITIES:
        packed = [_webp(crop, quality=quality, method=2) for crop in crops]
        if sum(map(len, packed)) <= BYTES_A_PIXEL * shot.picture.width * shot.picture.height:
            break
    return packed


def _webp(picture: Image, **options: Any) -> bytes:
    picture.save(packed := io.BytesIO(), "WEBP", **options)
    return packed.getvalue()
