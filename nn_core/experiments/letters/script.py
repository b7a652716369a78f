"""A trained net as Python source that needs NumPy alone."""

import inspect
from typing import Any

from nn_core.data import Array, fitting
from nn_core.experiments.letters.settings import LettersSettings


def write_script(arrays: dict[str, Array], settings: LettersSettings, fitted: bool) -> str:
    """The source of `def predict(grids):`, from `Letters.arrays`."""
    ink = float(arrays["ink"])
    lines = [
        f'"""The letter in each grid of pixels, which run from 0 (paper) to {ink:g} (ink)."""',
        f"labels = {arrays['labels'].tolist()!r}",
    ]
    for name, layer in arrays.items():
        if name not in ("labels", "ink"):
            rows = (f"    {_numbers(row)}," for row in layer)
            lines += [f"{name} = np.array([", *rows, "], np.float32)"]
    helpers = []
    if fitted:
        lines[0] = '"""The letter in each picture, of any size. 0 is paper, and more is ink."""'
        fit = f"fit(crop(np.array(grid, np.float32))[None], {fitting.SQUARE})"
        lines.append(f"grids = [{fit} for grid in grids]")
        functions: tuple[Any, ...] = (fitting.fit, fitting.crop, fitting.measure_ink)
        functions += (fitting.ink_ends, fitting.bells)
        helpers = ["Array, Frame = np.ndarray, tuple\n", *map(inspect.getsource, functions)]
    lines.append(f"pixels = np.array(grids, np.float32).reshape(len(grids), -1) / {ink!r}")
    if settings.is_deep:
        lines.append("signals = pixels - average")
        for name in (name for name in arrays if f"{name}_bias" in arrays):
            lines.append(f"signals = np.maximum(signals @ {name}.T + {name}_bias, 0)")
        lines.append("sums = signals @ output.T + bias")
    elif settings.hidden:
        lines.append("sums = np.tanh(pixels @ hidden.T) @ output.T")
    else:
        lines.append("sums = (2 * pixels - 1) @ output.T + bias")
    if settings.spells_bits:
        lines.append("spelt = [chr(code) for code in (sums >= 0) @ [64, 32, 16, 8, 4, 2, 1]]")
        lines.append("return [letter if letter in labels else None for letter in spelt]")
    else:
        lines.append("return [labels[strongest] for strongest in sums.argmax(axis=1)]")
    return "\n\n".join([*helpers, "\n    ".join(["def predict(grids):", *lines]) + "\n"])


def _numbers(row: Array) -> str:
    """With the fewest digits that give the same 32-bit numbers."""
    return f"[{', '.join(map(str, row))}]" if row.ndim else str(row)
