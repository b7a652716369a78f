"""However the window ends, the work is saved and nothing is left behind."""

import re
import signal
from pathlib import Path

import psutil
import pytest

from desktop import Window, wait_for
from nn_core.runs import workers
from nnsketch import load


@pytest.fixture
def window(display, tmp_path):
    (tmp_path / "temp").mkdir()
    temp = {"TMPDIR": str(tmp_path / "temp")}
    yield lambda *arguments: Window(display, tmp_path, *arguments, **temp)
    assert not [*(tmp_path / "temp").iterdir(), *tmp_path.rglob("*.part")]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_saves_the_run_and_stops_the_gif(window, name):
    with window("xor", "--save", "run.json") as shown:
        child = shown.focus().keys("Right", "g").child("render")
        shown.process.send_signal(getattr(signal, name))
        code, log = shown.finish()
    assert code == 0 and "Traceback" not in log and not child.is_running()
    assert len(load("run.json").edits) == len(list(Path("state").rglob("*.json"))) == 1


def test_the_run_is_saved_before_a_gif_is_waited_for(window):
    with window("xor", "--save", "run.json") as shown:
        child = shown.focus().until("app.player.run.step").keys("g").child("render")
        child.suspend()
        shown.keys("q")
        wait_for(lambda: "Finishing the GIF" in shown.log.read_text())
        assert load("run.json").step > 0
        shown.process.send_signal(signal.SIGINT)
        assert "The GIF was stopped" in shown.finish()[1] and not child.is_running()
    assert not Path("state").exists()  # nobody changed the run


def test_a_key_that_is_held_down_writes_one_file(window):
    with window("xor") as shown:
        shown.focus().record_keys().xdotool("keydown", "shift", "keydown", "e")
        shown.until("pressed.count('E') > 9").xdotool("keyup", "shift")
        shown.until("pressed.count('e') > 2").xdotool("keyup", "e")
        shown.keys("q")
        assert shown.finish()[0] == 0
    assert [path.suffix for path in Path().glob("nnsketch-*")] == [".svg"]


@pytest.mark.slow
def test_workers_end_with_the_window_and_say_nothing(window):
    with window("xor", "--view", "many-starts") as shown:
        shown.focus().child("LokyProcess")
        shown.until(f"window.drawn > {shown.ask('window.drawn') + 60}")
        helpers = shown.children()
        numbers = re.findall(r"LokyProcess-(\d+)", " ".join(helpers.values()))
        assert max(map(int, numbers)) <= workers.cores()  # one pool serves every frame
        shown.process.send_signal(signal.SIGTERM)
        shown.finish()
        wait_for(lambda: all(map(has_ended, helpers)))
    assert shown.finish() == (0, "")
