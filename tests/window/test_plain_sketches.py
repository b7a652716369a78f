"""The three plain sketches, each in a real window."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from desktop import Window

SKETCHES = Path(__file__).parents[2] / "sketches"
REPORT = """
def exiting():
    import json
    global random
    frames, constant, random = py5.frame_count, {constant}, np.random.default_rng(1)
    start()
    before = {error}
    for _ in range({steps}):
        train()
    print(json.dumps([frames, constant, float(before), float({error})]))
"""


def window(display, folder, name, addition=""):
    """The sketch, with `addition` ahead of its last line."""
    source = (SKETCHES / f"{name}.py").read_text("utf-8")
    source = source.replace("py5.run_sketch()", f"{addition}\npy5.run_sketch()")
    Path("sketch.py").write_text(source, "utf-8")
    return Window(display, folder, "sketch.py", command=[sys.executable], JAVA_HOME="/nowhere")


@pytest.mark.parametrize(
    ("name", "constant", "doubled", "steps", "error"),
    [
        ("perceptron", "learning_constant", 0.01, 4000,
         "np.mean(np.sign(points @ weights[0]) != answers)"),
        ("xor", "learning_constant", 4, 2000,
         "np.mean(net.outputs(weights, INPUTS).round() != TARGETS)"),
        ("letters", "mutation_size", 0.02, 400,
         "np.mean(net.outputs(population[0], LETTERS).argmax(axis=1) != range(5))"),
    ],
    ids=["perceptron", "xor", "letters"],
)  # fmt: skip
def test_it_draws_takes_keys_and_learns(name, constant, doubled, steps, error, display, tmp_path):
    report = REPORT.format(constant=constant, steps=steps, error=error)
    with window(display, tmp_path, name, report) as shown:
        shown.focus().keys("Up", "Right", "Down", "r", "Escape")
        code, log = shown.finish()
    assert code == 0, log
    frames, value, before, after = json.loads(log)
    assert frames > 0 and value == doubled and before > 0.1 and after == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("addition", "code", "said"),
    [
        ("def draw_net(): 1 / 0", 1, "ZeroDivisionError"),
        ("def start(): raise SystemExit(3)", 3, ""),
    ],
)
def test_a_fault_ends_it(addition, code, said, display, tmp_path):
    with window(display, tmp_path, "xor", addition) as shown:
        ended, log = shown.finish()
    assert ended == code and said in log and "process.py" not in log


@pytest.mark.parametrize(
    "addition",
    [
        "",
        pytest.param("def draw():\n    while True: py5.rect(0, 0, 9, 9)", marks=pytest.mark.slow),
        pytest.param("def draw(): py5.no_loop()", marks=pytest.mark.slow),
    ],
    ids=["drawing", "stuck", "still"],
)
def test_ctrl_c_ends_it_quietly(addition, display, tmp_path):
    with window(display, tmp_path, "perceptron", addition) as shown:
        shown.focus().process.send_signal(signal.SIGINT)
        assert shown.finish() == (130, "")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    done = subprocess.run([sys.executable, SKETCHES / "xor.py"], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("There is no display")


def test_the_readme_quotes_a_sketch_as_it_is():
    quoted = (SKETCHES.parent / "README.md").read_text("utf-8").split("```py\n")[1].split("```")[0]
    source = (SKETCHES / "xor.py").read_text("utf-8")
    assert {line.strip() for line in quoted.splitlines()} - {"..."} <= {
        line.strip() for line in source.splitlines()
    }
