"""Goals, marking, students' own starts, and courses."""

import csv
import json
import shutil
from math import inf
from pathlib import Path

import pytest

from driver import Driver, faults
from nn_core import Edit
from nn_core.runs.shortcuts import shortcuts
from nnsketch import load, save, start
from nnsketch.app.opening import use_data

HOMEWORK = """
title = "Faster"
sketch = "xor"
{top}
[settings]
seed = 1
{settings}
[goal]
{goal}
"""
FASTER = 'may_change = ["Learning constant"]\nsolved_by = 2000'
ADA = 664854645  # sha256sum of "1 ada", modulo a thousand million


def set_homework(top="", settings="", goal=FASTER):
    Path("hw.toml").write_text(HOMEWORK.format(top=top, settings=settings, goal=goal))
    Path("in").mkdir(exist_ok=True)


def hand_in(name, steps=2000, edit=None, **settings):
    run = start("xor", "hw.toml", **{"learning_constant": 2} | settings).train(200)
    if edit:
        run.edit(edit)
    return save(run.train(steps - 200), f"in/{name}.json")


def marks(nnsketch):
    code = nnsketch("check in --preset hw.toml --out marks.csv").code
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return code, {Path(row["file"]).stem: row for row in csv.DictReader(file)}


def rewrite(path, change):
    saved = json.loads(path.read_text())
    change(saved)
    path.write_text(json.dumps(saved))


def test_each_way_of_missing_the_goal_fails_with_its_reason(nnsketch):
    set_homework()
    good = hand_in("good")
    hand_in("turned", edit=Edit(0, "constant", "learning_constant", 2.1))
    assert marks(nnsketch)[0] == 0

    shutil.copy(good, "in/copy.json")
    save(load(good).train(100), "in/longer.json", "inside")
    hand_in("or", data="or")
    hand_in("eight", hidden=[8])
    hand_in("seed", seed=3)
    hand_in("tanh", edit=Edit(0, "constant", "activation", "tanh"))
    hand_in("typed", edit=Edit(0, "weight", "w", (0, 2.0)))
    hand_in("point", edit=Edit(0, "data", "remove", (3,)))
    hand_in("slow", learning_constant=0.1)
    hand_in("short", 300, learning_constant=0.2)
    hand_in("late", 3000, learning_constant=1)
    save(start("perceptron").train(9), "in/line.json")
    forged = hand_in("forged", 3000, learning_constant=1.01)
    rewrite(
        forged, lambda saved: (saved.update(solved_at=900), saved["result"].update(solved_at=900))
    )
    lax = hand_in("lax", hidden=[4])
    rewrite(lax, lambda saved: saved["lesson"]["goal"]["may_change"].append("hidden"))

    code, rows = marks(nnsketch)
    late = load("in/late.json").solved_at
    assert code == 1
    assert {name: row["why not"] for name, row in rows.items() if row["goal met"] == "no"} == {
        "or": "data changed from xor to or",
        "eight": "hidden neurons changed from 2 to 8",
        "lax": "hidden neurons changed from 2 to 4",
        "seed": "seed changed from 1 to 3",
        "tanh": "activation changed from sigmoid to tanh at step 200",
        "typed": "a weight was set by hand at step 200",
        "point": "the examples were edited at step 200",
        "slow": "not solved by step 2,000",
        "short": "it has not been solved",
        "late": f"first solved at step {late:,}, which is after 2,000",
        "line": "it is a run of perceptron, not of xor",
        "forged": rows["forged"]["why not"],
    }
    assert [name for name, row in rows.items() if row["replays"] == "no"] == ["forged"]
    assert rows["forged"]["why not"].startswith("it does not replay: its first solved step")
    assert rows["turned"]["changed"] == "learning_constant 2, learning_constant 2.1 from step 200"
    assert (rows["or"]["data"], rows["seed"]["seed"]) == ("or", "3")
    assert [name for name, row in rows.items() if row["same run as"]] == ["copy", "good", "longer"]
    assert rows["good"]["same run as"] == f"{Path('in/copy.json')}, {Path('in/longer.json')}"


def test_files_that_cannot_be_read_get_a_row_each_and_are_no_copies(nnsketch):
    set_homework()
    for name in "ab":
        Path(f"in/{name}.json").write_text("{")
    code, rows = marks(nnsketch)
    assert code == 2
    for name in "ab":
        assert rows[name]["why not"].startswith(f"{name}.json") and not rows[name]["same run as"]


def test_data_is_known_by_its_rows_and_not_by_its_name(nnsketch):
    goal = 'may_change = ["learning_constant", "weights"]\ntest_accuracy = 0.9'
    set_homework(settings='data = "set.csv"', goal=goal)
    table = "x,colour,side\n" + "".join(f"{n},{'rgb'[n % 3]},{'ab'[n > 29]}\n" for n in range(60))
    Path("set.csv").write_text(table)
    Path("renamed.csv").write_text(table.replace(",", ";"))
    Path("easier").mkdir()
    Path("easier/set.csv").write_text(table.replace("\n30,", "\n99,"))
    typed = Edit(0, "weight", "w", (0, 0.5))
    hand_in("renamed", 300, typed, data="renamed.csv", learning_constant=0.01)
    hand_in("easier", 300, data="easier/set.csv", learning_constant=0.01)
    hand_in("untrained", 300, learning_constant=1e-6)
    rows = marks(nnsketch)[1]
    accuracy = f"{float(rows['untrained']['test accuracy']):.1%}"[:2]
    assert rows["renamed"]["goal met"] == "yes"
    assert rows["easier"]["why not"].startswith("it learns from other data than was set")
    assert rows["untrained"]["why not"].startswith(f"its test accuracy is {accuracy}")
    assert str(Path.cwd()) not in Path("in/untrained.json").read_text()


def test_each_student_has_a_start_of_their_own_and_the_sheet_is_safe(nnsketch):
    set_homework("own_start = true", goal='may_change = ["learning_constant", "hidden"]')
    for name, student in (("ada", "Ada"), ("sly", "=1+1;=2+2\x1b")):
        nnsketch(f"train --preset hw.toml --hidden 6 --save in/{name}.json --student", student)
    shutil.copy("in/ada.json", "in/stolen.json")
    rewrite(Path("in/stolen.json"), lambda saved: saved["lesson"].update(student="Bo"))
    hand_in("nameless", hidden=[6])
    code, rows = marks(nnsketch)
    assert (code, rows["ada"]["goal met"], rows["sly"]["goal met"]) == (1, "yes", "yes")
    assert int(rows["ada"]["seed"]) == ADA != int(rows["sly"]["seed"])
    assert rows["stolen"]["why not"].startswith("seed changed") and rows["stolen"]["same run as"]
    assert "no student's name" in rows["nameless"]["why not"]
    assert rows["sly"]["student"] == r"'=1+1;'=2+2\x1b"


def test_the_window_asks_the_name_shows_the_goal_and_keeps_it_in_the_file():
    def says(words):
        texts = driver.texts()
        assert not list(faults(texts, (1024, 640)))
        return words in " ".join(text for text, _, _ in texts)

    set_homework("own_start = true", "hidden = [4]\nlearning_constant = 5")
    driver = Driver("xor", size=(1024, 640))
    driver.keys("p", *"hw.toml", "Enter", "Enter")
    assert "Type your name first" in driver.app.dialog.problem
    driver.click(60, 20)  # as one does to give a window the keys
    driver.keys(*"ADA", "Enter")
    assert driver.run.settings.seed == ADA
    assert says("Goal for ADA: solve it by step 2,000, changing only learning constant.")
    assert says("Not met yet") and [row.name for row in driver.app.widgets] == ["learning_constant"]
    driver.player.pose(2000)
    assert says("Goal met: first solved at step")
    driver.player.edit(Edit(0, "weight", "w", (0, 1.0)), "the weight")
    assert says("Not met: a weight was set by hand at step 2,000.")
    driver.keys("z", "s")
    driver.app.jobs.finish_files()
    driver = Driver("perceptron", size=(1024, 640))
    driver.keys("o", *"nnsketch-xor-2000.json", "Enter", "Esc")
    assert says("Goal for ADA") and says("Goal met")


@pytest.mark.parametrize(
    "top, goal, words",
    [
        ("", 'may_change = ["speed"]', "may_change: there is no constant speed"),
        ("", "solvd_by = 9", "try solved-by"),
        ("", "test_accuracy = 90", "from 0 to 1"),
        ("", "test_accuracy = 0.9", "no test accuracy"),
        ("own_start = true", 'may_change = "seed"', "own_start sets the seed"),
    ],
)
def test_a_mistake_in_a_goal_is_named(top, goal, words, nnsketch):
    set_homework(top, goal=goal)
    code, _, err = nnsketch("train --preset hw.toml")
    assert code == 2 and words in err


def test_a_folder_of_presets_is_a_course():
    def menu():
        return [option.value for option in driver.app.dialog.shown]

    Path("term").mkdir()
    for name in ("week 10", "Week 2", "intro"):
        Path(f"term/{name}.toml").write_text(f"sketch = 'perceptron'\nsettings.seed = {len(name)}")
    driver = Driver("xor")
    driver.keys("p", *"./term", "Enter")
    assert menu() == ["intro", "Week 2", "week 10"]
    driver.keys("Down", "Enter", "p", "Enter")
    assert (driver.run.lesson.name, driver.run.settings.seed) == ("week 10", 7)
    Path("term/course.txt").write_text("week 10\r\nintro.toml\r\n")
    driver.keys("p", *"./term", "Enter")
    assert menu() == ["week 10", "intro", "Week 2", ""]


def test_a_class_replayed_side_by_side_gets_the_weights_of_each_run_alone(nnsketch):
    set_homework()
    runs = [start("xor", seed=n, learning_constant=1 + n).train(1110) for n in range(3)]
    runs[0].change(learning_constant=3)
    for number, run in enumerate(runs):
        save(run.train(190), f"in/{number}.json")
    for run, found in zip(runs, shortcuts(runs, inf), strict=True):
        assert len(found) >= 3
        for step, state in found.values():
            run.seek(step)
            assert state["weights"] == pytest.approx(run.state["weights"], rel=1e-5)
    change = {"step": 1200, "kind": "constant", "name": "learning_constant", "value": 2.5}
    rewrite(Path("in/2.json"), lambda saved: saved["edits"].append(change))
    save(start("xor", seed=9).train(1300), "in/3.json")
    assert [row["replays"] for row in marks(nnsketch)[1].values()] == ["yes", "yes", "no", "yes"]


@pytest.mark.slow
def test_workers_mark_an_own_sketch(nnsketch, monkeypatch):
    monkeypatch.setattr("nnsketch.marking.WORTH_SHARING", 0)
    nnsketch("new my.py")
    Path("hw.toml").write_text("sketch = 'rolling'\n[goal]\nmay_change = 'stride'\nsolved_by = 99")
    for stride in (0.05, 0.002):
        nnsketch(f"train my.py --stride {stride} --steps 99 --save {stride}.json")
    code, out, err = nnsketch("check . --sketch my.py --preset hw.toml")
    assert (code, err) == (1, "1 of 2 meet the goal.\n") and "not solved by step 99" in out


@pytest.mark.parametrize(
    ("sketch", "free", "flags"),
    [
        ("xor", "data", "--data circle"),
        ("xor", "data", "--data mine.csv --label a"),
        ("letters", "trainer", "--trainer backprop"),
    ],
)
def test_a_free_choice_drags_no_other_constant_along(sketch, free, flags, nnsketch):
    set_homework(goal=f'may_change = ["{free}"]')
    Path("hw.toml").write_text(Path("hw.toml").read_text().replace("xor", sketch))
    Path("mine.csv").write_text(
        "a,b,c\n" + "".join(f"{n % 2},{n % 7},{n % 5}\n" for n in range(40))
    )
    assert nnsketch(f"train --preset hw.toml {flags} --steps 0 --save in/a.json").code == 0
    assert marks(nnsketch)[1]["a"]["why not"] == "it has not been solved"


def test_nor_does_other_data_in_the_window(nnsketch):
    set_homework('show = ["hidden"]', goal='may_change = ["data", "hidden"]')
    driver = Driver("xor", "hw.toml")
    use_data(driver.app, "circle")
    driver.app.wait_for_reading(inf)
    assert driver.run.settings.data == "circle" and driver.run.lesson.goal
    save(driver.run, "in/a.json")
    assert marks(nnsketch)[1]["a"]["why not"] == "it has not been solved"


def test_leaving_the_homework_by_a_slip_can_be_undone():
    set_homework("own_start = true")
    driver = Driver("xor")
    driver.keys("p", *"hw.toml", "Enter", *"Ada", "Enter", "p", *"Leave", "Enter")
    assert driver.run.lesson is None
    driver.keys("z")
    assert driver.run.lesson.student == "Ada"


def test_a_missing_file_that_is_named_twice_shifts_no_mark(nnsketch):
    save(start("xor"), "a.json")
    out = nnsketch("check gone.json", Path("gone.json").absolute(), "a.json").out
    assert ["agrees" in row for row in out.splitlines()[1:]] == [False, False, True]
