"""What is happening to a run of evolution, and what to try, in a sentence."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from nn_core import evolution
from nn_core.data import Array
from nn_core.data.separable import separable
from nn_core.experiments.letters import noise
from nn_core.experiments.letters.alphabet import quoted
from nn_core.runs.experiment import Diagnosis, Earlier

if TYPE_CHECKING:
    from nn_core.experiments.letters.experiment import Letters

PATIENCE = 15  # generations without a gain that make a plateau
PROOF_SIZE = 20_000  # the most numbers that a proof of "too narrow" is tried on


def causes(letters: "Letters", earlier: Earlier) -> list[str]:
    measures = letters.measure()
    stalled = _stalled(letters, earlier, measures["error"])

    def cause(start: int) -> str:
        if not measures["error"][start]:
            return "solved" if measures["solved"][start] else "learning"
        if letters.alphabet.twins:
            return "two letters look the same"
        if _blank(letters):
            return "a letter has no ink"
        if _impossible_bit(letters, start):
            return "hidden layer too narrow" if letters.settings.hidden else "needs a hidden layer"
        return "on a plateau" if stalled[start] else "learning"

    return [cause(start) for start in range(len(letters.seeds))]


def diagnose(letters: "Letters", earlier: Earlier) -> Diagnosis:
    settings, measures = letters.settings, letters.measure()
    if measures["solved"][0]:
        return Diagnosis("solved", _under_noise(letters))
    if twins := letters.alphabet.twins:
        return Diagnosis(
            "trouble",
            f"{quoted(twins[0])} and {quoted(twins[1])} have the same grid, so no net can tell "
            "them apart. Redraw one, or leave it out of the letters.",
        )
    if letters.steps < settings.settles_at:
        return Diagnosis(
            "learning",
            f"Evolving on noisy copies: {measures['accuracy'][0]:.0%} of the clean letters are "
            f"read rightly. Mutations are down to {letters.current_mutation_size:.2g}, and go on "
            f"shrinking until generation {settings.settles_at:,}.",
        )
    if blank := _blank(letters):
        return Diagnosis(
            "trouble",
            f"The grid of {quoted(blank)} has no ink, and this net has no bias, so all its sums "
            "are zero whatever the weights. Set hidden units to 0, or try preset robust (P).",
        )
    if bit := _impossible_bit(letters, 0):
        problem, remedy = "With no hidden layer", "Add hidden units"
        if settings.hidden:
            problem = f"The fixed hidden layer of {settings.hidden} is too narrow"
            remedy = "Add hidden units, let the layer evolve"
        return Diagnosis(
            "trouble",
            f"{problem}: no weights can get bit {bit} right on all {len(letters.labels)} letters. "
            f"{remedy}, or try preset robust (P).",
        )
    if _stalled(letters, earlier, measures["error"])[0]:
        return Diagnosis(
            "trouble",
            f"On a plateau: no gain in {letters.steps - earlier.step:,} generations. "
            f"{_a_mistake(letters)} {_way_off_plateau(letters)}",
        )
    progress = f"{measures['accuracy'][0]:.0%} of the letters are read rightly"
    if settings.spells_bits:
        right = np.count_nonzero(~_wrong_bits(letters).any(axis=0))
        parts = "bits" if settings.selection == "joint" else "bit nets"
        progress = f"{right} of 7 {parts} {'is' if right == 1 else 'are'} right on every letter"
    return Diagnosis("learning", f"Evolving: {progress}. {_a_mistake(letters)}".strip())


def _stalled(letters: "Letters", earlier: Earlier, error: Array) -> Array:
    waited = letters.steps - earlier.step >= PATIENCE
    return (error >= earlier.error) & waited & (letters.steps >= letters.settings.settles_at)


def _wrong_bits(letters: "Letters") -> Array:
    shown, targets = letters.clean
    return evolution.wrong_bits(letters.sums(shown)[0], targets)  # (watched glyphs, bits)


def _a_mistake(letters: "Letters") -> str:
    truth = letters.alphabet.answers[letters.watched]
    readings = letters.alphabet.decode(letters.sums(letters.clean[0])[0])
    row = np.argmax(readings != truth)
    if readings[row] == truth[row]:
        return ""  # it lies among the glyphs that are not watched
    letter = quoted(letters.labels[truth[row]])
    if letters.settings.spells_bits:
        return f"Bit {_wrong_bits(letters)[row].argmax() + 1} still misreads {letter}."
    return f"It still reads {letter} as {quoted(letters.labels[readings[row]])}."


def _way_off_plateau(letters: "Letters") -> str:
    settings = letters.settings
    if settings.error_measure == "wrong-bits":
        other = "per-bit selection" if settings.selection == "joint" else "larger mutations"
        return (
            f"Counting wrong bits gives no credit for coming closer: try hinge error, or {other}."
        )
    if settings.selection == "joint":
        return "A clone that mends one output spoils another: try per-bit selection."
    if settings.training_noise:
        return "Try less training noise, or smaller mutations."
    return "Try another mutation size, or more hidden units."


def _blank(letters: "Letters") -> str:
    """The label of a glyph that this net misreads for want of any ink, or ""."""
    if letters.settings.hidden:
        silence = letters.alphabet.decode(np.zeros(letters.targets.shape[1]))
        for row in letters.alphabet.inkless:
            if letters.alphabet.answers[row] != silence:
                return letters.glyphs.labels[row]
    return ""


def _impossible_bit(letters: "Letters", start: int) -> int:
    """The first bit, from 1, that provably no output weights get right. 0 if there is none."""
    shown, targets = letters.clean
    settings = letters.settings
    if not settings.spells_bits or settings.hidden_evolves or shown[start].size > PROOF_SIZE:
        return 0
    return _prove(shown[start].tobytes(), targets.tobytes(), len(targets))


@lru_cache(maxsize=512)
def _prove(shown: bytes, targets: bytes, glyphs: int) -> int:
    """Arrays come as bytes, so that a proof is remembered for as long as they stay the same."""
    inputs, answers = (
        np.frombuffer(raw, np.float32).reshape(glyphs, -1) for raw in (shown, targets)
    )
    proofs = (separable(inputs, column) for column in answers.T)
    return next((bit for bit, proof in enumerate(proofs, 1) if proof is False), 0)


def _under_noise(letters: "Letters") -> str:
    result = noise.trial(letters, "flips", 3, seed=0, samples=2000)
    advice = "Raise the test noise to try it."
    if result.accuracy < result.ceiling - 0.03 and not letters.settings.training_noise:
        advice = "Preset robust (P) does better."
    return (
        f"Solved: all {len(letters.labels):,} clean letters are read rightly. With 3 pixels "
        f"flipped it reads about {result.accuracy:.1%}, where the nearest clean letter gives "
        f"{result.ceiling:.1%}. {advice}"
    )
