"""The panel's rows: how each kind of constant is shown, nudged, dragged and typed."""

import inspect
import re
from functools import lru_cache
from math import floor, inf, log, log10
from typing import Any, Literal, get_args, get_origin

from nn_core.errors import InputError
from nn_core.runs.settings import Settings, spelt
from nnsketch.draw.numbers import plain


class Widget:
    """A constant with a few named values. The other kinds build on it."""

    def __init__(self, settings: Settings, name: str) -> None:
        field = type(settings).model_fields[name]
        self.name, self.about, self.value = name, settings.about(name), getattr(settings, name)
        self.label, self.meaning = settings.label_of(name), field.description or ""
        self.choices: tuple[Any, ...] = self.about.choices
        if get_origin(field.annotation) is Literal:
            self.choices = get_args(field.annotation)
        elif field.annotation is bool:
            self.choices = (False, True)

    @property
    def text(self) -> str:
        return spelt(self.value)

    @property
    def fraction(self) -> float | None:
        """Where its slider stands, if it has one."""
        return None

    def at(self, fraction: float) -> Any:
        return self.value

    def nudged(self, direction: int, fine: bool) -> Any:
        if self.value not in self.choices:
            return self.choices[0] if self.choices else self.value
        return self.choices[(self.choices.index(self.value) + direction) % len(self.choices)]

    def typed(self, text: str) -> Any:
        return text if type(self.value) is str else text.strip()


class Number(Widget):
    """Arrow keys add its `step` or, if it has none, climb 1, 2, 3, 5, 10, 20..."""

    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__(settings, name)
        self.number: float = self.value
        self.whole = type(settings).model_fields[name].annotation is not float
        self.low = -inf if self.about.low is None else self.about.low
        self.high = inf if self.about.high is None else self.about.high
        self.step = self.about.step or (0 if self.low >= 0 else 1 if self.whole else 0.1)
        self.least = self.low or (1 if self.whole else min(self.high, 1) * 1e-5)  # above zero

    @property
    def text(self) -> str:
        return str(self.number) if self.whole else plain(self.number, 6)

    @property
    def fraction(self) -> float | None:
        if self.high - self.low > 1e8:
            return None
        if self.step:
            return (self.number - self.low) / (self.high - self.low)
        return log(max(self.number, self.least) / self.least) / log(self.high / self.least)

    def at(self, fraction: float) -> Any:
        if self.step:
            number = self.low + fraction * (self.high - self.low)
            return self._within(round(number / self.step) * self.step)
        number = self.least * (self.high / self.least) ** fraction
        return self._within(float(f"{number:.2g}") if fraction > 0 else self.low)

    def nudged(self, direction: int, fine: bool) -> Any:
        if self.step or (fine and self.whole):
            step = (1 if self.whole else self.step / 10) if fine else self.step
            return self._within(self.number + direction * step)
        if self.number < self.least:
            return self._within(self.least if direction > 0 else self.low)
        power = floor(log10(self.number))
        digits = [tenths / 10 for tenths in range(10, 100)] if fine else [1, 2, 3, 5]
        rungs = [float(f"{digit}e{ten}") for ten in range(power - 1, power + 2) for digit in digits]
        rung = next(r for r in rungs[::direction] if direction * r > direction * self.number)
        return self._within(rung if rung >= self.least else self.low)

    def typed(self, text: str) -> Any:
        return number_text(text, self.whole)

    def _within(self, number: float) -> Any:
        number = min(max(number, self.low), self.high)
        return round(number) if self.whole else round(float(number), 12) + 0.0


class Items(Widget):
    """A tuple. It is typed with spaces between its items."""

    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__(settings, name)
        self.kind_of_item = get_args(type(settings).model_fields[name].annotation)[0]

    def typed(self, text: str) -> Any:
        items = [item.rstrip(",") for item in text.split() if text.strip() != "none"]
        if self.kind_of_item in (int, float):
            return [number_text(item, self.kind_of_item is int) for item in items]
        return items


class Neurons(Number):
    """Layer sizes take two rows. This one sets the width of every layer.

    >>> from nn_core.experiments.xor.settings import XorSettings
    >>> [Neurons(XorSettings(), "hidden").typed(text) for text in ("4 3", "4,3", "4-3", "4x3")]
    [['4', '3'], ['4', '3'], ['4', '3'], ['4', '3']]
    """

    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__(settings, name)
        self.number, self.step, self.low = max(self.value, default=0), 1, 0

    @property
    def text(self) -> str:
        return spelt(self.value if len(set(self.value)) > 1 else self.value[:1])

    def typed(self, text: str) -> Any:
        sizes = re.sub(r",|none|(?<=\d)[-x×](?=\d)", " ", text).split()
        return sizes * max(1, len(self.value)) if len(sizes) == 1 and sizes != ["0"] else sizes

    def _within(self, number: float) -> Any:
        width = super()._within(number)
        return (width,) * max(1, len(self.value)) if width else ()


class Layers(Number):
    def __init__(self, settings: Settings, name: str) -> None:
        super().__init__(settings, name)
        self.number, self.step, self.low = len(self.value), 1, 0
        self.high, self.label = self.about.most_layers, "Hidden layers"

    def typed(self, text: str) -> Any:
        if text.strip() not in map(str, range(self.about.most_layers + 1)):
            raise InputError(f"Type a whole number of layers, from 0 to {self.high}.")
        return self._sizes(int(text))

    def _within(self, number: float) -> Any:
        return self._sizes(super()._within(number))

    def _sizes(self, count: int) -> tuple[int, ...]:
        return (*self.value, *(self.value[-1:] or (2,)) * count)[:count]


def rows_of(settings: Settings, name: str) -> tuple[type[Widget], ...]:
    kind = type(settings).model_fields[name].annotation
    if get_origin(kind) is tuple:
        return (Neurons, Layers) if settings.about(name).most_layers else (Items,)
    return (Number,) if kind in (int, float) else (Widget,)


def number_text(text: str, whole: bool = False) -> str:
    """A typed number, with a comma for thousands if it is whole, and for decimals if not.

    >>> number_text("−0,5"), number_text("1,000", whole=True), number_text("0,5", whole=True)
    ('-0.5', '1000', '0.5')
    """
    first, *groups = text.strip().replace("−", "-").split(",")
    thousands = set(map(len, groups)) == {3} and bool(first.strip("+-0"))
    if thousands and not whole and len(groups) == 1 and len(first.lstrip("+-")) <= 3:
        readings = f"{first}.{groups[0]} or {first}{groups[0]}"
        raise InputError(f"That comma could mark decimals or thousands: type {readings}.")
    return ("" if thousands and whole else ".").join([first, *groups])


def typed_number(text: str) -> float:
    try:
        if abs(number := float(number_text(text))) < 1e15:
            return number
    except ValueError:
        pass
    raise InputError(f"“{text:.20}” is not a usable number: type one such as -0.5.")


@lru_cache(maxsize=8)
def widgets(settings: Settings, only: tuple[str, ...] = ()) -> list[Widget]:
    """The constants that apply, group by group, or `only` those that a preset names."""
    fields = type(settings).model_fields
    groups = {name: settings.about(name).group for name in fields}
    # An experiment's own constants come before those that it inherits.
    own = inspect.get_annotations(type(settings))
    names = sorted(fields, key=lambda name: name not in own and name != "data")
    middle = [groups[name] for name in names if groups[name] not in ("Data", "Start")]
    order = ["", *middle, "Data", "Start"]
    rows: list[Widget] = []
    for name in only or sorted(names, key=lambda name: order.index(groups[name])):
        if groups[name] is not None and settings.about(name).applies(settings):
            rows += [kind(settings, name) for kind in rows_of(settings, name)]
    return rows
