"""The panel and the readers follow what an own sketch declares, and guess nothing."""

from pathlib import Path

import pytest

from driver import Driver
from nnsketch import catalogue


@pytest.fixture
def own(nnsketch):
    """Write the template as my.py, with one more constant and more arguments for its Sketch."""
    nnsketch("new template.py")

    def write(constant="", arguments=""):
        source = Path("template.py").read_text("utf-8")
        source = source.replace("    stride:", f"    {constant}\n    stride:")
        Path("my.py").write_text(source.replace("speed=0.25", arguments), "utf-8")
        return Path("my.py")

    return write


@pytest.mark.parametrize(
    ("declared", "shown", "typed", "value"),
    [
        ('tuple[int, ...] = constant((3, 90), "Stops.", 0, 99)', "3 90", "7", (7,)),
        ('tuple[float, float] = constant((1.5, 2), "Stops.")', "1.5 2", "-1, 0,5", (-1, 0.5)),
        ('tuple[str, ...] = constant((), "Stops.")', "none", "a b", ("a", "b")),
    ],
)
def test_a_tuple_has_one_row_under_its_own_name(declared, shown, typed, value, own):
    driver = Driver(catalogue.add_sketch(own(f"bus_stops: {declared}")).name)
    assert [row.label for row in driver.app.widgets] == ["Bus stops", "Stride", "Seed"]
    assert shown in [words for words, _, _ in driver.texts()]
    driver.keys("Right", "Enter", *typed, "Enter")
    assert driver.run.settings.bus_stops == value


def test_a_tuples_limits_hold_for_each_item(own, nnsketch):
    own('stops: tuple[int, ...] = constant((3,), "Stops.", 0, 99)')
    code, _, err = nnsketch("train my.py --stops 5 100")
    assert code == 2 and "stops cannot be 100: give a whole number from 0 to 99" in err
