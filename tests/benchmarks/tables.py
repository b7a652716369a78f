"""How reading a table grows with its rows, and how well the defaults learn one."""

import os
import sys
import warnings
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measuring import FOLDER, measure, row
from nnsketch import start

COLOURS = np.array(["red", "dark green", "blue", "grey", "white"])
READ = "import sys; from nnsketch.files.tables import read_table; read_table(sys.argv[1])"


def write(path, rows, word_columns, number_columns):
    chance = np.random.default_rng(1)
    names = [f"c{at}" for at in range(word_columns + number_columns)]
    with path.open("w") as file:
        print(*names, "class", sep=",", file=file)
        for _ in range(rows // 10_000):
            words = chance.choice(COLOURS, (10_000, word_columns + 1))
            numbers = chance.normal(50, 20, (10_000, number_columns)).round(4).astype(str)
            file.writelines(",".join(row) + "\n" for row in np.c_[numbers, words].tolist())


def tables():
    """Each is a whole process, from starting Python to holding the table."""
    path = FOLDER / "words.csv"
    for words, numbers in (10, 0), (10, 4), (0, 10):
        usages = []
        for rows in 100_000, 1_000_000:
            write(path, rows, words, numbers)
            usages.append(measure([sys.executable, "-c", READ, path]))
        small, large = usages
        ratio = max(large.seconds / small.seconds, large.megabytes / small.megabytes)
        row(
            f"100,000 and 1,000,000 rows: {words} columns of words, {numbers} of numbers",
            "; ".join(f"{each.seconds:.2f} s, {each.megabytes:,.0f} MB" for each in usages),
            small.seconds <= 2 and ratio <= 12,
        )


def table_scores():
    """Mean test accuracy over five splits, beside scikit-learn's on the same rows.

    TABLES may name more files, parted by spaces, each as FILE or FILE:LABEL.
    """
    warnings.filterwarnings("ignore", module="sklearn")  # its MLP seldom meets its own tolerance
    given = [word.partition(":") for word in os.environ.get("TABLES", "").split()]
    for name in "iris", "wine", "breast_cancer", "digits":
        source, path = getattr(datasets, f"load_{name}")(), FOLDER / f"{name}.csv"
        np.savetxt(path, np.c_[source.data, source.target], "%.10g", ",")
        given.append((path, "", ""))
    for path, _, label in given:
        runs = (start("xor", data=path, label=label, data_seed=seed) for seed in range(1, 6))
        ours, line, net, baseline = 100 * np.mean([scores(run.train()) for run in runs], axis=0)
        row(
            Path(path).name,
            f"ours {ours:.1f}, logistic {line:.1f}, MLP {net:.1f}, baseline {baseline:.1f}",
            ours >= max(line - 2, net - 2, baseline - 1),
        )


def scores(run):
    points, result = run.experiment.points, run.result()
    (learnt, tested), (answers, wanted) = (
        np.split(part, [points.trained]) for part in (points.table.inputs, points.table.targets)
    )
    peers = LogisticRegression(max_iter=1000), MLPClassifier(max_iter=500, random_state=0)
    theirs = [
        make_pipeline(StandardScaler(), peer).fit(learnt, answers).score(tested, wanted)
        for peer in peers
    ]
    return result["test_accuracy"], *theirs, result["baseline_accuracy"]
