"""`nnsketch train` beside other libraries doing the same work, each as a whole command."""

import sys
from pathlib import Path

import numpy as np

from benchmarks.frames import PLAYGROUND
from benchmarks.measuring import FOLDER, measure, nnsketch, row
from nnsketch import start

ROUNDS = 5
RACES = [  # ours, theirs, and how many times as fast ours should be
    ("xor --starts 65536 --steps 10000", "jax_xor 65536 10000", 1.5),
    ("xor --starts 65536 --steps 10000", "jax_xor_by_hand 65536 10000", None),
    ("xor --starts 20000", "jax_xor 20000 50000", 3),
    ("letters --starts 1000 --steps 200", "evosax_letters 1000 200", 2),
    (f"{PLAYGROUND} --learning-constant 0.03 --steps 100000", "scikit_learn_circle 100000", 2),
    ("letters --steps 200", "evosax_letters 1 200", 1),
    ("letters --steps 20000", "evosax_letters 1 20000", 1),
    ("xor --steps 300000", "jax_xor 1 300000", None),
]


def peers():
    """The two take turns, and each is judged by its best round."""
    letters, circle = start("letters").experiment, start("xor", data="circle").experiment.points
    np.savez(FOLDER / "letters.npz", pixels=letters.pixels, targets=letters.targets)
    np.savez(FOLDER / "circle.npz", inputs=circle.table.inputs, targets=circle.table.targets)
    rivals = [sys.executable, Path(__file__).with_name("rivals.py")]
    for line, rival, target in RACES:
        rounds = [
            (nnsketch(f"train {line}").seconds, measure([*rivals, *rival.split()]).seconds)
            for _ in range(ROUNDS)
        ]
        ours, theirs = np.min(rounds, axis=0)
        figures = f"{ours:.1f} s beside {rival} {theirs:.1f} s: {theirs / ours:.2f}x"
        row(line[:56], figures, target and theirs >= target * ours)
