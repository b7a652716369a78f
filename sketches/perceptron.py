"""A perceptron learns which side of a line each point is on. Run: uv run sketches/perceptron.py"""

import numpy as np

from nn_core import perceptron
from nnsketch.plain import py5

BLUE, ORANGE, PAPER, INK, GREY = "#4DB2F5", "#FFA233", "#0F131B", "#EDF0F6", "#A6B0C3"
COUNT = 200  # points
SCALE = 260  # pixels from the middle of the plane to its edge

random = np.random.default_rng()
learning_constant = 0.005


def start():
    """New points, a new line to find, and a perceptron that knows nothing."""
    global points, answers, weights, step
    points = random.uniform(-0.94, 0.94, (COUNT, 3))
    points[:, 2] = 1  # x, y, and a 1 for the bias to multiply
    slope, height = random.uniform(-1, 1), random.uniform(-0.3, 0.3)
    answers = np.where(points[:, 1] > slope * points[:, 0] + height, 1, -1)
    points[:, 1] += 0.04 * answers  # a gap between the sides: the wider, the sooner it finishes
    weights = random.uniform(-1, 1, (1, 3))  # a stack of one perceptron
    step = 0


def train():
    """Show it one point. If it guesses wrong, the weights move."""
    global weights, step
    turn = step % COUNT
    weights = perceptron.learn(weights, points[turn], answers[turn], learning_constant)
    step += 1


def setup():
    py5.size(960, 600)
    py5.window_title("nnsketch: a plain perceptron")
    start()


def draw():
    wrong = perceptron.guess(weights, points)[0] != answers
    py5.background(PAPER)
    with py5.push_matrix():
        py5.translate(300, 300)
        py5.clip(-SCALE, -SCALE, 2 * SCALE, 2 * SCALE)
        py5.scale(1, -1)  # so that y points up
        draw_line(*weights[0])
        draw_points(wrong)
        py5.no_clip()
    write(f"{wrong.sum()} of {COUNT} wrong" if wrong.any() else "All correct", 600, 72, 40)
    write(f"after seeing {step:,} points", 600, 104, 18, GREY)
    draw_neuron()
    write(f"Learning constant {learning_constant:.3g}", 600, 528, 24)
    write("Arrow keys change it. R starts again.", 600, 558, 18, GREY)
    if wrong.any():
        train()


def draw_line(weight_x, weight_y, bias):
    """Where the sum is zero. The weights point across this line, to the side that answers +1."""
    py5.stroke(INK)
    py5.stroke_weight(2)
    with py5.push_matrix():
        py5.rotate(np.arctan2(weight_y, weight_x))
        py5.translate(-bias / np.hypot(weight_x, weight_y) * SCALE, 0)
        for colour, reach in (BLUE, 9999), (ORANGE, -9999):  # their edges meet on the line
            py5.fill(colour, 40)
            py5.rect(0, -400, reach, 800)


def draw_points(wrong):
    """Blue circles should answer +1, and orange squares -1. Mistakes are large, and outlined."""
    for (x, y, _), answer, mistake in zip(points * SCALE, answers, wrong, strict=True):
        size = 14 if mistake else 8
        py5.stroke(INK if mistake else PAPER)
        py5.fill(BLUE if answer > 0 else ORANGE)
        py5.rect(x - size / 2, y - size / 2, size, size, size if answer > 0 else 0)


def draw_neuron():
    for name, weight, y in zip(["x", "y", "1"], weights[0], [210, 310, 410], strict=True):
        py5.no_fill()
        py5.stroke(BLUE if weight > 0 else ORANGE)
        py5.stroke_weight(1 + 12 * abs(weight) / abs(weights).max())
        py5.bezier(632, y, 780, y, 760, 310, 870, 310)
        write(name, 600, y + 7, 24)
        write(f"× {weight:+.3f}", 632, y - 18, 18)
    py5.no_stroke()
    py5.circle(870, 310, 100)
    write("sum ≥ 0?", 832, 317, 20, PAPER)


def write(words, x, y, size, colour=INK):
    py5.fill(colour)
    py5.text_size(size)
    py5.text(words, x, y)


def key_pressed():
    global learning_constant
    if py5.key == py5.CODED and py5.key_code in (py5.UP, py5.RIGHT):
        learning_constant = min(learning_constant * 2, 10)
    elif py5.key == py5.CODED and py5.key_code in (py5.DOWN, py5.LEFT):
        learning_constant = max(learning_constant / 2, 0.0001)
    elif py5.key in ("r", "R"):
        start()


py5.run_sketch()
