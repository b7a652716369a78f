"""Which letters are learnt, and what the outputs should say for each."""

import re
from dataclasses import replace
from functools import cached_property, lru_cache
from numbers import Real
from typing import NamedTuple

import numpy as np

from nn_core import randomness
from nn_core.data import Array, Glyphs, handwriting
from nn_core.errors import InputError, require_memory
from nn_core.runs.experiment import Edit

PLACE_VALUES = 2 ** np.arange(6, -1, -1)  # of the seven ASCII bits, bit 1 first
Drawing = tuple[str, tuple[float, ...]]  # a label and its pixels
WRITTEN_TESTS = 1000  # copies that handwriting is tested on
SAMPLE, SAMPLE_PIXELS = 1000, 300_000  # the most of a test set that is read at every step


class Examples(NamedTuple):
    pixels: Array  # (examples, height, width)
    answers: Array  # indices into the labels


def quoted(label: str) -> str:
    """A label as it stands in a sentence."""
    short = label if len(label) <= 12 else label[:11] + "…"
    return "space" if label == " " else f'"{short}"'


def is_ascii(label: str) -> bool:
    return len(label) == 1 and label.isascii()


def pick(text: str, data: Glyphs) -> tuple[str, ...]:
    """The distinct labels that `text` asks for, in its order."""
    known = dict.fromkeys(sorted(set(data.labels)) if data.fitted else data.labels)
    if text in ("all", "ascii"):
        wanted = [label for label in known if text == "all" or is_ascii(label)]
    elif "," not in known and ("," in text or max(map(len, known)) > 1):
        items = [item.strip() for item in text.split(",")]
        wanted = [
            label
            for item in items
            for label in (_spell(item) if re.fullmatch(".-.", item) else [item])
        ]
    else:
        wanted = _spell(text)
    if unknown := [label for label in wanted if label not in known]:
        some = ", ".join(map(quoted, list(known)[:6])) + ", …" * (len(known) > 6)
        raise InputError(
            f"{data.name} has no letter {quoted(unknown[0])}: choose among its own ({some}), "
            "or give --letters all."
        )
    if len(set(wanted)) < 2:
        raise InputError(
            f"It takes two letters to tell any apart, and {text!r:.40} picks "
            f"{len(set(wanted))} from {data.name}: give more, such as --letters all."
        )
    return tuple(dict.fromkeys(wanted))


def _spell(text: str) -> list[str]:
    """Write out the ranges in a string.

    >>> "".join(_spell("a-d7x-z-"))
    'abcd7xyz-'
    """
    letters: list[str] = []
    for first, last in re.findall(r"(.)(?:-(.))?", text, re.DOTALL):
        if last and last < first:
            raise InputError(f"The range {first}-{last} runs backwards: write {last}-{first}.")
        letters += map(chr, range(ord(first), ord(last or first) + 1))
    return letters


class Alphabet:
    """The glyphs to train on and to test on, with their right answers.

    `glyphs` holds those to train on, letter by letter; then `drawings` that a person added; and
    then the test set.
    """

    def __init__(
        self, glyphs: Glyphs, labels: tuple[str, ...], spells_bits: bool, drawings: int
    ) -> None:
        self.glyphs, self.labels, self.spells_bits = glyphs, labels, spells_bits
        place = {label: index for index, label in enumerate(labels)}
        answers = np.array([place[label] for label in glyphs.labels])  # indices into labels
        count = len(answers) - glyphs.tested
        self.pixels, self.answers = glyphs.pixels[:count], answers[:count]
        self.drawn = np.arange(count - drawings, count)
        self._given = np.bincount(self.answers[: count - drawings])  # of each letter
        self._firsts = self._given.cumsum() - self._given
        self.paths = np.array([handwriting.trace(strokes) for strokes in glyphs.strokes])
        self.test = Examples(glyphs.pixels[count:], answers[count:]) if glyphs.tested else None
        if glyphs.strokes:  # the same copies whatever the run's seed and messiness
            rows = self.in_turn(np.arange(WRITTEN_TESTS))
            copies = handwriting.write(self.paths[rows], 0, "test handwriting", 0, messiness=1)
            self.test = Examples(copies, self.answers[rows])
        if spells_bits:
            if odd := [label for label in labels if not is_ascii(label)]:
                raise InputError(
                    f"The label {quoted(odd[0])} is not one ASCII character, so seven ASCII bits "
                    "cannot spell it: use --output-code one-per-letter, or --preset robust."
                )
            codes = np.array([ord(label) for label in labels])
            self._label_of_code = np.full(128, -1)
            self._label_of_code[codes] = np.arange(len(labels))
            switched_on = codes[:, None] & PLACE_VALUES > 0
        else:
            require_memory(16 * len(labels) * len(self.answers), "pick fewer with --letters")
            switched_on = np.eye(len(labels), dtype=bool)
        self.targets = np.where(switched_on, np.float32(1), np.float32(-1))  # (labels, outputs)
        # A fixed shuffle, so that any stretch of it is a fair sample of a sorted file.
        self.shuffled = _shuffle("order", count)

    def in_turn(self, turns: Array) -> Array:
        """The row whose turn each of these is. Letters with many forms get no more turns."""
        if not len(self.paths):
            return self.shuffled[turns % len(self.answers)]
        rounds, letters = np.divmod(turns, len(self.labels))
        return self._firsts[letters] + rounds % self._given[letters]

    @cached_property
    def test_sample(self) -> Examples | None:
        most = min(SAMPLE, SAMPLE_PIXELS // self.pixels[0].size)
        return self.test and Examples(self.test.pixels[:most], self.test.answers[:most])

    def sample(self, most: int) -> Array:
        """The rows of at most `most` glyphs, always the same ones."""
        return np.sort(self.shuffled[:most])

    def decode(self, sums: Array) -> Array:
        """(..., outputs) sums give (...) indices into `labels`, or -1 for no known letter."""
        if self.spells_bits:
            return self._label_of_code[(sums >= 0) @ PLACE_VALUES]
        return sums.argmax(axis=-1)

    @cached_property
    def specimens(self) -> Array:
        """The first picture of each label: (labels, height, width)."""
        return self.pixels[self._firsts]

    @cached_property
    def templates(self) -> Array:
        """The mean of each label's pictures, drawings aside: (labels, height, width)."""
        totals = np.add.reduceat(self.pixels[: self._given.sum()], self._firsts)
        return totals / self._given[:, None, None].astype(np.float32)

    @cached_property
    def average(self) -> Array:
        """The mean of those, as a row of pixels."""
        return self.templates.mean(axis=0).ravel()

    @cached_property
    def inkless(self) -> Array:
        """The rows of glyphs that are all paper."""
        return np.flatnonzero(~self.pixels.any(axis=(1, 2)))

    @cached_property
    def twins(self) -> tuple[str, str] | None:
        """Two labels that share a grid, if any do."""
        seen: dict[int, str] = {}
        for label, picture in zip(self.glyphs.labels, self.pixels, strict=False):
            if (other := seen.setdefault(hash(picture.tobytes()), label)) != label:
                return other, label
        return None


def make_alphabet(
    data: Glyphs, letters: str, spells_bits: bool, test_share: float, data_edits: tuple[Edit, ...]
) -> Alphabet:
    """The chosen glyphs of `data`, and the examples that a person added."""
    labels = pick(letters, data)
    drawings = tuple(_drawing(edit, labels, data.pixels[0].size) for edit in data_edits)
    return _alphabet(data, labels, spells_bits, test_share, drawings)


@lru_cache(maxsize=2)
def _alphabet(
    data: Glyphs,
    labels: tuple[str, ...],
    spells_bits: bool,
    test_share: float,
    drawings: tuple[Drawing, ...],
) -> Alphabet:
    names, untested = np.array(data.labels, object), len(data.labels) - data.tested
    training, test = [], []
    for label in labels:
        rows = np.flatnonzero(names == label)
        held = rows[rows >= untested]
        if not data.tested and not data.is_font:
            held = rows[_shuffle("test set", len(rows))[: int(test_share * len(rows) + 1e-9)]]
        if len(held) == len(rows):
            raise InputError(f"{quoted(label)} is only in the test set: add some to train on.")
        training += np.setdiff1d(rows, held).tolist()
        test += held.tolist()
    test = [test[turn] for turn in _shuffle("test order", len(test))]
    drawn = np.reshape([pixels for _, pixels in drawings], (-1, *data.pixels.shape[1:]))
    glyphs = replace(
        data,
        labels=(*names[training], *(label for label, _ in drawings), *names[test]),
        pixels=np.concatenate([data.pixels[training], drawn, data.pixels[test]], dtype=np.float32),
        tested=len(test),
        strokes=tuple(data.strokes[row] for row in training) if data.strokes else (),
    )
    return Alphabet(glyphs, labels, spells_bits, len(drawings))


def _shuffle(purpose: str, count: int) -> Array:
    return randomness.bits(np.zeros(1), purpose, 0, count)[0].argsort()


def _drawing(edit: Edit, labels: tuple[str, ...], area: int) -> Drawing:
    match edit.name, edit.value:
        case "add", [label, *pixels] if label in labels and len(pixels) == area:
            if all(isinstance(pixel, Real) and 0 <= float(pixel) <= 1 for pixel in pixels):
                return label, tuple(pixels)
    raise InputError(
        "An example can only be added, as one of the letters being learnt and then "
        f"{area} pixels from 0 to 1: draw it again."
    )
