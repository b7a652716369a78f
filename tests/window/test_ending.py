"""However the window ends, the work is saved and nothing is left behind."""

import re
import signal
import time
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


def renderer(shown):
    children = psutil.Process(shown.process.pid).children
    return wait_for(lambda: [child for child in children() if "render" in child.cmdline()])[0]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_saves_the_run_and_stops_the_gif(window, name):
    with window("xor", "--save", "run.json") as shown:
        shown.focus().keys("Right", "g")
        child = renderer(shown)
        shown.process.send_signal(getattr(signal, name))
        code, log = shown.finish(20)
    assert code == 0 and "Traceback" not in log and not child.is_running()
    assert len(load("run.json").edits) == len(list(Path("state").rglob("*.json"))) == 1


def test_the_run_is_saved_before_a_gif_is_waited_for(window):
    with window("xor", "--save", "run.json") as shown:
        shown.focus().keys("g")
        child = renderer(shown)
        child.suspend()
        shown.keys("q")
        wait_for(lambda: "Finishing the GIF" in shown.log.read_text(), 20)
        assert load("run.json").step > 0
        shown.process.send_signal(signal.SIGINT)
        assert "The GIF was stopped" in shown.finish(20)[1] and not child.is_running()
    assert not Path("state").exists()  # nobody changed the run


def test_a_key_that_is_held_down_writes_one_file(window):
    with window("xor") as shown:
        shown.focus().xdotool("keydown", "shift", "keydown", "e")
        time.sleep(1.5)
        shown.xdotool("keyup", "shift", "sleep", 0.2, "keyup", "e")
        shown.keys("q")
        assert shown.finish()[0] == 0
    assert [path.suffix for path in Path().glob("nnsketch-*")] == [".svg"]


@pytest.mark.slow
def test_workers_end_with_the_window_and_say_nothing(window):
    with window("xor", "--view", "many-starts") as shown:
        children = psutil.Process(shown.focus().process.pid).children
        wait_for(lambda: any("LokyProcess" in str(child.cmdline()) for child in children()))
        time.sleep(1)
        helpers = children()
        numbers = re.findall(r"LokyProcess-(\d+)", str([child.cmdline() for child in helpers]))
        assert max(map(int, numbers)) <= workers.cores()  # one pool serves every frame
        shown.process.send_signal(signal.SIGTERM)
        shown.finish()
        wait_for(lambda: all(map(has_ended, helpers)), 20)
    assert shown.finish() == (0, "")
