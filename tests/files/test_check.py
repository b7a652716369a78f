"""`check` passes honest runs from any processor, and nothing that was edited."""

import json
import lzma
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from nnsketch import load, save, start
from nnsketch.files.runs.packing import pack, unpack

PRESETS = sorted(Path(__file__).with_name("saved").glob("presets/*.json.xz"))


def rewrite(name, change):
    saved = json.loads(Path(name).read_text())
    change(saved)
    Path(name).write_text(json.dumps(saved))


def change_weight(saved, by, where=-1):
    """In the state and its checkpoint alike, as a careful forger would."""
    for values in (saved["state"], saved["checkpoints"]["values"]):
        weights = unpack(values["weights"]).astype(np.float32)
        weights.flat[where] += by
        values["weights"] = pack(weights)


def keep_first_checkpoint(saved):
    records = saved["checkpoints"]
    records["steps"] = [0]
    records["values"] = {name: pack(unpack(each)[:1]) for name, each in records["values"].items()}


def forget_survivors(saved):
    saved["survivors"] = {"steps": [], "counts": [], "places": []}


def claim_solved_at(saved, step):
    saved["solved_at"] = saved["result"]["solved_at"] = step
    history = saved["history"]
    history["values"]["solved"] = [float(each >= step) for each in history["steps"]]


FORGERIES = {
    "seed": lambda saved: saved["settings"].update(seed=77),
    "constant": lambda saved: saved["settings"].update(learning_constant=0.49, mutation_size=0.29),
    "weight": lambda saved: change_weight(saved, 0.01),
    "weight, no checkpoints": lambda saved: (
        change_weight(saved, 0.01),
        keep_first_checkpoint(saved),
    ),
    "weight, no survivors": lambda saved: (change_weight(saved, 0.01), forget_survivors(saved)),
    "solved sooner": lambda saved: claim_solved_at(saved, saved["solved_at"] // 2),
    "never solved": lambda saved: saved.update(solved_at=None),
    "result": lambda saved: saved["result"].update(error=0.01),
    "history": lambda saved: saved["history"]["values"]["error"].__setitem__(3, 0.0),
    "overflow": lambda saved: saved.update(overflowed=True),
}


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("line", ["xor --preset reliable", "xor --trainer evolution", "letters"])
def test_a_changed_run_fails_and_the_others_are_still_checked(line, forgery, nnsketch):
    for name in ("good", "changed"):
        nnsketch(f"train {line} --save {name}.json")
    rewrite("changed.json", FORGERIES[forgery])
    code, out, _ = nnsketch("check .")
    assert code == 1
    assert ["agrees" in row for row in out.splitlines()[1:]] == [False, True]


def test_survivors_that_were_not_the_best_fail(nnsketch):
    run = start("letters", error_measure="hinge").train(3)
    run.state["weights"][:] = run.state["weights"][:, :, ::-1].copy()
    run.checkpoints.forget_from(1)
    run.survivors[3] = 99 - run.survivors[3]
    save(run, "run.json")
    assert "DIFFERS" in nnsketch("check run.json").out


@pytest.mark.slow
def test_honest_runs_from_another_kernel_pass(nnsketch):
    lines = [
        "--preset too-large --seed 5 --steps 5000",
        "--preset robust --letters a-h",
        "xor --data circle --activation relu",
    ]
    script = (
        "import sys; from nnsketch.cli import run; [run(each.split()) for each in sys.argv[1:]]"
    )
    older = {"OPENBLAS_CORETYPE": "Nehalem", "NPY_ENABLE_CPU_FEATURES": "X86_V2"}
    commands = [f"train {line} --save {number}.json" for number, line in enumerate(lines)]
    subprocess.run([sys.executable, "-c", script, *commands], env=os.environ | older, check=True)
    code, out, _ = nnsketch("check .")
    assert code == 0 and out.count("agrees") == len(lines)


def test_a_run_that_replays_differently_opens_with_its_own_weights(nnsketch):
    run = start("xor").train(1500)
    run.state["weights"][0, 0] += 0.3
    save(run.train(20), "run.json")
    assert "replays differently" in nnsketch("train run.json --steps 0").err
    opened = load("run.json")
    opened.seek(10)
    opened.seek(1520)
    assert (opened.state["weights"] == run.state["weights"]).all()


@pytest.mark.parametrize(
    ("end", "words"), [("9" * 11, "would take over 2 s"), ("9" * 15, "end"), ("9" * 5000, "")]
)
def test_a_huge_end_costs_its_own_row_and_no_more(end, words, nnsketch):
    text = save(start("xor").train(20), "b.json").read_text()
    Path("a.json").write_text(text.replace('"end":20', f'"end":{end}'))
    code, out, err = nnsketch("check . --patience 2")
    _, first, second = out.splitlines()
    assert code and "Traceback" not in err
    assert words in first and "agrees" not in first and "agrees" in second


@pytest.mark.parametrize("name", ["class", "class/*", "*/*/run.json class/BO.JSON"])
def test_check_finds_every_run_in_a_folder_or_pattern(name, nnsketch):
    Path("class/ada").mkdir(parents=True)
    for path in ("class/ada/run.json", "class/BO.JSON"):
        save(start("xor"), path)
    Path("class/._BO.json").write_text("left by macOS")
    code, out, _ = nnsketch(f"check {name}")
    assert code == 0 and out.count("agrees") == 2


@pytest.mark.slow
@pytest.mark.parametrize("packed", PRESETS, ids=lambda path: path.name)
def test_format_1_runs_of_every_preset_open_whole_and_check(packed, nnsketch):
    Path("run.json").write_bytes(lzma.decompress(packed.read_bytes()))
    saved, run = json.loads(Path("run.json").read_text()), load("run.json")
    for name, value in saved["result"].items():
        assert run.result()[name] == (pytest.approx(value, rel=1e-4) if value else value)
    assert [row["error"] for row in run.history.items] == saved["history"]["values"]["error"]
    # Format 1 did not note who survived, and near ties among noisy copies now fall differently.
    allowed = ("agrees", "UNCONFIRMED") if "robust" in packed.name else ("agrees",)
    out = nnsketch("check run.json").out
    assert any(word in out for word in allowed)
    run.seek(run.end // 2)
    run.seek(saved["step"])
    assert run.result()["error"] == pytest.approx(saved["result"]["error"], rel=1e-4)
    assert run.train(5).step == saved["step"] + 5
