"""A trained net as Python source that needs NumPy alone."""

from nn_core.data import Array


def write_script(arrays: dict[str, Array], spells_bits: bool) -> str:
    """The source of `def predict(grids):`, from `Letters.arrays`."""
    ink = float(arrays["ink"])
    lines = [
        f'"""The letter in each grid of pixels, which run from 0 (paper) to {ink:g} (ink)."""',
        f"labels = {arrays['labels'].tolist()!r}",
    ]
    for name, layer in arrays.items():
        if name not in ("labels", "ink"):
            rows = (f"    {row!r}," for row in layer.tolist())
            lines += [f"{name} = np.array([", *rows, "], np.float32)"]
    lines.append(f"pixels = np.array(grids, np.float32).reshape(len(grids), -1) / {ink!r}")
    if "hidden" in arrays:
        lines.append("sums = np.tanh(pixels @ hidden.T) @ output.T")
    else:
        lines.append("sums = (2 * pixels - 1) @ output.T + bias")
    if spells_bits:
        lines.append("spelt = [chr(code) for code in (sums >= 0) @ [64, 32, 16, 8, 4, 2, 1]]")
        lines.append("return [letter if letter in labels else None for letter in spelt]")
    else:
        lines.append("return [labels[strongest] for strongest in sums.argmax(axis=1)]")
    return "\n    ".join(["def predict(grids):", *lines]) + "\n"
