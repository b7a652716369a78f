"""What is happening to a net that reads letters, and what to try, in a sentence."""

from functools import lru_cache

import numpy as np

from nn_core.data.separable import separable
from nn_core.experiments.letters import advice, noise
from nn_core.experiments.letters.alphabet import quoted
from nn_core.experiments.letters.marking import MarkedReader
from nn_core.runs.diagnosis import Cause, Diagnosis, Earlier, Remedy
from nn_core.runs.experiment import Measures

PATIENCE = 15  # generations without a gain that make a plateau; backpropagation gets 10 times more
PROOF_SIZE = 20_000  # the most numbers that a proof of "too narrow" is tried on


def causes(letters: MarkedReader, earlier: Earlier, measures: Measures) -> list[str]:
    settings, error = letters.settings, measures["error"]
    waited = letters.steps - earlier.step >= PATIENCE * (1 if settings.evolves else 10)
    stalled = (error >= earlier.error) & waited & (letters.steps >= settings.settles_at)

    def cause(start: int) -> str:
        if measures["solved"][start]:
            return Cause.SOLVED
        if letters.alphabet.test:
            return Cause.PLATEAU if letters.has_finished else Cause.LEARNING
        if not error[start]:
            return Cause.LEARNING
        if letters.alphabet.twins:
            return Cause.TWINS
        if _blank(letters):
            return Cause.NO_INK
        if _impossible_bit(letters, start):
            return Cause.TOO_NARROW if settings.hidden else Cause.NO_HIDDEN_LAYER
        return Cause.PLATEAU if stalled[start] else Cause.LEARNING

    return [cause(start) for start in range(len(letters.seeds))]


def diagnose(letters: MarkedReader, earlier: Earlier) -> Diagnosis:
    measures = letters.measure()
    settings, cause, remedy = letters.settings, causes(letters, earlier, measures)[0], None
    now = {name: float(values[0]) for name, values in measures.items()}
    match cause:
        case _ if letters.alphabet.test:
            finding, remedy = _on_test_set(letters, cause, now)
        case Cause.SOLVED:
            finding, remedy = _under_noise(letters)
        case Cause.TWINS:
            first, second = map(quoted, letters.alphabet.twins or ())
            finding = f"{first} and {second} have the same grid, so no net can tell them apart."
        case Cause.NO_INK:
            finding = (
                f"The grid of {quoted(_blank(letters))} has no ink, and this net has no bias, so "
                "all its sums are zero whatever the weights."
            )
            remedy = advice.net_a_letter(settings)
        case Cause.TOO_NARROW | Cause.NO_HIDDEN_LAYER:
            problem = f"The fixed hidden layer of {settings.hidden} is too narrow"
            finding = (
                f"{problem if settings.hidden else 'With no hidden layer'}: no weights can get bit "
                f"{_impossible_bit(letters, 0)} right on all {_examples(letters)}."
            )
            remedy = advice.wider(letters)
        case Cause.PLATEAU:
            waited = f"{letters.steps - earlier.step:,} {letters.step_name}s"
            finding = f"On a plateau: no better than {waited} ago. {_a_mistake(letters)}"
            remedy = advice.off_plateau(settings)
        case _:
            finding = _progress(letters, now["accuracy"])
    return Diagnosis.of(cause, finding.strip(), remedy, **now)


def _examples(letters: MarkedReader) -> str:
    count = len(letters.pixels)
    return f"{count:,} {'letters' if count == len(letters.labels) else 'examples'}"


def _doing(letters: MarkedReader) -> str:
    return "Evolving" if letters.settings.evolves else "Learning"


def _progress(letters: MarkedReader, accuracy: float) -> str:
    settings, count = letters.settings, len(letters.pixels)
    about = "about " * (len(letters.watched) < count)
    reads = f"it reads {about}{round(accuracy * count):,} of the {_examples(letters)} rightly"
    if letters.steps < settings.settles_at:
        falling = "mutations shrink" if settings.evolves else "learning constant falls"
        until = f"until {letters.step_name} {settings.settles_at:,}"
        copies = " on spoilt copies" * bool(settings.training_noise or settings.messiness)
        return f"{_doing(letters)}{copies}: {reads}. The {falling} {until}."
    if settings.spells_bits and not about:
        right = np.count_nonzero(~letters.wrong_bits().any(axis=0))
        reads += f", and {right} of the 7 bits {'is' if right == 1 else 'are'} always right"
    return f"{_doing(letters)}: {reads}. {_a_mistake(letters)}"


def _on_test_set(
    letters: MarkedReader, cause: str, now: dict[str, float]
) -> tuple[str, Remedy | None]:
    test, sample = letters.alphabet.test, letters.alphabet.test_sample
    assert test and sample
    some = "a sample of " * (len(sample.answers) < len(test.answers))
    reads = (
        f"it reads {now['test_accuracy']:.1%} of {some}{len(sample.answers):,} test "
        f"example{'s' * (len(sample.answers) > 1)}, kept out of its training"
    )
    if wrong := letters.misread_drawings()[0]:
        yours = f"{wrong} of your {len(letters.alphabet.drawn)} drawings"
        yours = yours if len(letters.alphabet.drawn) > 1 else "your drawing"
        return f"{_doing(letters)}: {reads}. It still misreads {yours}.", None
    if cause == Cause.LEARNING:
        return f"{_doing(letters)}: {reads}.", None
    remedy = advice.for_test_set(letters, now["accuracy"], now["test_accuracy"])
    return f"Finished: {reads}. {'' if remedy else _commonest_slip(letters)}", remedy


def _commonest_slip(letters: MarkedReader) -> str:
    slips = noise.trial(letters, "flips", 0).confusion[:, :-1]
    np.fill_diagonal(slips, 0)
    if slips.max() < 2:
        return ""
    truth, answer = (quoted(letters.labels[k]) for k in divmod(slips.argmax(), len(slips)))
    return f"Its commonest slip is to read {truth} as {answer} ({slips.max():,} times)."


def _under_noise(letters: MarkedReader) -> tuple[str, Remedy | None]:
    kind, amount = letters.settings.noise_kind, noise.usual_amount(letters)
    result = noise.trial(letters, kind, amount)
    finding = (
        f"Solved: it reads all {_examples(letters)}. With {noise.noise_words(kind, amount)} it "
        f"reads {result.accuracy:.1%} of {len(result.readings):,} copies, and picking the nearest "
        f"clean letter reads {result.ceiling:.1%}."
    )
    if kind != "flips":
        return finding, None
    if result.accuracy > result.ceiling and len(letters.pixels) == len(letters.labels):
        finding += " A lead over that is luck of the sample."
    is_frail = result.accuracy < result.ceiling - 0.1 and not letters.settings.training_noise
    return finding, advice.noisy_training(letters.settings) if is_frail else None


def _a_mistake(letters: MarkedReader) -> str:
    truth = letters.alphabet.answers[letters.watched]
    readings = letters.alphabet.decode(letters.sums(letters.clean[0])[0])
    row = np.argmax(readings != truth)
    if readings[row] == truth[row]:
        return ""  # it lies among the glyphs that are not watched
    wrong = letters.wrong_bits()
    bit = wrong.sum(axis=0).argmax()
    if letters.settings.spells_bits:
        row = wrong[:, bit].argmax()
    letter = "one " * (len(letters.pixels) > len(letters.labels)) + quoted(
        letters.labels[truth[row]]
    )
    if letters.settings.spells_bits:
        return f"Bit {bit + 1} is wrong for {letter}."
    return f"It reads {letter} as {quoted(letters.labels[readings[row]])}."


def _blank(letters: MarkedReader) -> str:
    """The label of a glyph that this net misreads for want of any ink, or ""."""
    if not letters.net.biases:
        silence = letters.alphabet.decode(np.zeros(letters.targets.shape[1]))
        for row in letters.alphabet.inkless:
            if letters.alphabet.answers[row] != silence:
                return letters.glyphs.labels[row]
    return ""


def _impossible_bit(letters: MarkedReader, start: int) -> int:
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
