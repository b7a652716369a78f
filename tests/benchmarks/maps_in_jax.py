"""The basins and the sweep in JAX, each as a whole command: `maps_in_jax.py basins|sweep FORM`.

`matrices` is JAX as it is usually written, with `vmap`. `by-hand` names all nine weights.
"""

import sys

import jax
import jax.numpy as jnp


def output(net, x, y):
    if len(net) == 4:
        hidden, biases, last, bias = net
        return jax.nn.sigmoid(jax.nn.sigmoid(jnp.array([x, y]) @ hidden + biases) @ last + bias)
    a, b, c, d, e, f, g, h, i = net
    left, right = jax.nn.sigmoid(a * x + c * y + e), jax.nn.sigmoid(b * x + d * y + f)
    return jax.nn.sigmoid(g * left + h * right + i)


def train(weights, rate, key, steps, form):
    """One net: a random example a step, and a test for solved every 80."""

    def sixteen(net, word):
        def step(turn, net):
            x, y = word >> 2 * turn & 1, word >> 2 * turn + 1 & 1
            slopes = jax.grad(lambda net: (output(net, x, y) - (x ^ y)) ** 2 / 2)(net)
            return [weight - rate * slope for weight, slope in zip(net, slopes, strict=True)]

        return jax.lax.fori_loop(jnp.uint32(0), jnp.uint32(16), step, net), None

    def eighty(net, key):
        net, _ = jax.lax.scan(sixteen, net, jax.random.bits(key, (5,)))
        close = [abs(output(net, x, y) - (x ^ y)) < 0.1 for x in (0, 1) for y in (0, 1)]
        return net, close[0] & close[1] & close[2] & close[3]

    net = [weights[:4].reshape(2, 2), weights[4:6], weights[6:8], weights[8]]
    net = net if form == "matrices" else list(weights)
    return jax.lax.scan(eighty, net, jax.random.split(key, steps // 80))[1].any()


def basins(form):
    key, along = jax.random.key(0), jnp.linspace(-3, 3, 256)
    weights = jnp.tile(jax.random.uniform(key, (9,), minval=-1), (256 * 256, 1))
    weights = weights.at[:, 0].set(jnp.tile(along, 256)).at[:, 1].set(jnp.repeat(along, 256))
    return jax.jit(jax.vmap(lambda each: train(each, 0.5, key, 12_000, form)))(weights).mean()


def sweep(form):
    keys = jnp.tile(jax.random.split(jax.random.key(0), 64), 256)
    rates = jnp.tile(jnp.repeat(jnp.geomspace(0.1, 30, 16), 64), 16)
    ranges = jnp.repeat(jnp.geomspace(0.1, 10, 16), 16 * 64)

    def start(rate, reach, key):
        return train(reach * jax.random.uniform(key, (9,), minval=-1), rate, key, 20_000, form)

    return jax.jit(jax.vmap(start))(rates, ranges, keys).mean()


if __name__ == "__main__":
    print(globals()[sys.argv[1]](sys.argv[2]))
