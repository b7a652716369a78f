"""The panel and the readers follow what an own sketch declares, and guess nothing."""

import re
from pathlib import Path

import pytest

from driver import Driver
from nnsketch import catalogue, load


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


def test_a_sketch_with_no_table_is_told_what_to_add_and_then_works(own, nnsketch):
    own(arguments='reads="table"')
    for line in ("train my.py --data circle", "train my.py"):  # it would be handed no data
        code, _, err = nnsketch(line)
        assert (code, err.count("\n")) == (2, 1)
    own(re.search("`(.*)`", err)[1], 'reads="table"')
    assert nnsketch("train my.py --save r.json").code == 0
    assert load("r.json").data.name.startswith("toy-fruit")


@pytest.mark.parametrize(
    ("reads", "text"),
    [("table", "a,b,kind\n0,1,x\n1,0,y\n"), ("letters", "a\n#.\n.#\n\nb\n##\n..\n")],
)
def test_a_sketch_reads_files_with_no_constant_for_them(reads, text, own, nnsketch):
    sketch = catalogue.add_sketch(own(arguments=f"reads={reads!r}"))
    for name in ("first.txt", "second.txt"):
        Path(name).write_text(text)
    assert nnsketch("train my.py --data first.txt --save r.json").code == 0
    assert load("r.json").data.name == "first.txt"
    driver = Driver(sketch.name, data="first.txt")
    driver.keys("o", *"second", "Enter")
    driver.keys(*["Enter"] * bool(driver.app.dialog))
    driver.draw()
    assert driver.run.data.name == "second.txt"


def test_a_perceptron_says_which_two_of_three_classes_it_learns(nnsketch):
    for data, said in ("three-class", True), ("blobs", False), ("hills", False):
        assert ("learns A and B" in nnsketch("train perceptron --steps 1 --data", data).err) == said
