"""How reading a table grows with its rows: `python tests/benchmarks/tables.py`."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

COLOURS = np.array(["red", "dark green", "blue", "grey", "white"])
# Each table is read in a process of its own, so that the peak of memory is its own too.
READ = """
import resource, sys, time
from nnsketch.files.tables import read_table
before, began = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
read_table(sys.argv[1])
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""


def write(path, rows, word_columns, number_columns):
    chance = np.random.default_rng(1)
    names = [f"c{at}" for at in range(word_columns + number_columns)]
    with path.open("w") as file:
        print(*names, "class", sep=",", file=file)
        for _ in range(rows // 10_000):
            words = chance.choice(COLOURS, (10_000, word_columns + 1))
            numbers = chance.normal(50, 20, (10_000, number_columns)).round(4).astype(str)
            file.writelines(",".join(row) + "\n" for row in np.c_[numbers, words].tolist())


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for words, numbers in (10, 0), (10, 4), (0, 10):
            for rows in 100_000, 1_000_000:
                write(path, rows, words, numbers)
                printed = subprocess.check_output([sys.executable, "-c", READ, path])
                seconds, kilobytes = map(float, printed.split())
                print(
                    f"{rows:,} rows, {words} columns of words and {numbers} of numbers: "
                    f"{seconds:.2f} s, {kilobytes / 1000:,.0f} MB"
                )


if __name__ == "__main__":
    main()
