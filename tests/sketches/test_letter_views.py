"""The pad, the wall of misreadings and the race, through the real controls."""

import numpy as np
import pytest

from driver import Driver
from nn_core.experiments.letters import noise
from nnsketch.views.letters.pad import Pad

SEVEN = [(0, 0), (0.7, 0), (0.25, 1)]


@pytest.fixture
def driver():
    return Driver("letters", "handwriting", fall_steps=150)


def pad_box(driver):
    return next(spot.box for spot in driver.controls.spots if spot.rub)


def drag(driver, points, size=0.8, at=(0.1, 0.1), right=False):
    box, controls = pad_box(driver), driver.controls
    first, *others = (np.array(points) * size + at) * box.w + box[:2]
    (controls.remove if right else controls.click)(*first)
    for place in others:
        controls.move(*place)
    controls.release()


def words(driver):
    return [text for text, *_ in driver.texts()]


def reading(driver):
    return driver.run.experiment.predict(driver.player.shared(Pad).grid[None])[0]


def test_a_drawing_goes_from_unsure_to_read_at_any_size_and_place(driver):
    assert "nothing drawn" in words(driver)
    drag(driver, SEVEN)
    assert "not sure" in words(driver)
    driver.run.train()
    assert reading(driver) == "7" and "not sure" not in words(driver)
    driver.keys("w")
    assert "nothing drawn" in words(driver)
    drag(driver, SEVEN, size=0.25, at=(0.7, 0.05))
    assert reading(driver) == "7"


def test_a_second_stroke_only_inks_and_the_right_button_or_x_erases(driver):
    pad = driver.player.shared(Pad)
    drag(driver, SEVEN)
    once = pad.page.copy()
    drag(driver, SEVEN[::-1])
    np.testing.assert_allclose(pad.page, once, atol=1e-5)
    drag(driver, SEVEN[:2], right=True)
    assert 0 < pad.page.sum() < 0.7 * once.sum()
    driver.keys("x")
    drag(driver, SEVEN[1:])
    assert not pad.page.any()


def test_the_keyboard_draws(driver):
    driver.run.train()
    box = pad_box(driver)
    driver.controls.move(box.cx, box.y + box.h / 8)
    for key in ("c", "b", *["Down"] * 8, "b", "Right", "Right"):
        driver.keys(key)
        driver.draw()
    inked = driver.player.shared(Pad).page > 0.5
    assert inked.any(axis=1).sum() > 10 * inked.any(axis=0).sum() and reading(driver) == "1"


def test_a_teaches_the_drawing_and_z_takes_it_back(driver):
    driver.keys("a")
    assert "Nothing is drawn" in driver.app.notice
    driver.run.train()
    driver.player.paused = True
    drag(driver, SEVEN)
    driver.keys("a", "2", "Enter")
    driver.frames(150)
    assert reading(driver) == "2"
    driver.keys("z")
    assert reading(driver) == "7"


def test_a_pixel_of_the_grid_can_be_flipped():
    driver = Driver("letters")
    driver.keys("Tab")
    driver.click(*next(s for s in driver.controls.spots if s.tip and s.click).stops()[6])
    driver.keys("a", "d", "Enter")
    glyphs = driver.run.experiment.glyphs
    assert glyphs.labels[-1] == "d" and np.argwhere(glyphs.pixels[-1]).tolist() == [[1, 1]]


def test_the_wall_agrees_with_the_sentence_and_opens_a_misreading(driver):
    net = driver.run.train().experiment
    driver.player.show("test")
    result = noise.trial(net, "flips", 0)
    wrong = round(1000 * (1 - driver.run.measures["test_accuracy"]))
    shown = words(driver)
    assert any(text.startswith(f"{wrong} of 1,000") for text in shown)
    assert (
        f"{result.accuracy:.1%}" in shown and f"{result.accuracy:.1%}" in driver.player.status()[1]
    )
    truth, _, read = (caption := next(text for text in shown if " as " in text)).split()
    driver.click(*next(spot for spot in driver.controls.spots if spot.click).stops()[0])
    assert driver.player.view.name == "draw", caption
    assert (driver.player.shared(Pad).label, reading(driver)) == (truth, read)


def test_the_race_under_robust_has_winners_before_the_mutations_have_shrunk():
    driver = Driver("letters", "robust", letters="a-e")
    driver.player.show("race")
    driver.player.pose(30)
    assert min(starts.solved.mean() for starts in driver.player.view.entrants) > 0.5


def test_u_follows_the_advice_on_the_same_letters_and_z_takes_it_back():
    driver = Driver("letters", letters="p-s")
    frail = noise.trial(driver.run.train().experiment, "flips", 3).accuracy
    driver.keys("u")
    net = driver.run.train().experiment
    assert net.labels == tuple("pqrs") and noise.trial(net, "flips", 3).accuracy > 0.9 > frail
    driver.keys("z")
    assert noise.trial(driver.run.experiment, "flips", 3).accuracy == frail
