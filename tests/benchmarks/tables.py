"""How reading a table grows with its rows."""

import sys

import numpy as np

from benchmarks.measuring import FOLDER, measure, row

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
