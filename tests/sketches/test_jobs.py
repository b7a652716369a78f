"""The window's work in the background: saving, keeping, reading and filming."""

import sys
import threading
from math import inf
from pathlib import Path

import pytest

from driver import Driver
from nnsketch import catalogue, load, save, start
from nnsketch.app.opening import open_file
from nnsketch.files.runs import autosave


def kept_on_closing(driver):
    driver.app.keep(closing=True)
    driver.app.jobs.finish_files()
    return [load(path) for path in autosave.newest_first()]


def test_looking_is_not_work():
    driver = Driver("xor")
    save(start("perceptron").train(9), "r.json")
    driver.frames(5)
    driver.keys("Tab", " ", "3", "1", "p", *"stuck", "Enter", "o", *"r.json", "Enter")
    assert driver.run.step == 9 and kept_on_closing(driver) == []


def test_a_change_is_kept_though_another_run_is_in_front():
    driver = Driver("xor")
    driver.keys("Right", "1")
    assert [run.settings.learning_constant for run in kept_on_closing(driver)] == [1]


def test_long_training_is_kept(monkeypatch):
    monkeypatch.setattr("nnsketch.app.player.WORTH_KEEPING_SECONDS", 0)
    driver = Driver("xor")
    driver.frames(2)
    assert [run.step for run in kept_on_closing(driver)] == [12]


@pytest.mark.parametrize(("frames", "kept"), [(0, []), (1, [6])])
def test_an_edited_run_is_kept_again_only_if_it_goes_on(frames, kept):
    run = start("xor")
    run.change(learning_constant=2)
    save(run, "r.json")
    driver = Driver("xor")
    driver.keys("o", *"r.json", "Enter", " ")
    driver.frames(frames)
    assert [run.step for run in kept_on_closing(driver)] == kept


@pytest.mark.parametrize("key", "sde")
def test_a_held_key_writes_one_file(key):
    driver = Driver("xor")
    for _ in range(30):
        driver.controls.press(key)
    driver.app.jobs.finish_files()
    assert len(list(Path().iterdir())) == 1


@pytest.mark.parametrize(("key", "step"), [("Down", 9), ("Esc", 0)])
def test_keys_are_answered_while_a_file_is_read(key, step, monkeypatch):
    path, real, slow_disk = (
        save(start("xor").train(9), "r.json"),
        catalogue.open_run,
        threading.Event(),
    )
    monkeypatch.setattr(catalogue, "open_run", lambda path: slow_disk.wait(20) and real(path))
    driver = Driver("xor")
    driver.app.attempt(lambda: open_file(driver.app, path))
    driver.app.tick(0)
    assert "Reading r.json" in driver.app.notice and driver.run.step == 0
    driver.controls.press(key)
    slow_disk.set()
    driver.app.wait_for_reading(inf)
    assert driver.run.step == step


def test_a_failed_gif_says_only_its_last_line(monkeypatch):
    monkeypatch.setattr("nnsketch.app.film.RENDER", [sys.executable, "-c", "1 / 0"])
    monkeypatch.setattr("os.linesep", "\r\n")
    driver = Driver("xor")
    driver.keys("g")
    driver.app.jobs.finish_film()
    assert driver.app.jobs.news() == [("The GIF failed. ZeroDivisionError: division by zero", True)]


def test_esc_closes_the_help_and_then_leaves_full_screen():
    driver = Driver("xor")
    driver.keys("f", "?", "Esc")
    assert driver.app.full_screen and not driver.app.helping
    driver.keys("Esc")
    assert not driver.app.full_screen


def test_work_on_one_lesson_outlives_work_on_the_next():
    driver = Driver("xor")
    driver.keys("n", "n", "p", *"stuck", "Enter", "Right")
    seeds = {run.settings.seed for run in kept_on_closing(driver)}
    assert seeds == {3, driver.run.settings.seed} != {3}


def test_q_pressed_twice_within_a_frame_still_quits():
    driver = Driver("xor")
    driver.keys("q", "q")
    assert driver.app.closing
