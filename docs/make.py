"""Regenerate the manual's pictures, and its tables of keys, constants and presets."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Literal, get_args, get_origin

import numpy as np

from nn_core.data import handwriting
from nnsketch import catalogue, cli
from nnsketch.app.controls import KEYS, key_name
from nnsketch.app.player import Player
from nnsketch.app.state import App
from nnsketch.backend.pictures import Camera
from nnsketch.files.gif import write_gif
from nnsketch.files.presets import course, read_preset
from nnsketch.views.letters.pad import Pad

DOCS = Path(__file__).parent
POSTER = "--size 1950 1300 --theme dark"
PICTURES = {
    "xor.gif": "xor --steps 6000 --size 1152 720",
    "perceptron.png": "perceptron --steps 1300",
    "inside.png": "xor --view inside --steps 3502",
    "many-starts.png": "xor --view many-starts --steps 20000",
    "spiral.png": "--preset spiral",
    "hidden.png": "--preset spiral --view hidden --theme dark",
    "landscape.png": f"xor --view landscape --steps 6000 --card surface {POSTER}",
    "basins-2.png": f"--preset basins --card map {POSTER}",
    "basins-4.png": f"--preset basins --hidden 4 --card map {POSTER}",
    "compare.png": f"--preset best-setting --card sweep {POSTER}",
    "letters.png": "letters --steps 3",
    "neurons.png": "--preset handwriting --view evolve",
    "robust.png": "--preset robust --theme dark",
}
PLAIN_FRAMES = {"perceptron": 150, "xor": 600, "letters": 1200}
SNAPSHOT = """
draw_once = draw

def draw():
    draw_once()
    if py5.frame_count == {frame}:
        py5.save({picture!r})
        py5.exit_sketch()

py5.run_sketch()
"""


def photograph(sketch: str, frame: int) -> None:
    """A plain sketch, from seed 1. It opens a window, so it needs a display."""
    source = (DOCS.parent / "sketches" / f"{sketch}.py").read_text("utf-8")
    ending = SNAPSHOT.format(frame=frame, picture=str(DOCS / "pictures" / f"plain-{sketch}.png"))
    source = source.replace("default_rng()", "default_rng(1)").replace("py5.run_sketch()", ending)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sketch.py").write_text(source, "utf-8")
        subprocess.run([sys.executable, Path(folder, "sketch.py")], check=True)


def film_the_pad() -> None:
    """A digit is drawn, the net learns to read it, and then it reads two more."""
    player = Player(catalogue.sketch_named("letters"), catalogue.start("letters", "handwriting"))
    player.show("draw")
    pad, camera, frames = player.shared(Pad), Camera(App(player), (1024, 640)), []

    def write(strokes: str, size: float, middle: tuple[int, int]) -> None:
        pad.wipe()
        path = handwriting.trace(strokes)
        places = size * path[:, 1::-1] + middle
        for at in range(1, len(path)):
            if path[at, 2]:
                pad.stroke(places[at - 1], places[at], erasing=False)
            if at % 6 == 5:
                frames.append(camera.picture())
        frames.extend([camera.picture()] * 12)

    write("12 41 72 63 44 / 44 75 87 59 18", 19, (112, 112))
    for step in np.unique(np.geomspace(1, 1500, 16).astype(int)).tolist():
        player.run.seek(step)
        frames.extend([camera.picture()] * 3)
    write("71 40 12 34 66 78 49 28 45 73 71", 10, (70, 150))
    write("30 23 16 / 16 55 85 / 61 69", 15, (130, 90))
    with (DOCS / "pictures/handwriting.gif").open("wb") as file:
        write_gif(file, frames)


def table(heading: str, rows: list[list[str]]) -> str:
    lines = [heading.split(", "), ["---"] * len(rows[0]), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def constants(sketch: str) -> str:
    kind, rows = catalogue.sketch_named(sketch).experiment.settings_type, []
    for name, field in kind.model_fields.items():
        about, default = kind.about(name), field.default
        values = "" if about.low is None else f"{about.low:,.10g} to {about.high:,.10g}"
        if get_origin(field.annotation) is Literal:
            values = ", ".join(get_args(field.annotation))
        default = " ".join(map(str, default)) if isinstance(default, tuple) else str(default)
        flag = f"`--{name.replace('_', '-')}`"
        rows.append([flag, default.lower(), values, "yes" * about.live, field.description or ""])
    return table("Flag, Default, Values, Live, Meaning", rows)


def pages() -> dict[Path, str]:
    """Each page that has tables, as it should be."""
    keys = [[" ".join(f"`{key_name(key)}`" for key in row.keys), row.meaning] for row in KEYS]
    presets = [[f"`{p.name}`", p.title, p.question] for p in map(read_preset, course())]
    tables = {name: constants(name) for name in catalogue.BUILT_IN}
    tables |= {
        "keys": table("Key, Does", keys),
        "course": table("Preset, Title, Question", presets),
    }
    marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return {
        page: marked.sub(lambda at: at[1] + tables[at[2]] + at[3], page.read_text("utf-8"))
        for page in (DOCS / "reference.md", DOCS / "presets.md")
    }


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, "utf-8")
    for name, line in PICTURES.items():
        cli.run(["render", *line.split(), "--out", str(DOCS / "pictures" / name)])
    film_the_pad()
    for name, frame in PLAIN_FRAMES.items():
        photograph(name, frame)
