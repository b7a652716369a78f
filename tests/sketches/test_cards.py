"""Any card can fill the window."""

import numpy as np
import pytest

from driver import Driver, faults
from nnsketch import catalogue
from nnsketch.sketch import View


def words(driver):
    return [text for text, _, _ in driver.texts()]


@pytest.mark.parametrize("name", catalogue.BUILT_IN)
def test_every_card_fills_the_window_alone(name):
    driver = Driver(name, size=(896, 560))
    for view in driver.player.views:
        driver.player.show(view.name)
        driver.player.pose(2)
        usual = words(driver)
        cards = driver.pen.cards.names
        driver.keys("m")
        seen = []
        for _ in cards:
            texts = driver.texts()
            assert "Constants" not in words(driver) and not list(faults(texts, (896, 560)))
            seen.append(driver.player.enlarged)
            driver.keys("Tab")
        assert sorted(seen) == sorted(cards)
        driver.keys("Esc")
        assert words(driver) == usual


def test_m_takes_the_card_under_the_pointer_and_it_stays_live():
    driver = Driver("xor")
    driver.draw()
    box = driver.pen.cards.boxes["error"]
    driver.controls.move(box.cx, box.y + 5)
    driver.keys("m")
    before = np.asarray(driver.draw())[100:600]
    driver.frames(30)
    assert "Root mean square error" in words(driver) and "Truth table" not in words(driver)
    assert (np.asarray(driver.draw())[100:600] != before).any()


@pytest.mark.parametrize("card", ["output", "network", "error"])
def test_a_double_click_enlarges_and_changes_nothing(card):
    driver = Driver("xor")
    driver.draw()
    box = driver.pen.cards.boxes[card]
    driver.click(box.cx, box.cy)
    driver.controls.click_again(box.cx, box.cy)
    driver.keys("Shift+z")
    assert driver.player.enlarged == card
    assert not driver.run.edits and not driver.app.dialog


@pytest.mark.parametrize("trainer", ["backprop", "evolution"])
def test_a_close_up_speaks_of_teaching_only_under_backpropagation(trainer):
    driver = Driver("xor", trainer=trainer)
    name = next(box for text, box, _ in driver.texts() if text == "h1")
    driver.controls.move(name.cx, name.cy + 50)
    said = " ".join(text for text, *_ in driver.texts())
    assert "where the curve is flat" in said
    assert ("can teach it" in said or "blame" in said) == (trainer == "backprop")


def test_drawing_straight_on_py5_is_hidden_with_its_card():
    class Own(View):
        def draw(self, pen, box):
            g = pen.g
            for half, colour in zip(box.grid(2), (0xFFFF0000, 0xFF00FF00), strict=True):
                inside = pen.card(half, "Paint")
                g.fill(colour)
                g.rect(*inside)

    driver = Driver("perceptron")
    driver.player.view, driver.player.enlarged = Own(driver.player), "paint"
    pixels = np.asarray(driver.draw())
    assert (pixels == (255, 0, 0)).all(axis=2).mean() > 0.7
    assert not (pixels == (0, 255, 0)).all(axis=2).any()
