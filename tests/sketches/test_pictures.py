"""What the moving pictures show is what the run is doing."""

import re
from itertools import groupby

import numpy as np
import pytest

from driver import Driver
from nnsketch import catalogue
from nnsketch.draw.layout import Box
from nnsketch.draw.maps import contour
from nnsketch.views.xor.arithmetic import Arithmetic, Stage
from nnsketch.views.xor.shadows import shadows


def words(driver):
    return [text for text, _, _ in driver.texts()]


def calculator(terms):
    keys = terms.translate(str.maketrans({"−": "-", "×": "*", "²": "**2"}))
    return eval(keys, {"exp": np.exp, "tanh": np.tanh})


def is_right(terms, result, digits=4):
    digits = max(digits, len(re.sub(r"\D", "", result.split("e")[0]).strip("0")))
    return float(f"{calculator(terms):.{digits}g}") == calculator(result)


NETS = [
    ({"preset": "stuck"}, 9309),
    ({"update_order": "output-first", "hidden": [3, 2]}, 700),
    ({"hidden": [4] * 5}, 50),
    ({"activation": "tanh", "weight_range": 6, "seed": 4}, 30),
    ({"activation": "relu", "data": "three-class", "hidden": [3]}, 200),
    ({"data": "hills", "hidden": [2], "activation": "linear"}, 20),
]


@pytest.mark.parametrize(("settings", "steps"), NETS)
def test_the_working_is_right_on_a_calculator_and_is_the_nets_own(settings, steps):
    run = catalogue.start("xor", **settings).train(steps)
    update = run.experiment.explain()
    working, after = Arithmetic(run.experiment, update), run.copy().train(1).experiment.layers
    for index in range(len(working)):
        (stage, layer, neuron, row), line = working.place(index), working.line(index)
        assert working.index(working.place(index)) == index
        assert is_right(line.terms, line.result, 4 + (stage is Stage.WEIGHT)), line
        own = {Stage.SUM: update.sums, Stage.OUTPUT: update.outputs, Stage.DELTA: update.deltas}
        real = own[stage][layer][neuron] if stage in own else after[layer][0, row, neuron]
        assert calculator(line.result) == pytest.approx(real, rel=2e-3, abs=1e-7), line


def test_inside_hides_each_answer_until_a_key_is_pressed():
    driver = Driver("xor")
    driver.player.show("inside")
    driver.frames(200)
    for answered in range(19):
        results = [text for text in words(driver) if text.startswith("= ")]
        assert len(results) - results.count("= ?") == answered and driver.run.step == 0
        driver.keys("l")
        driver.frames()
    assert driver.run.step == 1 and "0 of 18 lines" in words(driver)


def test_the_perceptrons_update_is_right_on_a_calculator():
    driver = Driver("perceptron")
    driver.player.pose(700)
    texts = driver.texts()
    sums = [(text, box) for text, box, _ in texts if text.endswith(" =")]
    assert len(sums) == 3
    for terms, box in sums:
        result = next(text for text, at, _ in texts if at.y == box.y and 0 < at.x - box.right < 250)
        assert is_right(terms[:-1], result)


@pytest.mark.parametrize("hidden", [[2], [5], [6, 6]])
def test_the_line_in_the_hidden_space_is_the_nets_own_boundary(hidden):
    net = catalogue.start("xor", data="circle", hidden=hidden).train(300).experiment
    inputs = net.points.table.inputs
    places, (a, b, c), _ = shadows(net, inputs, inputs)[-1]
    outputs = 1 / (1 + np.exp(-(places @ (a, b) + c)))
    assert outputs == pytest.approx(net.outputs(inputs)[0, :, 0], abs=1e-4)


def test_the_verdict_does_not_flicker():
    driver, causes = Driver("xor"), []
    for _ in range(450):
        driver.frames()
        causes.append(driver.player.status().cause or "learning")
    assert [cause for cause, _ in groupby(causes)] == ["learning", "plateau", "learning"]


def test_a_contour_of_a_cone_is_a_circle():
    across, up = np.meshgrid(*[np.linspace(-1, 1, 41)] * 2)
    ends = contour(np.hypot(across, up) - 0.51, Box(-100, -100, 200, 200))
    assert np.hypot(*ends.reshape(-1, 2).T) == pytest.approx(51, abs=0.1)
    assert np.hypot(*(ends[:, :2] - ends[:, 2:]).T).sum() == pytest.approx(2 * np.pi * 51, rel=0.01)


def test_the_line_follows_a_drag_which_is_one_undo():
    driver = Driver("perceptron", "no-line")
    driver.draw()
    first, handle = driver.run, next(spot.box for spot in driver.pen.spots if spot.drag)
    driver.controls.click(handle.cx, handle.cy)
    for x in (250, 300):
        driver.controls.move(x, 400)
    driver.controls.release()
    driver.draw()
    on_line = [spot.box for spot in driver.pen.spots[driver.controls.view_spots] if spot.drag]
    assert any(box.contains(300, 400) for box in on_line) and len(driver.run.edits) == 3
    driver.keys("z")
    assert driver.run is first


def test_pointing_at_a_neuron_counts_the_examples_where_it_is_flat():
    driver = Driver("xor", "stuck")
    driver.player.pose(9000)
    name = next(box for text, box, _ in driver.texts() if text == "h2")
    driver.controls.move(name.cx, name.bottom + 30)
    net = driver.run.experiment
    outputs = net.signals(net.points.table.inputs)[1][:, 1]
    flat = np.sum(outputs * (1 - outputs) < 0.05 * 0.25)
    assert flat and any(text.startswith(f"{flat} of 4 examples") for text in words(driver))


@pytest.mark.parametrize("name", ["perceptron", "xor"])
def test_the_sentence_and_the_chart_agree_in_every_frame(name):
    driver = Driver(name)
    for _ in range(12):
        driver.frames(3)
        error = next(text for text in words(driver) if text.startswith("now ")).split()[1]
        assert re.search(rf"\b{error}\b", driver.player.status().sentence)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("xor", {"preset": "stuck"}),
        ("perceptron", {"data": "circle", "points": 80, "data_seed": 9}),
        ("perceptron", {"data": "hills", "points": 80}),
    ],
)
def test_advice_is_one_key_keeps_the_data_and_can_be_undone(name, settings):
    driver = Driver(name, **settings)
    driver.player.pose(6000)
    before = driver.run
    assert "U  do it" in words(driver)
    driver.keys("u")
    old, new = (run.experiment.points for run in (before, driver.run))
    assert driver.run.kind.name == "xor" and min(driver.run.settings.hidden) >= 4
    assert (old.table.inputs == new.table.inputs).all() and old.trained == new.trained
    assert (old.table.targets == new.table.targets).all()
    driver.keys("z")
    assert driver.run is before
