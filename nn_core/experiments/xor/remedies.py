"""What to do about a net that is getting nowhere.

Several constants may be at fault at once, and mending only one would not help. So the advice mends
all that are far from what suits the data. tests/advice.py measures how often it helps.
"""

from typing import Any

from nn_core.experiments.xor.settings import MOST_NEURONS, XorSettings, suggest
from nn_core.experiments.xor.symptoms import Symptoms, usual_constant
from nn_core.runs.diagnosis import Cause, Remedy

HELPFUL_L2 = 0.01  # against overfitting
STUCK = (Cause.DEAD, Cause.SATURATED, Cause.SATURATED_OUTPUTS, Cause.DUPLICATES, Cause.NO_GAIN)


def remedy_for(cause: str, symptoms: Symptoms) -> Remedy | None:
    settings, xor = symptoms.settings, symptoms.xor
    if cause in (Cause.SOLVED, Cause.LEARNING, Cause.SETTLED, Cause.NOISE):
        return None
    if cause == Cause.OVERFITTING:
        if settings.evolves or settings.l1 or settings.l2 >= HELPFUL_L2:
            return None
        return _advice({"l2": HELPFUL_L2})
    suited = XorSettings.of(suggest({"data": settings.data}, xor.data))
    changes = _shape(cause, symptoms, suited)
    changes |= _constants(symptoms, settings.changed(**changes), suited)
    if not changes and cause in STUCK and settings.restarts and not settings.evolves:
        return None if xor.state["was_solved"][0] else Remedy("A restart will draw fresh weights.")
    if cause in STUCK or (symptoms.has_waited_long and not changes):
        changes |= _more_neurons(symptoms, settings.changed(**changes), suited)
    return _advice(changes) if changes else None


def _shape(cause: str, symptoms: Symptoms, suited: XorSettings) -> dict[str, Any]:
    """A net that cannot bend, or whose neurons pass no blame."""
    settings, changes = symptoms.settings, dict[str, Any]()
    if symptoms.is_straight and cause != Cause.NO_HIDDEN_LAYER and symptoms.xor.task.classes:
        return changes  # a straight cut may be all that these classes need
    if min(settings.hidden, default=0) < 2:
        changes["hidden"] = (max(4, *suited.hidden),) * len(suited.hidden)
    is_deep = len(changes.get("hidden", settings.hidden)) > 1 + symptoms.xor.task.is_gate
    is_dim = settings.activation == "sigmoid" and (is_deep or cause == Cause.VANISHING)
    if settings.activation == "linear" or cause == Cause.DEAD or (is_dim and not settings.evolves):
        changes["activation"] = "tanh"
    return changes


def _constants(symptoms: Symptoms, settings: XorSettings, suited: XorSettings) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if not 0.3 * suited.weight_range < settings.weight_range <= 3:
        changes["weight_range"] = suited.weight_range
    if settings.evolves:
        if not 0.1 < settings.mutation_size / suited.mutation_size < 10:
            changes["mutation_size"] = suited.mutation_size
        return changes
    usual = usual_constant(settings, bool(symptoms.xor.task.classes))
    if not usual / 4 < settings.learning_constant < 8 * usual:
        changes["learning_constant"] = usual
    # Where there are test points, a penalty that guards against overfitting is left alone.
    allowed = max(HELPFUL_L2, suited.l2) if "test_error" in symptoms.measures else 0.0002
    if settings.l1 + settings.l2 > allowed:
        changes |= {name: 0.0 for name in ("l1", "l2") if getattr(settings, name)}
    return changes


def _more_neurons(symptoms: Symptoms, settings: XorSettings, suited: XorSettings) -> dict[str, Any]:
    """Only for a net that is smaller than one that is known to do well."""
    enough = 4 if symptoms.xor.task.is_gate else max(suited.hidden)
    if min(settings.hidden, default=0) >= enough:
        return {}
    layers = max(len(settings.hidden), len(suited.hidden))
    return {"hidden": (min(MOST_NEURONS, enough),) * layers}


def _advice(changes: dict[str, Any]) -> Remedy:
    """The words are made from the changes, so that the two cannot disagree."""
    *others, last = dict.fromkeys(_in_words(name, value) for name, value in changes.items())
    listed = f"{', '.join(others)} and {last}" if others else last
    return Remedy(f"Start again with {listed}.", changes, afresh=True)


def _in_words(name: str, value: Any) -> str:
    if name == "hidden":
        layers = f"{len(value)} layers of" if len(value) > 1 else ""
        return f"{layers} {value[0]} neurons" if layers else f"{value[0]} hidden neurons"
    if name == "activation":
        return str(value)
    if name in ("l1", "l2"):
        return f"an L2 penalty of {value:g}" if value else "no penalty"
    return f"{name.replace('_', ' ')} {value:g}"
