"""A table's columns, in the real window."""

from pathlib import Path

from desktop import Window
from nnsketch import load


def test_the_window_asks_for_a_doubtful_answer_that_train_refuses(display, tmp_path, nnsketch):
    rows = (f"{['oak', 'elm'][row % 2]},{row % 7}.5,{row * 1.25}\n" for row in range(30))
    Path("trees.csv").write_text("tree,girth,height\n" + "".join(rows))
    assert "--label tree or --label height" in nnsketch("train xor --data trees.csv").err
    with Window(display, tmp_path, "xor", "--data", "trees.csv", "--save", "run.json") as shown:
        shown.focus().until("app.dialog").keys("Up", "Right", "Return")
        shown.until("app.player.run.data").keys("q")
        assert shown.finish()[0] == 0
    table = load("run.json").data
    assert (table.label, table.features) == ("height", ("tree = oak", "girth"))
