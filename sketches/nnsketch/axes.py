"""The axes of a sweep: which constant a person means, and which values of it to try."""

import re
from collections.abc import Iterable
from typing import Any

from nn_core.errors import InputError
from nn_core.runs.settings import Settings, spelt
from nn_core.runs.sweep import Axis
from nnsketch.widgets import Neurons, Number, Widget, rows_of

NARROW, WIDE = (1, 2, 3, 4, 5, 6, 8), (2, 4, 8, 12, 16, 24)  # neurons in a layer


def axis_of(settings: Settings, name: str, values: Iterable[Any] = (), most: int = 8) -> Axis:
    """With no values, it gets about `most` that lie around the constant's present one.

    >>> from nn_core.experiments.xor.settings import XorSettings
    >>> axis_of(XorSettings(), "hidden", ["2", "4x4", 0]).values
    ((2,), (4, 4), ())
    >>> axis_of(XorSettings(), "Learning-constant").values
    (0.005, 0.02, 0.05, 0.2, 0.5, 2.0, 5.0, 20.0)
    """
    name = re.sub(r"[\s-]+", "_", name.strip().lower())
    if name not in type(settings).model_fields:
        settings.changed(**{name: None})  # which refuses it, and offers the nearest name
    widget = rows_of(settings, name)[0](settings, name)
    wanted = [_read(widget, value) for value in values] or _spread(widget, most)
    if not wanted:
        raise InputError(f"{name.replace('_', '-')} has no usual range: give values after it.")
    checked = (getattr(settings.changed(**{name: value}), name) for value in wanted)
    return Axis(name, tuple(dict.fromkeys(checked)))


def value_text(value: Any) -> str:
    """With no spaces, which part one value from the next: two layers are 4x4."""
    return spelt(value, between="x")


def _read(widget: Widget, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    value = value.strip().rstrip(",;")  # as in: 0.5, 2, 5
    if isinstance(widget, Neurons):
        return [] if value.lower() == "none" else re.split(r"[x×]", value.lower())
    choices = {spelt(choice).casefold(): choice for choice in widget.choices}
    return choices.get(value.casefold(), widget.typed(value))


def _spread(widget: Widget, most: int) -> list[Any]:
    if isinstance(widget, Neurons):
        widths = [w for w in (NARROW if widget.number <= 4 else WIDE) if w <= widget.high]
        sizes = {(width,) * max(1, len(widget.value)) for width in widths} | {widget.value}
        return sorted(sizes, key=lambda layers: (sum(layers), layers))
    if not isinstance(widget, Number):
        return list(widget.choices)
    # The values that the arrow keys would pass, as many each way as the limits allow.
    ladder, present = [widget.number], widget.number
    for direction in (-1, 1) * 16:
        widget.number = ladder[0 if direction < 0 else -1]
        if len(ladder) < 16:
            ladder = sorted({*ladder, widget.nudged(direction, False)})
    stride = -(-len(ladder) // most)
    return ladder[ladder.index(present) % stride :: stride]
