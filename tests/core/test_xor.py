"""The XOR experiment: its figures, its stacks, its explanations and its presets."""

import tomllib
from importlib.resources import files

import numpy as np
import pytest
from sklearn import datasets as samples

from nn_core.data import Table, datasets
from nn_core.errors import InputError
from nn_core.experiments.xor import Xor, XorSettings
from nn_core.runs.diagnosis import Earlier
from nn_core.runs.experiment import Edit
from nn_core.runs.run import Run
from nn_core.runs.starts import Starts

PRESETS = ("original", "reliable", "spiral", "stuck", "too-large", "overfitting")


def suited(table=None, **values):
    return XorSettings.of(Xor.suggest(values, table) | values)


def read_preset(name):
    return tomllib.loads((files("nnsketch_assets") / "presets" / f"{name}.toml").read_text("utf-8"))


def preset(name, **changes):
    return suited(**read_preset(name)["settings"] | changes)


def trained(settings, seeds, steps):
    xor = Xor(settings, None, np.array(seeds))
    with np.errstate(all="ignore"):
        xor.train_until(steps)
    return xor


def sample_table(name):
    data = getattr(samples, f"load_{name}")()
    features, classes = (
        tuple(map(str, data.get(key, ()))) for key in ("feature_names", "target_names")
    )
    return Table(f"{name}.csv", features, data.data, "answer", data.target, classes)


def solved_share(settings, starts=2000):
    return trained(settings, range(1, starts + 1), 20_000).measure()["solved"].mean()


def test_the_default_run_crosses_a_plateau_and_solves():
    run = Run(Xor).train(1500)
    assert run.diagnose().sentence.startswith("On a plateau")
    assert 5000 <= run.train().solved_at <= 7000
    assert run.diagnose().mood == "solved"
    outputs = run.experiment.outputs(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]))
    np.testing.assert_allclose(outputs.ravel(), [0, 1, 1, 0], atol=0.1)
    assert run.restarted(hidden=(4,)).train().result()["solved"]


@pytest.mark.slow
def test_the_share_solved_depends_on_width_and_update_order():
    assert 0.79 <= solved_share(XorSettings()) <= 0.85
    assert solved_share(XorSettings(hidden=(4,))) >= 0.995
    assert 0.65 <= solved_share(preset("original")) <= 0.73


@pytest.mark.filterwarnings("error")
def test_a_first_generation_may_saturate_with_no_warning():
    assert Run(Xor, XorSettings(trainer="evolution", weight_range=100)).is_finite()


def test_evolution_solves_xor_from_most_starts():
    assert Starts(Xor, 300, XorSettings(trainer="evolution")).train().result()["solved_share"] > 0.9


@pytest.mark.slow
def test_stuck_is_said_of_the_starts_that_stay_unsolved():
    starts = Starts(Xor, 1000).train(1000)
    assert set(starts.causes()) == {"plateau", "learning"}
    stuck = np.char.startswith(starts.train(19_000).causes(), "stuck")
    assert stuck[~starts.solved].mean() >= 0.9
    assert (starts.train(30_000).solved_at[stuck] >= 0).mean() < 0.1


@pytest.mark.parametrize("hidden", [(), (1,), (2,), (4, 3), (5,), (8, 1, 8), (32, 32)])
@pytest.mark.parametrize("batch_size", [1, 3, 7, 8, 50, 500])
@pytest.mark.parametrize(
    "values",
    [
        {"data": "xor", "update_order": "output-first", "restarts": True, "patience": 7},
        {"data": "three-class", "l1": 0.001, "restarts": True, "patience": 9},
        {"data": "hills", "activation": "relu", "optimiser": "momentum", "points": 90},
        {"data": "circle", "activation": "sigmoid", "sines": True, "l2": 0.01},
        {"data": "xor", "trainer": "evolution", "population": 6},
    ],
    ids=lambda values: values["data"],
)
def test_each_start_of_a_stack_equals_its_solo_run(hidden, batch_size, values):
    settings = suited(hidden=hidden, batch_size=batch_size, **values)
    stack = trained(settings, range(5, 24), 20)
    measures = stack.measure()
    for part in (slice(0, 1), slice(18, 19), slice(3, 5)):
        few = trained(settings, stack.seeds[part], 20)
        for name, array in few.state.items():
            np.testing.assert_array_equal(array, stack.state[name][part], name)
        for name, array in few.measure().items():
            np.testing.assert_array_equal(array, measures[name][part], name)


def test_many_starts_are_solved_at_the_steps_of_their_solo_runs():
    settings = XorSettings(hidden=(3,), learning_constant=5)
    starts = Starts(Xor, 12, settings).train(900)
    runs = [Run(Xor, settings.changed(seed=seed)).train(900) for seed in starts.seeds.tolist()]
    assert 0 < starts.solved.sum() < 12
    assert starts.solved_at.tolist() == [run.solved_at or -1 for run in runs]
    assert starts.error.tolist() == [run.measures["error"] for run in runs]


@pytest.mark.parametrize("data", ["xor", "three-class", "hills"])
def test_a_start_that_is_not_a_number_is_unsolved_and_harms_no_other(data):
    clean, spoilt = (trained(suited(data=data), [1, 2, 3], 0) for _ in range(2))
    spoilt.state["weights"][1] = np.nan
    with np.errstate(all="ignore"):
        for xor in (clean, spoilt):
            xor.train_until(50)
        measures, causes = spoilt.measure(), spoilt.causes(Earlier(0, np.ones(3)))
    assert (measures["solved"][1], measures["accuracy"][1], causes[1]) == (False, 0, "diverged")
    np.testing.assert_array_equal(clean.state["weights"][::2], spoilt.state["weights"][::2])


def test_a_run_replays_through_changes_of_every_live_constant():
    run = Run(Xor, suited(data="three-class"))
    changes = {"optimiser": "momentum", "batch_size": 3, "activation": "relu", "loss": "squared"}
    changes |= {"l1": 0.01, "update_order": "output-first", "patience": 5, "restarts": True}
    for name, value in (changes | {"points": 60}).items():
        run.train(13).change(**{name: value})
    run.edit(Edit(0, "data", "add", (2, 0.5, 0.5)))
    again = Run(Xor, run.first_settings, edits=run.edits).train(run.train(40).step)
    run.seek(20)
    run.seek(again.step)
    assert run.experiment.restart_count > 0
    for name, array in run.state.items():
        np.testing.assert_array_equal(array, again.state[name], name)


@pytest.mark.parametrize(("data", "points"), [("xor", 4), ("circle", 300)])
def test_examples_are_picked_evenly(data, points):
    xor = trained(XorSettings(data=data, points=max(10, points), batch_size=3), [1], 0)
    rows = []
    for xor.steps in range(1000):
        rows += xor.explain().rows.tolist()
    quarters = np.bincount(4 * np.array(rows) // points)
    np.testing.assert_allclose(quarters, [750] * 4, rtol=0.1)


def test_explain_matches_a_worked_example():
    xor = trained(XorSettings(centred=True, batch_size=4), [1], 0)
    xor.layers[0][0] = [[0.5, -1.0], [0.5, 0.0], [1.0, 0.0]]
    xor.layers[1][0] = [[2.0], [0.0], [-1.0]]
    update = xor.explain()
    assert (update.rows.tolist(), update.inputs.tolist()) == ([0, 1, 2, 3], [-1, -1])
    assert update.target.tolist() == [0]
    np.testing.assert_allclose(np.concatenate(update.sums), [0, 1, 0], atol=1e-6)
    np.testing.assert_allclose(np.concatenate(update.outputs), [0.5, 0.731059, 0.5], atol=1e-6)
    # The output's is (0.5 - 0) x 0.25, and h1's is that x 2 x 0.25.
    np.testing.assert_allclose(np.concatenate(update.deltas), [0.0625, 0, 0.125], atol=1e-6)


def test_one_example_changes_each_weight_by_constant_times_input_times_delta():
    update = trained(XorSettings(), [1], 3000).explain()
    feeds = (update.inputs, update.outputs[0])
    for inputs, deltas, changes in zip(feeds, update.deltas, update.changes, strict=True):
        np.testing.assert_allclose(changes, -0.5 * np.outer([*inputs, 1], deltas), atol=1e-6)


@pytest.mark.parametrize(
    "settings",
    [XorSettings(), preset("original"), preset("spiral"), preset("reliable", patience=2)],
)
def test_explain_foretells_the_next_step_and_changes_nothing(settings):
    xor, restarts = trained(settings, [4, 5], 0), 0
    for _ in range(12):
        update = xor.explain()
        restarts += update.restarted
        xor.train_until(xor.steps + 1)
        for layer, before, change in zip(xor.layers, update.weights, update.changes, strict=True):
            np.testing.assert_array_equal(layer[0] - before, change)
    assert restarts == xor.restart_count
    assert (restarts > 0) == settings.restarts
    np.testing.assert_array_equal(
        xor.state["weights"], trained(settings, [4, 5], 12).state["weights"]
    )


def test_weight_index_finds_every_weight():
    xor = trained(XorSettings(hidden=(3, 2)), [1], 0)
    for number, layer in enumerate(xor.layers):
        for (row, column), weight in np.ndenumerate(layer[0]):
            assert xor.state["weights"][0, xor.weight_index(number, row, column)] == weight


def test_signals_and_arrays_describe_the_same_net():
    xor = trained(suited(data="circle", squares=True, product=True, sines=True), [1], 30)
    assert xor.input_names == ["x", "y", "x²", "y²", "x×y", "sin 3x", "sin 3y"]
    point, arrays = np.array([[0.5, -0.2]]), xor.arrays()
    inputs, hidden, output = xor.signals(point)
    np.testing.assert_allclose(inputs[0], [0.5, -0.2, 0.25, 0.04, -0.1, 0.9975, -0.5646], atol=1e-4)
    sums = inputs @ arrays["weights_1"] + arrays["biases_1"]
    np.testing.assert_allclose(hidden, np.tanh(sums), atol=1e-6)
    np.testing.assert_array_equal(output, xor.outputs(point)[0])
    assert xor.predict(point[:0]) == []


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_tables_need_no_flags(name):
    table = sample_table(name)
    runs = [Run(Xor, suited(table, seed=seed, data_seed=seed), table) for seed in range(1, 9)]
    results = [run.train().result() for run in runs]
    accuracies = [result["test_accuracy"] for result in results]
    assert accuracies[0] >= 0.9
    assert np.mean(accuracies) >= 0.94


@pytest.mark.parametrize("name", datasets.NAMES)
def test_built_in_data_needs_no_flags(name):
    assert Run(Xor, suited(data=name)).train().result()["solved"]


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu", "linear"])
@pytest.mark.parametrize("classes", [(), ("it's", '"""\n'), ("\\", "=1", "ü")])
def test_the_script_answers_as_the_net_does(activation, classes):
    inputs = np.random.default_rng(1).normal(500, 40, (90, 2))
    targets = inputs[:, 0].argsort().argsort() * len(classes) // 90 if classes else inputs @ [9, 2]
    table = Table("odd.csv", ("a'", '"""'), inputs, "answer", targets, classes)
    settings = suited(table, activation=activation, squares=True, product=True, sines=True)
    xor, names = Run(Xor, settings, table).train(400).experiment, {"np": np}
    exec(xor.script(), names)
    assert names["predict"](inputs) == pytest.approx(xor.predict(inputs))
    truth = [classes[target] for target in targets] if classes else targets
    pairs = zip(xor.predict(inputs), truth, strict=True)
    assert np.mean([ours == pytest.approx(true, abs=150) for ours, true in pairs]) > 0.8


def test_a_large_table_is_sampled_for_charts_and_whole_in_reports():
    random = np.random.default_rng(1)
    inputs = random.normal(size=(40_000, 3))
    targets = 70 + 5 * inputs[:, 0] + random.normal(size=len(inputs))
    table = Table("large.csv", ("a", "b", "c"), inputs, "answer", targets, ())
    xor = Run(Xor, suited(table), table).train(300).experiment
    squares = (xor.predict(xor.points.table.inputs) - xor.points.table.targets) ** 2
    assert xor.measure()["error"] == pytest.approx(squares[:2000].mean() ** 0.5, 1e-4)
    assert xor.report()["error"] == pytest.approx(squares[:30_000].mean() ** 0.5, 1e-4)
    assert xor.report()["test_error"] == pytest.approx(squares[30_000:].mean() ** 0.5, 1e-4)


def test_bad_sizes_are_refused_in_a_sentence():
    assert XorSettings.of({"hidden": [0]}).hidden == ()
    for hidden in ([33], [2, 0], [-1], [2] * 7):
        with pytest.raises(InputError, match="up to 6 layers of 1 to 32 neurons"):
            XorSettings.of({"hidden": hidden})
    with pytest.raises(InputError, match="over the limit of 2 GB"):
        Starts(Xor, 100_000, suited(data="spiral", hidden=(32,) * 6))


@pytest.mark.parametrize(
    ("values", "words", "remedy"),
    [
        ({"seed": 2}, "h1 and h2 are saturated", {"hidden": (4,)}),
        ({"seed": 2, "update_order": "output-first"}, "4 hidden neurons", {"hidden": (4,)}),
        ({"weight_range": 0}, "h1 and h2 are duplicates", {"weight_range": 1}),
        ({"activation": "relu", "seed": 3, "learning_constant": 0.1}, "dead", {"hidden": (8,)}),
        ({"hidden": ()}, "no hidden layer", {"hidden": (2,)}),
        ({"activation": "linear", "learning_constant": 0.1}, "Linear", {"activation": "tanh"}),
        ({"learning_constant": 300}, "learning constant 0.5", {"learning_constant": 0.5}),
        ({"learning_constant": 0.01}, "learning constant 0.5", {"learning_constant": 0.5}),
        ({"l2": 0.01}, "penalty", {"l2": 0}),
        ({"data": "blobs", "noise": 0.1}, "noise of 0.1", {"noise": 0}),
        ({"data": "plane", "learning_constant": 1000}, "Diverged", {"learning_constant": 0.01}),
    ],
)
def test_the_sentence_names_the_cause_and_its_remedy_works(values, words, remedy):
    run = Run(Xor, suited(**values))
    sentences = [run.train(500).diagnose().sentence for _ in range(14)]
    assert all(words in sentence for sentence in sentences[-4:])
    assert max(map(len, sentences)) <= 190
    cured = Starts(Xor, 10, run.settings.changed(**remedy)).train(10_000)
    assert (cured.solved_at >= 0).mean() > 0.5


def test_a_restart_frees_a_stuck_start_and_is_counted():
    run = Run(Xor, preset("stuck", restarts=True)).train(15_000)
    assert "A restart will" in run.diagnose().sentence
    assert run.train().solved_at > 16_000
    assert run.diagnose().sentence.startswith("Solved after 1 restart:")


def test_a_gate_that_a_line_can_part_is_not_blamed_on_the_missing_layer():
    starts = Starts(Xor, 20, XorSettings(data="and", hidden=()))
    assert "no hidden layer" not in starts.train(100).causes()
    assert starts.train(5000).solved.all()


@pytest.mark.parametrize("name", PRESETS)
def test_presets_are_well_formed(name):
    found = read_preset(name)
    assert all(0 < len(found[key]) <= 160 for key in ("title", "question", "watch"))
    assert all(XorSettings.about(shown).applies(preset(name)) for shown in found["show"])
    assert set(found["show"]) <= set(XorSettings.model_fields)


def test_preset_reliable_always_solves():
    starts = Starts(Xor, 10_000, preset("reliable")).train(500)
    restarts = starts.stack.state["restarts"].copy()
    result = starts.train(500).result()
    assert result["solved_share"] == 1
    assert result["median_solved_at"] <= 50
    assert restarts.any()
    np.testing.assert_array_equal(restarts, starts.stack.state["restarts"])
    assert not Starts(Xor, 100, preset("reliable", restarts=False)).train(1000).solved.all()


def test_preset_spiral_generalises_from_x_and_y_alone():
    xor = trained(preset("spiral"), range(1, 11), 5000)
    assert xor.input_names == ["x", "y"]
    assert (xor.measure()["test_accuracy"] >= 0.98).sum() >= 9


def test_preset_stuck_leaves_two_answers_near_a_half():
    run = Run(Xor, preset("stuck")).train(50_000)
    _, hidden, outputs = run.experiment.signals(run.experiment.points.table.inputs)
    halves = np.abs(outputs[:, 0] - 0.5) < 0.2
    assert halves.sum() == 2
    assert (np.abs(hidden[halves] - 0.5) > 0.49).all()
    assert run.restarted(hidden=(4,)).train().result()["solved"]


def test_preset_too_large_overshoots():
    run = Run(Xor, preset("too-large")).train(100)
    _, errors = run.history.curve("error")
    assert np.median(errors) > errors[0] + 0.1
    assert "overshoot" in run.diagnose().sentence
    causes = Starts(Xor, 200, run.settings).train(20_000).causes()
    assert causes.count("stuck: saturated neurons") > 100


def test_preset_overfitting_trades_test_error_for_training_error():
    run = Run(Xor, preset("overfitting"))
    early, late = run.train(300).measures, run.train(7000).measures
    assert run.experiment.points.trained == 60
    assert late["error"] < early["error"] - 0.15
    assert late["test_error"] > early["test_error"] + 0.05
    assert "verfitting" in run.diagnose().sentence
    assert run.restarted(l2=0.01).train(7300).measures["test_error"] < late["test_error"] - 0.05
