"""Training through `nnsketch train`, beside other libraries doing the same work."""

import time
import warnings

import numpy as np
from sklearn.neural_network import MLPClassifier

import nnsketch
from benchmarks.frames import PLAYGROUND
from benchmarks.measuring import row, trained

ROUNDS = 8


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def ours(line, work):
    return lambda: work / trained(line)["seconds"]


def compare(work, our_rate, peer, peer_rate, target=None):
    """The two take turns, and each is judged by its best round."""
    mine, theirs = np.max([(our_rate(), peer_rate()) for _ in range(ROUNDS)], axis=0)
    figures = f"{mine:,.0f} beside {peer} {theirs:,.0f}: {mine / theirs:,.1f}x"
    row(work, figures, target and mine >= target * theirs)


def scikit_learn(inputs, targets, hidden, activation, batch, rate, tiled, steps=20_000):
    """Examples a second. Tiling the rows into one unshuffled epoch is its fastest form."""
    repeats = (steps if tiled else steps // 4) * batch // len(inputs)
    if tiled:
        inputs, targets = np.tile(inputs, (repeats, 1)), np.tile(targets, repeats)
    net = MLPClassifier(
        hidden, activation, solver="sgd", alpha=0, batch_size=batch, learning_rate_init=rate,
        momentum=0, nesterovs_momentum=False, shuffle=not tiled,
        max_iter=1 if tiled else repeats, n_iter_no_change=10**9,
    )  # fmt: skip
    return lambda: 1 / timed(lambda: net.fit(inputs, targets)) * len(inputs) * net.n_iter_


def letters_problem():
    """What the fixed hidden layer makes of a-e, and the bits wanted."""
    shown, targets = nnsketch.start("letters").experiment.clean
    return np.array(shown[0]), targets > 0


def evosax(generations=20_000):
    import jax
    import optax
    from evosax.algorithms import SimpleGA

    shown, wanted = letters_problem()
    search = SimpleGA(100, jax.numpy.zeros((10, 7)), optax.constant_schedule(0.3))
    search.elite_ratio, params = 0.1, search.default_params

    def errors(nets):
        return ((shown @ nets >= 0) != wanted).sum(axis=(1, 2)).astype(float)

    def generation(state, key):
        nets, state = search.ask(key, state, params)
        state, _ = search.tell(key, nets, errors(nets), state, params)
        return state, state.best_fitness

    @jax.jit
    def evolve(key):
        nets = jax.random.uniform(key, (100, 10, 7), minval=-1)
        state = search.init(key, nets, errors(nets), params)
        return jax.lax.scan(generation, state, jax.random.split(key, generations))[1]

    evolve(jax.random.key(0)).block_until_ready()  # compiling is not timed
    return lambda: generations / timed(lambda: evolve(jax.random.key(1)).block_until_ready())


def pygad(generations=1000):
    from pygad import GA

    shown, wanted = letters_problem()

    def fitness(search, nets, places):
        return -((shown @ nets.reshape(-1, 10, 7) >= 0) != wanted).sum(axis=(1, 2))

    def mutate(nets, search):
        return nets + np.random.uniform(-0.52, 0.52, nets.shape)

    options = {"keep_elitism": 10, "crossover_type": None, "mutation_type": mutate}
    options |= {"sol_per_pop": 100, "num_genes": 70, "fitness_batch_size": 100}
    return lambda: generations / timed(GA(generations, 10, fitness, **options).run)


def peers():
    warnings.simplefilter("ignore")
    gate = nnsketch.start("xor").experiment.points.table
    circle = nnsketch.start("xor", data="circle").experiment.points.table
    for tiled, name in ((True, "scikit-learn, tiled"), (False, "scikit-learn, plain fit")):
        compare(
            "1,000 XOR starts, updates/s",
            ours("xor --starts 1000 --steps 20000", 20_000_000),
            name,
            scikit_learn(gate.inputs, gate.targets, (2,), "logistic", 1, 0.5, tiled),
            2000,
        )
        for steps in (20_000, 100_000) if tiled else (20_000,):
            compare(
                f"2-8-8-1 tanh, batch 10, {steps:,} steps, examples/s",
                ours(f"{PLAYGROUND} --learning-constant 0.03 --steps {steps}", 10 * steps),
                name,
                scikit_learn(circle.inputs, circle.targets, (8, 8), "tanh", 10, 0.03, tiled, steps),
                4,
            )
    one = scikit_learn(gate.inputs, gate.targets, (2,), "logistic", 1, 0.5, True)
    compare("one XOR net, updates/s", ours("xor --steps 50000", 50_000), "scikit-learn, tiled", one)
    jitted = evosax()
    for selection in ("joint", "per-bit"):
        evolving = ours(f"letters --selection {selection} --steps 20000", 20_000)
        compare(f"letters a-e, {selection}, generations/s", evolving, "evosax", jitted, 2)
    compare("letters a-e, per-bit, generations/s", evolving, "PyGAD", pygad())
