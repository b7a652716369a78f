"""A constant is declared once. Its flag, panel row, help, check and saved field follow."""

import difflib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nn_core.errors import InputError


@dataclass(frozen=True)
class Constant:
    """How a constant behaves and is shown."""

    low: float | None = None
    high: float | None = None
    live: bool = False  # changes mid-run; otherwise a change starts the run again
    step: float | None = None  # what an arrow key adds; without it, keys go 1, 2, 3, 5, 10, 20...
    choices: tuple[str, ...] = ()  # what arrow keys offer for free text
    group: str | None = ""  # the panel's heading; "" is the top, and None hides it
    applies: Callable[[Any], bool] = lambda settings: True
    label: str = ""  # where the field's own name would not do
    picks_data: bool = False  # with another value, edits to the data would mean nothing
    shows_only: bool = False  # it changes what is drawn, and never what is learnt
    per_net: bool = False  # the starts of one stack can each have a value of their own
    most_layers: int = 0  # for a tuple of layer sizes, whose panel rows set width and depth


def constant(default: Any, meaning: str, *limits: float, **options: Any) -> Any:
    """Declare a field of `Settings`: `rate: float = constant(0.5, "Meaning.", 0, 1, live=True)`.

    The options are the fields of `Constant`.
    """
    low, high = limits or (None, None)
    bounds: dict[str, Any] = {} if isinstance(default, tuple) else {"ge": low, "le": high}
    field = Field(default, description=meaning, **bounds)
    field.metadata.append(Constant(low, high, **options))
    return field


class Declared(BaseModel):
    """Frozen fields, each declared with `constant`."""

    model_config = ConfigDict(
        coerce_numbers_to_str=True,
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
    )

    @classmethod
    @cache
    def about(cls, name: str) -> Constant:
        found = (item for item in cls.model_fields[name].metadata if isinstance(item, Constant))
        return next(found, Constant())

    @classmethod
    def label_of(cls, name: str) -> str:
        return cls.about(name).label or name.replace("_", " ").capitalize()

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Check `values`, and refuse the first bad one in a sentence."""
        values = dict(values)
        for name, field in cls.model_fields.items():  # one item stands for a list of one
            if get_origin(field.annotation) is tuple and isinstance(values.get(name), str | int):
                values[name] = [values[name]]
            # Much of the world writes a thousand as 1.000, which would pass for the number 1.
            text = values.get(name)
            if (
                isinstance(text, str)
                and re.fullmatch(r"[1-9]\d?\d?\.000", text)
                and cls._is_whole(name)
            ):
                readings = f"{text[:-4]} or {text[:-4]}000"
                raise InputError(f"{name.replace('_', '-')} cannot be {text}: give {readings}.")
        try:
            checked = cls.model_validate(values)
        except ValidationError as error:
            raise InputError(cls._explain(error.errors()[0])) from None
        for name, value in checked:  # a tuple's limits hold for each of its items
            about = cls.about(name)
            if isinstance(value, tuple) and about.low is not None:
                for item in value:
                    if not about.low <= item <= about.high:
                        problem = {"type": "limits", "loc": [name], "input": item, "msg": ""}
                        raise InputError(cls._explain(problem))
        return checked

    def changed(self, **values: Any) -> Self:
        return self.of(dict(self) | values)

    @classmethod
    def _is_whole(cls, name: str) -> bool:
        kind = cls.model_fields[name].annotation
        return int in (kind, *get_args(kind))

    @classmethod
    def _explain(cls, problem: Mapping[str, Any]) -> str:
        if problem["type"] == "value_error":  # one of our own validators, already worded
            return str(problem["ctx"]["error"])
        name = str(problem["loc"][0])
        flag = name.replace("_", "-")
        if name not in cls.model_fields:
            near = difflib.get_close_matches(name, cls.model_fields, 1) or cls.model_fields
            return f"There is no constant {flag}: try {', '.join(near).replace('_', '-')}."
        about = cls.about(name)
        wanted = problem["msg"].removeprefix("Input should be ")
        if about.low is not None:
            number = "whole number" if cls._is_whole(name) else "number"
            wanted = f"a {number} from {about.low:.12g} to {about.high:.12g}"
        return f"{flag} cannot be {str(problem['input']) or 'empty':.40}: give {wanted}."


def spelt(value: Any, between: str = " ") -> str:
    """A constant's value, as it would be typed.

    >>> [spelt(value) for value in ((4, 3), [], 1e-5, 0.1 + 0.2, 2000.0, True, "tanh")]
    ['4 3', 'none', '0.00001', '0.3', '2000', 'yes', 'tanh']
    """
    if isinstance(value, tuple | list):
        return between.join(map(spelt, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{Decimal(f'{value:.12g}'):f}" if isinstance(value, float) else str(value)


def seed_constant(default: int) -> Any:
    meaning = "Picks the starting weights and every later draw."
    return constant(default, meaning, 0, 999_999_999, step=1, group="Start")


class Settings(Declared):
    """The constants of an experiment. Subclass it, and declare each with `constant`."""

    seed: int = seed_constant(1)
