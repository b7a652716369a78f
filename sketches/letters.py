"""Nets evolve to read smudged letters, with no gradients. Run: uv run sketches/letters.py"""

import numpy as np

from nn_core import evolution
from nn_core.network import Network
from nnsketch.plain import py5

BLUE, BROWN, PAPER, INK, RED = "#4DB2F5", "#70481A", "#0F131B", "#EDF0F6", "#FF6B93"
NAMES = "SHAPE"
PICTURE = """
    .####  #...#  ..#..  ####.  #####
    #....  #...#  .#.#.  #...#  #....
    #....  #...#  #...#  #...#  #....
    .###.  #####  #...#  ####.  ####.
    ....#  #...#  #####  #....  #....
    ....#  #...#  #...#  #....  #....
    ####.  #...#  #...#  #....  #####
"""
# Each letter becomes a row of 35 inputs: +1 for ink, and -1 for paper.
INKED = np.array([mark == "#" for mark in "".join(PICTURE.split())]).reshape(7, len(NAMES), 5)
LETTERS = np.where(INKED, 1, -1).swapaxes(0, 1).reshape(len(NAMES), 35)
POPULATION, SURVIVORS, SMUDGE = 60, 6, 0.1  # SMUDGE is the share of pixels that are flipped

net = Network(sizes=(35, len(NAMES)), cross_entropy=True)  # a neuron to spot each letter
random = np.random.default_rng()
mutation_size = 0.01


def start():
    global population, step
    population, step = random.normal(0, 0.3, (POPULATION, net.weight_count)), 0


def smudged(copies):
    """New copies of the letters, each with pixels flipped at random, and the right answers."""
    which = np.tile(range(len(NAMES)), copies)
    flipped = random.random((len(which), 35)) < SMUDGE
    return np.where(flipped, -LETTERS[which], LETTERS[which]), np.eye(len(NAMES))[which]


def train():
    """One generation: the best survive, and mutated clones of them replace the rest."""
    global population, step
    inputs, targets = smudged(40)
    inputs[50:], targets[50:] = random.choice([-1, 1], inputs[50:].shape), 0  # static is no letter

    def error(nets):  # large weights cost a little too, so those that do no good fade away
        pixel_weights = net.layers(nets)[0][:, :-1]  # the last row is the biases
        return net.loss(nets, inputs, targets) + 0.1 * (pixel_weights**2).sum(axis=(1, 2))

    mutations = random.normal(0, mutation_size, population.shape)
    population, _ = evolution.generation(population, SURVIVORS, mutations, error)
    step += 1


def setup():
    global test, test_answers
    py5.size(960, 600)
    py5.window_title("nnsketch: plain evolving letters")
    test, test_answers = smudged(100)  # no net is ever chosen by these
    start()


def draw():
    train()
    best = population[0]
    readings = net.outputs(best, test).argmax(axis=1)
    right = readings == test_answers.argmax(axis=1)
    py5.background(PAPER)
    write(f"Reads {right.mean():.0%} of smudged letters", 40, 62, 40)
    write(f"Generation {step:,}. Each neuron's weights: blue wants ink, brown paper.", 40, 94)
    for letter, weights in enumerate(net.layers(best)[0][:-1].T):
        x = 40 + 182 * letter
        draw_dots(weights / abs(weights).max(), x, 116, 30, BLUE, BROWN)
        shown = step // 90 * len(NAMES) % len(test) + letter  # other examples now and then
        draw_dots(test[shown], x, 376, 16, INK, "#272F3F")
        write("reads", x + 96, 400)
        write(NAMES[readings[shown]], x + 96, 450, 52, INK if right[shown] else RED)
        write("" if right[shown] else "wrong", x + 96, 480, 18, RED)
    write(f"Mutation size {mutation_size:.3g}", 40, 544, 24)
    write("Arrow keys change it. R starts again.", 40, 574)


def draw_dots(values, x, y, cell, positive, negative):
    """35 numbers from -1 to 1 as a grid of dots, each as large as its number."""
    py5.no_stroke()
    for (row, column), value in np.ndenumerate(values.reshape(7, 5)):
        py5.fill(positive if value > 0 else negative)
        py5.circle(x + (column + 0.5) * cell, y + (row + 0.5) * cell, cell * abs(value) ** 0.5)


def write(words, x, y, size=18, colour=INK):
    py5.fill(colour)
    py5.text_size(size)
    py5.text(words, x, y)


def key_pressed():
    global mutation_size
    if py5.key == py5.CODED and py5.key_code in (py5.UP, py5.RIGHT):
        mutation_size = min(mutation_size * 2, 2.56)
    elif py5.key == py5.CODED and py5.key_code in (py5.DOWN, py5.LEFT):
        mutation_size = max(mutation_size / 2, 0.000625)
    elif py5.key in ("r", "R"):
        start()


py5.run_sketch()
