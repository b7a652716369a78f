"""What a sweep found, in words."""

from math import isfinite, isnan

from nn_core.runs.outcomes import Estimate
from nn_core.runs.sweep import ERROR, SOLVED, STEPS, TEST_ACCURACY, Measure, Ranking, Sweep
from nnsketch.axes import value_text
from nnsketch.draw.numbers import percent, plain


def measure_name(sweep: Sweep, measure: Measure) -> str:
    return {
        SOLVED: "share solved",
        STEPS: f"median {sweep.grid.solo.step_name}s to solve",
        ERROR: "median error",
        TEST_ACCURACY: "median test accuracy",
    }[measure]


def score_text(measure: Measure, value: float) -> str:
    if isnan(value):
        return "–"
    if measure.is_share:
        return percent(value, 1 if measure is TEST_ACCURACY else 0)
    return f"{value:,.0f}" if measure is STEPS else plain(value)


def interval_text(measure: Measure, scores: Estimate, cell: int) -> str:
    ends = [float(scores.low[cell]), float(scores.high[cell])]
    words = " to ".join(score_text(measure, end) for end in ends)
    return f"({words})" if all(map(isfinite, ends)) else ""


def estimate_text(measure: Measure, scores: Estimate, cell: int) -> str:
    value = score_text(measure, float(scores.value[cell]))
    return f"{value} {interval_text(measure, scores, cell)}".strip()


def axis_name(sweep: Sweep, axis: int) -> str:
    label = sweep.grid.settings[0].label_of(sweep.grid.axes[axis].name)
    return label if label[1:2].isdigit() else label[0].lower() + label[1:]


def net_name(sweep: Sweep) -> str:
    """The net that every cell has, if they all have the same."""
    names = {recipe.solo.net_name for recipe, _ in sweep.grid.groups}
    return names.pop() if len(names) == 1 else ""


def setting_text(sweep: Sweep, cell: int) -> str:
    values = enumerate(sweep.grid.values[cell].values())
    return ", ".join(f"{axis_name(sweep, axis)} {value_text(value)}" for axis, value in values)


def verdict(sweep: Sweep, ranking: Ranking, stop: int = -1) -> str:
    measure, scores, order, rivals = ranking
    name = measure_name(sweep, measure)
    if not len(order):
        return f"No setting has a {name}."
    best = f"{setting_text(sweep, order[0])}: {estimate_text(measure, scores, order[0])}"
    if len(order) == 1:
        return f"Only one setting has a {name}, {best}."
    if not ranking.tells_apart:
        return f"No setting is clearly best: by {name}, every 95% interval overlaps the leader's."
    if (tied := int((scores.value == scores.value[order[0]]).sum())) > 1:
        score = estimate_text(measure, scores, order[0])
        quick = (sweep.outcomes(stop).solved_at[order[0]] >= 0).any()
        return (
            f"{tied:,} settings tie for the best {name}, {score}, so their intervals overlap. "
            f"The {'quickest' if quick else 'least wrong'} is {setting_text(sweep, order[0])}."
        )
    if not len(rivals):
        return f"The best {name} is with {best}. Its 95% interval is clear of all the others."
    others = f"those of {len(rivals):,} others" if len(rivals) > 1 else "one other"
    return f"The best {name} is with {best}, but its 95% interval overlaps {others}."
