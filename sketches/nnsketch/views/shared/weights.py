"""Typing a weight's value."""

from typing import Any

from nn_core.runs.experiment import Edit
from nnsketch.dialog import Dialog
from nnsketch.draw.numbers import plain
from nnsketch.sketch import Playback
from nnsketch.widgets import typed_number


def ask_weight(player: Playback[Any], name: str, index: int, *where: float) -> Dialog:
    """`index` is its place in the run's weights."""

    def answer(text: str) -> None:
        player.edit(Edit(0, "weight", name, (index, typed_number(text))), f"the edit of {name}")

    now = plain(float(player.run.experiment.weights[0, index]), 7)
    return Dialog(name[0].upper() + name[1:], f"It is {now} now. Type a new value.", answer)
