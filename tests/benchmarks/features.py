"""Every other feature, on a usual input and on ten times as much."""

import json
import random
import time

import numpy as np
from PIL import Image

from benchmarks.measuring import FOLDER, nnsketch, row, table_file
from desktop import screen
from nnsketch import load


def growth(work, line, *sizes):
    """Whole commands, so start-up is included. `line(size)` makes the input and the command."""
    small, large = (nnsketch(line(size)) for size in sizes)
    figures = "; ".join(
        f"{size:,}: {usage.seconds:.2f} s, {usage.megabytes:.0f} MB"
        for size, usage in zip(sizes, (small, large), strict=True)
    )
    row(
        work, figures, large.seconds < 11 * small.seconds and large.megabytes < 11 * small.megabytes
    )


def letter_file(count, form):
    grids = np.random.default_rng(count).random((count, 8, 8)) < 0.4
    labels, path = (
        [chr(97 + index % 26) for index in range(count)],
        FOLDER / f"letters-{count}{form}",
    )
    blocks = []
    for index, (label, grid) in enumerate(zip(labels, grids, strict=True)):
        if form == ".txt":
            blocks.append("\n".join([label, *("".join(".#"[int(c)] for c in r) for r in grid), ""]))
        elif form == ".csv":
            blocks.append(",".join([*map(str, grid.ravel().astype(int)), label]))
        else:
            path.mkdir(exist_ok=True)
            Image.fromarray(~grid).save(path / f"{label}{index}.png")
    if form:
        path.write_text("\n".join(blocks))
    return path.name


def slowest_seek(run):
    dice, seconds = random.Random(0), []
    for _ in range(200):
        began = time.perf_counter()
        run.seek(dice.randrange(run.end))
        seconds.append(time.perf_counter() - began)
    return max(seconds)


def features():
    steps = (100_000, 1_000_000)
    growth("train and save XOR, steps", lambda n: f"train xor --steps {n} --save {n}.json", *steps)
    growth("open and export, steps", lambda n: f"export {n}.json --out a.csv", *steps)
    growth("check, steps", lambda n: f"check {n}.json", *steps)
    growth("GIF, steps", lambda n: f"render {n}.json --out a.gif", *steps)
    for count in steps:
        path = FOLDER / f"{count}.json"
        seconds = slowest_seek(load(path))
        figures = f"{1000 * seconds:.0f} ms; its file is {path.stat().st_size / 1e6:.2f} MB"
        row(f"slowest of 200 seeks in {count:,} steps", figures, seconds < 0.1)
    growth("PNG, width", lambda n: f"render xor --out a.png --size {n} {n * 5 // 8}", 1280, 4048)
    growth(
        "SVG, points",
        lambda n: f"render xor --data circle --points {n} --steps 99 --out a.svg",
        500,
        5000,
    )

    def reading(sketch, name):
        return f"train {sketch} --data {name} --steps 0 --save read.json"

    growth("CSV, rows", lambda n: reading("xor", table_file(n)), 100_000, 1_000_000)
    growth("predict, rows", lambda n: f"predict read.json table-{n}.csv", 100_000, 1_000_000)
    growth("xlsx, rows", lambda n: reading("xor", table_file(n, ".xlsx")), 10_000, 100_000)
    for form, name in (
        (".txt", "letter blocks"),
        (".csv", "pixel table"),
        ("", "folder of images"),
    ):
        growth(
            f"{name}, glyphs",
            lambda n, form=form: reading("letters", letter_file(n, form)),
            2000,
            20_000,
        )
    font = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
    growth("TTF, font size", lambda n: reading("letters", f"{font} --font-size {n}"), 12, 38)
    for letters, most in (("a-z", 1), ("ascii", 15)):
        usage = nnsketch(f"train --preset robust --letters {letters} --json")
        seconds = json.loads(usage.output)["seconds"]
        figures = f"{seconds:.2f} s, {usage.megabytes:.0f} MB"
        row(f"robust, {letters}", figures, seconds < most and usage.megabytes < 500)


def endurance():
    with screen() as display:
        usage = nnsketch(
            "xor --speed max --frames 36000 --stats s.json --save long.json", DISPLAY=display
        )
        minute = nnsketch("xor --speed max --frames 3600 --stats m.json", DISPLAY=display)
    stats, first = (json.loads((FOLDER / name).read_text()) for name in ("s.json", "m.json"))
    early, late = (
        1000 / np.mean(stats["frame_ms"][part]) for part in (slice(3600), slice(-3600, None))
    )
    pace = (stats["steps"] / usage.seconds) / (first["steps"] / minute.seconds)
    size = (FOLDER / "long.json").stat().st_size / 1e6
    row(
        "ten minutes flat out",
        f"{stats['steps']:,} steps, {usage.megabytes:.0f} MB, file {size:.2f} MB",
        usage.megabytes < 500 and size < 2,
    )
    figures = f"{early:.1f} then {late:.1f} frames/s; {pace:.0%} of a one-minute run's steps/s"
    row("  first and last minute", figures, late > 0.95 * early and pace > 0.9)
