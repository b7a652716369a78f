import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.stats import binomtest, kstest

from nn_core import Edit, InputError, Run, Starts, Table, perceptron, randomness
from nn_core.data import datasets
from nn_core.data.separable import separable
from nn_core.experiments.line import Line, LineSettings
from nn_core.runs.starts import interval


def test_a_zero_sum_answers_plus_one():
    assert perceptron.guess(np.zeros((1, 3)), np.array([[0.3, -0.4, 1.0]])) == 1


def test_a_run_matches_the_rule_written_with_plain_loops():
    run = Run(Line, LineSettings(learning_constant=0.01))
    weights, points = run.state["weights"][0].tolist(), run.experiment.points.table.inputs
    for step in range(1500):
        x, y = points[step % 500]
        desired = 1 if y >= 0.9 * x - 0.2 else -1
        answer = 1 if weights[0] * x + weights[1] * y + weights[2] >= 0 else -1
        weights = [
            w + 0.01 * (desired - answer) * v for w, v in zip(weights, (x, y, 1), strict=True)
        ]
    assert run.train(1500).state["weights"][0] == pytest.approx(weights, abs=1e-12)


def test_nearly_all_starts_end_with_no_mistakes():
    assert Starts(Line, 200).train().result()["solved_share"] >= 0.95


def test_each_start_is_its_solo_run():
    starts = Starts(Line, 230, LineSettings(seed=7)).train(3000)
    weights = starts.stack.state["weights"]
    for k in (0, 3, 229):
        solo = Run(Line, LineSettings(seed=7 + k)).train(3000)
        assert (weights[k] == solo.state["weights"][0]).all()
        assert starts.solved_at[k] == (-1 if solo.solved_at is None else solo.solved_at)


@pytest.mark.parametrize("seed", range(60))
def test_separability_agrees_with_a_linear_program(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(3, 80), random.integers(1, 12)
    inputs = np.c_[random.normal(size=(rows, columns)), np.ones(rows)]
    answers = np.sign(
        inputs @ random.normal(size=columns + 1) + seed % 3 * random.normal(size=rows)
    )
    program = linprog(
        np.zeros(columns + 1), -inputs * answers[:, None], -np.ones(rows), bounds=(None, None)
    )
    assert separable(inputs, answers) is program.success


@pytest.mark.parametrize("data", [*datasets.GATES, "line", "circle", "spiral", "plane"])
def test_it_blames_the_line_only_when_no_line_will_do(data):
    run = Run(Line, LineSettings(data=data, learning_constant=1e-6)).train(50)
    sentence = run.diagnose().sentence
    assert ("No line" in sentence) == (data in ("xor", "xnor", "circle", "spiral"))
    assert ("hidden layer" in sentence) == ("No line" in sentence)


def test_inputs_are_scaled_from_training_rows_and_answers_come_in_own_units():
    inputs = np.random.default_rng(0).uniform((1000, 0), (3000, 0.01), (200, 2))
    inputs = inputs[np.abs(inputs[:, 0] - 2200) > 60]
    table = Table("t.csv", ("g", "m"), inputs, "size", (inputs[:, 0] > 2200) * 1, ("small", "big"))
    line = (
        Run(Line, LineSettings(test_share=0.25, learning_constant=0.01), table).train().experiment
    )
    assert line.points.centre == pytest.approx(
        line.points.table.inputs[: line.points.trained].mean(0)
    )
    assert line.predict(np.array([[1500, 0.005], [2900, 0.005]])) == ["small", "big"]
    a, _, c = line.own_weights()
    assert 1900 < -c / a < 2500


def test_points_can_be_added_relabelled_and_removed():
    run = Run(Line, LineSettings(data="and"))
    for name, value in (("add", (1, 0.5, 0.25)), ("relabel", (0, 1)), ("remove", (3,))):
        run.edit(Edit(0, "data", name, value))
    table = run.experiment.points.table
    assert np.c_[table.inputs, table.targets].tolist() == [
        [0.5, 0.25, 1],
        [0, 0, 1],
        [0, 1, 0],
        [1, 0, 0],
    ]
    for row in (-1, 0, 1):
        run.edit(Edit(0, "data", "remove", (row,)))
    with pytest.raises(InputError, match="last training point"):
        run.edit(Edit(0, "data", "remove", (2,)))
    assert len(run.train(5).experiment.points.ids) == 1


@pytest.mark.parametrize(("solved", "count"), [(0, 10), (7, 20), (819, 1000), (50, 50)])
def test_the_interval_is_wilsons(solved, count):
    expected = binomtest(solved, count).proportion_ci(method="wilson")
    assert interval(solved, count) == pytest.approx(tuple(expected), abs=1e-6)


def test_random_words_are_splitmix64():
    def mix(word):
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
        return word ^ word >> 31

    assert mix(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF  # the generator's first word from seed 0
    expected = [mix((mix(5) + n * 0x9E3779B97F4A7C15) % 2**64) for n in (3, 4)]
    assert randomness.bits(np.array([5]), "", 2, 2)[0].tolist() == expected


def test_random_numbers_have_their_distributions_along_a_stream_and_across_seeds():
    assert kstest(randomness.normal(np.array([1]), "a", 0, 5000)[0], "norm").pvalue > 0.01
    assert kstest(randomness.uniform(np.arange(5000), "a", 0, 1)[:, 0], "uniform").pvalue > 0.01
