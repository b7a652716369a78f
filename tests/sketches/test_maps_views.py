"""Landscape, Basins, Compare, pinned curves and the sweep command, as a person uses them."""

import csv
import signal
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import nnsketch as api
from driver import Driver
from nn_core.runs.sweep import SOLVED, Sweep
from nnsketch.app.moments import relive
from nnsketch.draw import relief
from nnsketch.views.compare import sizing
from nnsketch.views.compare import view as compare
from nnsketch.views.landscape.marks import BALL
from nnsketch.views.xor.basins import view as basins

SMALL = (1024, 640)


@pytest.fixture(autouse=True)
def small_jobs(monkeypatch):
    monkeypatch.setattr(basins, "USUAL_SIDE", 16)
    monkeypatch.setattr(sizing, "START_COUNTS", (8,))
    monkeypatch.setattr(compare, "HORIZON", 600)


def showing(view, step, axes=(), name="xor", **settings):
    driver = Driver(name, size=SMALL, **settings)
    driver.player.show(view, axes)
    driver.player.pose(step)
    return driver


def picture_spot(driver):
    spots = driver.controls.spots[driver.controls.view_spots]
    return max((spot for spot in spots if spot.click), key=lambda spot: spot.box.w * spot.box.h)


def words(driver):
    return [text for text, _, _ in driver.texts()]


@pytest.mark.parametrize("axes", [(), ("x1-h2", "Bias of output")])
def test_the_ball_sits_on_the_surface_at_the_runs_loss(axes):
    driver = showing("landscape", 700, axes, learning_constant=5)
    picture, scene = driver.draw(), driver.player.view.scene
    here = driver.run.experiment.weights[0]
    place = scene.slice.places(here)
    assert scene.slice.weights(place) == pytest.approx(here, abs=1e-6)
    low, high = scene.roots
    height = low + (high - low) * relief.sample(scene.heights, *place[:, None])[0]
    assert height**2 == pytest.approx(driver.run.measures["error"] ** 2 / 2, rel=0.01)
    x, y = scene.on_ground(picture_spot(driver).box, place[None])[0]
    assert picture.getpixel((round(x + 2), round(y + 3))) == tuple(BALL.to_bytes(4)[1:])


@pytest.mark.parametrize(
    "run", [{}, {"trainer": "evolution"}, {"name": "perceptron"}], ids=["xor", "evolved", "line"]
)
def test_a_click_drops_the_ball_there_and_it_can_be_undone_saved_and_checked(run, nnsketch):
    driver = showing("landscape", 20, **run)
    driver.keys("v")
    before, frame = driver.run.experiment.weights.copy(), picture_spot(driver).box
    plane = driver.player.view.scene.slice
    driver.click(frame.x + 0.75 * frame.w, frame.y + 0.25 * frame.h)
    wanted = plane.weights(np.array([0.5, 0.5]))
    assert driver.run.experiment.weights[0] == pytest.approx(wanted, abs=0.01 * plane.reach)
    driver.player.pose(40)
    api.save(driver.run, "dropped.json")
    assert nnsketch("check dropped.json").code == 0
    driver.keys("z")
    assert (driver.run.experiment.weights == before).all()


def test_the_landscape_follows_a_change_of_net_in_a_window():
    driver = showing("landscape", 5, ["x1-h2", "bias-output"])
    driver.draw()
    driver.app.tick(0)
    driver.keys("Down", "Left")
    driver.app.tick(0)
    assert any("5 weights" in text for text in words(driver))


def test_a_ghost_keeps_its_trail_through_a_save():
    driver = showing("landscape", 300)
    end = driver.run.experiment.weights[0].copy()
    driver.keys("r")
    (ghost,) = api.load(api.save(driver.run, "run.json")).ghosts
    assert ghost.steps[-1] == 300 and (ghost.weights[-1] == end).all()
    assert "before" in words(driver)


def test_a_pixel_opens_as_that_run_and_the_map_stays():
    driver = showing("basins", 1500, learning_constant=4)
    view, plot = driver.player.view, picture_spot(driver).box
    job, pixel = view.job, int(view.job.solved_at.argmin())
    place = plot.middles(16, 16)[pixel]
    driver.controls.move(*place)
    assert f"solved at step {job.solved_at[pixel]:,}" in words(driver)
    driver.click(*place)
    driver.keys("r")
    assert driver.player.view.name == "network"
    assert driver.run.train().solved_at == job.solved_at[pixel]
    assert (driver.run.experiment.weights[0] == job.weights[pixel]).all()
    driver.player.show("basins")
    assert view.job is job and view.start == tuple(job.values[pixel])


def test_the_basins_sentence_counts_the_picture_at_that_step():
    driver = showing("basins", 900, learning_constant=4)
    driver.player.pose(600)
    lit = np.asarray(driver.draw())[
        tuple(np.array(picture_spot(driver).box.middles(16, 16), int).T[::-1])
    ]
    share = np.mean(driver.player.view.job.solved_at <= 600)
    assert 0 < share < 1 and np.mean(lit.max(axis=1) > 40) == pytest.approx(share, abs=0.02)
    assert f"By step 600, {share:.0%} of these 256" in driver.player.status().sentence


@pytest.mark.parametrize("view, axes", [("basins", ()), ("compare", ["learning-constant 1 8"])])
def test_a_film_trains_ahead_but_shows_only_its_own_step(view, axes):
    still = showing(view, 520, axes, learning_constant=4)
    film = showing(view, 0, axes, learning_constant=4)
    list(relive(film.app, [0, 520]))
    assert film.player.view.trained > still.player.view.trained
    assert words(film) == words(still)


def test_the_start_beside_the_basins_rewinds_with_the_clock():
    driver = showing("basins", 900, learning_constant=8, hidden=[4])
    solved_at = api.start("xor", learning_constant=8, hidden=[4]).train().solved_at
    assert f"solved at step {solved_at:,}" in words(driver)
    driver.player.pose(100)
    assert "not solved by step 100" in words(driver)


def test_a_film_of_the_landscape_never_turns_its_slice_round():
    driver, directions = showing("landscape", 0), []
    for _ in relive(driver.app, range(950, 1150, 30)):
        driver.draw()
        directions.append(driver.player.view.scene.slice.directions)
    assert np.sum(np.multiply(directions[1:], directions[:-1]), axis=2).min() > 0.98
    assert "best holds" not in " ".join(words(driver))  # as it lags behind the best plane


def test_one_input_has_a_curve_beside_its_landscape():
    Path("curve.csv").write_text("x,y\n" + "".join(f"{x / 7},{x * x / 3}\n" for x in range(30)))
    assert {"x →", "y ↑"} <= set(words(showing("landscape", 1, data="curve.csv")))


def test_a_steep_curve_keeps_clear_of_its_labels(monkeypatch):
    monkeypatch.setattr(sizing, "START_COUNTS", (100,))  # for narrow intervals
    driver = showing("compare", 600, ["learning-constant 0.1 0.2 0.3 0.5 1 10"], hidden=[8])
    driver.player.view.measure = SOLVED
    paths, draw = [], driver.pen.path
    driver.pen.path = lambda points, *look: (paths.append(np.array(points)), draw(points, *look))
    texts, plot = driver.texts(), picture_spot(driver).box
    line = next(path for path in paths if len(path) == 6)
    labels = [box for text, box, _ in texts if text[-1] == "%" and plot.x + 44 < box.x < plot.right]
    assert len(labels) == 6
    for box in labels:
        assert box.bottom < np.interp([box.x, box.cx, box.right], *line.T).min()


def test_the_wheel_zooms_about_the_pointer_and_keys_move_the_map():
    driver = showing("basins", 1)
    view, plot = driver.player.view, picture_spot(driver).box
    driver.controls.move(plot.x + 0.75 * plot.w, plot.cy)  # where the weights are 1.5 and 0
    for _ in range(2):
        driver.controls.scroll(-1)
        driver.controls.stale = True
    assert (*view.square.centre, view.square.reach) == pytest.approx((0.75, 0, 1.5))
    driver.keys("i", "x", *"bias of h2", "Enter")
    assert view.square.weights == (5, 1) and view.square.centre[1] == pytest.approx(0.75)
    driver.keys("0")
    assert view.square.reach == 3


def test_a_click_applies_a_cell_and_keeps_the_picture():
    driver = showing("compare", 600, ["learning-constant 1 8", "hidden 1 4"])
    sweep = driver.player.view.job
    assert "learning constant 8, hidden neurons 4" in driver.player.status().sentence
    driver.click(*picture_spot(driver).stops()[3])
    assert (driver.run.settings.learning_constant, driver.run.settings.hidden) == (8, (4,))
    assert driver.player.view.job is sweep and driver.player.view.step == 600
    driver.keys("z", "y", "Enter", "x", *"activation", "Enter")
    assert driver.player.view.job.grid.axes == (
        ("activation", ("sigmoid", "tanh", "relu", "linear")),
    )
    driver.keys("x", *"hidden 2 99", "Enter")
    assert "hidden cannot be 99" in driver.app.dialog.problem


def test_a_range_follows_its_constant_once_that_leaves_it():
    driver = showing("compare", 1, ["hidden"])
    sweep = driver.player.view.job
    driver.keys("Down", "Right")
    assert driver.player.view.job is sweep
    driver.keys("Down", "Right")
    assert (3, 3) in driver.player.view.job.grid.axes[0].values


@pytest.mark.parametrize("name", ["perceptron", "xor", "letters"])
def test_every_constant_has_a_range(name):
    driver = Driver(name)
    driver.player.show("compare")
    view = driver.player.view
    for constant in view.constants:
        view.picked = (constant,)
        assert len(view.grid(8).values) > 1, constant


def test_an_own_sketch_gets_compare_and_sweep(nnsketch):
    nnsketch("new ball.py")
    cells = nnsketch("sweep ball.py --across stride 0.001 0.05 --starts 6 --steps 200 --json").json
    assert [cell["solved_share"] for cell in cells["cells"]] == [0, 1]
    assert nnsketch("render ball.py --view compare --steps 5 --out a.png").code == 0


def test_several_curves_are_pinned_and_named():
    driver = showing("many-starts", 5)
    driver.keys("k", "Right", "k", "Down", "Right")
    assert any(text.startswith("learning constant 0.5") for text in words(driver))
    driver.click_text(
        next(text for text in words(driver) if text.startswith("learning constant 1"))
    )
    driver.keys(*"mine", "Enter")
    assert "mine" in words(driver)
    driver.keys("x")
    assert "mine" not in words(driver) and len(driver.player.view.pins) == 1


def test_a_cell_is_its_train_command(nnsketch):
    size = "--data circle --starts 4 --steps 40"
    line = f"sweep xor --across learning-constant 0.01, 0.1 --up hidden 2 4x4 {size}"
    cell = nnsketch(line, "--json", "--out", "cells.csv").json["cells"][3]
    train = f"train xor --learning-constant 0.1 --hidden 4 4 {size}"
    assert cell.pop("values") == {"learning_constant": 0.1, "hidden": [4, 4]}
    assert cell.items() <= nnsketch(train, "--json").json.items() and cell["test_accuracy"]
    row = list(csv.DictReader(Path("cells.csv").read_text("utf-8-sig").splitlines()))[3]
    assert (row["hidden"], float(row["error"])) == ("4x4", cell["error"])
    assert "2-4-4-1 net" in nnsketch(train).out and "2-4-4-1" in nnsketch(line).out
    assert nnsketch(line, "--out", "cells.csv").code == 0  # it may replace its own table
    assert nnsketch(line, "--out", "cells.png").code == 0 and Image.open("cells.png").width == 1280


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "Name a constant"),
        ("--across learning-rate 1 2", "try learning-constant"),
        ("--across hidden 2 --up hidden 3", "the same constant"),
        ("--across hidden 2 4 --hidden 3", "would do nothing"),
        ("--across momentum 0.5 0.9", "no effect"),
        ("--across activation tanh swish", "activation cannot be swish"),
        ("--across label", "give values"),
        ("--across hidden --out a.gif", ".csv, .png"),
    ],
)
def test_a_bad_sweep_is_refused(nnsketch, flags, said):
    code, out, err = nnsketch(f"sweep xor {flags}")
    assert (code, out) == (2, "") and said in err


def test_ctrl_c_keeps_the_finished_cells(nnsketch, monkeypatch):
    def work(sweep, deadline):
        while not sweep.finished().any():
            real(sweep, 0)
        signal.raise_signal(signal.SIGINT)
        return True

    real = Sweep.work
    monkeypatch.setattr(Sweep, "work", work)
    code, out, err = nnsketch("sweep xor --across hidden 2 3 4 --starts 3 --steps 9 --out a.csv")
    assert code == 1 and "1 of 3 cells" in err and "2-2-1" in out and "2-3-1" not in out
    assert len(Path("a.csv").read_text().splitlines()) == 2
