"""Can any straight cut part two classes? A proof either way, without training.

Multiply each example by its answer, +1 or -1. Weights that get all of them right exist
unless some average of those signed examples is zero (Gordan's theorem). Lawson and Hanson's
non-negative least squares finds the average that comes nearest.

>>> corners = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]])
>>> separable(corners, np.array([-1, -1, -1, 1])), separable(corners, np.array([-1, 1, 1, -1]))
(True, False)
"""

import numpy as np

from nn_core.data import Array

WORK_LIMIT = 200_000_000  # multiplications: about a tenth of a second


def separable(inputs: Array, answers: Array) -> bool | None:
    """`inputs` is (examples, inputs), with a column of ones for a bias. None: not proved."""
    signed = np.column_stack([inputs * answers[:, None], np.ones(len(inputs))]).astype(np.float64)
    goal = np.append(np.zeros(inputs.shape[1]), 1.0)  # a zero average, of shares that sum to 1
    chosen, shares = np.zeros(0, int), np.zeros(0)
    for _ in range(min(500, WORK_LIMIT // (signed.size + len(goal) ** 3))):
        gap = goal - shares @ signed[chosen]
        if np.abs(gap).max() < 1e-13:
            return False
        if (signed[:, :-1] @ -gap[:-1] > 1e-14).all():
            return True
        chosen, shares = np.append(chosen, np.argmax(signed @ gap)), np.append(shares, 0.0)
        while ((best := np.linalg.lstsq(signed[chosen].T, goal)[0]) < 0).any():
            # Move towards the best shares until one reaches zero, and drop that example.
            reach = np.where(best < 0, shares / np.maximum(shares - best, 1e-300), np.inf)
            shares += reach.min() * (best - shares)
            chosen, shares = np.delete(chosen, reach.argmin()), np.delete(shares, reach.argmin())
        shares = best
    return None
