"""Picking a weight, and typing its value."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from nn_core.errors import InputError
from nn_core.runs.experiment import Edit
from nn_core.runs.trail import first_net
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.draw.numbers import plain
from nnsketch.sketch import Playback
from nnsketch.widgets import typed_number


def ask_weight(player: Playback[Any], name: str, index: int, *where: float) -> Dialog:
    """`index` is its place in the run's weights."""

    def answer(text: str) -> None:
        player.edit(Edit(0, "weight", name, (index, typed_number(text))), f"the edit of {name}")

    now = plain(float(first_net(player.run.state)[index]), 7)
    return Dialog(name[0].upper() + name[1:], f"It is {now} now. Type a new value.", answer)


def ask_which_weight(
    title: str, names: Sequence[str], answer: Callable[[int], Any], other: int = -1
) -> Dialog:
    """`answer` gets the place in `names` of any weight but the `other`."""
    options = [Option(name, short_name(name)) for at, name in enumerate(names) if at != other]
    places = {short_name(name): at for at, name in enumerate(names)}
    return menu(title, "Type to narrow the list.", options, lambda name: answer(places[name]))


def short_name(name: str) -> str:
    """What a weight is called on the command line.

    >>> short_name("weight from x1 to h2"), short_name("Bias of output"), short_name("x1-h2")
    ('x1-h2', 'bias-output', 'x1-h2')
    """
    words = re.split(r"[\s-]+", name.strip().casefold())
    return "-".join(word for word in words if word not in ("weight", "from", "to", "of"))


def two_weights(names: Sequence[str], wanted: Sequence[str]) -> tuple[int, int]:
    """The places in `names` of the two that a person asked for."""
    known, asked = list(map(short_name, names)), list(map(short_name, wanted))
    if len(asked) != 2 or len(set(asked) & set(known)) != 2:
        listed = ", ".join(known[:12]) + ", ..." * (len(known) > 12)
        raise InputError(f"The axes are two different weights, from: {listed}.")
    return known.index(asked[0]), known.index(asked[1])
