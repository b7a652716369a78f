"""The stroke font, test sets, and the defaults for a person's own letters."""

import string

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from sklearn.datasets import load_digits

from nn_core import Run
from nn_core.data import Glyphs, handwriting
from nn_core.experiments.letters import Letters, LettersSettings, noise
from nn_core.runs.experiment import Edit
from nnsketch import load, save, start
from nnsketch.files import exports
from nnsketch.files.glyphs.letters import font, strokes

UCI = load_digits()
DIGITS = Glyphs("digits", tuple(UCI.target.astype(str).tolist()), np.float32(UCI.images / 16))


def run_of(data, **values):
    return Run(Letters, LettersSettings.of(Letters.suggest(values, data) | values), data)


@pytest.fixture(scope="module")
def trained():
    """So short a run reads every printed digit with most seeds, and this is one of them."""
    return run_of(strokes(), fall_steps=400, seed=2).train()


def printed(text):
    """Pillow's own typeface, each character at another size and place."""
    pages = [Image.new("L", (120, 100)) for _ in text]
    for at, (page, character) in enumerate(zip(pages, text, strict=True)):
        face = ImageFont.load_default(24 + 5 * at)
        ImageDraw.Draw(page).text((70 - 7 * at, 2 * at), character, 255, face)
    return np.array(pages, np.float32) / 255


def test_the_font_has_several_forms_of_every_character():
    labels, counts = np.unique(strokes().labels, return_counts=True)
    assert "".join(labels) == string.digits + string.ascii_uppercase + string.ascii_lowercase
    assert counts.min() >= 2


def test_a_stroke_is_inked_where_it_runs_and_a_lifted_pen_leaves_none():
    [grid] = handwriting.write(handwriting.trace("00 09 / 90 99")[None], 0, "", 0, messiness=0)
    assert grid[4:12, [4, 11]].min() > 0.5 and grid[:, 7:9].max() < 0.05


@pytest.mark.parametrize("copy", [handwriting.write, handwriting.jostle])
def test_a_copy_depends_on_its_number_and_messiness_spoils_more(copy):
    seven = strokes().labels.index("7")
    model = handwriting.trace(strokes().strokes[seven])
    models = np.array([model if copy is handwriting.write else strokes().pixels[seven]] * 40)
    np.testing.assert_allclose(
        copy(models, 1, "", 0, 1)[9], copy(models, 1, "", 9, 1)[0], atol=1e-5
    )
    harm = [abs(copy(models, 1, "", 0, m) - strokes().pixels[seven]).mean() for m in (0, 0.4, 1.5)]
    assert harm[0] < 1e-5 < harm[1] < harm[2]


def test_handwriting_reads_digits_of_other_kinds(trained):
    assert trained.done and trained.result()["test_accuracy"] > 0.9
    assert trained.experiment.predict(printed(string.digits)) == list(string.digits)
    large = np.kron(DIGITS.pixels, np.ones((4, 3), np.float32))
    assert np.mean(trained.experiment.predict(large) == np.array(DIGITS.labels)) > 0.75


def test_the_exported_script_fits_pictures_itself(trained):
    scope = {"__name__": "exported"}
    exec(exports.script_text(trained), scope)
    assert scope["predict"](printed(string.digits)) == list(string.digits)


def test_a_saved_run_is_small_rewinds_and_checks(trained, nnsketch):
    assert save(trained, "run.json").stat().st_size < 10_000_000
    assert nnsketch("check run.json").code == 0
    opened, fresh = load("run.json"), run_of(strokes(), fall_steps=400, seed=2).train(30)
    opened.seek(30)
    np.testing.assert_array_equal(opened.state["weights"], fresh.state["weights"])


def test_one_drawing_mends_a_misreading_and_spoils_little(trained):
    run, drawing = trained.copy(), strokes().pixels[strokes().labels.index("x")]
    before = run.measures["test_accuracy"]
    assert run.experiment.predict(drawing[None]) != ["6"]
    run.edit(Edit(0, "data", "add", ("6", *drawing.ravel().tolist())))
    assert not run.done and "misreads your drawing" in run.diagnose().sentence
    assert run.train(120).experiment.predict(drawing[None]) == ["6"]
    assert run.done and run.measures["test_accuracy"] > before - 0.02


def test_votes_are_inputs_times_the_slope_of_the_lead(trained):
    net, grid = trained.experiment, strokes().pixels[20]
    thought, nudges = net.think(grid), 1e-3 * np.eye(256, dtype=np.float32).reshape(-1, 16, 16)
    rises = (net.outputs(grid + nudges) - net.outputs(grid - nudges)) / 2e-3
    slopes = rises[:, thought.answer] - rises[:, thought.rival]
    inputs = grid.ravel() - net.templates.mean(axis=0).ravel()
    np.testing.assert_allclose(thought.votes.ravel(), inputs * slopes, atol=0.02)


def test_evolution_learns_handwriting_too():
    run = run_of(strokes(), trainer="evolution", letters="a-c", fall_generations=60).train()
    assert run.result()["test_accuracy"] > 0.85


def test_a_fifth_of_each_letter_is_never_trained_on():
    run = run_of(DIGITS).train()
    alphabet = run.experiment.alphabet
    assert np.bincount(alphabet.test.answers).tolist() == (np.bincount(UCI.target) // 5).tolist()
    assert not {g.tobytes() for g in alphabet.test.pixels} & {g.tobytes() for g in alphabet.pixels}
    right = run.experiment.read(alphabet.test.pixels) == alphabet.test.answers
    assert run.result()["test_accuracy"] == pytest.approx(right.mean()) and right.mean() > 0.97
    assert sorted(exports.examples(run).labels) == sorted(DIGITS.labels)


def test_a_files_own_test_set_is_the_one_used():
    data = Glyphs("split", tuple("abba"), font().pixels[[65, 66, 66, 66]], tested=2)
    assert run_of(data).train().result()["test_accuracy"] == 0.5


def test_typed_letters_are_read_through_noise_by_default():
    own = Glyphs("own", font().labels[33:54], font().pixels[33:54])
    result = noise.trial(run_of(own).train().experiment, "flips", 3)
    assert result.accuracy > result.ceiling - 0.02


def test_constants_of_evolution_choose_it():
    assert [run_of(DIGITS, **values).settings.trainer for values in ({}, {"population": 9})] == [
        "backprop",
        "evolution",
    ]


def test_too_neat_fails_on_messy_digits_as_it_says():
    run = start("letters", "too-neat").train()
    assert run.result()["accuracy"] == 1 and 0.6 < run.result()["test_accuracy"] < 0.72
    assert run.diagnose().remedy.changes == {"messiness": 1}
