"""How often "stuck" is wrong and how often advice helps, over many runs, short and long."""

from itertools import chain

import numpy as np
from sklearn import datasets

import advice
from benchmarks.measuring import FOLDER, row

EVOLVED = {"data": ["xor"] * 4 + ["and", "circle", "blobs", "hills"], "points": [100]}
EVOLVED |= {"trainer": ["evolution"], "population": [50]}
EVOLVED_ODDLY = [
    *advice.ODDITIES[:3],
    {"mutation_size": [0.001, 0.01, 0.1, 1, 10]},
    {"weight_range": [0, 0.1, 5, 20]},
    {"population": [5, 20]},
    {"survivors": [0.01, 0.9]},
]


def verdicts():
    print("Backpropagation and the perceptron")
    report(chain(advice.cases(400, seed=2), advice.cases(200, seed=3, patience=8)))
    random, tables = np.random.default_rng(4), {"data": list(teaching_tables())}
    for name, usual, oddities, steps in (
        ("Evolution", EVOLVED, EVOLVED_ODDLY, 250),
        ("Tables", tables, advice.ODDITIES, 1800),
    ):
        print(name)
        settings = (advice.odd(random, usual, oddities) for _ in range(200))
        report(advice.case(random, "xor", values, steps) for values in settings)


def teaching_tables():
    for name in ("iris", "wine", "breast_cancer", "diabetes"):
        table, path = getattr(datasets, f"load_{name}")(), FOLDER / f"{name}.csv"
        np.savetxt(path, np.c_[table.data, table.target], "%.6g", ",")
        yield str(path)


def report(cases):
    refuted, helped = advice.study(cases)
    for cause, solved in sorted(refuted.items()):
        row(f"“{cause}”, but later solved", f"{sum(solved)} of {len(solved)}")
    overall = np.concatenate(list(refuted.values()))
    row("all of those", f"{overall.sum()} of {len(overall)}", overall.mean() <= 0.1)
    for kind, helps in sorted(helped.items()):
        row(f"advice helps, {kind}", f"{sum(helps)} of {len(helps)}", np.mean(helps) >= 0.8)
