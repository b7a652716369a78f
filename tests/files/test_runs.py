import csv
import errno
import json
import os
import random
import runpy
from pathlib import Path

import numpy as np
import pytest

from nnsketch import load, save, start
from nnsketch.files.glyphs import letters
from nnsketch.files.runs import saving
from nnsketch.files.writing import write_text

FIXTURES = sorted(Path(__file__).with_name("saved").glob("*.json"))
TABLE = "size,weight,kind\n" + "".join(
    f"{size},{100 * size + size % 7},{'=big' if size > 20 else '''it's <small>'''}\n"
    for size in range(40)
)


def test_there_is_a_fixture_for_each_sketch():
    assert {json.loads(path.read_text())["sketch"] for path in FIXTURES} == {
        "perceptron",
        "xor",
        "letters",
    }


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_runs_saved_by_every_release_open_whole_and_replay(path, nnsketch):
    saved, run = json.loads(path.read_text()), load(path)
    assert (run.step, run.end, len(run.edits)) == (saved["step"], saved["end"], len(saved["edits"]))
    assert np.array_equal(np.sort(run.state["weights"]), np.sort(saved["state"]["weights"]))
    assert [row["error"] for row in run.history.items] == saved["history"]["values"]["error"]
    assert len(run.ghosts) == len(saved["ghosts"]) > 0
    checked = nnsketch("check", path)
    assert checked.code == 0 and "agrees" in checked.out


@pytest.mark.parametrize("sketch", ["perceptron", "xor", "letters"])
def test_a_continued_run_equals_an_unbroken_one(sketch, nnsketch):
    nnsketch(f"train {sketch} --steps 130 --save half.json")
    assert nnsketch("train half.json --steps 70 --save whole.json --json").json["steps"] == 200
    assert (load("whole.json").state["weights"] == start(sketch).train(200).state["weights"]).all()


def test_a_run_holds_its_data_and_no_path(nnsketch, tmp_path):
    (tmp_path / "sizes.csv").write_text(TABLE)
    nnsketch("train xor --save run.json --data", tmp_path / "sizes.csv")
    (tmp_path / "sizes.csv").unlink()
    assert str(tmp_path) not in Path("run.json").read_text()
    assert nnsketch("check run.json").code == 0
    Path("new.csv").write_text("weight;size\n3900;39\nNA;1\n100;1\n")
    predictions = nnsketch("predict run.json new.csv --json").json["predictions"]
    assert predictions == ["=big", "it's <small>", "it's <small>"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: "[" * 100_000, "cut short"),
        (lambda text: "[1, 2]", "not a saved run"),
        (lambda text: text.replace('"version":2', '"version":3'), "update nnsketch"),
        (lambda text: text.replace('"hidden":[2]', '"hidden":[3]'), "do not fit"),
        (lambda text: text.replace('"sketch":"xor"', '"sketch":"evil.py"'), "--sketch"),
    ],
)
def test_a_bad_run_file_gets_one_sentence(spoil, cause, nnsketch):
    Path("evil.py").write_text("open('ran', 'w')")
    Path("run.json").write_text(spoil(saving.run_text(start("xor").train(20))))
    for command in (
        "train run.json",
        "export run.json --out a.csv",
        "open run.json",
    ):
        code, _, err = nnsketch(command)
        assert (code, err.count("\n")) == (2, 1) and cause in err
    code, out, _ = nnsketch("check run.json")
    assert code == 2 and cause in out and not Path("ran").exists()


def test_a_run_that_could_never_be_saved_is_refused_before_training(nnsketch, monkeypatch):
    monkeypatch.setattr(saving, "LARGEST_FILE", 100_000)
    code, _, err = nnsketch("train letters --steps 1000000000 --save big.json")
    assert code == 2 and "saved run" in err and not Path("big.json").exists()


def test_an_oversized_run_is_refused(nnsketch):
    with Path("big.json").open("wb") as file:
        file.truncate(500_000_001)
    assert "500 MB" in nnsketch("train big.json").err


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_any_damaged_field_is_refused_or_harmless(path, nnsketch):
    dice, text, codes = random.Random(1), path.read_text(), set()
    for _ in range(120):
        saved = holder = json.loads(text)
        while True:
            key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (holder[key] and isinstance(holder[key], dict | list)) or dice.random() < 0.25:
                break
            holder = holder[key]
        holder[key] = dice.choice([None, -1, 0, 1e300, "x", [], {}, [[1]], True, float("nan")])
        Path("run.json").write_text(json.dumps(saved))
        code, _, err = nnsketch("train run.json --steps 2")
        assert "Traceback" not in err, (key, holder[key], err)
        codes.add(code)
    assert 2 in codes


def test_a_failed_write_leaves_the_old_file_and_no_litter(nnsketch, monkeypatch):
    old = save(start("xor"), "run.json").read_text()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    code, _, err = nnsketch("train xor --steps 1 --save run.json")
    assert code == 1 and "No space left" in err and "Traceback" not in err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("run.json", old)]


def test_a_taken_name_is_numbered():
    names = [write_text(Path("a.txt"), text, overwrite=False).name for text in "xyz"]
    assert names == ["a.txt", "a-2.txt", "a-3.txt"] and Path("a.txt").read_text() == "x"


@pytest.mark.parametrize(
    "line",
    [
        "perceptron --data sizes.csv",
        "xor --data sizes.csv",
        "xor --data hills --steps 99 --sines",
        "letters",
        "--preset robust --letters a-h",
    ],
)
def test_the_exported_script_gives_the_same_answers(line, nnsketch):
    Path("sizes.csv").write_text(TABLE)
    nnsketch(f"train {line} --save run.json")
    assert nnsketch("export run.json --out net.py").code == 0
    inputs = np.random.default_rng(0).uniform(0, (40, 4000), (50, 2)) / (
        1 + 3999 * ("hills" in line)
    )
    if "letters" in line:
        inputs = letters.font().pixels[60:80]
    expected = load("run.json").experiment.predict(inputs)
    found = list(runpy.run_path("net.py")["predict"](inputs))
    assert found == (pytest.approx(expected, abs=1e-4) if "hills" in line else expected)
    assert len(set(expected)) > 1


def test_exported_weights_and_history(nnsketch):
    result = nnsketch("train xor --steps 5350 --save run.json --json").json
    nnsketch("export run.json --out net.npz")
    nnsketch("export run.json --out history.csv")
    net, signal = np.load("net.npz"), np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    for layer in "12":
        signal = 1 / (1 + np.exp(-(signal @ net[f"weights_{layer}"] + net[f"biases_{layer}"])))
    assert np.sqrt(np.mean((signal[:, 0] - [0, 1, 1, 0]) ** 2)) == pytest.approx(
        result["error"], abs=1e-6
    )
    rows = list(csv.DictReader(Path("history.csv").read_text().splitlines()))
    assert (rows[0]["step"], rows[-1]["step"]) == ("0", "5350")
    assert float(rows[-1]["error"]) == pytest.approx(result["error"])


def test_a_pixel_tables_grey_scale_holds_in_predict_and_the_script(nnsketch):
    rows = np.random.default_rng(0).integers(0, 17, (12, 9))
    np.savetxt("grey.csv", np.c_[rows, np.arange(12) % 3], "%d", ",")
    nnsketch("train letters --data grey.csv --steps 30 --save run.json")
    nnsketch("export run.json --out net.py")
    faint, names = rows // 3, [f"pixel_{row}_{column}" for row in range(3) for column in range(3)]
    np.savetxt("faint.csv", faint[:, ::-1], "%d", ",", header=",".join(names[::-1]), comments="")
    expected = load("run.json").experiment.predict(faint.reshape(-1, 3, 3) / 16)
    assert nnsketch("predict run.json faint.csv --json").json["predictions"] == expected
    assert runpy.run_path("net.py")["predict"](faint) == expected


def test_no_command_writes_over_the_data(nnsketch):
    Path("sizes.csv").write_text(TABLE)
    nnsketch("train xor --data sizes.csv --save run.json")
    for line in (
        "train xor --data sizes.csv --save ./sizes.csv",
        "export run.json --out sizes.csv",
    ):
        assert nnsketch(line).code == 2 and Path("sizes.csv").read_text() == TABLE


def test_measures_that_come_and_go_are_saved_as_they_were(nnsketch):
    run = start("letters").train(3)
    run.change(training_noise=0.1)
    assert load(save(run.train(3), "run.json")).history.items == run.history.items
    assert len(run.history.curve("noisy_error")[0]) == 4 and nnsketch("check run.json").code == 0
