"""Saved runs: one JSON file with everything in it. docs/saved-runs.md describes the format."""

import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from nn_core.errors import InputError
from nn_core.runs.experiment import Edit, Experiment, State
from nn_core.runs.lesson import Lesson
from nn_core.runs.records import Records, Survivors
from nn_core.runs.run import LARGEST_WEIGHT, Ghost, Run
from nn_core.runs.schedule import RUNGS, STRETCH
from nnsketch.files.reading import user_path
from nnsketch.files.runs.migrating import from_format_1
from nnsketch.files.runs.packing import pack, pack_data, unpack, unpack_data
from nnsketch.files.writing import write_text

FORMAT, VERSION = "nnsketch run", 2
LARGEST_FILE = 500_000_000
CHECKPOINT_BYTES = 3_000_000
Step = Annotated[int, Field(ge=0, le=10**12)]


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class SavedEdit(Part):
    step: Step
    kind: Literal["constant", "weight", "data"]
    name: str
    value: Any


class SavedRecords(Part):
    spacing: int
    steps: list[Step]
    values: dict[str, Any]  # an array a name, with one row a step


class SavedHistory(SavedRecords):
    values: dict[str, list[float | None]]


class SavedSurvivors(Part):
    steps: list[Step]
    counts: list[NonNegativeInt]  # of each population
    places: Any  # for each step, each population's survivors, end to end


class SavedResult(Part):
    solved: bool
    solved_at: int | None
    error: float
    accuracy: float | None
    test_accuracy: float | None


class SavedRun(Part):
    sketch: str
    view: str
    settings: dict[str, Any]
    edits: list[SavedEdit]
    step: Step
    end: Step
    solved_at: NonNegativeInt | None
    overflowed: bool
    result: SavedResult
    state: dict[str, Any]
    history: SavedHistory
    ghosts: list[tuple[list[int], list[float]]]
    trails: list[Any] = []  # each ghost's weights
    checkpoints: SavedRecords
    survivors: SavedSurvivors
    data: dict[str, Any] | None
    lesson: Lesson | None = None


class Opened(NamedTuple):
    run: Run[Any]
    view: str
    result: dict[str, Any]  # what the file says of its own weights


def require_saveable(run: Run[Any]) -> None:
    """Refuse, before it is trained, a run whose file would be too large to open again."""
    state_bytes = sum(array.nbytes for array in run.state.values())
    size = 3 * state_bytes * 4 / 3 + len(json.dumps(pack_data(run.data)))  # 3 states, in base64
    if size > LARGEST_FILE:
        raise InputError(
            f"This run would be {size / 1e6:,.0f} MB, over the limit of 500 MB for a saved run: "
            "use fewer or smaller nets, or less data."
        )


def run_text(run: Run[Any], view: str = "") -> str:
    require_saveable(run)
    checkpoints, survivors = run.checkpoints.copy(), run.survivors.until(run.end)
    state_bytes = sum(array.nbytes for array in run.state.values())
    checkpoints.thin(CHECKPOINT_BYTES // max(1, state_bytes), STRETCH)
    history = run.history
    saved = SavedRun(
        sketch=run.kind.name,
        view=view,
        settings=run.first_settings.model_dump(mode="json"),
        edits=[SavedEdit(**edit._asdict()) for edit in run.edits],
        step=run.step,
        end=run.end,
        solved_at=run.solved_at,
        overflowed=run.overflowed,
        result=SavedResult(**run.result()),
        state={name: pack(array, readable=True) for name, array in run.state.items()},
        history=SavedHistory(
            spacing=history.spacing,
            steps=history.steps,
            values={name: [row.get(name) for row in history.items] for name in history.names},
        ),
        ghosts=[(ghost.steps.tolist(), ghost.errors.tolist()) for ghost in run.ghosts],
        trails=[pack(ghost.weights) for ghost in run.ghosts],
        checkpoints=SavedRecords(
            spacing=checkpoints.spacing,
            steps=checkpoints.steps,
            values={
                name: pack(np.array([s[name] for s in checkpoints.items])) for name in run.state
            },
        ),
        survivors=SavedSurvivors(
            steps=list(survivors),
            counts=[places.shape[-1] for places in survivors.values()],
            places=pack(np.concatenate([np.zeros(0, np.int16), *survivors.values()], axis=None)),
        ),
        data=pack_data(run.data),
        lesson=run.lesson,
    )
    return f'{{"format":"{FORMAT}","version":{VERSION},{saved.model_dump_json()[1:]}\n'


def save(run: Run[Any], path: str | Path, view: str = "") -> Path:
    """Write the run, whole, to one JSON file."""
    return write_text(user_path(path), run_text(run, view))


def read_run(path: Path, experiment_named: Callable[[str], type[Experiment[Any]]]) -> Opened:
    """Open a saved run. Only numbers and text are read: nothing in the file is executed."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path.name} is over 500 MB, the limit for a run: check the name.")
        values = json.loads(path.read_bytes())
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Could not read {path} ({error.strerror}): check the name.") from None
    except (ValueError, RecursionError):
        raise InputError(
            f"{path.name} is cut short, or is not a saved run: save it again."
        ) from None
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        raise InputError(f"{path.name} is not a saved run: make one with S or --save.")
    if type(values.get("version")) is int and values["version"] > VERSION:
        raise InputError(
            f"{path.name} is in format {values['version']}: update nnsketch to open it."
        )
    kind = experiment_named(str(values.get("sketch")))
    try:
        if values.get("version") == 1:
            values = from_format_1(values)
        _require(values.get("version") == VERSION, "it has no format version")
        saved = SavedRun.model_validate(values)
        return Opened(_restore(saved, kind), saved.view, saved.result.model_dump())
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        zlib.error,
    ) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
    raise InputError(f"{path.name} is damaged ({cause:.200}): save it again, or use another copy.")


def _restore(saved: SavedRun, kind: type[Experiment[Any]]) -> Run[Any]:
    settings = kind.settings_type.of(saved.settings)
    edits = tuple(Edit(e.step, e.kind, e.name, _frozen(e.value)) for e in saved.edits)
    steps = [edit.step for edit in edits]
    _require(
        steps == sorted(steps) and max([saved.step, saved.solved_at or 0, *steps]) <= saved.end,
        "steps out of order",
    )
    run = Run(kind, settings, unpack_data(saved.data), edits, lesson=saved.lesson)
    for edit in edits:
        if edit.kind == "constant":
            _require(settings.about(edit.name).live, f"{edit.name} cannot change mid-run")
            settings = settings.changed(**{edit.name: edit.value})
        elif edit.kind == "weight":
            indices, values = map(np.asarray, edit.value)
            known = (indices >= 0) & (indices < run.state["weights"].shape[-1])
            _require(indices.dtype.kind == "i" and bool(known.all()), "no weight")
            _require(indices.shape == values.shape and indices.ndim < 2, "an edit is ragged")
            _require(np.abs(values).max() <= LARGEST_WEIGHT, "an edited weight is too large")

    def state(values: dict[str, Any]) -> State:
        for name, like in run.state.items():
            _require(values[name].shape == like.shape, "its weights do not fit its settings")
            _require(np.abs(values[name]).max(initial=0) <= _largest(like), "a number is too large")
        return {name: values[name].astype(like.dtype) for name, like in run.state.items()}

    arrays = {name: unpack(values) for name, values in saved.checkpoints.values.items()}
    _fill(run.checkpoints, saved.checkpoints, arrays, state)
    _fill(run.history, saved.history, saved.history.values, _measures)
    _require(
        max(run.checkpoints.steps[-1], run.history.steps[-1]) <= saved.end, "steps past its end"
    )
    run.survivors.clear()
    run.survivors.update(_survivors(saved.survivors, run))
    run.restore(saved.end, run.state)  # which checks the edits to the data
    run.restore(saved.step, state({name: unpack(value) for name, value in saved.state.items()}))
    _require(run.is_finite(), "its weights overflow")
    run.checkpoints.add(run.step, run.snapshot())
    run.end, run.solved_at, run.overflowed = saved.end, saved.solved_at, saved.overflowed
    trails = list(map(unpack, saved.trails)) or [np.zeros((len(xs), 0)) for xs, _ in saved.ghosts]
    pairs = zip(saved.ghosts, trails, strict=True)
    run.ghosts = tuple(Ghost(np.array(xs), np.array(ys), trail) for (xs, ys), trail in pairs)
    even = (0 < len(xs) == len(ys) == len(trail) for xs, ys, trail in run.ghosts)
    _require(all(even), "a ghost curve is ragged")
    return run


def _survivors(saved: SavedSurvivors, run: Run[Any]) -> Survivors:
    survivors, places = Survivors(), unpack(saved.places)
    for step, count in zip(saved.steps, saved.counts, strict=True):
        _, populations, individuals, _ = run.state["weights"].shape
        chosen, places = np.split(places, [populations * count])
        _require(
            count < individuals and 0 <= chosen.min() <= chosen.max() < individuals, "no such net"
        )
        survivors.note(step, chosen.reshape(1, populations, count))
    return survivors


def _fill(
    records: Records[Any], saved: SavedRecords, columns: dict[str, Any], item: Callable[..., Any]
) -> None:
    in_order = saved.steps[:1] == [0] and saved.steps == sorted(set(saved.steps))
    _require(in_order and saved.spacing in RUNGS, "steps out of order")
    rows = (
        {name: column[row] for name, column in columns.items()} for row in range(len(saved.steps))
    )
    records.spacing, records.steps, records.items = (
        saved.spacing,
        saved.steps,
        list(map(item, rows)),
    )


def _measures(row: dict[str, float | None]) -> dict[str, float]:
    _require(row["error"] is not None, "its history has a gap")
    return {name: value for name, value in row.items() if value is not None}


def _largest(like: np.ndarray[Any, Any]) -> float:
    return float(np.finfo(like.dtype).max) if like.dtype.kind == "f" else 2.0**62


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
