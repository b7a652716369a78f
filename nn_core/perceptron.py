"""The perceptron: a weighted sum, its sign, and one rule for mending mistakes.

Every function takes a stack of perceptrons, one row of weights each. The last input is
always 1, so the last weight is the bias.

>>> weights = np.array([[0.5, -1.0, 0.0]])
>>> point = np.array([0.2, 0.4, 1.0])
>>> guess(weights, point[None])  # 0.5 x 0.2 - 1 x 0.4 + 0 x 1 is below zero
array([[-1.]])
>>> weights = learn(weights, point, desired=+1, learning_constant=0.25)
>>> weights
array([[ 0.6, -0.8,  0.5]])
>>> guess(weights, point[None])
array([[1.]])
"""

import numpy as np

from nn_core.arrays import Array


def weighted_sums(weights: Array, points: Array) -> Array:
    """weights (stack, inputs) and points (points, inputs) give (stack, points)."""
    # One product a perceptron, so that each rounds as it would alone.
    return (weights[:, None, :] @ points.T)[:, 0]


def guess(weights: Array, points: Array) -> Array:
    """The sign of each sum, +1 or -1: (stack, points). A sum of exactly zero answers +1."""
    return np.where(weighted_sums(weights, points) >= 0, 1.0, -1.0)


def learn(weights: Array, point: Array, desired: float, learning_constant: float) -> Array:
    """The weights after seeing one point. A right answer changes nothing."""
    error = desired - guess(weights, point[None])  # (stack, 1): 0, +2 or -2
    return weights + learning_constant * error * point
