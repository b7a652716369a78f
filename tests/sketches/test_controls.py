import random
import re
import time
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

import pytest

from driver import Driver
from nn_core import InputError, Starts
from nnsketch import catalogue, load
from nnsketch.app.controls import KEYS
from nnsketch.files.runs import autosave
from nnsketch.files.tables import read_table
from nnsketch.views.perceptron.lines import equation


def finish_jobs(driver):
    wait(driver.app.jobs._pending)
    driver.app.tick(0)


def plane_spot(driver):
    return next(spot for spot in driver.controls.spots if spot.remove)


def test_a_live_constant_keeps_the_weights_and_a_structural_one_starts_again():
    driver = Driver("xor")
    driver.frames(50)
    weights = driver.run.state["weights"].copy()
    driver.keys("Right", "Shift+Right")
    assert (
        driver.run.settings.learning_constant == 1.1
        and (driver.run.state["weights"] == weights).all()
    )
    driver.keys("Down", "Right", "Right")
    assert (driver.run.experiment.sizes, driver.run.step) == ((2, 4, 1), 0)
    assert "starts the run again" in driver.app.notice
    driver.keys("z", "z")
    assert (driver.run.step, driver.run.settings.hidden) == (300, (2,))
    driver.keys("z", "z", "Shift+z")
    assert driver.run.settings.learning_constant == 1


def test_a_typed_value_is_checked_and_may_use_a_decimal_comma():
    driver = Driver("xor")
    driver.keys("Enter", *"nan", "Enter")
    assert "cannot be nan" in driver.app.dialog.problem
    driver.keys(*["Backspace"] * 3, *"0,25", "Enter")
    assert driver.run.settings.learning_constant == 0.25 and not driver.app.dialog


@pytest.mark.parametrize(
    ("downs", "typed", "name", "expected"),
    [
        (0, "0,125", "learning_constant", 0.125),
        (0, "1.000", "learning_constant", 1),
        (0, "1,000", "learning_constant", "type 1.000 or 1000"),
        (0, "2,500", "learning_constant", "type 2.500 or 2500"),
        (1, "4-3", "hidden", (4, 3)),
        (1, "4, 3", "hidden", (4, 3)),
        (1, "none", "hidden", ()),
        (1, "-3", "hidden", "cannot be -3"),
        (1, "4 -3", "hidden", "cannot be 4 -3"),
        (2, "3", "hidden", (2, 2, 2)),
        (2, "3.0", "hidden", "whole number of layers"),
        (-1, "1,000", "seed", 1000),
        (-1, "1000,000", "seed", 1_000_000),
        (-1, "1.000", "seed", "give 1 or 1000"),
        (-1, "0,125", "seed", "whole number"),
    ],
)
def test_typed_numbers_mean_one_thing_or_are_refused(downs, typed, name, expected):
    driver = Driver("xor")
    before = driver.run.settings
    driver.keys(*["Down"] * downs, *["Up"] * -downs, "Enter", *typed, "Enter")
    if isinstance(expected, str):
        assert expected in driver.app.dialog.problem and driver.run.settings == before
    else:
        assert getattr(driver.run.settings, name) == expected


def test_a_solved_run_rests_until_space():
    driver = Driver("perceptron")
    driver.frames(1300)
    step = driver.run.step
    assert driver.player.resting and 0 < step - driver.run.solved_at < 400
    driver.keys(" ")
    driver.frames(200)
    assert driver.run.step == step + 600


def test_each_sketch_keeps_its_run_and_keys_work_in_another_alphabet():
    driver = Driver("perceptron")
    driver.frames(10)
    driver.keys("2", ".", "3", "1")
    assert driver.run.step == 30
    driver.controls.press("т", latin="N")
    assert driver.run.settings.seed == 2


def test_the_mouse_picks_drags_and_rewinds():
    driver = Driver("xor")
    driver.frames(100)
    driver.click(544, 754)
    driver.frames()
    assert 280 < driver.run.step < 320 and driver.run.end == 600
    driver.controls.click(1100, 185)
    for x in (1150, 1200, 1400):
        driver.controls.move(x, 185)
    driver.controls.release()
    assert driver.run.settings.learning_constant == 1000 and len(driver.run.edits) == 1
    driver.keys("z")
    assert (driver.run.edits, driver.run.end) == ((), 600)
    driver.click_text("3  Letters")
    assert driver.player.sketch.name == "letters"


def test_a_weight_is_typed_on_its_label():
    driver = Driver("xor")
    weight = driver.run.experiment.layers[0][0, 1, 0]
    driver.click_text(f"{weight:+.2f}".replace("-", "−"))
    assert driver.app.dialog.title == "Weight from x2 to h1"
    driver.keys(*"-2.5", "Enter")
    assert driver.run.experiment.layers[0][0, 1, 0] == -2.5


@pytest.mark.parametrize("name", ["perceptron", "xor"])
def test_points_are_edited_with_the_keyboard_alone_and_saved(name):
    driver = Driver(name, data="and")
    box = plane_spot(driver).box
    driver.pen.pointer = box.cx, box.cy
    driver.keys("c", "Right", "Enter")
    table = driver.run.experiment.points.table
    assert (
        table.inputs[0] == pytest.approx([0.5 + 1.4 / 15, 0.5], abs=0.01) and table.targets[0] == 1
    )
    driver.keys("Enter", "d")
    finish_jobs(driver)
    saved, _ = read_table(next(Path().glob("*-data.csv")))
    assert saved.targets.tolist() == [0, 0, 0, 0, 1]
    driver.keys("Delete")
    assert len(driver.run.experiment.points.ids) == 4


def test_a_start_opens_as_exactly_that_run():
    driver = Driver("xor")
    driver.player.show("many-starts")
    driver.player.pose(900)
    starts, wall = driver.player.view.starts, driver.controls.spots[driver.controls.view_spots][0]
    assert isinstance(starts, Starts) and starts.count == 1000
    driver.keys("k")
    driver.click(*wall.stops()[23])
    driver.frames()
    assert (driver.run.settings.seed, driver.run.step, driver.player.view.name) == (
        24,
        900,
        "network",
    )
    assert (driver.run.state["weights"][0] == starts.stack.state["weights"][23]).all()
    driver.player.show("many-starts")
    assert driver.player.view.starts is starts
    driver.keys("Down", "Right")
    assert "hidden neurons 2, seed 1" in [words for words, _, _ in driver.texts()]


def test_a_bad_file_leaves_the_run_and_a_good_one_asks_for_two_classes():
    Path("bad.csv").write_text("a,b,c\n1,2,x\n3,oops,y\n4,5,y\n")
    Path("good.csv").write_text("a,b,c\n1,2,x\n3,4,y\n4,5,z\n")
    driver = Driver("perceptron")
    run = driver.run
    driver.keys("o", *"bad", "Enter", "Enter")
    assert driver.run is run and "bad.csv, line 3" in driver.app.dialog.problem
    driver.keys("Esc", "o", *"good", "Enter", "Enter")
    driver.frames(2)
    driver.keys("z", "Enter", "Enter")
    assert driver.run.experiment.points.table.classes == ("z", "x")


def test_a_preset_waits_for_the_prediction():
    driver = Driver("perceptron")
    driver.keys("p", *"stuck", "Enter")
    assert driver.player.paused and driver.run.settings.seed == 2
    assert [widget.name for widget in driver.app.widgets] == [
        "hidden",
        "hidden",
        "learning_constant",
        "seed",
    ]


def test_keys_never_overwrite_and_a_failed_save_is_only_a_message(monkeypatch, tmp_path):
    driver = Driver("xor")
    driver.keys(" ")
    for key in ("s", "s", "e", "Shift+e"):
        driver.keys(key)
        finish_jobs(driver)
    names = sorted(path.name.removeprefix("nnsketch-xor-0") for path in Path().iterdir())
    assert names == ["-2.json", ".json", ".png", ".svg"]
    monkeypatch.setattr("nnsketch.app.jobs._name", lambda _: tmp_path / "gone" / "a.json")
    driver.keys("s")
    finish_jobs(driver)
    driver.keys(" ")
    driver.frames()
    assert "Could not write" in driver.app.notice and driver.run.step == 6


def test_runs_are_kept_at_intervals(monkeypatch):
    monkeypatch.setattr("nnsketch.app.jobs.KEEP_SECONDS", 0)
    driver = Driver("xor")
    driver.keys("Right")
    driver.frames(2)
    driver.app.jobs.finish_files()
    assert load(autosave.newest_first()[0]).settings.learning_constant == 1


def test_an_overflow_pauses_and_says_why():
    driver = Driver(
        "xor", data="plane", activation="linear", optimiser="plain", learning_constant=9
    )
    driver.frames(40)
    assert driver.player.paused and "overflows" in driver.player.status().sentence
    for _ in driver.player.views:
        driver.keys("Tab")
        driver.frames()
        assert not any(re.search(r"\b(nan|inf)\b", words) for words, _, _ in driver.texts())


def test_the_equation_of_a_line():
    assert equation(-0.9, 1, 0.2) == "y = 0.9 x − 0.2"
    assert equation(4, 0, 2) == "x = −0.5"
    assert equation(0, 0, -1) == "no line: every answer is −1"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sketch", "view"),
    [
        (name, view.name)
        for name in catalogue.BUILT_IN
        for view in catalogue.sketch_named(name).views
    ],
)
def test_no_keys_or_clicks_crash_it(sketch, view):
    dice, driver = random.Random(sketch + view), Driver(sketch, size=(1024, 640))
    keys = [key for row in KEYS for key in row.keys if key not in "gsedo"]
    keys += [
        *"klwaxyvbij[]059",
        "Esc",
        "Esc",
        "Delete",
        *["Down", "Right", "Shift+Left", "Tab", "Enter"] * 4,
    ]
    for turn in range(320):
        if turn % 16 == 0 and not driver.app.dialog:  # so that each view gets its share
            driver.app.switch(sketch)
            with suppress(InputError):  # the run may have grown too large for it
                driver.player.show(view)
                driver.player.check_view()
        if dice.random() < 0.7:
            driver.keys(dice.choice(keys))
        else:
            place = dice.uniform(0, 1024), dice.uniform(0, 600)
            dice.choice([driver.click, driver.click, driver.controls.remove, driver.controls.move])(
                *place
            )
        driver.app.tick(time.perf_counter() + 0.002)
        driver.draw()
        assert driver.run.is_finite()


def test_the_closed_learning_group_shows_the_trainer():
    words = [text for text, _, _ in Driver("xor").texts()]
    assert words[words.index("Learning") + 1] == "backprop"
