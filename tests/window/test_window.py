"""The real window, under Xvfb, with real keys."""

import json
import os
import random
import signal
from pathlib import Path

import pytest
from PIL import ImageGrab

from desktop import Window, wait_for
from nnsketch import load, start

# The full soak is RANDOM_EVENTS=5000.
EVENTS = int(os.environ.get("RANDOM_EVENTS", 300))
NEVER_RESTS = ("--frames", 10**9)
GONE_ON = "sum(edit.step + 9 < app.player.run.step for edit in app.player.run.edits) == {}"


@pytest.fixture
def window(display, tmp_path):
    return lambda *arguments, **variables: Window(display, tmp_path, *arguments, **variables)


def test_keys_change_the_constant_and_training_goes_on_from_the_same_weights(window, nnsketch):
    with window("xor", "--save", "run.json", *NEVER_RESTS) as shown:
        shown.focus().until("app.player.run.step").keys("Right", "plus", "plus")
        shown.until(GONE_ON.format(1)).keys("Escape", "Return")
        shown.type("0.7\n")
        shown.until(GONE_ON.format(2))
        shown.keys("minus", "space", "comma", "comma", "period", "space", "q")
        assert shown.finish()[0] == 0
    run = load("run.json")
    first, second = run.edits
    assert (first.value, second.value) == (1, 0.7) and 0 < first.step < second.step < run.step
    assert nnsketch("check run.json").code == 0
    run.seek(first.step)
    assert (run.state["weights"] == start("xor").train(first.step).state["weights"]).all()


GATED_SKETCH = """
import threading
from jpype import JClass
from nn_core.experiments.xor import Xor
from nnsketch import Sketch, View

class Gated(View):
    gate, frames = threading.Semaphore(0), 0

    def hold(self, window):  # from now on, each frame begins by waiting at the gate
        def collect_events(wait, real=window.collect_events):
            self.frames += 1
            self.gate.acquire()
            real(wait)

        window.collect_events = collect_events
        field = JClass("processing.core.PApplet").class_.getDeclaredField("eventQueue")
        field.setAccessible(True)
        self.queued = field.get(window._instance)

    def draw(self, pen, box):
        self.seed = self.run.settings.seed

SKETCH = Sketch("Gated", Xor, (Gated,))
"""


@pytest.mark.slow
def test_a_key_pressed_between_frames_shows_in_the_next(window):
    Path("gated.py").write_text(GATED_SKETCH)
    with window("run", "gated.py", "--seed", 5) as shown:
        shown.focus().ask("(view := app.player.view).hold(window)")
        shown.until("view.frames == 1").keys("n")
        shown.until("any(e.getFlavor() == e.KEY and e.getAction() == 3 for e in view.queued)")
        assert shown.ask("view.seed") == 5
        shown.ask("view.gate.release()")
        assert shown.until("view.frames == 2").ask("view.seed") == 6


@pytest.mark.parametrize("density", ["1", "2"])
def test_frames_speed_and_stats(window, density):
    with window(
        "--frames", 40, "--speed", 2, "--stats", "s.json", "--size", 1024, 640, GDK_SCALE=density
    ) as shown:
        assert shown.finish() == (0, "")
    stats = json.loads(Path("s.json").read_text())
    assert stats["steps"] == 80 and len(stats["frame_ms"]) == len(stats["draw_ms"]) == 40


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["ctrl-c", "close"])
def test_it_ends_cleanly_and_open_brings_every_run_back(window, ending):
    with window("xor") as shown:
        shown.focus().keys("n").until("app.player.run.settings.seed == 2 and app.player.run.step")
        shown.keys("3", "n", "n", "space").until("app.player.paused")
        if ending == "close":
            shown.close()
        else:
            shown.process.send_signal(signal.SIGINT)
        assert shown.finish() == (0, "")
    with window("open", "--save", "run.json") as shown:
        shown.focus()
        assert shown.xdotool("getwindowname", shown.id).strip() == "nnsketch: Letters"
        shown.keys("2", "q")
        assert shown.finish()[0] == 0
    assert load("run.json").settings.seed == 2 and load("run.json").step > 0


@pytest.mark.parametrize("fault", ["1 / (self.run.step < 9)", "exit(0)"])
def test_a_fault_while_drawing_ends_it_with_that_files_traceback(window, nnsketch, fault):
    nnsketch("new my.py")
    Path("my.py").write_text(Path("my.py").read_text().replace("g = pen.g", f"g = pen.g; {fault}"))
    with window("run", "my.py", "--save", "run.json") as shown:
        code, log = shown.finish()
    assert code == 1 and 'my.py", line' in log and "window.py" not in log
    assert Path("run.json").exists()


@pytest.mark.slow
def test_a_gif_is_made_while_the_window_goes_on(window):
    with window("perceptron", *NEVER_RESTS) as shown:
        child = shown.focus().keys("g").child("render")
        child.suspend()
        shown.until(f"app.player.run.step > {shown.ask('app.player.run.step') + 100}")
        child.resume()
        film = wait_for(lambda: list(Path().glob("*.gif")))[0]
        shown.keys("s")
        later = load(wait_for(lambda: [p for p in Path().glob("*.json") if p.stat().st_size])[0])
    assert later.step > int(film.stem.split("-")[-1]) + 100


def test_a_paused_window_is_drawn_again_after_a_resize(window):
    with window("xor") as shown:
        shown.focus().keys("space").until("not (app.busy or window.repaints)")
        shown.xdotool("windowsize", shown.id, 1100, 700, "windowmove", shown.id, 0, 0)

        def colours():
            return ImageGrab.grab((0, 0, 1100, 700), xdisplay=shown.env["DISPLAY"]).getcolors(10**6)

        shown.until("app.size == (1100, 700) and not window.repaints")
        wait_for(lambda: len(colours()) > 500)


@pytest.mark.slow
def test_it_survives_a_storm_of_resizes(window):
    dice = random.Random(0)
    with window("--speed", "max") as shown:
        shown.focus()
        for _ in range(EVENTS):
            size = dice.randint(600, 1400), dice.randint(400, 900)
            shown.xdotool(
                "windowsize", shown.id, *size, "sleep", 0.01, *["key", "f"] * (dice.random() < 0.1)
            )
        shown.close()
        assert shown.finish() == (0, "")


def test_a_french_keyboard(window):
    with window("--save", "run.json") as shown, shown.layout("fr"):
        shown.focus().keys("2", "n", "Return")
        shown.type("0,25\n")
        shown.keys("q")
        assert shown.finish()[0] == 0
    assert (load("run.json").settings.seed, load("run.json").settings.learning_constant) == (
        2,
        0.25,
    )


@pytest.mark.slow
def test_random_keys_clicks_and_resizes(window, nnsketch):
    dice = random.Random(EVENTS)
    keys = [
        *"123nrzcktlwaxyphf057mvbu",
        "space",
        "comma",
        "period",
        "plus",
        "minus",
        "Prior",
        "Next",
        "Z",
    ]
    keys += [
        "Up",
        "Down",
        "Down",
        "Left",
        "Right",
        "shift+Right",
        "Tab",
        "Return",
        "Escape",
        "Delete",
    ] * 3
    with window("--save", "run.json") as shown:
        shown.focus().record_keys()
        for _ in range(EVENTS):
            chance = dice.random()
            if chance < 0.02:
                shown.xdotool(
                    "windowsize", shown.id, dice.randint(500, 1900), dice.randint(400, 1100)
                )
            elif chance < 0.3:
                shown.xdotool("key", "Escape")  # or a click might land on the help's Q
                shown.click(
                    dice.randint(0, 1000), dice.randint(0, 620), dice.choice([1, 1, 1, 3, 4, 5])
                )
            else:
                shown.xdotool("key", dice.choice(keys))
            assert shown.process.poll() is None, shown.log.read_text()
        # Files that are still being written would be named in the log.
        shown.keys("numbersign").until("'#' in pressed and not app.jobs._pending").close()
        code, log = shown.finish()
    assert code == 0 and log.count("\n") == 1, log
    assert nnsketch("check run.json").code == 0
