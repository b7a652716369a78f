"""Over many seeded settings: the letters' sentences are true, and their advice helps.

`uv run python tests/core/test_letter_sentences.py 600` prints the figures of a larger study.
"""

import re
import sys
from collections import defaultdict

import numpy as np
import pytest
from sklearn.datasets import load_digits

from nn_core import Run
from nn_core.data import Glyphs
from nn_core.experiments.letters import Letters, LettersSettings, noise
from nnsketch.files.glyphs.letters import font, strokes

UCI = load_digits()
DIGITS = Glyphs("digits", tuple(map(str, UCI.target[:300])), np.float32(UCI.images[:300] / 16))
ON_THE_FONT = {
    "letters": ["a-e", "a-e", "0-9", "a-n", "a-z", " a-d"],
    "trainer": ["evolution"] * 3 + ["backprop"],
    "hidden": [0, 3, 10, 10, 20],
    "selection": ["per-bit", "joint"],
    "output_code": ["ascii-bits", "ascii-bits", "one-per-letter"],
    "error_measure": ["wrong-bits", "wrong-bits", "squared", "hinge"],
    "mutation_size": [0.03, 0.3, 0.3, 1],
    "population": [30, 60],
    "test_noise": [0, 0, 5],
}
WITH_A_TEST_SET = {
    "trainer": ["backprop"] * 7 + ["evolution"],
    "messiness": [0, 1, 1],
    "learning_constant": [0.006, 0.006, 0.5],
    "relu_layers": [[2], [32], [32, 16], [32, 16]],
    "batch_size": [32],
    "fall_steps": [250],
    "fall_generations": [20],
    "population": [20],
}


def cases(count, seed):
    random = np.random.default_rng(seed)
    for number in range(count):
        data = {0: strokes(), 1: DIGITS}.get(number % 12, font())
        choices = ON_THE_FONT if data is font() else WITH_A_TEST_SET
        values = {name: some[random.integers(len(some))] for name, some in choices.items()}
        values |= {"seed": int(random.integers(1000))}
        run = Run(Letters, LettersSettings.of(Letters.suggest(values, data) | values), data)
        steps = int(random.integers(80) * (1 if run.settings.evolves else 4))
        yield run.train() if data is not font() and random.random() < 0.8 else run.train(steps)


def assert_true(run):
    """Every number and letter in the sentence, against what `predict` gives."""
    net, sentence = run.experiment, run.diagnose().sentence
    truth = [net.labels[answer] for answer in net.alphabet.answers]
    read = net.predict(net.alphabet.pixels)
    right = sum(map(str.__eq__, truth, map(str, read)))
    claims = {"reads all (\\d+)": [right], "reads (\\d+) of the (\\d+)": [right, len(truth)]}
    claims["right on all (\\d+)"] = [len(truth)]
    claims["until \\w+ (\\d+)"] = [run.settings.settles_at]
    if test := net.alphabet.test:
        readings = net.read(test.pixels)
        share = np.mean(readings == test.answers)
        assert share == run.measures["test_accuracy"]
        claims["reads (\\S+) of (\\S+) test"] = [f"{share:.1%}", f"{len(readings):,}"]
        if slip := re.search(r'read "(.)" as "(.)" \((\d+)', sentence):
            pairs = test.answers * 10 + readings
            counts = np.bincount(pairs[readings != test.answers])
            assert counts[int(slip[1] + slip[2])] == counts.max() == int(slip[3])
    else:
        flips = run.settings.test_noise or 3
        pixels, answers = noise.trial(net, "flips", flips).shown
        assert ((pixels != net.templates[answers]).sum(axis=(1, 2)) == flips).all()
        nearest = (pixels[:, None] != net.templates).sum(axis=(2, 3)).argmin(axis=1)
        shares = [f"{np.mean(found == answers):.1%}" for found in (net.read(pixels), nearest)]
        pattern = r"With (\d+) flipped pixels it reads (\S+) of (\S+) copies.* reads (\S+)\."
        claims[pattern] = [flips, shares[0], f"{len(answers):,}", shares[1]]
    if run.settings.spells_bits:
        codes = np.array([[bit == "1" for bit in f"{ord(label):07b}"] for label in truth])
        wrong = (net.outputs(net.alphabet.pixels) >= 0) != codes
        claims[r"(\d) of the 7 bits"] = [7 - wrong.any(axis=0).sum()]
        if bit := re.search(r'Bit (\d) is wrong for "?(space|.)', sentence):
            assert wrong[truth.index(bit[2].replace("space", " ")), int(bit[1]) - 1]
    elif pair := re.search(r'It reads "?(space|.)"? as "?(space|.)', sentence):
        assert tuple(word.replace("space", " ") for word in pair.groups()) in zip(
            truth, read, strict=True
        )
    found = {pattern: match for pattern in claims if (match := re.search(pattern, sentence))}
    for pattern, match in found.items():
        assert list(match.groups()) == list(map(str, claims[pattern])), sentence
    assert sentence.startswith("Solved") <= (right == len(truth)) and len(sentence) <= 200, sentence
    return bool(found)


def misread(run, steps):
    """The shares misread after more training: of its own letters, and of new ones."""
    run.seek(run.step + max(steps, run.settings.settles_at - run.step))
    net = run.experiment
    trial = noise.trial(net, "flips", noise.usual_amount(net), seed=1)
    return 1 - run.measures["accuracy"], 1 - trial.accuracy


def study(count, seed):
    """For each kind of advice, whether following it beat carrying on for as long."""
    helped, refuted = defaultdict(list), []
    for run in cases(count, seed):
        assert_true(run)
        said = run.diagnose()
        if not (remedy := said.remedy):
            continue
        followed = run.advised(remedy)
        assert followed.data is run.data and followed.experiment.labels == run.experiment.labels
        which = int(run.done or bool(run.experiment.alphabet.test))
        steps = max(300, followed.settings.settles_at)
        better, left_alone = misread(followed, steps)[which], misread(run, steps)[which]
        sooner = better == left_alone == 0 and followed.solved_at < run.solved_at
        helped[re.sub(r"\d+", "N", remedy.words)].append(better < left_alone or sooner)
        if said.mood == "trouble":
            refuted.append(run.solved_at is not None)
    return helped, refuted


def test_the_numbers_in_each_sentence_are_the_nets_own():
    assert np.mean([assert_true(run) for run in cases(60, seed=1)]) > 0.6


@pytest.mark.slow
def test_advice_helps_and_cannot_is_never_refuted():
    helped, refuted = study(200, seed=2)
    assert len(refuted) > 20 and not any(refuted)
    assert all(np.mean(results) >= 0.8 for results in helped.values() if len(results) >= 5), helped


if __name__ == "__main__":
    helped, refuted = study(int(sys.argv[1]), seed=3)
    for words, results in helped.items():
        print(f"{sum(results):3} of {len(results):3}  {words}")
    print(f"{sum(refuted)} of {len(refuted)} runs that were said to be impossible were solved")
