"""The same work in other libraries, each as a whole command: `rivals.py NAME NUMBER...`."""

import sys
import warnings

import numpy as np


def jax_xor(starts, steps):
    """2-2-1 nets, a random example a step, tested for solved every 100 steps."""
    import jax
    import jax.numpy as jnp

    inputs, targets = jnp.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), jnp.array([0.0, 1, 1, 0])

    def output(net, point):
        hidden, biases, last, bias = net
        return jax.nn.sigmoid(jax.nn.sigmoid(point @ hidden + biases) @ last + bias)

    def step(net, row):
        slopes = jax.grad(lambda net: (output(net, inputs[row]) - targets[row]) ** 2 / 2)(net)
        return jax.tree.map(lambda weight, slope: weight - 0.5 * slope, net, slopes), None

    def hundred(net, key):
        words = jax.random.bits(key, (7,))  # 16 picks a word is its fastest way to draw
        rows = (words[:, None] >> 2 * jnp.arange(16, dtype=jnp.uint32) & 3).ravel()[:100]
        net, _ = jax.lax.scan(step, net, rows)
        return net, (abs(output(net, inputs) - targets) < 0.1).all()

    def train(key):
        *keys, key = jax.random.split(key, 5)
        shapes = zip(keys, [(2, 2), (2,), (2,), ()], strict=True)
        net = [jax.random.uniform(key, shape, minval=-1) for key, shape in shapes]
        return jax.lax.scan(hundred, net, jax.random.split(key, steps // 100))[1].any()

    return jax.jit(jax.vmap(train))(jax.random.split(jax.random.key(0), starts)).mean()


def jax_xor_by_hand(starts, steps):
    """The same with no matrix and no `vmap`: nine named weights, each an array over the starts."""
    import jax

    def output(net, x, y):
        a, b, c, d, e, f, g, h, i = net
        left, right = jax.nn.sigmoid(a * x + b * y + c), jax.nn.sigmoid(d * x + e * y + f)
        return jax.nn.sigmoid(g * left + h * right + i)

    def sixteen(net, words):
        def step(turn, net):
            x, y = words >> 2 * turn & 1, words >> 2 * turn + 1 & 1
            slopes = jax.grad(lambda net: ((output(net, x, y) - (x ^ y)) ** 2).sum() / 2)(net)
            return [weight - 0.5 * slope for weight, slope in zip(net, slopes, strict=True)]

        return jax.lax.fori_loop(np.uint32(0), np.uint32(16), step, net), None

    def round_of(net, key):
        net, _ = jax.lax.scan(sixteen, net, jax.random.bits(key, (5, starts)))
        misses = [abs(output(net, x, y) - (x ^ y)) < 0.1 for x in (0, 1) for y in (0, 1)]
        return net, misses[0] & misses[1] & misses[2] & misses[3]

    net = list(jax.random.uniform(jax.random.key(0), (9, starts), minval=-1))
    keys = jax.random.split(jax.random.key(1), steps // 80)
    return jax.jit(lambda net: jax.lax.scan(round_of, net, keys)[1].any(axis=0).mean())(net)


def evosax_letters(starts, generations):
    """100 nets on a fixed hidden layer of 10, scored by wrong bits on a-e."""
    import jax
    import optax
    from evosax.algorithms import SimpleGA

    letters = np.load("letters.npz")
    pixels, wanted = letters["pixels"], letters["targets"] > 0
    search = SimpleGA(100, jax.numpy.zeros((10, 7)), optax.constant_schedule(0.3))
    search.elite_ratio, params = 0.1, search.default_params

    def evolve(key):
        first, second, key = jax.random.split(key, 3)
        shown = jax.numpy.tanh(pixels @ jax.random.uniform(first, (35, 10), minval=-1))

        def errors(nets):
            return ((shown @ nets >= 0) != wanted).sum(axis=(1, 2)).astype(float)

        def generation(state, key):
            nets, state = search.ask(key, state, params)
            return search.tell(key, nets, errors(nets), state, params)[0], None

        nets = jax.random.uniform(second, (100, 10, 7), minval=-1)
        state = search.init(key, nets, errors(nets), params)
        return jax.lax.scan(generation, state, jax.random.split(key, generations))[0].best_fitness

    keys = jax.random.split(jax.random.key(0), starts)
    return (jax.jit(jax.vmap(evolve))(keys) == 0).mean()


def scikit_learn_circle(steps):
    """2-8-8-1 tanh, batch 10. Tiling the rows into one unshuffled epoch is its fastest form."""
    from sklearn.neural_network import MLPClassifier

    circle = np.load("circle.npz")
    repeats = steps * 10 // len(circle["inputs"])
    net = MLPClassifier(
        (8, 8), "tanh", solver="sgd", alpha=0, batch_size=10, learning_rate_init=0.03,
        momentum=0, nesterovs_momentum=False, shuffle=False, max_iter=1,
    )  # fmt: skip
    net.fit(np.tile(circle["inputs"], (repeats, 1)), np.tile(circle["targets"], repeats))
    return net.score(circle["inputs"], circle["targets"])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(globals()[sys.argv[1]](*map(int, sys.argv[2:])))
