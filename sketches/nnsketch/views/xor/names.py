"""What neurons and weights are called."""

import numpy as np

from nn_core.experiments.xor import Xor


def neuron_names(net: Xor) -> list[list[str]]:
    """h2 is the second hidden neuron; with several layers, h3.2 is the second of layer 3."""
    names, hidden = [list(net.input_names)], net.sizes[1:-1]
    for layer, size in enumerate(hidden):
        prefix = f"h{layer + 1}." if len(hidden) > 1 else "h"
        names.append([f"{prefix}{number + 1}" for number in range(size)])
    return [*names, list(net.points.table.classes) if net.sizes[-1] > 1 else ["output"]]


def weight_name(names: list[list[str]], layer: int, row: int, column: int) -> str:
    target = names[layer + 1][column]
    is_bias = row == len(names[layer])
    return f"bias of {target}" if is_bias else f"weight from {names[layer][row]} to {target}"


def weight_names(net: Xor) -> list[str]:
    """In the order of the net's weights."""
    names, tables = neuron_names(net), enumerate(net.layers)
    return [
        weight_name(names, at, *cell) for at, table in tables for cell in np.ndindex(table[0].shape)
    ]
