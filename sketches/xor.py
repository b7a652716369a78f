"""A small network learns XOR by backpropagation. Run: uv run sketches/xor.py"""

import numpy as np

from nn_core.network import Network
from nnsketch.plain import py5

BLUE, ORANGE, PAPER, INK, GREY = "#4DB2F5", "#FFA233", "#0F131B", "#EDF0F6", "#A6B0C3"
INPUTS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
TARGETS = np.array([[0], [1], [1], [0]])

net = Network(sizes=(2, 3, 1))  # try (2, 2, 1), which gets stuck more often, or (2, 4, 3, 1)
random = np.random.default_rng()
learning_constant = 2


def start():
    global weights, step
    weights, step = random.uniform(-1, 1, net.weight_count), 0


def train():
    """The gradient points uphill, so take a small step the other way."""
    global weights, step
    weights = weights - learning_constant * net.gradient(weights, INPUTS, TARGETS)
    step += 1


def setup():
    py5.size(960, 600)
    py5.window_title("nnsketch: a plain XOR net")
    start()


def draw():
    for _ in range(3):
        train()
    py5.background(PAPER)
    draw_map(net.outputs(weights, grid(25))[:, 0], 300, 300, 520)
    for (x1, x2), answer in zip(INPUTS, net.outputs(weights, INPUTS)[:, 0], strict=True):
        x, y = 300 + (x1 - 0.5) * 416, 300 - (x2 - 0.5) * 416
        py5.fill(PAPER)
        py5.circle(x, y, 92)
        write(f"{x1} xor {x2}", x - 26, y - 10, 18, GREY)
        write(f"{answer:.2f}", x - 26, y + 22, 30, BLUE if answer > 0.5 else ORANGE)
    write(f"Loss {net.loss(weights, INPUTS, TARGETS):.4f}", 600, 72, 40)
    write(f"after {step:,} steps. Blue is 1, orange is 0.", 600, 104, 18, GREY)
    draw_net()
    write(f"Learning constant {learning_constant:.3g}", 600, 528, 24)
    write("Arrow keys change it. R starts again.", 600, 558, 18, GREY)


def grid(side):
    """Inputs from all over the square, and a little beyond, in rows from the top."""
    ticks = np.linspace(-0.1, 1.1, side)
    return np.array([(x1, x2) for x2 in ticks[::-1] for x1 in ticks])


def draw_map(outputs, x, y, size):
    """A dot for a neuron's output at each place in the grid. The surer, the larger."""
    side = round(len(outputs) ** 0.5)
    cell = size / side
    py5.no_stroke()
    for (row, column), output in np.ndenumerate(outputs.reshape(side, side)):
        across, down = (column + 0.5) * cell - size / 2, (row + 0.5) * cell - size / 2
        py5.fill(BLUE if output > 0.5 else ORANGE)
        py5.circle(x + across, y + down, 0.9 * cell * abs(2 * output - 1) ** 0.5)


def place(depth, neuron):
    """Where a neuron is drawn."""
    return 628 + 272 * depth / (len(net.sizes) - 1), 135 + 350 * (neuron + 0.5) / net.sizes[depth]


def draw_net():
    """Each wire is as thick as its weight, and each neuron shows a map of its own."""
    py5.no_fill()
    for depth, layer in enumerate(net.layers(weights)):
        for (source, neuron), weight in np.ndenumerate(layer[:-1]):  # the last row is the biases
            (x1, y1), (x2, y2) = place(depth, source), place(depth + 1, neuron)
            py5.stroke(BLUE if weight > 0 else ORANGE, 200)
            py5.stroke_weight(min(0.5 + 0.7 * abs(weight), 10))
            py5.bezier(x1 + 28, y1, (x1 + x2) / 2, y1, (x1 + x2) / 2, y2, x2 - 28, y2)
    for depth, signals in enumerate(net.forward(weights, grid(5))):
        for neuron, outputs in enumerate(signals.T):
            x, y = place(depth, neuron)
            py5.stroke(GREY)
            py5.stroke_weight(1)
            py5.fill(PAPER)
            py5.rect(x - 28, y - 28, 56, 56, 8)
            draw_map(outputs, x, y, 48)


def write(words, x, y, size, colour=INK):
    py5.fill(colour)
    py5.text_size(size)
    py5.text(words, x, y)


def key_pressed():
    global learning_constant
    if py5.key == py5.CODED and py5.key_code in (py5.UP, py5.RIGHT):
        learning_constant = min(learning_constant * 2, 128)
    elif py5.key == py5.CODED and py5.key_code in (py5.DOWN, py5.LEFT):
        learning_constant = max(learning_constant / 2, 1 / 128)
    elif py5.key in ("r", "R"):
        start()


py5.run_sketch()
