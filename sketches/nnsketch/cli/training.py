"""`nnsketch train`: no window, and no Java."""

import json
from collections import Counter
from pathlib import Path
from time import perf_counter
from typing import Any

from nn_core.errors import InputError
from nn_core.runs import homework
from nn_core.runs.diagnosis import Cause
from nn_core.runs.experiment import Experiment
from nn_core.runs.settings import constant
from nn_core.runs.starts import Starts
from nnsketch import signals
from nnsketch.cli import progress
from nnsketch.cli.flags import note
from nnsketch.cli.outputs import output_path
from nnsketch.cli.starting import Start, StartOptions, start_from
from nnsketch.files.reading import how_many


class TrainOptions(StartOptions):
    steps: int | None = constant(
        None, "Exactly this many updates; without it, until solved or a limit.", 0, 10**10
    )
    starts: int | None = constant(None, "Train this many seeds, from --seed up.", 1, 100_000)
    save: str = constant("", "Write the run to this .json file.")
    as_json: bool = constant(False, "Print the result as JSON.")


def train(arguments: list[str]) -> int:
    start, options = start_from("train", arguments, TrainOptions)
    if options.starts and (options.save or start.saved):
        raise InputError("A saved run is one start: drop --starts, and pick the start with --seed.")
    path = output_path(options.save, "run", start.inputs) if options.save else None
    result, lines = _many(start, options) if options.starts else _one(start, options, path)
    print(json.dumps(result, allow_nan=False) if options.as_json else "\n".join(lines))
    return int(result.get("overflowed", False))


def _one(
    start: Start, options: TrainOptions, path: Path | None
) -> tuple[dict[str, Any], list[str]]:
    run, began = start.run(), perf_counter()
    experiment = run.experiment
    if path:
        from nnsketch.files.runs.saving import require_saveable, save

        require_saveable(run)
    with signals.noted():  # nothing comes between the training and the saving
        with signals.noted(insisting_stops=True) as stops:
            if options.steps is not None:
                progress.seek(run, run.step + options.steps, stops=stops)
            elif not run.done:
                progress.seek(run, run.step + experiment.limit, until_solved=True, stops=stops)
        seconds = perf_counter() - began
        if path:
            saved = save(run, path, start.view)
            note(f"Saved {saved}" + f", at {experiment.step_name} {run.step:,}" * bool(stops))
    if stops:
        raise KeyboardInterrupt
    result = run.result() | {"settings": run.settings.model_dump(mode="json"), "seconds": seconds}
    if run.overflowed and run.step == run.end:
        result["overflowed"] = True
        note(run.diagnose().sentence)
    if options.as_json:
        return result, []

    unit, first, lesson = experiment.step_name, result["solved_at"], run.lesson
    verdict = "solved" if result["solved"] else "not solved"
    is_counted = result["accuracy"] is not None and "baseline_error" not in result
    rows = {
        experiment.error_name: f"{result['error']:.4g}",
        "accuracy": is_counted and f"{result['accuracy']:.1%}",
        "test accuracy": is_counted
        and result["test_accuracy"] is not None
        and f"{result['test_accuracy']:.1%}",
        **_comparison(result),
        "first solved": first is not None and f"at {unit} {first:,}",
        "solved means": experiment.rule,
        "homework": lesson and lesson.goal and homework.announced(homework.judge(run, lesson)),
        "limit": options.steps is None
        and not result["solved"]
        and f"{experiment.limit:,} {unit}s; --steps goes further",
    }
    heading = f"{titled(experiment)}, seed {run.settings.seed}: "
    heading += f"{verdict} after {how_many(run.step, unit)}"
    status = [] if run.overflowed else [f"The window would say: {run.diagnose().sentence}"]
    return result, [f"{heading} ({seconds:.2f} s)", *_aligned(rows), *status]


def _comparison(result: dict[str, Any]) -> dict[str, str]:
    """The rows that tell whether a score is any good."""
    if "baseline_answer" not in result:
        return {}
    answer, tested = result["baseline_answer"], result["test_rows"]
    which = "test" if tested else "training"
    rows = {"test rows": f"{tested:,}" if tested else "none: all are trained on; see --test-share"}
    if "classes" not in result:
        rows |= {"test error": f"{result['test_error']:.4g}"} if tested else {}
        score = f"a {which} error of {result['baseline_error']:.4g}"
        return rows | {"baseline": f"{score}, by always answering the mean, {answer:.4g}"}
    rows["baseline"] = (
        f"{result['baseline_accuracy']:.1%} of {which} rows, by always answering {answer}"
    )
    for name, count in result["classes"].items():
        right, total = count["right"], count["rows"]
        share = f"{right:,} of {how_many(total, f'{which} row')} right ({right / (total or 1):.0%})"
        rows[f"class {name:.40}"] = share if total else f"no {which} rows"
    return rows


def _many(start: Start, options: TrainOptions) -> tuple[dict[str, Any], list[str]]:
    assert options.starts
    began, open_ended = perf_counter(), options.steps is None
    starts = Starts(start.sketch.experiment, options.starts, start.settings, start.data)
    experiment = starts.solo
    progress.seek(starts, experiment.limit if options.steps is None else options.steps, open_ended)
    seconds = perf_counter() - began
    result = starts.result(ever=open_ended)
    result |= {"settings": start.settings.model_dump(mode="json"), "seconds": seconds}
    if options.as_json:
        return result, []

    unit, median = experiment.step_name, result["median_solved_at"]
    error, tested = result["error"], result["test_accuracy"]
    pairs = zip(starts.causes(), starts.solved_at, strict=True)
    failures = Counter(
        cause for cause, at in pairs if cause != Cause.SOLVED and not (open_ended and at >= 0)
    )
    rows = {
        "solved": "{:.1%} (95% interval {:.1%} to {:.1%})".format(
            result["solved_share"], *result["interval"]
        ),
        "median first solved": median is not None and f"at {unit} {median:,.0f}",
        f"median {experiment.error_name}": "overflow" if error is None else f"{error:.4g}",
        "median test accuracy": tested is not None and f"{tested:.1%}",
        **{cause: f"{count:,}" for cause, count in failures.most_common()},
        "solved means": experiment.rule,
    }
    seeds = f"seeds {starts.seeds[0]} to {starts.seeds[-1]}"
    return result, [
        f"{titled(experiment)}, {seeds}: {how_many(starts.step, unit)} ({seconds:.2f} s)",
        *_aligned(rows),
    ]


def titled(experiment: Experiment[Any]) -> str:
    """With its net, since --hidden 2 4 is easily taken for two nets, and not two layers."""
    return ", ".join(filter(None, [experiment.name, experiment.net_name]))


def _aligned(rows: dict[str, Any]) -> list[str]:
    width = max(map(len, rows))
    return [f"  {name:{width}}  {value}" for name, value in rows.items() if value]
