"""Bringing a saved run of an older format up to date. Opening then treats it like any other."""

from typing import Any

import numpy as np

from nn_core.network import Network
from nn_core.trainers.evolve import as_weights
from nnsketch.files.runs.packing import pack, unpack


def from_format_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 1 noted no survivors, and kept a letters net's weights in the order of their draw."""
    saved = saved | {"version": 2, "survivors": {"steps": [], "counts": [], "places": []}}
    data = saved["data"]
    if data and data["kind"] == "letters":
        saved["data"] = data | {"is_font": data["name"] == "font"}
    if saved["sketch"] == "letters":
        net = _letters_net(saved["settings"], unpack(data["pixels"])[0].size, saved["state"])
        for values in (saved["state"], saved["checkpoints"]["values"]):
            values["weights"] = pack(as_weights(net, unpack(values["weights"])))
    return saved


def _letters_net(settings: dict[str, Any], pixels: int, state: dict[str, Any]) -> Network:
    hidden, count = int(settings["hidden"]), np.shape(unpack(state["weights"]))[-1]
    if not hidden:
        return Network((pixels, count // (pixels + 1)))
    if settings["hidden_layer"] == "fixed":
        return Network((hidden, count // hidden), biases=False)
    return Network((pixels, hidden, count // hidden - pixels), biases=False)
