"""Films, pages and marking, as whole commands."""

from benchmarks.measuring import FOLDER, nnsketch, row
from nn_core.runs import workers
from nnsketch import save, start

HOMEWORK = """sketch = "xor"
own_start = true
[goal]
may_change = ["learning_constant"]
solved_by = 3000
"""


def films():
    for line in ("perceptron", "xor", "letters", "xor --preset spiral"):
        nnsketch(f"train {line} --save run.json")
        film = nnsketch("render run.json --size 1920 1080 --seconds 10 --out a.mp4")
        row(f"10 s at 1080p: {line}", _cost(film), film.seconds <= 30)
        page, size = nnsketch("render run.json --out a.html"), (FOLDER / "a.html").stat().st_size
        row(f"a page: {line}", f"{_cost(page)}, a file of {size / 1e6:.1f} MB", size < 1e7)
    for view in ("landscape", "basins", "compare"):
        film = nnsketch(f"render xor --view {view} --size 1920 1080 --seconds 10 --out a.mp4")
        row(f"10 s at 1080p: {view}", _cost(film), film.seconds <= 30)
    row(
        "40 s at 1080p: xor",
        _cost(nnsketch("render xor --size 1920 1080 --seconds 40 --out a.mp4")),
    )


def marking():
    """Every student has another seed and learning constant, and changes it once on the way."""
    (FOLDER / "class").mkdir()
    (FOLDER / "hw.toml").write_text(HOMEWORK)
    for job in [workers.submit(_hand_in, FOLDER, number) for number in range(200)]:
        job.result()
    workers.stop()
    usage = nnsketch("check class --preset hw.toml --out marks.csv", codes=(0, 1))
    assert usage.output.count(" yes ") == 200, usage.output
    row("200 hand-ins of 20,000 steps", f"{usage.seconds:.1f} s", usage.seconds <= 60)


def _hand_in(folder, number):
    run = start("xor", folder / "hw.toml", student=str(number), learning_constant=0.5 + number / 80)
    run.train(100 + 13 * number).change(learning_constant=2)
    save(run.train(20_000 - run.step), folder / f"class/{number}.json")


def _cost(usage):
    return f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB"
