"""Every view, drawn for real: no text overlaps, leaves the picture or is too small."""

import pytest

from driver import Driver, faults
from nnsketch import catalogue
from nnsketch.files.presets import course, read_preset

RUNS = [
    *({"name": name} for name in catalogue.BUILT_IN),
    *({"name": read_preset(name).sketch, "preset": name} for name in course()),
    {"name": "perceptron", "data": "toy-fruit"},
    {"name": "xor", "hidden": [4]},
    {"name": "xor", "hidden": []},
    {"name": "xor", "hidden": [3, 3], "squares": True, "product": True, "sines": True},
    {"name": "xor", "data": "toy-dragons"},
    {"name": "xor", "data": "hills", "hidden": [32] * 6},
    {"name": "letters", "trainer": "backprop"},
    {"name": "letters", "data": "handwriting", "letters": "all", "test_noise": 2},
    {"name": "letters", "selection": "joint", "test_noise": 3},
    {"name": "letters", "letters": "ascii", "hidden": 40},
    {"name": "letters", "preset": "robust", "letters": "ascii"},
    {"name": "letters", "preset": "robust", "letters": "a-e"},
]
SCREENS = [((1024, 640), "light"), ((1024, 640), "projector"), ((1280, 800), "dark")]


@pytest.mark.parametrize(("size", "theme"), SCREENS)
@pytest.mark.parametrize("run", RUNS, ids=lambda run: " ".join(map(str, run.values())))
def test_text_is_clear(run, size, theme, monkeypatch):
    monkeypatch.setattr("nnsketch.views.compare.sizing.START_COUNTS", (2,))
    driver = Driver(**run, size=size, theme=theme)
    views = driver.player.views
    for view in [driver.player.view] if list(run) == ["name", "preset"] else views:
        driver.player.show(view.name)
        driver.player.pose(2 if view.clock is not driver.run or run["name"] == "letters" else 1200)
        before = driver.run.snapshot()
        texts = driver.texts()
        assert len(texts) > 40 and not list(faults(texts, size)), view.name
        assert all((before[name] == driver.run.state[name]).all() for name in before)
        sentence = driver.player.status().sentence
        assert len(driver.pen.wrap(sentence, size[0] - 80, driver.app.theme.body)) <= 2
