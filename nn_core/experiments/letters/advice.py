"""What to change when a net reads badly. A test measures how often each of these helps."""

from nn_core.experiments.letters.reader import Reader
from nn_core.experiments.letters.settings import DEEP_NET, NET_A_LETTER, LettersSettings
from nn_core.runs.diagnosis import Remedy

STEADY = {"optimiser": "adam", "fall_steps": 500}  # for a net that backpropagation trains


def net_a_letter(
    settings: LettersSettings, words: str = "Give each letter an output, with a bias."
) -> Remedy:
    if settings.evolves:
        return Remedy(words, NET_A_LETTER | {"selection": "per-bit"})
    changes = {"output_code": "one-per-letter", "hidden": 0, "learning_constant": 0.02}
    return Remedy(words, changes | STEADY)


def noisy_training(settings: LettersSettings) -> Remedy:
    changes = net_a_letter(settings).changes
    return Remedy(
        "Give each letter an output, and train on noisy copies.",
        {**changes, "training_noise": 0.12},
    )


def wider(letters: Reader) -> Remedy:
    units = min(512, max(10, 2 * letters.settings.hidden, 3 * len(letters.pixels) // 2))
    if not letters.settings.evolves:
        return Remedy(f"Try {units} hidden units.", {"hidden": units})
    changes = {"hidden": units, "error_measure": "hinge", "mutation_size": 0.1}
    return Remedy(f"Try {units} hidden units, with hinge error and small mutations.", changes)


def off_plateau(settings: LettersSettings) -> Remedy | None:
    if settings.evolves and settings.error_measure == "wrong-bits":
        words = "Counting wrong bits gives no credit for coming closer: try hinge error."
        return Remedy(words, {"error_measure": "hinge"})
    if settings.evolves and settings.selection == "joint":
        words = "A clone that mends one output may spoil another: try per-bit selection."
        return Remedy(words, {"selection": "per-bit"})
    if settings.spells_bits or settings.tanh_units:
        return net_a_letter(settings, "Give each letter an output, straight on the pixels.")
    return None


def for_test_set(letters: Reader, accuracy: float, test_accuracy: float) -> Remedy | None:
    settings = letters.settings
    if test_accuracy > 0.9:
        return None
    if accuracy > test_accuracy + 0.08 and settings.messiness < 0.5 and not settings.training_noise:
        words = "It knows its own examples far better: start again on messier copies."
        return Remedy(words, {"messiness": 1.0}, afresh=True)
    if settings.is_deep and settings.learning_constant >= 0.05:
        words = "Large steps can kill ReLU neurons: start again with a smaller learning constant."
        return Remedy(words, {"learning_constant": DEEP_NET["learning_constant"]}, afresh=True)
    if not settings.is_deep or min(settings.relu_layers) < 16:
        changes = {"trainer": "backprop", "output_code": "one-per-letter"}
        steps = {"fall_steps": max(500, settings.fall_steps)}
        words = "Try backpropagation through two wide layers."
        return Remedy(words, changes | DEEP_NET | STEADY | steps)
    return None
