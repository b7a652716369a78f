"""No command loses a person's work, and no file's text is obeyed."""

import errno
import os
import signal
import subprocess
import time
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from desktop import NNSKETCH
from nnsketch import load, save, signals, start
from nnsketch.files.runs import autosave
from nnsketch.files.writing import WriteError, write_text

TABLE = "a,b,kind\n0,0,x\n0,1,y\n1,0,y\n1,1,x\n"
POSIX = os.name == "posix"


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def belongings(nnsketch):
    Path("d.csv").write_text(TABLE)
    Path("p.toml").write_text('sketch = "xor"\n[settings]\ndata = "d.csv"\n')
    Path("letters").mkdir()
    for name, grid in (("a", np.eye(4)), ("b", np.eye(4)[::-1])):
        Image.fromarray(grid == 0).save(f"letters/{name}.png")
    for name in ("notes.json", "marks.csv", "mine.py", "mine.npz", "a.png", "a.svg", "a.gif"):
        Path(name).write_text('{"mine": 1}')
    assert nnsketch("train --preset p.toml --steps 5 --save r.json").code == 0
    os.link("r.json", "alias.json")
    return files()


@pytest.mark.parametrize(
    "line",
    [
        "train --preset p.toml --steps 5 --save d.csv",
        "train r.json --save d.csv",
        "train r.json --save p.toml",
        "train r.json --hidden 3 --save r.json",
        "train r.json --save alias.json",
        "train xor --save notes.json",
        "xor --save notes.json",
        "xor --stats r.json",
        "xor --save new.json --stats new.json",
        "export r.json --out marks.csv",
        "export r.json --out mine.py",
        "export r.json --out mine.npz",
        "render xor --out a.png",
        "render xor --out a.svg",
        "render xor --out a.gif",
        "render letters --data letters --out letters/a.png",
    ],
)
def test_a_command_replaces_no_input_and_no_file_of_another_kind(line, belongings, nnsketch):
    code, _, err = nnsketch(line)
    assert code == 2 and "Traceback" not in err and files() == belongings


@pytest.mark.parametrize(
    "line",
    [
        "train xor --steps 2 --save again",
        *(f"export r.json --out again.{kind}" for kind in ("csv", "npz", "py")),
        *(f"render r.json --size 64 64 --out again.{kind}" for kind in ("png", "svg", "gif")),
    ],
)
def test_a_command_replaces_its_own_file_and_keeps_its_permissions(line, nnsketch):
    save(start("xor"), "r.json")
    path = Path(line.split()[-1])
    path.touch(0o600)
    mode = path.stat().st_mode
    assert nnsketch(line).code == nnsketch(line).code == 0
    assert path.stat().st_size and path.stat().st_mode == mode


def test_a_read_only_file_stays(nnsketch):
    path = save(start("xor"), "r.json")
    path.chmod(0o444)
    code, _, err = nnsketch("train xor --steps 5 --save r.json")
    with pytest.raises(WriteError, match="read-only"):
        save(start("xor").train(5), path)
    assert code == 2 and "read-only" in err and load(path).step == 0


@pytest.mark.parametrize(
    ("name", "remedy"),
    [("x" * 300, "name"), ("no/r.json", "folder that exists"), (".", "folder")]
    + ([("pipe", "device")] if POSIX else [("NUL", "device"), ("why?.json", "none of")]),
    ids=lambda words: words[:12],
)
def test_a_hopeless_name_is_refused_before_training(name, remedy, nnsketch, monkeypatch):
    if name == "pipe":
        os.mkfifo(name)
    monkeypatch.delattr("nnsketch.cli.progress.seek")
    code, _, err = nnsketch("train xor --save", name)
    assert code == 2 and remedy in err and "space" not in err and not files()


@pytest.mark.parametrize(
    ("number", "remedy"), [(errno.EACCES, "has it open"), (errno.ENOSPC, "free some space")]
)
def test_the_remedy_suits_the_cause(number, remedy, monkeypatch):
    def refuse(*paths):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(WriteError, match=remedy):
        write_text(Path("open in Excel.csv"), "step")
    assert not files()


SELF_STOPPING = """
import signal
from nn_core.experiments.xor import Xor
from nnsketch import Sketch, View

class Stopping(Xor):
    def measure(self):
        if self.steps == 500:
            signal.raise_signal(signal.{0})
            signal.raise_signal(signal.{0})  # as an impatient person does
        return super().measure()

SKETCH = Sketch("XOR", Stopping, (View,))
"""


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP" if POSIX else "SIGBREAK"])
def test_a_stopped_training_saves_the_run_so_far(name):
    Path("stopping.py").write_text(SELF_STOPPING.format(name))
    line = ["train", "stopping.py", "--steps", "1000000000", "--save", "r.json"]
    done = subprocess.run([*NNSKETCH, *line], capture_output=True, text=True, timeout=60)
    run = load("r.json")
    assert done.returncode == 1 and f"{run.step:,}" in done.stderr and run.step >= 500
    assert (run.state["weights"] == start("xor").train(run.step).state["weights"]).all()
    assert {path.name for path in files()} == {"stopping.py", "r.json"}


def test_ctrl_c_well_after_the_first_ends_a_step_that_is_stuck(monkeypatch):
    monkeypatch.setattr(signals, "monotonic", iter([0, 1, 60]).__next__)
    with signals.noted(insisting_stops=True):
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)


def test_a_sweep_is_saved_though_it_cannot_be_printed(nnsketch, monkeypatch):
    def hung_up(*_, **__):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr("nnsketch.cli.sweep.print", hung_up, raising=False)
    nnsketch("sweep xor --across hidden 2 3 --starts 2 --steps 1 --out a.csv")
    assert len(Path("a.csv").read_text().splitlines()) == 3


if POSIX:

    def test_a_run_is_saved_though_its_terminal_has_closed():
        ours, theirs = os.openpty()
        line = ["train", "xor", "--steps", "1000000000", "--save", "r.json"]
        with subprocess.Popen([*NNSKETCH, *line], stdout=theirs, stderr=theirs) as training:
            os.close(theirs)
            os.read(ours, 1)  # the progress bar has begun
            os.close(ours)
            training.send_signal(signal.SIGHUP)
            training.send_signal(signal.SIGHUP)  # the shell passes one on as well
        assert load("r.json").step > 0


def test_the_autosaves_fit_their_room_and_a_large_one_goes_first(monkeypatch):
    monkeypatch.setattr(autosave, "MOST_BYTES", 1_000_000)
    autosave.folder().mkdir(parents=True)
    sizes = {"letters.1.json": 600_000, "letters.2.json": 600_000, ".nnsketch-0.part": 9}
    sizes |= {f"xor.{number}.json": 9 for number in range(10)}
    for age, (name, size) in enumerate(sizes.items(), 1):
        (autosave.folder() / name).write_bytes(bytes(size))
        os.utime(autosave.folder() / name, (0, time.time() - 4000 * age))
    autosave.keep(start("xor"), "")
    gone = set(sizes) - {path.name for path in autosave.folder().iterdir()}
    assert gone == {"letters.2.json", "xor.9.json", ".nnsketch-0.part"}


def test_control_characters_reach_no_terminal_and_break_no_svg(nnsketch):
    run = start("xor")
    Path("odd.csv").write_text(TABLE.replace("x", "\x1b[2Jx").replace("y", "y\x07\u202e"), "utf-8")
    Path("odd.toml").write_text('sketch = "xor"\ntitle = "\\u001b]0;\\uffff"\n')
    text = save(run, "forged.json").read_text().replace('"xor"', '"\\u001b[2J"', 1)
    Path("forged.json").write_text(text)
    nnsketch("train xor --data odd.csv --save r.json")
    for line in ("predict r.json odd.csv", "check forged.json", "train forged.json"):
        _, out, err = nnsketch(line)
        assert "[2J" in out + err and all(row.isprintable() for row in (out + err).split("\n"))
    assert nnsketch("render --preset odd.toml --data odd.csv --steps 1 --out a.svg").code == 0
    assert r"\x1b]0;\uffff" in ET.parse("a.svg").getroot().itertext()
