"""The window, beside an empty py5 sketch on the same screen."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measuring import FOLDER, measure, nnsketch, row, table_file
from desktop import Window, screen

FRAMES, WARM_UP = 420, 120
GOAL = 0.95  # of the empty sketch's frame rate
EMPTY = [sys.executable, Path(__file__).with_name("empty_sketch.py")]
VIEWS = [
    *(f"perceptron --view {view}" for view in ("line", "many-starts")),
    *(f"xor --view {view}" for view in ("network", "hidden", "inside", "landscape", "many-starts")),
    *(f"--preset spiral --view {view}" for view in ("network", "hidden")),
    *(f"{sketch} --speed 0.01" for sketch in ("perceptron", "xor")),
    *(f"letters --view {view}" for view in ("evolve", "test", "race")),
]
FLAT_OUT = [f"{view} --speed max" for view in VIEWS if "--speed" not in view]
LEADING = {
    "xor": {
        "inside": "example",
        "landscape": "surface",
        "basins": "map",
        "many-starts": "wall",
        "compare": "sweep",
    },
    "letters": {"evolve": "net", "test": "mistakes", "race": "race"},
}
CARDS = [
    "perceptron --card points",
    *(f"xor --card {card}" for card in ("network", "output", "error")),
    *(f"--preset spiral --card {card}" for card in ("network", "output")),
    *(f"{run} --view hidden --card hidden" for run in ("xor", "--preset spiral")),
    *(f"xor --view {view} --card {card}" for view, card in LEADING["xor"].items()),
    *(f"letters --view {view} --card {card}" for view, card in LEADING["letters"].items()),
]
PLAYGROUND = "xor --data circle --hidden 8 8 --activation tanh --optimiser plain --batch-size 10"


def intervals():
    stats = json.loads((FOLDER / "stats.json").read_text())
    return np.array(stats["frame_ms"][WARM_UP:]), stats


def compare(lines, size="1280 800", **variables):
    measure([*EMPTY, *size.split(), FRAMES, "stats.json"], **variables)
    empty = intervals()[0].mean()
    row(f"empty sketch, {size} {variables.get('GDK_SCALE', '1')}x", f"{1000 / empty:.1f} frames/s")
    for line in lines:
        usage = nnsketch(f"{line} --size {size} --frames {FRAMES} --stats stats.json", **variables)
        frames, stats = intervals()
        rate, steady = empty / frames.mean(), np.mean(frames <= 1.5 * empty)
        figures = f"{rate:.0%} of its rate, {steady:.1%} within 1.5, "
        figures += f"draws in {np.median(stats['draw_ms']):.1f} ms, {usage.megabytes:.0f} MB"
        row(f"  {line:.56}", figures, rate >= GOAL)
    return stats


def views():
    with screen("3840x2160") as display:
        compare(VIEWS + FLAT_OUT + CARDS, DISPLAY=display)
        stats = compare([f"{PLAYGROUND} --speed max"], DISPLAY=display)
    times = 10 * stats["steps"] / FRAMES / 250
    row("2-8-8-1 flat out, beside Playground's 250 a frame", f"{times:.1f}x")


def large():
    largest = [
        *(
            f"xor --data spiral --hidden {'32 ' * 6}--view {view}"
            for view in ("network", "inside", "landscape", "many-starts")
        ),
        *(f"--preset robust --letters ascii --view {view}" for view in ("evolve", "test", "race")),
        *(
            f"{sketch} --data {table_file(rows)}"
            for sketch in ("perceptron", "xor")
            for rows in (100_000, 1_000_000)
        ),
    ]
    with screen("3840x2160") as display:
        compare([f"{line} --speed max" for line in largest], DISPLAY=display)
        compare(FLAT_OUT + CARDS, "1920 1080", DISPLAY=display)
        compare(FLAT_OUT, DISPLAY=display, GDK_SCALE="2")


def launch():
    with screen() as display:
        pairs = [
            (
                nnsketch("--frames 1", DISPLAY=display).seconds,
                measure([*EMPTY, 1280, 800, 1, "stats.json"], DISPLAY=display).seconds,
            )
            for _ in range(5)
        ]
        ours, empty = np.median(pairs, axis=0)
        row("launch, draw a frame and leave", f"{ours / empty:.2f}x: {ours:.2f} s")

        with Window(display, FOLDER, "xor", "--seed", 2) as window:
            window.focus()
            process, used = psutil.Process(window.process.pid), []
            for _ in ("running", "paused"):
                time.sleep(5)
                process.cpu_percent()
                time.sleep(5)
                used.append(process.cpu_percent())
                window.keys("space")
        share = used[1] / used[0]
        row("paused, beside running", f"{share:.0%} of its processor time", share < 0.2)

    for line in ("train xor --steps 1", "train xor --help", "--help"):
        pairs = [
            (nnsketch(line).seconds, measure([sys.executable, "-c", "import numpy"]).seconds)
            for _ in range(9)
        ]
        ours, numpy = np.median(pairs, axis=0)
        row(
            f"nnsketch {line}, beside importing NumPy",
            f"{ours / numpy:.1f}x: {ours:.2f} s",
            ours < 6 * numpy,
        )
