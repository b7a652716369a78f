"""`nnsketch check`: replay hand-ins, hold them to a goal, and print a row for each."""

from glob import glob
from pathlib import Path

from nn_core.errors import InputError
from nn_core.runs import checking
from nn_core.runs.settings import constant
from nnsketch import catalogue, marking
from nnsketch.cli.flags import Options, named_files, note
from nnsketch.cli.outputs import output_path
from nnsketch.files.presets import read_preset
from nnsketch.files.writing import write
from nnsketch.marking import Mark, Task
from nnsketch.text import printable


class CheckOptions(Options):
    preset: str = constant("", "The .toml file whose goal the runs must meet.")
    out: str = constant("", "Write the marks to this .csv file.")
    patience: float = constant(
        checking.PATIENCE, "The most seconds to spend on replaying one file.", 1, 1_000_000
    )


def check(arguments: list[str]) -> int:
    named, options = named_files("check RUN.json...", arguments, CheckOptions, None)
    paths = list(dict.fromkeys(path for name in named for path in _runs_in(name)))
    task, names = _task(options), [str(path) for path in paths]
    if options.out and not options.out.lower().endswith(".csv"):
        raise InputError("The marks are a spreadsheet: give --out a name that ends in .csv.")
    out = output_path(options.out, "marks", paths) if options.out else None

    width, marks, first_holders = max(4, *map(len, names)), list[Mark](), dict[str, str]()
    heading, cells = (_GOAL_HEADING, _goal_cells) if task.lesson else (_HEADING, _replay_cells)
    print(f"{'file':{width}}  {heading}")
    for name, mark in zip(names, marking.mark(paths, task), strict=True):
        first = first_holders.setdefault(mark.identity, name)
        row = cells(mark) if mark.replay else f"UNREADABLE: {mark.trouble}"
        print(printable(f"{name:{width}}  {row}" + f"  (same run as {first})" * (first != name)))
        marks.append(mark)
    if task.lesson:
        note(f"{sum(not mark.trouble for mark in marks)} of {len(marks)} meet the goal.")
    if out:
        from nnsketch.files.tables.rows import csv_text

        rows = marking.sheet(names, marks, bool(task.lesson))
        text = csv_text([printable(c) if isinstance(c, str) else c for c in row] for row in rows)
        note(f"Saved {write(out, lambda file: file.write(text.encode('utf-8-sig')))}")
    return max(int(bool(mark.trouble)) if mark.replay else 2 for mark in marks)


def _task(options: CheckOptions) -> Task:
    if not options.preset:
        return Task(options.patience)
    preset = read_preset(options.preset)
    if not preset.goal:
        raise InputError(
            f"Preset {preset.name} sets no goal: add a [goal] to it, or drop --preset."
        )
    return Task(options.patience, preset.sketch, catalogue.lesson_of(preset))


_ROW, _GOAL_ROW = "{:10}  {:>14}  {:>5}  {:6}  {:>9}  {}", "{:12}  {:>9}  {:30}  {:7}  {}"
_HEADING = _ROW.format("sketch", "steps", "edits", "solved", "error", "replay")
_GOAL_HEADING = _GOAL_ROW.format("data", "seed", "changed", "replays", "goal")


def _replay_cells(mark: Mark) -> str:
    step, solved = mark.result["steps"], "yes" if mark.result["solved"] else "no"
    steps = f"{step:,}" + f" of {mark.end:,}" * (step < mark.end)
    error = f"{mark.result['error']:.4g}"
    return _ROW.format(mark.sketch, steps, mark.edits, solved, error, mark.replay)


def _goal_cells(mark: Mark) -> str:
    changed = mark.changed if len(mark.changed) <= 30 else f"{mark.changed:.27}..."
    replays = "yes" if mark.replay and mark.replay.passes else "no"
    goal = f"NOT MET: {mark.trouble}" if mark.trouble else "met"
    return _GOAL_ROW.format(mark.data or "-", mark.seed, changed or "-", replays, goal)


def _runs_in(name: Path) -> list[Path]:
    """A folder's runs at any depth, or those of a pattern, which Windows' shells do not expand."""
    if not name.is_dir():
        matches = [] if name.exists() else sorted(glob(str(name)))  # noqa: PTH207
        return [path for match in matches for path in _runs_in(Path(match))] or [name]
    found = [
        path
        for path in sorted(name.rglob("*"))
        if path.suffix.lower() == ".json"
        and not any(part[0] == "." for part in path.relative_to(name).parts)
    ]
    if not found:
        raise InputError(f"There are no .json files in {name}: name the folder with the runs.")
    return found
