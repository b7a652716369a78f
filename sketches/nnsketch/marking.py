"""Marking hand-ins: does each replay, does it meet the goal, and do others hold the same run?"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from nn_core.errors import InputError
from nn_core.runs import checking, homework, workers
from nn_core.runs.lesson import Lesson
from nn_core.runs.run import Run
from nn_core.runs.settings import spelt
from nn_core.runs.shortcuts import Shortcuts, shortcuts
from nnsketch import catalogue
from nnsketch.files.runs.saving import LARGEST_FILE, Opened

WORTH_SHARING = 1_000_000  # bytes of runs. Fewer are usually done before a worker has started.
BATCH_FILES, BATCH_BYTES = 50, 40_000_000  # that are open at once in one process
MOST_CHANGES, MOST_COPIES = 20, 200  # that a row spells out
COLUMNS = (
    "file", "student", "sketch", "data", "seed", "changed", "steps", "solved at", "test accuracy",
    "replays", "goal met", "why not", "same run as",
)  # fmt: skip


class Task(NamedTuple):
    """What every hand-in is held to."""

    patience: float
    sketch: str = ""
    lesson: Lesson | None = None


class Mark(NamedTuple):
    replay: checking.Verdict | None = None  # None if the file could not be read
    trouble: str = ""  # why it does not pass
    identity: str = ""  # the same for files that hold the same run
    student: str = ""
    sketch: str = ""
    data: str = ""
    seed: int | None = None
    changed: str = ""
    end: int = 0
    edits: int = 0
    result: dict[str, Any] = {}  # noqa: RUF012


def mark(paths: Sequence[Path], task: Task) -> Iterator[Mark]:
    """A mark for each file, in order. Files that match byte for byte are replayed once."""
    digests = [_file_digest(path) for path in paths]
    distinct: dict[str, Path] = {}
    for digest, path in zip(digests, paths, strict=True):
        distinct.setdefault(digest, path.absolute())
    own = [path for _, path in catalogue.own_sketches.values()]
    sizes = {path: path.stat().st_size if path.is_file() else 0 for path in distinct.values()}
    processes = workers.cores() if len(sizes) > 1 and sum(sizes.values()) > WORTH_SHARING else 1
    batches = _batches(sizes, min(BATCH_FILES, ceil(len(sizes) / processes)))
    if processes > 1:
        futures = [workers.submit(_mark_elsewhere, batch, task, own) for batch in batches]
        fresh = (each for future in futures for each in future.result())
    else:
        fresh = (each for batch in batches for each in _mark_batch(batch, task))
    marks: dict[str, Mark] = {}
    for digest, path in zip(digests, paths, strict=True):
        if digest not in marks:
            marks[digest] = next(fresh)
        elif not marks[digest].replay:  # why it cannot be read must be said of this file
            marks[digest] = _mark_batch([path], task)[0]
        found = marks[digest]
        yield found._replace(identity=found.identity or (digest if found.replay else str(path)))


def sheet(names: Sequence[str], marks: Sequence[Mark], has_goal: bool) -> Iterator[Sequence[Any]]:
    """The rows of the mark sheet, under `COLUMNS`."""
    holders = defaultdict[str, list[str]](list)
    for name, each in zip(names, marks, strict=True):
        holders[each.identity].append(name)
    yield COLUMNS
    for name, each in zip(names, marks, strict=True):
        others = [other for other in holders[each.identity][: MOST_COPIES + 2] if other != name]
        accuracy = each.result.get("test_accuracy")
        yield (
            *(name, each.student, each.sketch, each.data, each.seed, each.changed),
            *(
                each.result.get("steps"),
                each.result.get("solved_at"),
                accuracy and round(accuracy, 4),
            ),
            "yes" if each.replay and each.replay.passes else "no",
            ("no" if each.trouble else "yes") * has_goal,
            each.trouble,
            _listed(others, MOST_COPIES),
        )


def _file_digest(path: Path) -> str:
    """Or its full name, if it cannot be read. Opening it as a run will then say why."""
    try:
        if path.is_file() and path.stat().st_size <= LARGEST_FILE:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        pass
    return str(path.absolute())


def _batches(sizes: dict[Path, int], most: int) -> list[list[Path]]:
    batches, room = list[list[Path]](), 0
    for path, size in sizes.items():
        if not batches or len(batches[-1]) == most or size > room:
            batches.append([])
            room = BATCH_BYTES
        batches[-1].append(path)
        room -= size
    return batches


def _mark_elsewhere(paths: list[Path], task: Task, own_sketches: list[Path]) -> list[Mark]:
    for path in own_sketches:
        catalogue.add_sketch(path)
    return _mark_batch(paths, task)


def _mark_batch(paths: list[Path], task: Task) -> list[Mark]:
    marks, files = dict[Path, Mark](), dict[Path, Opened]()
    for path in paths:
        try:
            files[path] = catalogue.open_run(path)
        except InputError as error:
            marks[path] = Mark(trouble=str(error))
    runs = [opened.run for opened in files.values()]
    for path, ways in zip(files, shortcuts(runs, perf_counter() + task.patience), strict=True):
        try:
            marks[path] = _mark(files[path], ways, task)
        except InputError as error:
            marks[path] = Mark(trouble=str(error))
    return [marks[path] for path in paths]


def _mark(opened: Opened, ways: Shortcuts, task: Task) -> Mark:
    run, lesson = opened.run, task.lesson
    replay = checking.check(run, opened.result, task.patience, ways)
    student = run.lesson.student if run.lesson else ""  # all that is taken from the file's lesson
    trouble, start = "", catalogue.constants_of(catalogue.usual_settings(run), run.data)
    if lesson and run.kind.name != task.sketch:
        trouble = f"it is a run of {run.kind.name}, not of {task.sketch}"
    elif lesson:
        verdict, start = homework.judge(run, lesson.changed(student=student)), lesson.start
        trouble = verdict.sentence * (verdict.mood != "solved")
    if not replay.passes:
        trouble = f"it does not replay: {replay.reason}"
    return Mark(
        replay=replay,
        trouble=trouble,
        identity=_identity(run) * replay.passes,
        student=student,
        sketch=run.kind.name,
        data=run.data.name if run.data else getattr(run.settings, "data", ""),
        seed=run.settings.seed,
        changed=_changed(run, start),
        end=run.end,
        edits=len(run.edits),
        result=run.result(),
    )


def _changed(run: Run[Any], start: dict[str, Any]) -> str:
    """Seed and data have columns of their own."""
    words = [
        f"{name} {spelt(value)}" + f" from {run.experiment.step_name} {step}" * bool(step)
        for step, name, value in homework.changes(run, start)
        if name not in ("seed", "data")
    ]
    return _listed(words, MOST_CHANGES)


def _identity(run: Run[Any]) -> str:
    """A copy is the same run even if it was renamed, rewound or trained further."""
    start = catalogue.constants_of(run.settings_at(0), run.data)
    by_hand = [edit for edit in run.edits if edit.kind != "constant"]
    recipe = run.kind.name, start, homework.changes(run, start), by_hand
    return hashlib.sha256(ascii((recipe, homework.data_digest(run.data))).encode()).hexdigest()


def _listed(words: list[str], most: int) -> str:
    return ", ".join(words[:most] + ["and more"] * (len(words) > most))
