"""The status sentence: what is happening, why, and what to try."""

import numpy as np

from nn_core.arrays import Array
from nn_core.experiments.standards import baseline
from nn_core.experiments.xor.remedies import remedy_for
from nn_core.experiments.xor.symptoms import Symptoms
from nn_core.runs.diagnosis import Cause, Diagnosis


def describe(symptoms: Symptoms) -> Diagnosis:
    """The verdict on the first start, in words."""
    cause, xor, settings = symptoms.causes()[0], symptoms.xor, symptoms.settings
    now = {name: float(values[0]) for name, values in symptoms.measures.items()}
    error, count = _figure(now["error"]), xor.restart_count
    restarts = f" after {count:,} restart{'s' * (count > 1)}" if count else ""
    right = _right(symptoms, now["accuracy"]) if xor.task.classes else ""
    if cause == Cause.SOLVED and np.ravel(symptoms.overfits)[0]:
        cause = Cause.OVERFITTING
    remedy = remedy_for(cause, symptoms)

    how = "Each update sends the error backwards and nudges every weight."
    if settings.evolves:
        how = "The best nets of each generation survive, and their clones mutate."
    learning = f"Learning{restarts}: the error is {error}{right}. {how}"

    match cause:
        case Cause.SOLVED if xor.points.table.form == "measurements":
            learnt = "it has learnt the training points"
            finding = f"Solved{restarts}: {learnt}, to an error of {error}. {_tested(symptoms)}"
        case Cause.SETTLED:
            finding = f"Settled: the error has levelled off at {error}. {_tested(symptoms)}"
        case Cause.SOLVED:
            test = (
                f" The test error is {_figure(now['test_error'])}." if "test_error" in now else ""
            )
            finding = f"Solved{restarts}: {xor.rule}.{test}"
        case Cause.LEARNING:
            finding = learning
        case Cause.OVERFITTING:
            finding = (
                f"{'Solved, but overfitting' if now['solved'] else 'Overfitting'}: the error is "
                f"{error} on the training points and {_figure(now['test_error'])} on the test "
                "points, which it never learns from."
            )
        case Cause.PLATEAU:
            earlier = symptoms.earlier
            finding = (
                f"On a plateau{restarts}: the error is {error}, and was "
                f"{_figure(earlier.error[0])} at {xor.step_name} {earlier.step:,}."
            )
            if not remedy:
                finding += _why_level(symptoms)
        case Cause.VANISHING:
            finding = (
                f"Vanishing gradient: the error is {error}. Each layer shrinks the blame, and only "
                f"{_figure(100 * symptoms.blame_left[0], 1)}% of it reaches the first."
            )
        case Cause.NOISE:
            finding = (
                f"Down to the noise: the error is {error}{right}, near the best that noise of "
                f"{settings.noise:g} allows. Doing much better would mean memorising the noise."
            )
        case Cause.NO_HIDDEN_LAYER:
            why = "Linear layers act as one, so" if settings.hidden else "With no hidden layer"
            finding = (
                f"{why} the boundary is straight, and no straight cut can part these classes: "
                f"the error is {error}."
            )
        case Cause.DIVERGED:
            largest = _figure(np.abs(xor.weights[0]).max())
            finding = f"Diverged: a weight has reached {largest}, and the error is {error}."
        case Cause.TOO_FAST:
            finding = f"Not settling{restarts}: the error is {error}, and large updates overshoot."
        case _:
            finding = f"Stuck at error {error}: {_fault(symptoms, cause)}."
    return Diagnosis.of(cause, finding, remedy, **now)._replace(facts=learning)


def _figure(value: float, digits: int = 3) -> str:
    """
    >>> _figure(0.00004321), _figure(12345.6), _figure(1.5e-12)
    ('0.0000432', '12300', '1.5e-12')
    """
    if not 1e-6 <= abs(value) < 1e10:
        return f"{value:.{digits}g}"
    return np.format_float_positional(value, digits, unique=False, fractional=False, trim="-")


def _right(symptoms: Symptoms, accuracy: float) -> str:
    """As a count, which no rounding can make look like all."""
    task = symptoms.xor.task
    rows = task.sample_trained
    kind = "sampled " if rows < task.points.trained else "training " * (rows < len(task.sample))
    return f", with {round(accuracy * rows):,} of {rows:,} {kind}points right"


def _tested(symptoms: Symptoms) -> str:
    """The test score beside the baseline, and any class that is mostly missed."""
    xor, measures = symptoms.xor, symptoms.measures
    points, rows = xor.points, xor.task.sample[xor.task.sample_trained :]
    if not len(rows):
        return "With no test points, nothing shows how it would do on new ones."
    judged = slice(rows[0], rows[-1] + 1)
    answer, score = baseline(points, judged)
    if not xor.task.classes:
        error = _figure(measures["test_error"][0])
        return f"The test error is {error}, where always answering the mean gives {_figure(score)}."
    wanted = points.table.targets[judged]
    members = np.bincount(wanted)
    found = np.bincount(wanted, xor.choices(points.table.inputs[judged]) == wanted)
    worst = int(((found + 1e-9) / (members + 1e-9)).argmin())
    words = (
        f"It gets {measures['test_accuracy'][0]:.1%} of the test points right, and always "
        f"answering {answer:.20} gets {score:.1%}."
    )
    if 2 * found[worst] < members[worst]:
        name, missed = xor.task.classes[worst], members[worst] - found[worst]
        words += f" It misses {missed:,.0f} of the {members[worst]:,} in class {name:.20}."
    return words


def _why_level(symptoms: Symptoms) -> str:
    """For a plateau that no constant is to blame for."""
    settings = symptoms.settings
    if not settings.evolves and settings.l1 + settings.l2:
        return " The penalty keeps the weights small, which limits how far the error can fall."
    return "" if symptoms.has_waited_long else " That need not mean stuck: plateaus often end."


def _fault(symptoms: Symptoms, cause: str) -> str:
    if cause == Cause.NO_GAIN:
        return f"the clones have gained nothing since generation {symptoms.earlier.step:,}"
    if cause == Cause.SATURATED_OUTPUTS:
        return "the output is saturated at wrong answers, so it barely learns"
    faulty = symptoms.duplicates if cause == Cause.DUPLICATES else symptoms.blocked
    layer = int(faulty[0].argmax())
    if cause == Cause.DUPLICATES:
        every = np.ones(symptoms.xor.sizes[layer + 1], bool)
        return f"{_named(symptoms, layer, every)} duplicates, and act as one neuron"
    neurons = _named(symptoms, layer, symptoms.flat[layer][0])
    if cause == Cause.SATURATED:
        return f"{neurons} saturated where the answers are wrong, so little blame gets by"
    return f"{neurons} dead where the answers are wrong, so little or no blame gets by"


def _named(symptoms: Symptoms, layer: int, chosen: Array) -> str:
    """Such as "h1 and h2 are". Each hidden layer numbers its own neurons."""
    names = [f"h{index + 1}" for index in np.flatnonzero(chosen)]
    who = " and ".join(names) if len(names) <= 2 else f"{len(names)} neurons"
    where = f" of layer {layer + 1}" if len(symptoms.settings.hidden) > 1 else ""
    return f"{who}{where} {'is' if len(names) == 1 else 'are'}"
