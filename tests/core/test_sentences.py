"""The status sentence is true, and its advice helps."""

import re

import numpy as np
import pytest

import advice
from nn_core.runs.diagnosis import Cause
from nnsketch import catalogue


def number(text):
    return float(text.replace(",", ""))


def check_numbers(run, sentence):
    """Against answers that are worked out afresh, and the run's own history."""
    points = run.experiment.points
    inputs, targets = points.table.inputs, points.table.targets
    outputs, train = run.experiment.outputs(inputs)[0], slice(points.trained)
    wanted = np.eye(outputs.shape[1])[targets] if outputs.shape[1] > 1 else targets[:, None]
    squares = (outputs.astype(float) - wanted) ** 2
    right = (
        np.array(run.experiment.predict(inputs))
        == np.array(points.table.classes or [""])[targets.astype(int) * bool(points.table.classes)]
        if points.table.classes
        else None
    )
    facts = {
        r"(?:the error is|at error) ([\d.e+-]*\d)": lambda: squares[train].mean() ** 0.5,
        r"(?:test error is|points and) ([\d.e+-]*\d)": lambda: squares[train.stop :].mean() ** 0.5,
        r"([\d,]+) of [\d,]+ \w* ?points right": lambda: right[train].sum(),
        r"([\d,]+) of [\d,]+ \w* ?points \w+ on the wrong": lambda: (~right[train]).sum(),
        r"(?:of|all) ([\d,]+) \w* ?points": lambda: points.trained,
        r"a weight has reached ([\d.e+-]*\d)": lambda: np.abs(run.experiment.weights).max(),
    }
    found = [(text, fact) for words, fact in facts.items() for text in re.findall(words, sentence)]
    assert found or run.measures["solved"] or run.overflowed, sentence
    for text, fact in found:
        assert number(text) == pytest.approx(fact(), rel=0.006), sentence
    if then := re.search(r"was ([\d.]+) at step ([\d,]*\d)", sentence):
        past = run.copy()
        past.seek(int(number(then[2])))
        assert number(then[1]) == pytest.approx(past.measures["error"], rel=0.006), sentence


def test_the_numbers_are_those_of_the_same_step():
    for run, diagnosis in advice.cases(200, seed=1, patience=0.1):
        check_numbers(run, diagnosis.sentence)
        assert len(diagnosis.sentence) <= 200


@pytest.mark.slow
def test_stuck_is_seldom_wrong_and_every_kind_of_advice_helps():
    cases = list(advice.cases(200, seed=0))
    for run, diagnosis in cases:
        check_numbers(run, diagnosis.sentence)
    refuted, helped = advice.study(cases)
    verdicts = np.concatenate(list(refuted.values()))
    assert len(verdicts) > 30 and verdicts.mean() <= 0.1
    assert len(helped) >= 10
    assert {kind: shares for kind, shares in helped.items() if np.mean(shares) < 0.8} == {}


def test_a_deep_sigmoid_net_is_told_of_its_vanishing_gradient():
    run = catalogue.start("xor", hidden=[4] * 5).train(3000)
    cause, remedy = run.diagnose().cause, run.diagnose().remedy
    assert cause == Cause.VANISHING and remedy.changes["activation"] == "tanh"
    assert run.advised(remedy).train().solved_at < 10_000


def test_a_slow_plateau_is_not_blamed_on_the_net():
    run = catalogue.start("xor", learning_constant=0.1, weight_range=0.1).train(20_000)
    assert dict(run.diagnose().remedy.changes) == {"learning_constant": 0.5, "weight_range": 1}


def test_advice_to_add_a_penalty_is_not_taken_back():
    run = catalogue.start("xor", "overfitting").train(1500)
    run = run.advised(run.diagnose().remedy)
    assert run.settings.l2 > 0
    for _ in range(6):
        remedy = run.train(1000).diagnose().remedy
        assert not remedy or "l2" not in remedy.changes
