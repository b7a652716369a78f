"""A person's table, from its file to the scores, the pictures, `predict` and the script."""

import csv
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.linear_model import LogisticRegression

from driver import Driver, faults
from nn_core import Run, Table
from nn_core.experiments.xor import Xor, XorSettings
from nnsketch import load, start
from nnsketch.files.tables.rows import csv_text
from nnsketch.views.shared.plane import Plane

NEW = "deck;fare;age;sex\nB;€1.200;4,5;female\nc;€35;61;MALE\nattic;€900;;male\n;;NA;\n"


@pytest.fixture
def chance():
    return np.random.default_rng(2)


def write(name, **columns):
    Path(name).write_text(csv_text([columns, *zip(*columns.values(), strict=True)]), "utf-8")
    return name


def passengers():
    """Women and children survive. The file is written in the German way."""
    chance, lines = np.random.default_rng(3), ["id;survived;name;fare;deck;sex;age"]
    for row in range(200):
        sex, age = chance.choice(["male", "female"]), chance.uniform(1, 70)
        fare = f"€{chance.integers(20, 2000):,}".replace(",", ".")
        years = f"{age:.1f}".replace(".", ",") if row % 10 else ""
        answer = "yes" if sex == "female" or age < 25 else "no"
        lines.append(f"{row};{answer};Doe {row};{fare};{chance.choice(list('ABC'))};{sex};{years}")
    Path("ship.csv").write_text("\n".join(lines), "utf-8")
    return "ship.csv"


def suited_run(table, **values):
    return Run(Xor, XorSettings(**Xor.suggest(values, table) | values), table)


@pytest.mark.parametrize("sketch", ["xor", "perceptron"])
def test_the_script_takes_a_persons_own_columns_and_agrees_with_predict(sketch, nnsketch):
    nnsketch(f"train {sketch} --data {passengers()} --steps 400 --save run.json")
    assert nnsketch("check run.json").code == nnsketch("export run.json --out net.py").code == 0
    script = runpy.run_path("net.py")
    with Path("ship.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter=";"))
    answers = nnsketch("predict run.json ship.csv --json").json
    assert script["predict"](rows) == answers["predictions"]
    if sketch == "xor":
        ours, theirs = answers["probabilities"], script["probabilities"](rows)
        assert [row["yes"] for row in theirs] == pytest.approx(
            [row["yes"] for row in ours], abs=1e-4
        )
    typed = subprocess.check_output(
        [sys.executable, "net.py", "80", "A", "female", "30"], text=True
    )
    assert typed.strip() == "['yes']"


def test_the_script_reads_each_cell_as_the_table_was_read():
    columns = {
        "gene": ["AA", "Aa", "aa", "AA"],
        "dose": ["500", "1,000", "1000", "500.0"],
        "profit": ["($1,200.50)", "$3", "4-", "$5"],
        "kind": list("abab"),
    }
    run = start("xor", data=write("a.csv", **columns), categories=["dose"])
    script = {"np": np}
    exec(run.experiment.script(), script)
    wanted = [[1, 0, 0, 0, -1200.5], [0, 1, 0, 1, 3], [0, 0, 1, 1, -4], [1, 0, 0, 0, 5]]
    rows = list(zip(*list(columns.values())[:3], strict=True))
    assert script["inputs_of"](rows).tolist() == run.data.inputs.tolist() == wanted


def test_predict_fills_gaps_and_gives_probabilities(nnsketch):
    nnsketch(f"train xor --data {passengers()} --steps 400 --save run.json")
    Path("new.csv").write_text(NEW, "utf-8")
    header, *rows = csv.reader(
        nnsketch("predict run.json --probabilities new.csv").out.splitlines()
    )
    assert header == ["answer", "no", "yes"]
    assert [row[0] for row in rows] == ["yes", "no", "no", ""]
    assert float(rows[0][2]) > 0.9 and float(rows[0][1]) + float(rows[0][2]) == pytest.approx(1)
    run = load("run.json")
    inputs = run.data.encode([[1200, "b", "female", 4.5], [900, "attic", "male", None]])
    wanted = [float(rows[0][2]), float(rows[2][2])]
    assert run.experiment.probabilities(inputs)["yes"] == pytest.approx(wanted, abs=1e-5)


def test_a_run_with_no_columns_gives_no_answer_for_a_gap(nnsketch):
    path = write("a.csv", a=[1.5, 2, 8, 9], b=[1, 2, 1, 2], k="xxyy")
    nnsketch(f"train xor --data {path} --save a.json")
    saved = json.loads(Path("a.json").read_text())
    del saved["data"]["columns"]
    Path("a.json").write_text(json.dumps(saved))
    Path("new.csv").write_text("9,1\n?,1\n")
    assert nnsketch("predict a.json new.csv").out.splitlines() == ["y", "(no answer)"]


def test_gaps_are_filled_and_the_penalty_is_chosen_without_the_test_rows(chance):
    values, kinds = chance.normal(size=60).tolist(), chance.choice(["a", "b"], 60).tolist()
    values[::3] = [""] * 20
    run = start("xor", data=write("a.csv", x=values, kind=kinds))
    points = run.experiment.points
    trained = [values[row] for row in points.ids[: points.trained]]
    mean = np.mean([value for value in trained if value != ""])
    assert points.table.inputs[points.ids % 3 == 0, 0] == pytest.approx([mean] * 20)
    for row in points.ids[points.trained :]:
        values[row] = 1000.5 + row
    again = start("xor", data=write("a.csv", x=values, kind=kinds))
    assert again.settings == run.settings
    assert (again.train(50).state["weights"] == run.train(50).state["weights"]).all()


def test_solved_needs_the_rare_class_too(chance):
    rare = np.arange(2000) < 12
    inputs = chance.normal(size=(2000, 2)) + 5 * rare[:, None]
    run = suited_run(
        Table("t", ("a", "b"), inputs, "fraud", rare.astype(int), ("no", "yes"))
    ).train()
    assert run.result()["solved"]
    assert run.experiment.predict(inputs[rare]).count("yes") >= 11


def test_a_result_gives_the_baseline_and_each_class(nnsketch, chance):
    kinds = ["a"] * 150 + ["b"] * 50
    noise = {name: chance.normal(size=200) for name in "uvwxyz"}
    result = nnsketch(f"train xor --json --data {write('a.csv', **noise, kind=kinds)}").json
    assert (result["baseline_answer"], result["baseline_accuracy"]) == ("a", 38 / 50)
    assert [count["rows"] for count in result["classes"].values()] == [38, 12]
    assert (
        sum(count["right"] for count in result["classes"].values()) == 50 * result["test_accuracy"]
    )
    assert result["test_accuracy"] >= 37 / 50  # there is nothing to learn, and it invents nothing
    assert "always answering a gets 76.0%" in nnsketch("train xor --data a.csv").out

    run = start("xor", data="a.csv", label="z")
    points = run.experiment.points
    learnt, tested = np.split(noise["z"][points.ids], [points.trained])
    assert run.result()["baseline_error"] == pytest.approx(
        np.linalg.norm(tested - learnt.mean()) / 50**0.5
    )


def test_a_table_too_small_to_test_on_says_so(nnsketch):
    out = nnsketch(f"train xor --data {write('a.csv', a=[1.5, 2, 8, 9], k='xxyy')}").out
    assert "none: all are trained on" in out and "With no test points" in out


@pytest.mark.parametrize("source", [load_wine(), load_breast_cancer()], ids=["wine", "cancer"])
def test_the_defaults_keep_up_with_logistic_regression(source):
    names, classes = (tuple(map(str, each)) for each in (source.feature_names, source.target_names))
    table, gaps = Table("t", names, source.data, "kind", source.target, classes), []
    for seed in range(1, 6):
        run = suited_run(table, data_seed=seed).train()
        points = run.experiment.points
        inputs, targets = (
            np.split(a, [points.trained]) for a in (points.inputs, points.table.targets)
        )
        peer = LogisticRegression().fit(inputs[0], targets[0]).score(inputs[1], targets[1])
        gaps.append(run.result()["test_accuracy"] - peer)
    assert np.mean(gaps) > -0.02


def test_an_own_sketch_reads_tables_without_declaring_how(nnsketch):
    Path("mean.py").write_text(
        "import numpy as np\n"
        "from nn_core import Experiment, Settings\n"
        "from nnsketch import Sketch, View\n"
        "class Mean(Experiment):\n"
        "    name, settings_type = 'mean', Settings\n"
        "    def start(self): return {'weights': np.zeros((1, 1))}\n"
        "    def step(self): self.state['weights'][:] = self.data.targets.mean()\n"
        "    def measure(self): return {'error': self.state['weights'][0], 'solved': False}\n"
        "SKETCH = Sketch('Mean', Mean, (View,), reads='table')\n"
    )
    line = f"train mean.py --steps 1 --json --data {write('a.csv', a=[1.5, 2.5], b=[7.5, 8.5])}"
    assert nnsketch(line).json["error"] == 8
    assert nnsketch(f"{line} --label a").json["error"] == 2


def test_opening_a_table_shows_its_columns_for_keys_and_clicks_to_change():
    driver = Driver("xor", size=(1024, 640))
    driver.keys("o", *passengers(), "Enter")
    words = "\n".join(text for text, *_ in driver.texts())
    assert re.search(r"(?s)ID.*classes.*text.*€\d\d to €19\d\d.*20 missing", words)
    driver.keys("Down", "t")
    assert "holds words" in driver.app.dialog.problem
    driver.keys("Down", "Left", "Enter")
    assert [column.name for column in driver.run.data.sources] == ["deck", "sex", "age"]

    driver.keys("Shift+o")
    driver.click_text("answer")  # of the last column
    driver.keys("Enter")
    table = driver.run.data
    assert (table.label, table.classes, table.features[0]) == ("age", (), "survived = yes")


def test_the_window_asks_which_column_is_the_answer(chance):
    write("a.csv", tree=["oak", "elm"] * 15, a=chance.normal(size=30), b=chance.normal(size=30))
    driver = Driver("xor")
    driver.keys("o", *"a.csv", "Enter")
    assert "tree or b" in driver.app.dialog.problem
    driver.keys("Left", "Enter")
    assert "No column is the answer" in driver.app.dialog.problem
    driver.keys("Up", "Right", "Enter")
    assert driver.run.data.label == "b"


def test_the_map_starts_on_the_inputs_that_matter_until_a_person_picks(chance):
    columns = {name: chance.normal(size=400) for name in "abcde"}
    kinds = np.where(columns["b"] * columns["e"] > 0, "yes", "no")  # neither tells anything alone
    driver = Driver("xor", size=(1024, 640), data=write("a.csv", **columns, kind=kinds))
    driver.run.train(700)
    plane = driver.player.shared(Plane)
    assert set(plane.shown) == set(list(plane.ranking())[:2]) == {1, 4}
    assert not list(faults(driver.texts(), (1024, 640)))
    driver.click_text("c")
    driver.run.train(700)
    assert plane.shown[0] == 2


def test_one_input_and_a_quantity_is_a_curve_that_takes_new_points():
    across = np.linspace(0, 6, 40)
    driver = Driver("xor", data=write("a.csv", hour=across, tide=100 + np.sin(across)))
    words = {text: box for text, box, _ in driver.texts()}
    assert {"tide ↑", "hour →"} <= set(words)
    driver.click(words["4"].cx, words["100.5"].y + 5)
    added = driver.run.experiment.points.table
    assert (added.inputs[0, 0], added.targets[0]) == pytest.approx((4, 100.5), abs=0.03)
