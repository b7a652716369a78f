"""The error surface, basins and sweeps, each against the plain run that it stands for."""

import numpy as np
import pytest
from scipy.stats import binom

import nnsketch
from nn_core import Edit, InputError, Starts
from nn_core.experiments.surfaces import NetLoss, PerceptronLoss, best_directions, share_held
from nn_core.experiments.xor.basins import NEVER, Basins, Square
from nn_core.runs import batches
from nn_core.runs.outcomes import median
from nn_core.runs.stack import Recipe
from nn_core.runs.sweep import ERROR, SOLVED, TEST_ACCURACY
from nn_core.runs.trail import trail_of

LOSSES = [
    ("xor", {}),
    ("xor", {"data": "three-class", "l2": 0.01, "l1": 0.001}),
    ("xor", {"data": "plane"}),
    ("perceptron", {}),
]


def loss_of(run):
    return (NetLoss if run.kind.name == "xor" else PerceptronLoss).of(run.experiment)


@pytest.mark.parametrize(("sketch", "settings"), LOSSES)
def test_the_slope_agrees_with_finite_differences(sketch, settings):
    run = nnsketch.start(sketch, **settings).train(60)
    loss, here = loss_of(run), run.experiment.weights[0].astype(float)
    nudges = 1e-6 * np.eye(len(here))
    slopes = (loss.at(here + nudges) - loss.at(here - nudges)) / 2e-6
    assert np.abs(slopes).max() > 1e-4
    assert loss.gradient(here) == pytest.approx(slopes, abs=1e-6)


def test_the_loss_is_the_one_that_the_run_reports_and_follows():
    run = nnsketch.start("xor", batch_size=4, l2=0.01).train(50)
    loss, before = loss_of(run), run.experiment.weights.copy()
    penalty = 0.01 / 2 * np.square(before[0, [0, 1, 2, 3, 6, 7]]).sum()
    assert loss.at(before)[0] == pytest.approx(run.measures["error"] ** 2 / 2 + penalty, rel=1e-5)
    change = run.train(1).experiment.weights[0] - before[0]
    assert change == pytest.approx(-0.5 * loss.gradient(before[0]), abs=1e-6)


def test_the_perceptrons_rule_goes_down_its_loss():
    run = nnsketch.start("perceptron", learning_constant=1e-6)
    loss, before = loss_of(run), run.experiment.weights[0].copy()
    a_pass = run.train(500).experiment.weights[0] - before
    assert a_pass == pytest.approx(-2e-6 * 500 * loss.gradient(before), rel=0.03)


def test_no_other_plane_holds_more_of_the_trail():
    run = nnsketch.start("xor", learning_constant=5).train(900)
    steps, trail = trail_of(run.checkpoints, run.step, run.state, 200)
    assert (steps[0], steps[-1]) == (0, 900) and 100 < len(steps) <= 200
    best = best_directions(trail, loss_of(run))
    assert best @ best.T == pytest.approx(np.eye(2))
    for noise in np.random.default_rng(1).normal(0, 0.05, (50, *best.shape)):
        assert share_held(trail, np.linalg.qr((best + noise).T).Q.T) < share_held(trail, best)


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({"learning_constant": 4}, 1500),
        ({"trainer": "evolution", "population": 20}, 30),
        ({"data": "blobs", "points": 40, "learning_constant": 0.03}, 150),
    ],
)
def test_a_basin_pixel_is_the_run_with_those_weights(settings, steps):
    run = nnsketch.start("xor", **settings)
    run.edit(Edit(0, "weight", "typed", (5, 0.25)))
    recipe, square = Recipe(run.kind, run.settings, None, ()), Square((0, 3), (0.5, 0), 3)
    basins = Basins(recipe, square, 8, steps, {5: 0.25})
    basins.work()
    assert (basins.nearest(steps) == np.arange(64)).all() and (basins.solved_at < NEVER).any()
    for pixel in (0, 21, 46, int(basins.solved_at.argmin()), int(basins.solved_at.argmax())):
        alone = run.replayed(Edit(0, "weight", "", ((0, 3), tuple(basins.values[pixel]))))
        alone.seek(steps, until_solved=True)
        assert basins.solved_at[pixel] == (NEVER if alone.solved_at is None else alone.solved_at)
        assert (basins.weights[pixel] == alone.experiment.weights[0]).all()


def test_a_solution_is_named_for_what_its_neurons_do():
    run = nnsketch.start("xor")
    textbook = dict(enumerate([9, 9, 9, 9, -4.5, -13.5, 9, -9, -4.5]))  # OR, and not AND
    square = Square((0, 1), (9, 9), 0.01)
    basins = Basins(Recipe(run.kind, run.settings, None, ()), square, 4, 5, textbook)
    basins.work()
    assert {basins.describe(each) for each in basins.solution} == {"AND,  OR"}


@pytest.mark.parametrize("count", [6, 9, 20, 64, 200])
def test_a_medians_interval_holds_it_at_least_95_times_in_100(count):
    value, low, high = median(np.r_[np.nan, np.arange(count)[::-1] + 1.0])
    assert value == (count + 1) / 2 and low + high == count + 1
    assert 0.95 <= 1 - 2 * binom.cdf(low - 1, count, 0.5) < 0.99
    assert median(np.arange(5.0)).high == np.inf


SWEEPS = [
    ("xor", ("learning_constant", [2, 8]), ("hidden", ["2", "3x2"]), {"steps": 700}),
    ("xor", ("weight_range", [0.5, 1]), ("seed", [1, 40]), {"learning_constant": 9, "data": "or"}),
    ("xor", ("l2", [0, 0.01]), ("data", ["circle", "toy-fruit"]), {"steps": 30}),
    ("xor", ("momentum", [0.5, 0.9]), ("optimiser", ["momentum", "adam"]), {"steps": 60}),
    ("perceptron", ("learning_constant", [0.01, 0.1]), None, {"points": 20}),
    ("letters", ("selection", ["joint", "per-bit"]), None, {"steps": 5}),
]


@pytest.mark.parametrize(("sketch", "across", "up", "rest"), SWEEPS)
def test_a_cell_is_many_starts_with_its_settings(sketch, across, up, rest):
    sweep = nnsketch.sweep(sketch, across, up, starts=5, **rest)
    settings = {name: value for name, value in rest.items() if name != "steps"}
    cells = sweep.result()["cells"]
    assert len(cells) == (4 if up else 2)
    for cell, values in zip(cells, sweep.grid.values, strict=True):
        run = nnsketch.start(sketch, **settings | values)
        starts = Starts(run.kind, 5, run.settings, run.data).train(rest.get("steps"))
        wanted = starts.result(ever="steps" not in rest)
        assert cell == {"values": cell["values"]} | {k: wanted[k] for k in cell if k != "values"}
        assert cell["error"] == np.median(starts.error)


def test_workers_and_short_turns_change_nothing(monkeypatch):
    def cells():
        axes = ("learning_constant", [2, 8]), ("hidden", [2, 3])
        return nnsketch.sweep("xor", *axes, starts=6, steps=900).result()

    here = cells()
    monkeypatch.setattr(batches, "WORTH_SHARING", 0)
    monkeypatch.setattr(batches, "TURN_SECONDS", 0.01)
    assert cells() == here


def test_the_measure_is_one_that_tells_the_cells_apart():
    gate = nnsketch.sweep("xor", ("hidden", [1, 4]), starts=12, learning_constant=8, steps=900)
    assert gate.ranking().measure is SOLVED and gate.ranking().order[0] == 1
    noisy = nnsketch.sweep(
        "xor", ("hidden", [1, 8]), starts=6, steps=200, data="circle", noise=0.1, points=200,
        learning_constant=0.05,
    )  # fmt: skip
    assert not noisy.ranking(measure=SOLVED).tells_apart
    assert noisy.ranking().measure is TEST_ACCURACY and not len(noisy.ranking().rivals)
    alike = nnsketch.sweep("xor", ("learning_constant", [0.5, 0.501]), starts=8, steps=20)
    assert alike.ranking().measure is ERROR and not alike.ranking().tells_apart


def test_too_large_a_sweep_is_refused_with_its_size():
    with pytest.raises(InputError, match=r"8 cells of 100,000 starts.* step 1,000,000"):
        nnsketch.sweep("xor", "learning_constant", starts=100_000, steps=10**6)
    with pytest.raises(InputError, match="10,000 cells"):
        nnsketch.sweep("xor", ("seed", range(100)), ("patience", range(1, 101)))


@pytest.mark.slow
def test_four_hidden_neurons_all_but_end_the_dark_of_the_basins_lesson():
    def dark(hidden):
        run = nnsketch.start("xor", "basins", hidden=hidden)
        recipe = Recipe(run.kind, run.settings, None, ())
        basins = Basins(recipe, Square((0, 1), (0, 0), 3), 32, 12_000)
        basins.work()
        return np.mean(basins.solved_at == NEVER)

    assert 0.3 < dark(2) < 0.4 and dark(4) < 0.01


@pytest.mark.slow
def test_more_neurons_widen_the_range_of_constants_that_work():
    axes = ("learning_constant", [0.2, 0.5, 2, 10]), ("hidden", [1, 2, 4])
    sweep = nnsketch.sweep("xor", *axes, starts=64, steps=20_000, preset="best-setting")
    one, two, four = sweep.outcomes().solved.mean(axis=1).reshape(3, 4)
    assert not one.any() and two.max() < 0.9 and four.min() > 0.95


def test_the_landscape_lessons_valley_is_high_and_nearly_flat():
    run = nnsketch.start("xor", "landscape").train(9000)
    loss, here = loss_of(run), run.experiment.weights
    assert loss.at(here)[0] > 0.06 and np.linalg.norm(loss.gradient(here[0])) < 0.01
