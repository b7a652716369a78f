"""The status sentence: what is happening, why, and what to try."""

import numpy as np

from nn_core.arrays import Array
from nn_core.experiments.xor.settings import MOST_NEURONS
from nn_core.experiments.xor.symptoms import Symptoms
from nn_core.runs.diagnosis import Cause, Diagnosis, Remedy


def describe(symptoms: Symptoms) -> Diagnosis:
    """The verdict on the first start, in words."""
    cause, xor, settings = symptoms.causes()[0], symptoms.xor, symptoms.settings
    now = {name: float(values[0]) for name, values in symptoms.measures.items()}
    error, count, remedy = f"{now['error']:.3g}", xor.restart_count, None
    restarts = f" after {count:,} restart{'s' * (count > 1)}" if count else ""
    right = f", with {_share(now['accuracy'])} right" if xor.task.classes else ""
    if cause == Cause.SOLVED and np.ravel(symptoms.overfits)[0]:
        cause = Cause.OVERFITTING

    match cause:
        case Cause.SOLVED:
            test = f" The test error is {now['test_error']:.3g}." if "test_error" in now else ""
            finding = f"Solved{restarts}: {xor.rule}.{test}"
        case Cause.LEARNING:
            how = "Each update sends the error backwards and nudges every weight."
            if settings.evolves:
                how = "The best nets of each generation survive, and their clones mutate."
            finding = f"Learning{restarts}: the error is {error}{right}. {how}"
        case Cause.OVERFITTING:
            finding = (
                f"{'Solved, but overfitting' if now['solved'] else 'Overfitting'}: the error is "
                f"{error} on the training points and {now['test_error']:.3g} on the test points, "
                "which it never sees."
            )
            remedy = Remedy("Try an L2 penalty, fewer neurons or more points.", {"l2": 0.001})
        case Cause.PLATEAU:
            finding = (
                f"On a plateau{restarts}: the error is {error}, and was "
                f"{symptoms.earlier.error[0]:.3g} at step {symptoms.earlier.step:,}."
            )
            remedy = _way_off_plateau(symptoms)
        case Cause.NOISE:
            finding = (
                f"Down to the noise: the error is {error}{right}, about as good as noise of "
                f"{settings.noise:g} allows. Doing better would mean memorising the noise."
            )
        case Cause.NO_HIDDEN_LAYER:
            why, remedy = "With no hidden layer", Remedy("Add hidden neurons.", {"hidden": (4,)})
            if settings.hidden:
                why = "Linear layers act as no hidden layer, so"
                remedy = Remedy("Change the activation to bend it.", {"activation": "tanh"})
            finding = (
                f"{why} the boundary is straight, and no straight cut can part these classes: "
                f"the error is {error}."
            )
        case Cause.DIVERGED:
            largest, remedy = np.abs(xor.weights[0]).max(), _slower(symptoms)
            finding = f"Diverged: a weight has reached {largest:.3g}, and the error is {error}."
        case Cause.TOO_FAST:
            finding = f"Not settling{restarts}: the error is {error}, and large updates overshoot."
            remedy = _slower(symptoms)
        case _:
            finding, remedy = f"Stuck at error {error}: {_fault(symptoms, cause)}.", _cure(symptoms)
    return Diagnosis.of(cause, finding, remedy, **now)


def _share(share: float) -> str:
    """Rounded down, so that 100% means all."""
    return f"{int(100 * share + 1e-9)}%"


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
        return f"{neurons} saturated where the answers are wrong, so learning has all but stopped"
    return f"{neurons} dead where the answers are wrong, and a dead ReLU cannot learn"


def _named(symptoms: Symptoms, layer: int, chosen: Array) -> str:
    """Such as "h1 and h2 are". Each hidden layer numbers its own neurons."""
    names = [f"h{index + 1}" for index in np.flatnonzero(chosen)]
    who = " and ".join(names) if len(names) <= 2 else f"{len(names)} neurons"
    where = f" of layer {layer + 1}" if len(symptoms.settings.hidden) > 1 else ""
    return f"{who}{where} {'is' if len(names) == 1 else 'are'}"


def _slower(symptoms: Symptoms) -> Remedy:
    smaller = min(symptoms.usual_constant, symptoms.settings.learning_constant / 10)
    words = f"The learning constant is too large: start again with {smaller:.2g}."
    return Remedy(words, {"learning_constant": smaller})


def _wider(symptoms: Symptoms, words: str) -> Remedy:
    hidden = tuple(min(MOST_NEURONS, max(4, 2 * size)) for size in symptoms.settings.hidden or (2,))
    return Remedy(words, {"hidden": hidden})


def _smaller_penalty(symptoms: Symptoms) -> Remedy:
    changes = {"l1": symptoms.settings.l1 / 10, "l2": symptoms.settings.l2 / 10}
    return Remedy("The penalty may be holding the weights back: try a smaller one.", changes)


def _cure(symptoms: Symptoms) -> Remedy:
    settings = symptoms.settings
    if not 0.01 <= settings.weight_range <= 3:
        return Remedy("Set the weight range to 1.", {"weight_range": 1})
    if settings.evolves:
        return _wider(symptoms, "Add hidden neurons, or try another mutation size.")
    if settings.restarts and not symptoms.xor.state["was_solved"][0]:
        return Remedy("A restart will draw fresh weights.")
    if symptoms.is_too_fast:
        return _slower(symptoms)
    if symptoms.is_held_back:
        return _smaller_penalty(symptoms)
    if symptoms.xor.output_first and settings.hidden not in ((), (1,)):
        words = "Output-first makes this likelier: try textbook order."
        return Remedy(words, {"update_order": "textbook"})
    return _wider(symptoms, "Add hidden neurons.")


def _way_off_plateau(symptoms: Symptoms) -> Remedy:
    settings, test_error = symptoms.settings, symptoms.measures.get("test_error", [0])[0]
    if test_error > 1.3 * symptoms.error[0]:
        return Remedy(
            f"The test error is {test_error:.3g}: more points would help more than steps."
        )
    if symptoms.is_held_back:
        return _smaller_penalty(symptoms)
    if not settings.evolves and settings.learning_constant <= symptoms.usual_constant / 10:
        words = "The learning constant is small: try a larger one."
        return Remedy(words, {"learning_constant": symptoms.usual_constant})
    if symptoms.is_straight:
        words = "A straight net may do no better: try a hidden layer of tanh neurons."
        return Remedy(words, {"hidden": settings.hidden or (4,), "activation": "tanh"})
    if symptoms.xor.steps < (20_000 if symptoms.xor.task.is_gate else 4000):
        return Remedy("That need not mean stuck: plateaus often end.")
    return _wider(symptoms, "This may be the best that this net can do here: try more neurons.")
