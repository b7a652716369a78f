"""A seeded study of the status sentence: is it true, and does its advice help?"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from nn_core import Diagnosis, Run
from nnsketch import catalogue

DATA = ["xor"] * 7 + ["and", "circle", "circle", "spiral", "blobs", "three-class", "hills"]
ODDITIES = [
    {"hidden": [[], [1], [2], [3], [2, 2], [4, 4, 4], [4, 4, 4, 4, 4], [16, 16]]},
    {"hidden": [[], [1], [2], [3, 3, 3], [4, 4, 4, 4]], "activation": ["sigmoid"]},
    {"activation": ["sigmoid", "tanh", "relu", "relu", "linear"]},
    {"learning_constant": [0.0001, 0.01, 0.1, 2, 10, 50]},
    {"weight_range": [0, 0.1, 5, 20]},
    {"optimiser": ["plain", "momentum", "adam"], "learning_constant": [0.01, 0.1, 1]},
    {"l2": [0.001, 0.03, 0.2]},
    {"loss": ["squared", "cross-entropy"], "batch_size": [1, 4]},
    {"update_order": ["output-first"]},
]
OVERFITTING = {"noise": [0.1, 0.2, 0.3], "points": [60, 120], "hidden": [[16, 16], [32]]}
OVERFITTING |= {"data": ["circle", "blobs"], "learning_constant": [0.01], "test_share": [0.5]}
LINES = {"data": ["line"] * 4 + ["xor", "and", "circle", "spiral", "blobs"], "points": [50, 100]}
LINES |= {"learning_constant": [1e-6, 1e-5, 1e-4, 0.01], "noise": [0, 0, 0, 0.1]}


class Case(NamedTuple):
    run: Run
    diagnosis: Diagnosis


def pick(random, choices):
    return {name: values[random.integers(len(values))] for name, values in choices.items()}


def odd(random, usual, oddities):
    """Settings with one or two constants set oddly."""
    values = pick(random, usual)
    for index in random.choice(len(oddities), random.integers(1, 3)):
        values |= pick(random, oddities[index])
    return values


def case(random, sketch, values, steps):
    run = catalogue.start(sketch, **values, seed=int(random.integers(1000)))
    run.train(int(steps * random.uniform(0.5, 1.5)))
    return Case(run, run.diagnose())


def cases(count, seed, patience=1):
    """Odd runs on the built-in sets, each stopped at a step of its own."""
    random = np.random.default_rng(seed)
    usual = {"data": DATA, "points": [200], "noise": [0, 0, 0, 0.1]}
    for number in range(count):
        sketch, values = "xor", odd(random, usual, ODDITIES)
        if number % 8 == 0:
            sketch, values = "perceptron", pick(random, LINES)
        elif number % 16 == 1:
            values = pick(random, OVERFITTING)
        is_long = sketch == "perceptron" or values["data"] in ("xor", "and")
        yield case(random, sketch, values, patience * (1600 if is_long else 800))


def outcome(run, steps, measure):
    """Lower is better: 0 if it is solved in that many more steps, or else the measure."""
    goal = run.step + steps
    run.seek(goal, until_solved=measure != "test_error")
    if measure != "test_error" and run.done:
        return 0
    later = [
        row
        for step, row in zip(run.history.steps, run.history.items, strict=True)
        if step > goal - steps / 4
    ]
    values = np.array([row[measure] for row in later] or [np.inf])
    return np.mean(1 - values if measure == "accuracy" else values)


def study(all_cases, more=2):
    """For each verdict of "stuck" or "cannot", whether the run was solved after all; and for each
    kind of advice, whether following it beat carrying on, given the same number of steps."""
    refuted, helped = defaultdict(list), defaultdict(list)
    for run, diagnosis in all_cases:
        cause, remedy = diagnosis.cause, diagnosis.remedy
        is_final = cause.startswith(("stuck", "no "))
        if not (is_final or (remedy and remedy.can_be_followed)):
            continue
        measure = "test_error" if cause == "overfitting" else "error"
        measure = "accuracy" if remedy and remedy.experiment else measure
        steps = max(more * run.step, 7000 if run.settings.data == "xor" else 2000)
        followed = remedy and remedy.can_be_followed and catalogue.advised(run, remedy)
        left_alone = outcome(run, steps, measure)
        if is_final:
            refuted[str(cause)].append(run.done)
        if followed:
            better = outcome(followed, steps, measure)
            sooner = better == left_alone == 0 and followed.step < run.step
            helped[f"{run.kind.name}: {cause}"].append(sooner or better < 0.95 * left_alone)
    return refuted, helped
