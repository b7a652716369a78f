import random
from time import perf_counter

import numpy as np
import pytest

import nnsketch
from nn_core import Edit, InputError, Run, Table
from nn_core.experiments.line import Line
from nn_core.experiments.xor import Xor
from nnsketch import catalogue
from nnsketch.app.player import Player

CHANGES = {
    "perceptron": {"learning_constant": (0.01, 0.1), "slope": (-1.0, 2.0), "points": (40, 600)},
    "xor": {
        "learning_constant": (0.1, 2.0),
        "optimiser": ("adam", "momentum", "plain"),
        "batch_size": (1, 3),
        "activation": ("tanh", "sigmoid"),
    },
    "letters": {
        "mutation_size": (0.1, 1.0),
        "survivors": (0.05, 0.3),
        "training_noise": (0.0, 0.1),
    },
}


def replayed(run):
    """The state that a plain loop reaches, with no checkpoints and no seeking."""
    settings, data_edits, seeds = run.first_settings, (), np.array([run.first_settings.seed])
    experiment = run.kind(settings, run.data, seeds)
    for step in range(run.step + 1):
        for edit in (edit for edit in run.edits if edit.step == step):
            if edit.kind == "weight":
                experiment.state["weights"][0, edit.value[0]] = edit.value[1]
                continue
            if edit.kind == "constant":
                settings = settings.changed(**{edit.name: edit.value})
            data_edits += (edit,) * (edit.kind == "data")
            state, experiment = experiment.state, run.kind(settings, run.data, seeds, data_edits)
            experiment.restore(step, state)
        if step < run.step:
            experiment.step()
            experiment.steps += 1
    return experiment.state


def same(first, second):
    return all(np.array_equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("name", CHANGES)
def test_any_mix_of_steps_seeks_edits_and_undos_equals_a_fresh_replay(name, seed, tmp_path):
    dice, player = random.Random(seed), Player(catalogue.sketch_named(name), nnsketch.start(name))
    reach = 30 if name == "letters" else 700

    def constant():
        field = dice.choice(list(CHANGES[name]))
        player.edit(Edit(0, "constant", field, dice.choice(CHANGES[name][field])), field)

    def example():
        pixels = ("c", *(float(dice.random() < 0.4) for _ in range(35)))
        value = pixels if name == "letters" else (dice.randrange(2), dice.random(), dice.random())
        player.edit(Edit(0, "data", "add", value), "example")

    def weight():
        if name != "letters":
            player.edit(Edit(0, "weight", "w", (dice.randrange(3), dice.uniform(-2, 2))), "weight")

    actions = [
        *[lambda: player.run.train(dice.randrange(reach))] * 4,
        *[lambda: player.run.seek(dice.randint(0, player.run.end))] * 2,
        lambda: player.run.seek(player.run.step + reach, perf_counter() + 0.001),
        lambda: player.replace(player.run.restarted(seed=dice.randrange(99)), "restart"),
        lambda: player.undo(redo=dice.random() < 0.3),
        lambda: player.replace(
            nnsketch.load(nnsketch.save(player.run, tmp_path / "r.json")), "open"
        ),
        constant,
        constant,
        example,
        weight,
    ]
    for turn in range(60):
        dice.choice(actions)()
        player.undos.gesture = ""
        if turn % 6 == 5:
            assert same(player.run.state, replayed(player.run))
            fresh = Run(
                player.run.kind, player.run.first_settings, player.run.data, player.run.edits
            )
            assert fresh.train(player.run.end).solved_at == player.run.solved_at


def test_a_change_in_the_past_branches_and_leaves_a_ghost():
    run = nnsketch.start("xor").train(6000)
    old_error = run.measures["error"]
    run.seek(2000)
    run.change(learning_constant=0.01)
    assert (run.end, run.solved_at, run.history.steps[-1]) == (2000, None, 2000)
    assert (run.ghosts[-1].steps[-1], run.ghosts[-1].errors[-1]) == (6000, old_error)


def test_a_structural_constant_cannot_change_mid_run():
    with pytest.raises(InputError, match="restarted"):
        nnsketch.start("xor").change(hidden=[4])


def test_an_opened_run_can_undo_its_last_edit(tmp_path):
    run = nnsketch.start("xor").train(250)
    run.change(learning_constant=3)
    opened = nnsketch.load(nnsketch.save(run.train(500), tmp_path / "run.json"))
    player = Player(catalogue.sketch_named("xor"), opened)
    player.undo()
    assert same(player.run.train(300).state, nnsketch.start("xor").train(550).state)


@pytest.mark.parametrize("chunk", [1, 7, 5000])
def test_an_overflow_stops_at_the_last_finite_step(chunk):
    settings = {"data": "plane", "activation": "linear", "optimiser": "plain"}
    run = nnsketch.start("xor", learning_constant=0.001, **settings).train(1234)
    run.change(learning_constant=5)
    while not run.overflowed:
        run.train(chunk)
    assert run.is_finite() and same(run.state, replayed(run))
    assert "overflows" in run.diagnose().sentence
    with np.errstate(all="ignore"):
        beyond = run.copy().experiment
        beyond.step()
        assert not np.isfinite([*beyond.state["weights"][0], beyond.measure()["error"][0]]).all()


def test_a_long_run_keeps_bounded_and_evenly_spread_records():
    run = nnsketch.start("perceptron", points=10).train(700_000)
    for records in (run.history, run.checkpoints):
        assert len(records.steps) <= 3000 and np.diff(records.steps).max() <= 800


def test_a_constant_that_only_shows_drops_nothing_when_rewound():
    run = nnsketch.start("letters").train(9)
    run.seek(3)
    run.change(test_noise=4)
    assert (run.step, run.end, run.edits, run.solved_at) == (3, 9, (), 6)
    run.seek(9)
    assert run.settings.test_noise == 4 and same(run.state, replayed(run))


def test_a_table_is_learnt_alike_whatever_it_is_called():
    inputs = np.random.default_rng(0).normal(300, 40, (200, 2))
    answers = (inputs[:, 0] > 300).astype(int)
    tables = [
        Table(name, ("a", "b"), inputs, "c", answers, ("no", "yes"))
        for name in ("mine", "circle", "xor")
    ]
    for kind in (Line, Xor):
        runs = [Run(kind, kind.settings_type(**kind.suggest({}, t)), t).train(300) for t in tables]
        assert runs[0].result() == runs[1].result() == runs[2].result()
