from pathlib import Path

import numpy as np
import pytest

from nnsketch import start
from nnsketch.files.presets import FOLDER, course, read_preset

LESSON = 'title = "Ça va"\nsketch = "xor"\nshow = ["hidden"]\n[settings]\nhidden = [3]\nseed = 4\n'


def test_the_course_is_every_preset_and_each_is_a_whole_lesson():
    assert sorted(course()) == sorted(path.stem for path in FOLDER.glob("*.toml"))
    for preset in map(read_preset, course()):
        assert preset.title and preset.question.endswith("?") and preset.watch and preset.view


def test_a_flag_overrides_its_preset(nnsketch):
    Path("mine.toml").write_text(LESSON)
    settings = nnsketch("train --preset mine.toml --seed 9 --steps 0 --json").json["settings"]
    assert (settings["hidden"], settings["seed"]) == ([3], 9)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_preset_as_windows_saves_it_and_people_type_it(encoding):
    text = (
        LESSON.replace("title", "Title").replace('"xor"', '"XOR"').replace("[3]", "3")
        + "Learning-Constant = 2\n"
    )
    Path("mine.toml").write_text(text, encoding, newline="\r\n")
    assert read_preset("mine.toml").title == "Ça va"
    assert start("xor", "mine.toml").settings.learning_constant == 2


def test_data_is_found_beside_its_preset():
    Path("class").mkdir()
    Path("class/points.csv").write_text("x,y,kind\n0,0,a\n1,1,b\n0,1,a\n")
    Path("class/mine.toml").write_text(LESSON + 'data = "points.csv"')
    assert start("xor", "class/mine.toml").experiment.examples == 3


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("title", "titel", "titel"),
        ("seed = 4", "sead = 4", "sead"),
        ("seed = 4", "seed = -4", "seed"),
        ('["hidden"]', '["hiden"]', "show"),
        ("show", 'view = "top"\nshow', "view"),
        ("show", "speed = 0\nshow", "speed"),
        ('sketch = "xor"', "", "sketch"),
        ("seed = 4", "seed 4", "line 6"),
    ],
)
def test_a_mistake_is_named_by_its_key(old, new, named, nnsketch):
    Path("mine.toml").write_text(LESSON.replace(old, new))
    code, _, err = nnsketch("train xor --preset mine.toml")
    assert (code, err.count("\n")) == (2, 1) and named in err and "mine.toml" in err


def test_line_swings_fast_then_creeps_then_stops():
    run = start("perceptron", "line").train()
    errors = [run.history.at_or_before(run.step * third // 3)[1]["error"] for third in range(4)]
    assert errors[0] - errors[1] > 10 * (errors[2] - errors[3]) > 0
    weights = run.state["weights"].copy()
    assert (run.train(2000).state["weights"] == weights).all()


def test_no_line_does_xor_but_one_does_and_and_or():
    assert start("perceptron", "no-line").train(5000).solved_at is None
    assert all(
        start("perceptron", "no-line", data=gate).train().step < 100 for gate in ("and", "or")
    )


def test_hidden_layer_sits_on_a_plateau_and_then_falls():
    run = start("xor", "hidden-layer").train()
    steps, errors = run.history.curve("error")
    assert run.done and np.abs(errors[steps < run.step / 3] - 0.5).max() < 0.07


def test_a_folder_beside_a_preset_does_not_take_the_place_of_a_built_in_set():
    Path("course/circle").mkdir(parents=True)
    Path("course/circle.toml").write_text(f'{LESSON}data = "circle"')
    assert start("xor", "course/circle.toml").settings.data == "circle"
    Path("circle").write_text("a,b\n0,x\n1,y\n")
    Path("own.toml").write_text(f'{LESSON}data = "./circle"')
    assert start("xor", "own.toml").data.classes == ("x", "y")
