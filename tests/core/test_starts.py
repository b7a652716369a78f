"""Many starts: each is its solo run, however the work is cut up and shared out."""

import subprocess
import sys
from time import perf_counter

import numpy as np
import psutil
import pytest

import nnsketch
from nn_core import Experiment, Run, Settings, Starts
from nn_core.experiments.xor import Xor, XorSettings
from nn_core.runs import workers


@pytest.fixture(autouse=True, scope="module")
def no_workers_left():
    yield
    workers.stop()


@pytest.mark.parametrize("processes", [1, 2, 3])
@pytest.mark.parametrize("steps", [None, 40])
@pytest.mark.parametrize(
    ("sketch", "values"),
    [
        ("xor", {"preset": "reliable"}),
        ("xor", {"data": "blobs", "hidden": (32, 32), "batch_size": 200}),
        ("xor", {"trainer": "evolution", "hidden": (3,)}),
        ("letters", {"error_measure": "hinge"}),
        ("letters", {"trainer": "backprop"}),
        ("perceptron", {"learning_constant": 0.1, "points": 20}),
    ],
)
def test_each_start_is_its_solo_run_with_any_number_of_workers(sketch, values, steps, processes):
    run = nnsketch.start(sketch, **values)
    starts = Starts(run.kind, 7, run.settings, run.data, processes=processes).train(steps)
    errors = starts.error
    for k in (0, 4, 6):
        solo = run.restarted(seed=run.settings.seed + k).train(steps)
        assert starts.solved_at[k] == (-1 if solo.solved_at is None else solo.solved_at)
        assert errors[k] == solo.result()["error"]
        for name, array in solo.state.items():
            np.testing.assert_array_equal(starts.stack.state[name][k], array.ravel(), name)


def test_starts_give_the_same_result_in_slices_and_after_a_rewind():
    run = nnsketch.start("xor", preset="reliable")
    whole, sliced = (Starts(Xor, 30_000, run.settings, processes=count) for count in (1, 2))
    sliced.seek(30, until_solved=True)
    sliced.seek(35)
    sliced.seek(5)
    while sliced.step < 60:
        sliced.seek(60, perf_counter())
    assert (whole.train(60).solved_at == sliced.solved_at).all()
    assert whole.history.items == sliced.history.items and whole.history.items[-1]["solved"] > 0.5


@pytest.mark.parametrize("optimiser", ["plain", "momentum", "adam"])
def test_a_start_with_constants_and_weights_of_its_own_is_that_solo_run(optimiser):
    own = {"learning_constant": [0.1, 0.7], "l2": [0, 0.01], "momentum": [0.3, 0.8]}
    own["weight_range"] = [0.3, 2]
    varied = {name: np.array(values) for name, values in (own | {4: [-3.0, 3.0]}).items()}
    settings = XorSettings(optimiser=optimiser)
    starts = Starts(Xor, 2, settings, seeds=np.array([1, 1]), varied=varied).train(300)
    for k in (0, 1):
        solo = Run(Xor, settings.changed(**{name: values[k] for name, values in own.items()}))
        solo.state["weights"][0, 4] = varied[4][k]
        assert (starts.stack.state["weights"][k] == solo.train(300).state["weights"]).all()


@pytest.mark.parametrize("can_be_sent", [True, False])
def test_an_own_experiment_needs_no_row_a_seed_and_need_not_be_sendable(can_be_sent):
    counter = None if can_be_sent else (number for number in range(3))

    class Doubling(Experiment[Settings]):
        name, settings_type, held = "doubling", Settings, counter

        def start(self):
            return {"place": np.array([1.0, 2.0, 3.0]) * self.seeds[0]}

        def step(self):
            self.state["place"] *= 2

        def measure(self):
            return {"error": self.state["place"][0], "solved": self.state["place"][0] > 20}

    starts = Starts(Doubling, 3, processes=2).train()
    assert starts.remote == can_be_sent
    assert starts.solved_at.tolist() == [5, 4, 3] and starts.error.tolist() == [32, 32, 24]


def test_a_small_job_starts_no_worker():
    assert not Starts(Xor, 50).train(100).remote


def test_no_worker_outlives_its_parent():
    script = (
        "from nn_core import Starts; from nn_core.experiments.xor import Xor\n"
        "starts = Starts(Xor, 100, processes=2).train(5); print(flush=True); starts.train(10**9)"
    )
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) >= 2

    def is_gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    deadline = perf_counter() + 30
    while not all(map(is_gone, children)) and perf_counter() < deadline:
        psutil.wait_procs(children, 0.1)
    assert all(map(is_gone, children))


# As on a busy machine, loky's thread is the last to hold the pool's locks, and frees them slowly.
SLOW_TO_LET_GO = """
import atexit, threading, time
from loky.backend import queues, resource_tracker

def feed(*arguments, promptly=queues.Queue._feed):
    promptly(*arguments)
    ending.wait(1)

def unregister(*lock, promptly=resource_tracker.unregister):
    time.sleep(threading.current_thread().name == "QueueFeederThread" and 0.15)
    promptly(*lock)

queues.Queue._feed, resource_tracker.unregister = feed, unregister
ending = threading.Event()
atexit.register(lambda: ending.set() or time.sleep(0.05))
from nn_core.runs import workers
print(workers.submit(abs, -3).result())
"""


def test_workers_end_quietly():
    done = subprocess.run([sys.executable, "-c", SLOW_TO_LET_GO], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("3\n", "")
