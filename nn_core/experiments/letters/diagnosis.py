"""What is happening to a net that reads letters, and what to try, in a sentence."""

from functools import lru_cache

import numpy as np

from nn_core import losses
from nn_core.data import Array
from nn_core.data.separable import separable
from nn_core.experiments.letters import noise
from nn_core.experiments.letters.alphabet import quoted
from nn_core.experiments.letters.reader import Reader
from nn_core.runs.diagnosis import Cause, Diagnosis, Earlier, Remedy

ROBUST = {
    "output_code": "one-per-letter",
    "hidden": 0,
    "error_measure": "logistic",
    "training_noise": 0.12,
    "mutation_size": 0.1,
    "fall_generations": 300,
}
PATIENCE = 15  # generations without a gain that make a plateau
PROOF_SIZE = 20_000  # the most numbers that a proof of "too narrow" is tried on


def causes(letters: Reader, earlier: Earlier) -> list[str]:
    measures = letters.measure()
    stalled = _stalled(letters, earlier, measures["error"])

    def cause(start: int) -> str:
        if not measures["error"][start]:
            return Cause.SOLVED if measures["solved"][start] else Cause.LEARNING
        if letters.alphabet.twins:
            return Cause.TWINS
        if _blank(letters):
            return Cause.NO_INK
        if _impossible_bit(letters, start):
            return Cause.TOO_NARROW if letters.settings.hidden else Cause.NO_HIDDEN_LAYER
        if stalled[start]:
            return Cause.NO_GAIN if letters.settings.evolves else Cause.PLATEAU
        return Cause.LEARNING

    return [cause(start) for start in range(len(letters.seeds))]


def diagnose(letters: Reader, earlier: Earlier) -> Diagnosis:
    settings, cause, remedy = letters.settings, causes(letters, earlier)[0], None
    now = {name: float(values[0]) for name, values in letters.measure().items()}
    match cause:
        case Cause.SOLVED:
            finding, remedy = _under_noise(letters)
        case Cause.TWINS:
            first, second = map(quoted, letters.alphabet.twins or ())
            finding = f"{first} and {second} have the same grid, so no net can tell them apart."
            remedy = Remedy("Redraw one, or leave it out of the letters.")
        case Cause.NO_INK:
            finding = (
                f"The grid of {quoted(_blank(letters))} has no ink, and this net has no bias, so "
                "all its sums are zero whatever the weights."
            )
            remedy = Remedy("Set hidden units to 0.", {"hidden": 0})
        case Cause.TOO_NARROW | Cause.NO_HIDDEN_LAYER:
            problem = f"The fixed hidden layer of {settings.hidden} is too narrow"
            finding = (
                f"{problem if settings.hidden else 'With no hidden layer'}: no weights can get bit "
                f"{_impossible_bit(letters, 0)} right on all {len(letters.labels)} letters."
            )
            wider = min(512, max(2 * settings.hidden, 3 * len(letters.labels) // 2))
            remedy = Remedy("Add hidden units.", {"hidden": wider})
        case Cause.NO_GAIN | Cause.PLATEAU:
            waited = f"{letters.steps - earlier.step:,} {letters.step_name}s"
            finding = f"On a plateau: no gain in {waited}. {_a_mistake(letters)}"
            remedy = _way_off_plateau(letters) if settings.evolves else None
        case _:
            finding = _progress(letters, now["accuracy"])
    return Diagnosis.of(cause, finding.strip(), remedy, **now)


def _progress(letters: Reader, accuracy: float) -> str:
    settings = letters.settings
    if letters.steps < settings.settles_at:
        return (
            f"Evolving on noisy copies: {accuracy:.0%} of the clean letters are read rightly. "
            f"Mutations are down to {settings.mutation_size_at(letters.steps):.2g}, and go on "
            f"shrinking until generation {settings.settles_at:,}."
        )
    progress = f"{accuracy:.0%} of the letters are read rightly"
    if settings.spells_bits:
        right = np.count_nonzero(~_wrong_bits(letters).any(axis=0))
        parts = "bits" if letters.populations == 1 else "bit nets"
        progress = f"{right} of 7 {parts} {'is' if right == 1 else 'are'} right on every letter"
    return f"{'Evolving' if settings.evolves else 'Learning'}: {progress}. {_a_mistake(letters)}"


def _stalled(letters: Reader, earlier: Earlier, error: Array) -> Array:
    waited = letters.steps - earlier.step >= PATIENCE
    return (error >= earlier.error) & waited & (letters.steps >= letters.settings.settles_at)


def _wrong_bits(letters: Reader) -> Array:
    shown, targets = letters.clean
    return losses.wrong_bits(letters.sums(shown)[0], targets)  # (watched glyphs, bits)


def _a_mistake(letters: Reader) -> str:
    truth = letters.alphabet.answers[letters.watched]
    readings = letters.alphabet.decode(letters.sums(letters.clean[0])[0])
    row = np.argmax(readings != truth)
    if readings[row] == truth[row]:
        return ""  # it lies among the glyphs that are not watched
    letter = quoted(letters.labels[truth[row]])
    if letters.settings.spells_bits:
        return f"Bit {_wrong_bits(letters)[row].argmax() + 1} still misreads {letter}."
    return f"It still reads {letter} as {quoted(letters.labels[readings[row]])}."


def _way_off_plateau(letters: Reader) -> Remedy:
    settings = letters.settings
    if settings.error_measure == "wrong-bits":
        words = "Counting wrong bits gives no credit for coming closer: try hinge error."
        return Remedy(words, {"error_measure": "hinge"})
    if settings.selection == "joint":
        words = "A clone that mends one output spoils another: try per-bit selection."
        return Remedy(words, {"selection": "per-bit"})
    if settings.training_noise:
        return Remedy("Try less training noise, or smaller mutations.")
    return Remedy("Try another mutation size, or more hidden units.")


def _blank(letters: Reader) -> str:
    """The label of a glyph that this net misreads for want of any ink, or ""."""
    if letters.settings.hidden:
        silence = letters.alphabet.decode(np.zeros(letters.targets.shape[1]))
        for row in letters.alphabet.inkless:
            if letters.alphabet.answers[row] != silence:
                return letters.glyphs.labels[row]
    return ""


def _impossible_bit(letters: Reader, start: int) -> int:
    """The first bit, from 1, that provably no output weights get right. 0 if there is none."""
    shown, targets = letters.clean
    settings = letters.settings
    if not settings.spells_bits or settings.hidden_learns or shown[start].size > PROOF_SIZE:
        return 0
    inputs = np.pad(shown[start], [(0, 0), (0, int(letters.net.biases))], constant_values=1)
    return _prove(inputs.tobytes(), targets.tobytes(), len(targets))


@lru_cache(maxsize=512)
def _prove(shown: bytes, targets: bytes, glyphs: int) -> int:
    """Arrays come as bytes, so that a proof is remembered for as long as they stay the same."""
    inputs, answers = (
        np.frombuffer(raw, np.float32).reshape(glyphs, -1) for raw in (shown, targets)
    )
    proofs = (separable(inputs, column) for column in answers.T)
    return next((bit for bit, proof in enumerate(proofs, 1) if proof is False), 0)


def _under_noise(letters: Reader) -> tuple[str, Remedy]:
    result = noise.trial(letters, "flips", 3, seed=0, samples=2000)
    remedy = Remedy("Raise the test noise to try it.")
    if result.accuracy < result.ceiling - 0.03 and not letters.settings.training_noise:
        remedy = Remedy("A net a letter, trained on noisy copies, does better.", ROBUST)
    finding = (
        f"Solved: all {len(letters.labels):,} clean letters are read rightly. With 3 pixels "
        f"flipped it reads about {result.accuracy:.1%}, where the nearest clean letter gives "
        f"{result.ceiling:.1%}."
    )
    return finding, remedy
