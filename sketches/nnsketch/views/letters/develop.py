"""The weights of one net a letter, drawn so that a person can see the letters in them."""

import numpy as np

from nn_core.data import Array


def develop(leanings: Array, templates: Array) -> Array:
    """Both are (labels, height, width), and so is the result, from 0 (paper) to 1 (ink).

    Only differences between the nets decide a reading, so a net learns how its letter differs
    from the average letter. Adding the average back, the same for all, changes no reading. It
    is added only as far as the weights have earned it: random weights stay grey static.
    """
    average = templates.mean(axis=0)
    learnt, ideal = leanings - leanings.mean(axis=0), templates - average
    learnt_spread, ideal_spread = float(learnt.std()) + 1e-9, float(ideal.std()) + 1e-9
    fit = max(0.0, float((learnt * ideal).mean()) / (learnt_spread * ideal_spread))  # correlation
    backdrop = 0.5 + fit**2 * (average - 0.5)
    return np.clip(backdrop + learnt * (ideal_spread / learnt_spread), 0, 1)
