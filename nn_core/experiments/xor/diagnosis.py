"""The status sentence: what is happening, why, and what to try."""

import numpy as np

from nn_core.data import Array
from nn_core.experiments.xor.symptoms import Symptoms
from nn_core.runs.experiment import Diagnosis

SMALLER_PENALTY = "The penalty may be holding the weights back: try a smaller one."


def describe(symptoms: Symptoms) -> Diagnosis:
    """The verdict on the first start, in words."""
    cause, xor = symptoms.causes()[0], symptoms.xor
    now = {name: values[0] for name, values in symptoms.measures.items()}
    error, count = f"{now['error']:.3g}", xor.restart_count
    restarts = f" after {count:,} restart{'s' * (count > 1)}" if count else ""
    right = f", with {_share(now['accuracy'])} right" if xor.task.classes else ""

    if cause in ("solved", "overfitting") and np.ravel(symptoms.overfits)[0]:
        return Diagnosis(
            "trouble",
            f"{'Solved, but overfitting' if now['solved'] else 'Overfitting'}: the error is "
            f"{error} on the training points and {now['test_error']:.3g} on the test points, "
            "which it never sees. Try an L2 penalty, fewer neurons or more points.",
        )
    if cause == "solved":
        test = f" The test error is {now['test_error']:.3g}." if "test_error" in now else ""
        return Diagnosis(
            "solved",
            f"Solved{restarts}: {xor.rule}.{test} Press N for a new start, or Tab for a new view.",
        )
    if cause == "learning":
        return Diagnosis(
            "learning",
            f"Learning{restarts}: the error is {error}{right}. "
            "Each update sends the error backwards and nudges every weight.",
        )
    if cause == "plateau":
        return Diagnosis(
            "learning",
            f"On a plateau{restarts}: the error is {error}, and was "
            f"{symptoms.earlier.error[0]:.3g} at step {symptoms.earlier.step:,}. "
            + _plateau_advice(symptoms),
        )
    if cause == "noisy data":
        return Diagnosis(
            "learning",
            f"Down to the noise: the error is {error}{right}, about as good as noise of "
            f"{xor.settings.noise:g} allows. Doing better would mean memorising the noise.",
        )
    if cause == "no hidden layer":
        why, remedy = "With no hidden layer", "Add hidden neurons"
        if xor.settings.hidden:
            why, remedy = "Linear layers act as no hidden layer, so", "Change the activation"
        return Diagnosis(
            "trouble",
            f"{why} the boundary is straight, and no straight cut can part these classes: the "
            f"error is {error}. {remedy} to bend it.",
        )
    if cause == "diverged":
        largest = np.abs(xor.state["weights"][0]).max()
        return Diagnosis(
            "trouble",
            f"Diverged: a weight has reached {largest:.3g}, and the error is {error}. "
            f"{_slower(symptoms)}",
        )
    if cause == "constant too large":
        return Diagnosis(
            "trouble",
            f"Not settling{restarts}: the error is {error}, and updates this large tend to "
            f"overshoot. {_slower(symptoms)}",
        )
    return Diagnosis(
        "trouble", f"Stuck at error {error}: {_fault(symptoms, cause)}. {_cure(symptoms)}"
    )


def _share(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(100 * share + 1e-9)}%"


def _fault(symptoms: Symptoms, cause: str) -> str:
    if "outputs" in cause:
        return "the output is saturated at wrong answers, so it barely learns"
    faulty = symptoms.duplicates if "duplicate" in cause else symptoms.blocked
    layer = int(faulty[0].argmax())
    if "duplicate" in cause:
        every = np.ones(symptoms.xor.sizes[layer + 1], bool)
        return f"{_named(symptoms, layer, every)} duplicates, and act as one neuron"
    neurons = _named(symptoms, layer, symptoms.flat[layer][0])
    if "saturated" in cause:
        return f"{neurons} saturated where the answers are wrong, so learning has all but stopped"
    return f"{neurons} dead where the answers are wrong, and a dead ReLU cannot learn"


def _named(symptoms: Symptoms, layer: int, chosen: Array) -> str:
    """Such as "h1 and h2 are". Each hidden layer numbers its own neurons."""
    names = [f"h{index + 1}" for index in np.flatnonzero(chosen)]
    who = " and ".join(names) if len(names) <= 2 else f"{len(names)} neurons"
    where = f" of layer {layer + 1}" if len(symptoms.settings.hidden) > 1 else ""
    return f"{who}{where} {'is' if len(names) == 1 else 'are'}"


def _slower(symptoms: Symptoms) -> str:
    smaller = min(symptoms.usual_constant, symptoms.settings.learning_constant / 10)
    return f"The learning constant is too large: try {smaller:.2g}, then R."


def _cure(symptoms: Symptoms) -> str:
    settings = symptoms.settings
    if not 0.01 <= settings.weight_range <= 3:
        return "Set the weight range to 1."
    if settings.restarts and not symptoms.xor.state["was_solved"][0]:
        return "A restart will draw fresh weights."
    if symptoms.is_too_fast:
        return _slower(symptoms)
    if symptoms.is_held_back:
        return SMALLER_PENALTY
    if settings.hidden in ((), (1,)):
        return "Add hidden neurons."
    if settings.update_order == "output-first":
        return "Output-first makes this likelier: try textbook order, or N."
    return "Press N for a new start, or add hidden neurons."


def _plateau_advice(symptoms: Symptoms) -> str:
    settings, test_error = symptoms.settings, symptoms.measures.get("test_error", [0])[0]
    if test_error > 1.3 * symptoms.error[0]:
        return f"The test error is {test_error:.3g}: more points would help more than more steps."
    if symptoms.is_held_back:
        return SMALLER_PENALTY
    if settings.learning_constant <= symptoms.usual_constant / 10:
        return "The learning constant is small: try a larger one."
    if symptoms.is_straight:
        return "A straight net may do no better: try a hidden layer of tanh neurons."
    if symptoms.xor.steps < (20_000 if symptoms.xor.task.is_gate else 4000):
        return "That need not mean stuck: plateaus often end. Press + to go faster."
    return "This may be the best that this net can do here: try more neurons, or N."
