"""Landscape, Basins and Compare: how soon they answer, beside JAX, and their frame rates."""

import sys
import time
from pathlib import Path

import numpy as np

from benchmarks.frames import compare
from benchmarks.measuring import measure, nnsketch, row
from desktop import screen

ROUNDS = 5
VIEWS = ("landscape", "basins", "compare")
RATES, RANGES = (" ".join(f"{n:.3g}" for n in np.geomspace(0.1, top, 16)) for top in (30, 10))
SWEEP = f"sweep xor --across learning-constant {RATES} --starts 64 --steps 20000 --up"
BASINS = """
import time
began = time.perf_counter()
from nn_core.experiments.xor import Xor
from nn_core.experiments.xor.basins import Basins, Square
from nn_core.runs.stack import Recipe
basins = Basins(Recipe(Xor, Xor.settings_type(), None, ()), Square((0, 1), (0, 0), 3), 256, 12_000)
while basins.step_of(8) < 12_000:
    basins.work(time.perf_counter() + 0.016)
print(time.perf_counter() - began)
basins.work()
"""


def maps():
    """Whole commands, each judged by its best round."""
    runs = [measure([sys.executable, "-c", BASINS]) for _ in range(ROUNDS)]
    first = min(float(run.output) for run in runs)
    row("basins: 32x32 to step 12,000, from a cold start", f"{first:.1f} s", first <= 2)
    beside("basins", "256x256 to step 12,000", min(run.seconds for run in runs), 12)
    seconds = min(nnsketch(f"{SWEEP} weight-range {RANGES}").seconds for _ in range(ROUNDS))
    beside("sweep", "16x16, 64 starts, 20,000 steps", seconds, 10)
    seconds = nnsketch(f"{SWEEP} hidden {' '.join(map(str, range(1, 17)))}").seconds
    row("sweep: the same, with 1 to 16 hidden neurons up", f"{seconds:.1f} s")


def beside(work, size, ours, target):
    row(f"{work}: {size}", f"{ours:.1f} s", ours <= target)
    for form in ("matrices", "by-hand"):
        command = [sys.executable, Path(__file__).with_name("maps_in_jax.py"), work, form]
        theirs = min(measure(command).seconds for _ in range(ROUNDS))
        row(f"  JAX, {form}", f"{theirs:.1f} s: {theirs / ours:.2f}x", theirs >= 2 * ours)


def map_views():
    lines = [f"xor --data {data} --view {view}" for data in ("xor", "spiral") for view in VIEWS]
    lines += ["perceptron --view landscape", "xor --view landscape --card surface"]
    lines += ["xor --view basins --card map", "letters --view compare"]
    with screen("3840x2160") as display:
        compare(lines, DISPLAY=display)


def map_answers():
    """From a change of seed until the view has a picture of the new run, frames and all."""
    from driver import Driver

    for data in ("xor", "spiral"):
        for name in VIEWS:
            driver = Driver("xor", data=data)
            driver.player.show(name)
            slowest = max([_wait_for_picture(driver) for _ in range(4)][1:])  # once workers are up
            row(f"{name} on {data} answers a change", f"{slowest:.2f} s", slowest <= 1)


def _wait_for_picture(driver):
    view, began, answered = driver.player.view, time.perf_counter(), None
    driver.keys("n")
    while answered is None or time.perf_counter() < began + 2:
        driver.app.tick(time.perf_counter() + 0.004)
        driver.draw()
        if view.name == "landscape":
            ready = view._shown and view._shown[0][0] is driver.run
        else:
            ready = view.trained > 0
        if ready and answered is None:
            answered = time.perf_counter() - began
    return answered
