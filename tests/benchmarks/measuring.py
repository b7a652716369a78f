"""What the benchmarks share: running a command, sample files, and printing a row."""

import json
import os
import re
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from desktop import NNSKETCH

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(command, codes=(0,), **variables):
    """Run a command to its end."""
    env = os.environ | {"XDG_STATE_HOME": str(FOLDER)} | variables
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=FOLDER, env=env, stdout=output, stderr=errors
        )
        peak = [0]
        threading.Thread(target=_watch_memory, args=(process, peak), daemon=True).start()
        status, seconds = process.wait(), time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        assert status in codes, errors.read()
        return Usage(seconds, peak[0] / 1000, output.read())


def _watch_memory(process, peak):
    """The kernel's high-water mark, in kB. That of `getrusage` would include this process's."""
    with suppress(OSError, TypeError):
        while process.returncode is None:
            peak[0] = int(
                re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
            )
            time.sleep(0.05)


def nnsketch(line, **variables):
    return measure([*NNSKETCH, *line.split()], **variables)


def trained(line):
    return json.loads(nnsketch(f"train {line} --json").output)


def row(work, figures, met=None):
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{work:58} {figures:66} {verdict}", flush=True)


def table_file(rows, suffix=".csv"):
    """Four inputs and a class that depends on them."""
    path = FOLDER / f"table-{rows}{suffix}"
    inputs = np.random.default_rng(rows).normal(size=(rows, 4)).round(4)
    labels = np.where(inputs[:, 0] * inputs[:, 1] + inputs[:, 2] > 0, "yes", "no")
    lines = [
        ["a", "b", "c", "d", "label"],
        *map(list, zip(*inputs.T.tolist(), labels, strict=True)),
    ]
    if suffix == ".csv":
        path.write_text("\n".join(",".join(map(str, line)) for line in lines))
    else:
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for line in lines:
            sheet.append(line)
        book.save(path)
    return path.name
