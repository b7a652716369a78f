"""Arithmetic written with just enough digits to come out right on a calculator."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nn_core.data import Array
from nnsketch.draw.numbers import plain

DIGITS = 4  # significant ones, in a result


class Sum(NamedTuple):
    """One line of working: name = terms = result."""

    name: str
    terms: str
    result: str


def figure(value: float, digits: int = DIGITS) -> str:
    """
    >>> figure(-1234.56), figure(0.99998549, 7), figure(1.45123e-9)
    ('−1235', '0.9999855', '1.451e−09')
    """
    value = _rounded(value, digits)
    if value and not 1e-6 <= abs(value) < 1e9:
        return f"{value:.{digits}g}".replace("-", "−")
    return plain(value, digits).replace(",", "")


def worked(
    name: str,
    template: str,
    formula: Callable[..., float],
    numbers: Sequence[float] | Array,
    digits: int = DIGITS,
) -> Sum:
    """`template` is the `formula` as people write it, with a {} for each of the numbers.

    >>> worked("slope", "{0} × (1 − {0})", lambda out: out * (1 - out), [0.999985490123])
    Sum(name='slope', terms='0.99998549 × (1 − 0.99998549)', result='0.00001451')
    """
    result = figure(formula(*np.asarray(numbers, float)), digits)
    for shown in range(digits, 18):
        typed = np.array([_rounded(number, shown) for number in numbers])
        if figure(formula(*typed), digits) == result:
            break
    terms = template.format(*(figure(number, shown) for number in typed))
    return Sum(name, terms.replace("+ −", "− ").replace("− −", "+ "), result)


def weighted_sum(name: str, weights: Array, inputs: Array) -> Sum:
    """The last of the weights is the bias."""

    def formula(*numbers: float) -> float:
        return np.dot(numbers[:-1:2], numbers[1::2]) + numbers[-1]

    numbers = [*np.c_[weights[:-1], inputs].ravel(), weights[-1]]
    return worked(name, "{} × {} + " * len(inputs) + "{}", formula, numbers)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
