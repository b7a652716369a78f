"""The built-in point sets. Apart from the gates, they fill the square from -1 to 1."""

import numpy as np

from nn_core import randomness
from nn_core.data import Array, Table

# Answers for (0, 0), (0, 1), (1, 0) and (1, 1).
GATES = {
    "xor": (0, 1, 1, 0),
    "and": (0, 0, 0, 1),
    "or": (0, 1, 1, 1),
    "nand": (1, 1, 1, 0),
    "nor": (1, 0, 0, 0),
    "xnor": (1, 0, 0, 1),
}
CLOUDS = ("line", "quadrants", "circle", "blobs", "spiral", "three-class")
SURFACES = ("plane", "hills")
NAMES = (*GATES, *CLOUDS, *SURFACES)


def gate(name: str) -> Table:
    corners = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    answers = np.array(GATES[name])
    return Table(name, ("x1", "x2"), corners, name.upper(), answers, ("0", "1"), form="gate")


def scatter(name: str, count: int, noise: float, seed: int, line: tuple[float, float]) -> Table:
    """`count` points of a cloud or surface. Asking for more leaves the first ones in place.

    `noise` is the share of labels that are wrong, or the spread added to a surface.
    """
    seeds = np.array([seed])
    draws = randomness.uniform(seeds, "points", 0, 4 * count).reshape(count, 4).T
    spread = randomness.normal(seeds, "spread", 0, 2 * count).reshape(count, 2).T
    x, y = 2 * draws[:2] - 1
    if name in SURFACES:
        height = (x + y) / 2 if name == "plane" else np.sin(np.pi * x) * np.cos(np.pi * y / 1.5)
        height += noise * spread[0]
        return Table(name, ("x", "y"), np.c_[x, y], "height", height, (), form="square")

    classes = ("A", "B", "C") if name == "three-class" else ("A", "B")
    targets = np.arange(count) % len(classes)
    if name == "line":
        classes, targets = ("below", "above"), (y >= line[0] * x + line[1]).astype(int)
    elif name == "quadrants":
        x, y = (0.94 * side + np.copysign(0.06, side) for side in (x, y))
        targets = (x * y > 0).astype(int)
    elif name == "circle":
        radius = np.where(targets, 0.45 * np.sqrt(draws[0]), 0.65 + 0.3 * draws[0])
        x, y = _polar(radius, draws[1])
    elif name == "spiral":
        along = np.sqrt(0.01 + 0.99 * draws[0])
        x, y = _polar(0.93 * along, 1.75 * along + targets / 2) + 0.015 * spread
    else:
        x, y = _polar(0.55, 0.625 + targets / len(classes)) + 0.17 * spread
    other = (targets + 1 + (draws[3] * (len(classes) - 1)).astype(int)) % len(classes)
    targets = np.where(draws[2] < noise, other, targets)
    return Table(
        name, ("x", "y"), np.c_[x, y].clip(-1, 1), "class", targets, classes, form="square"
    )


def _polar(radius: Array | float, turns: Array) -> Array:
    return radius * np.array([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])
