import itertools
import tomllib
from importlib.resources import files
from time import perf_counter

import numpy as np
import pytest
from sklearn.datasets import load_digits

from nn_core.data import Glyphs
from nn_core.errors import InputError
from nn_core.experiments.letters import Letters, LettersSettings, noise
from nn_core.experiments.letters.alphabet import pick
from nn_core.runs.experiment import Edit
from nn_core.runs.run import Run
from nn_core.runs.starts import Starts
from nn_core.trainers import net_experiment
from nnsketch.files.glyphs.letters import font
from nnsketch.views.letters.portraits import develop

FONT = font()
WORDS = Glyphs("pets", ("cat", "d'g\"", "ёж"), FONT.pixels[65:68])
NETS = [{"hidden": 0}, {"hidden": 6}, {"hidden": 6, "hidden_layer": "evolves"}]
GENTLE = {"error_measure": "logistic", "training_noise": 0.1, "fall_generations": 4}
MIXES = [
    {"population": 15, "selection": selection, "output_code": code} | net | training
    for selection, code, net, training in itertools.product(
        ["per-bit", "joint"],
        ["ascii-bits", "one-per-letter"],
        NETS,
        [{}, GENTLE, {"trainer": "backprop"}],
    )
]
MIXES.append({"trainer": "backprop", "relu_layers": [9, 8], "messiness": 1, "fall_steps": 4})


def run_of(data=FONT, **values):
    return Run(Letters, LettersSettings.of(values), data)


def portraits(net):
    return develop(net.layers[0][0].T.reshape(net.templates.shape), net.templates)


def preset(name):
    text = (files("nnsketch_assets") / "presets" / f"{name}.toml").read_text("utf-8")
    return tomllib.loads(text)["settings"]


def test_per_bit_beats_joint_as_the_race_preset_says():
    def share(**values):
        settings = LettersSettings.of(preset("one-net-or-seven") | values)
        return Starts(Letters, 300, settings, FONT).train(25).result()["solved_share"]

    assert 0.85 <= share() <= 0.96
    assert share(selection="joint") < 0.4
    assert share(trainer="backprop") > 0.5


@pytest.mark.parametrize("selection", ["per-bit", "joint"])
def test_the_best_error_never_rises(selection):
    for seed in range(10):
        _, errors = run_of(seed=seed, selection=selection).train(60).history.curve("error")
        assert (np.diff(errors) <= 0).all()


def test_the_default_run_takes_a_few_generations_and_admits_its_weakness():
    run = run_of().train()
    assert 5 <= run.solved_at <= 7
    assert run.experiment.predict(run.experiment.templates) == list("abcde")
    assert noise.trial(run.experiment, "flips", 3, seed=1).accuracy < 0.7
    assert "noisy copies" in run.diagnose().sentence


def test_the_alphabet_preset_learns_a_to_z():
    starts = Starts(Letters, 100, LettersSettings.of(preset("alphabet")), FONT)
    starts.seek(200, until_solved=True)
    assert starts.result()["solved_share"] >= 0.95
    early = run_of(**preset("alphabet")).train(5).experiment
    wrong = (np.sign(early.outputs(early.templates)) != early.targets).sum(axis=0)
    assert wrong[:2].sum() == 0 < wrong[2:].min()


@pytest.mark.slow
@pytest.mark.parametrize(("letters", "gap"), [("a-e", 0.01), ("a-z", 0.01), ("ascii", 0.015)])
def test_the_robust_preset_nears_the_ceiling(letters, gap):
    run = run_of(**preset("robust") | {"letters": letters})
    net = run.experiment
    static = portraits(net)
    assert run.train().solved_at == run.settings.fall_generations
    assert net.predict(net.templates) == list(net.labels)
    for flips, allowed in [(3, gap), (5, 0.02)]:
        trials = [noise.trial(net, "flips", flips, seed, 2000)[:2] for seed in range(10)]
        accuracy, ceiling = np.mean(trials, axis=0)
        assert accuracy >= ceiling - allowed
    # Each first champion is already the best of 100, so it agrees on more than half.
    assert np.mean((static > 0.5) == net.templates) < 0.75
    assert np.mean((portraits(net) > 0.5) == net.templates) > 0.93


def test_the_robust_preset_reads_unseen_digits():
    digits = load_digits()
    pixels, labels = (digits.images / 16).astype(np.float32), digits.target.astype(str)
    data = Glyphs("digits", tuple(labels[:1200].tolist()), pixels[:1200])
    run = run_of(data, **preset("robust") | {"letters": "all"}).train(300)
    assert np.mean(run.experiment.predict(pixels[1200:]) == labels[1200:]) >= 0.88
    right = run.experiment.predict(pixels[:1200]) == labels[:1200]
    assert run.result()["accuracy"] == pytest.approx(right.mean())


@pytest.mark.parametrize("values", MIXES)
def test_each_start_of_a_stack_is_its_solo_run(values):
    stack = Letters(LettersSettings.of(values), FONT, np.array([7, 8, 9]))
    for _ in range(6):
        stack.step()
        stack.steps += 1
    solo = run_of(seed=8, **values).train(6)
    assert np.array_equal(stack.state["weights"][1], solo.state["weights"][0])


@pytest.mark.parametrize("values", MIXES)
def test_views_and_exports_agree_with_the_net(values):
    run = run_of(**values).train(5)
    net, before = run.experiment, run.snapshot()
    grids = noise.corrupt(np.tile(net.templates, (20, 1, 1)), "gaussian", 2, seed=1)
    scope = {"np": np}
    exec(net.script(), scope)
    assert scope["predict"](grids) == net.predict(grids)
    thought = net.think(grids[0])  # its last hidden layer leads to the sums that were read
    sums = thought.signals[-2] @ net.layers[-1][0] + net.layers[-1][1]
    np.testing.assert_allclose(sums, thought.sums, atol=1e-4)
    assert len(run.diagnose().sentence) <= 200
    if net.settings.evolves:
        upcoming = net.upcoming()
        assert np.array_equal(run.state["weights"], before["weights"])
        assert np.array_equal(run.train(1).state["weights"], upcoming.weights)


def test_breeding_in_pieces_and_ahead_changes_nothing(monkeypatch):
    whole = run_of().train(8)
    monkeypatch.setattr(net_experiment, "PIECE", 1000)
    monkeypatch.setattr(net_experiment, "SLOW", 0)
    cut = run_of()
    cut.seek(8, deadline=perf_counter() + 100)
    assert np.array_equal(cut.state["weights"], whole.state["weights"])


def test_rewinding_and_test_noise_leave_training_alone():
    run = run_of(**GENTLE).train(5)
    run.change(test_noise=4, noise_kind="blur")
    run.train(5).experiment.upcoming()
    run.seek(3)
    run.experiment.upcoming()
    run.seek(12)
    assert np.array_equal(run.state["weights"], run_of(**GENTLE).train(12).state["weights"])


def test_letters_are_picked_by_range_string_or_list():
    assert pick("x-z0-1,xa", FONT) == tuple("xyz01,a")
    assert pick("ёж, cat", WORDS) == ("ёж", "cat")
    for text, words in [("a", "two"), ("", "two"), ("aé", "é"), ("z-a", "backwards")]:
        with pytest.raises(InputError, match=words):
            pick(text, FONT)


def test_word_labels_get_one_net_a_letter():
    net = run_of(WORDS, **Letters.suggest({}, WORDS)).train().experiment
    scope = {"np": np}
    exec(net.script(), scope)
    assert scope["predict"](WORDS.pixels) == list(WORDS.labels)
    with pytest.raises(InputError, match="not one ASCII character"):
        run_of(WORDS, letters="all", output_code="ascii-bits")


def test_a_drawing_becomes_an_example():
    run, drawing = run_of(error_measure="hinge").train(), np.eye(7, 5)
    run.edit(Edit(0, "data", "add", ("c", *drawing.ravel().tolist())))
    assert run.train().experiment.predict(drawing[None]) == ["c"]
    for value in [("z", *[0] * 35), ("c", 1), ("c", *[np.nan] * 35), ("c", *"x" * 35), None]:
        with pytest.raises(InputError, match="draw it again"):
            run.edit(Edit(0, "data", "add", value))


def test_too_much_memory_is_refused():
    large = Glyphs("large", ("a", "b"), np.zeros((2, 64, 64), np.float32))
    with pytest.raises(InputError, match="2 GB"):
        run_of(large, letters="all", hidden=512, hidden_layer="evolves")


@pytest.mark.parametrize(
    ("data", "values", "words"),
    [
        (FONT, {"letters": "a-z"}, "too narrow"),
        (FONT, {"letters": "ascii"}, "no ink"),
        (
            Glyphs("twins", tuple("xyz"), FONT.pixels[[65, 66, 65]]),
            {"letters": "all"},
            '"x" and "z"',
        ),
    ],
)
def test_trouble_is_named(data, values, words):
    mood, sentence, *_ = run_of(data, **values).train(100).diagnose()
    assert mood == "trouble"
    assert words in sentence
    assert len(sentence) <= 200


def test_flips_are_exact_and_the_ceiling_is_the_nearest_glyph():
    spoilt = noise.corrupt(FONT.pixels, "flips", 6, seed=1)
    assert ((spoilt != FONT.pixels).sum(axis=(1, 2)) == 6).all()
    distances = (spoilt[:, None] != FONT.pixels).sum(axis=(2, 3))
    assert np.array_equal(noise.nearest(spoilt, FONT.pixels), distances.argmin(axis=1))


@pytest.mark.parametrize("kind", ["flips", "gaussian", "blur", "shift"])
def test_more_noise_spoils_more(kind):
    harm = [
        np.abs(noise.corrupt(FONT.pixels, kind, amount, 1) - FONT.pixels).mean()
        for amount in (0, 2, 5)
    ]
    assert 0 == harm[0] < harm[1] < harm[2]
    result = noise.trial(run_of().train().experiment, kind, 4, seed=1, samples=500)
    assert result.confusion.sum(axis=1).tolist() == [100] * 5
    assert np.trace(result.confusion) / 500 == result.accuracy
