"""Handwriting. The variable MNIST names a folder that holds its four IDX files, unpacked."""

import json
import os
import time
import warnings
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.neural_network import MLPClassifier

from benchmarks.frames import compare
from benchmarks.measuring import FOLDER, nnsketch, row
from desktop import screen
from nnsketch import start


def mnist(part):
    folder = Path(os.environ["MNIST"])
    pixels = np.fromfile(folder / f"{part}-images-idx3-ubyte", np.uint8, offset=16)
    return pixels.reshape(-1, 784), np.fromfile(folder / f"{part}-labels-idx1-ubyte", "B", offset=8)


def save_table(path, pixels, labels):
    texts = np.array(list(map(str, range(256))), object)
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        file.writelines(",".join(texts[line]) + "\n" for line in np.c_[labels, pixels])


def save_pages(folder, pixels):
    """Each digit at 20 to 160 pixels, anywhere on a page, and every other one dark on light."""
    folder.mkdir()
    random = np.random.default_rng(1)
    for number, digit in enumerate(pixels):
        side, spare = int(random.integers(20, 161)), random.integers(1, 120, 2)
        page = Image.new("L", tuple((side + spare).tolist()))
        page.paste(
            Image.fromarray(digit.reshape(28, 28)).resize((side, side)),
            tuple(random.integers(spare).tolist()),
        )
        (page.point(lambda level: 255 - level) if number % 2 else page).save(
            folder / f"{number}.png"
        )


def beside_scikit_learn(count, training, test):
    """The peer trains until its own rule stops it. Its time is that to its best epoch."""
    folder = FOLDER / f"mnist-{count}"
    pixels, labels = (part[:count] for part in training)
    save_table(folder / "train.csv", pixels, labels)
    save_table(folder / "test.csv", *test)
    run = start("letters", data=folder)
    peer, epochs, spent = MLPClassifier(run.settings.relu_layers, random_state=1), [], 0
    inputs, unseen = pixels / np.float32(255), test[0] / np.float32(255)
    while len(epochs) < 12 or peer.loss_curve_[-11] - min(peer.loss_curve_[-10:]) > peer.tol:
        began = time.process_time()
        peer.partial_fit(inputs, labels, classes=range(10))
        spent += time.process_time() - began
        epochs.append((peer.score(unseen, test[1]), -spent))
    best, theirs = max(epochs)

    ours, reached = 0, None
    while run.step < run.experiment.limit:
        began = time.process_time()
        run.train(25)
        ours += time.process_time() - began
        if not reached and run.result()["test_accuracy"] >= best:
            reached = ours
    accuracy = run.result()["test_accuracy"]
    figures = f"{accuracy:.1%} in {ours:.1f} s; the peer's best {best:.1%}"
    row(f"{count:,} real digits", figures, accuracy >= max(best, 0.93))
    figures = f"{reached or np.inf:.2f} s, against {-theirs:.2f} s"
    row("  time to reach the peer's best", figures, (reached or np.inf) <= -theirs / 2)


def handwriting():
    usage = nnsketch("train --preset handwriting --save hand.json")
    row("train --preset handwriting", f"{usage.seconds:.1f} s", usage.seconds <= 10)
    size = (FOLDER / "hand.json").stat().st_size / 1e6
    row("  its saved run", f"{size:.1f} MB", size < 10)
    verdict = nnsketch("check hand.json", OPENBLAS_CORETYPE="Nehalem")
    row("  checked with another BLAS kernel", f"agrees in {verdict.seconds:.0f} s", True)
    if "MNIST" not in os.environ:
        return print("Set MNIST for the figures on real digits.")
    test = mnist("t10k")
    save_pages(FOLDER / "pages", test[0])
    answers = json.loads(nnsketch("predict hand.json pages --json").output)["predictions"]
    right = np.mean(np.array(answers) == test[1].astype(str))
    return row("  MNIST's 10,000 test digits, as PNGs", f"{right:.1%}", right >= 0.93)


def real_digits():
    if "MNIST" not in os.environ:
        return print("Set MNIST for the figures on real digits.")
    training, test = mnist("train"), mnist("t10k")
    for count in (4000, 60_000):
        with warnings.catch_warnings(action="ignore"):
            beside_scikit_learn(count, training, test)
    usage = nnsketch("train letters --data mnist-60000/train.csv")
    figures = f"{usage.megabytes:.0f} MB, {usage.seconds:.0f} s"
    return row("a table of 60,000, read and trained", figures, usage.megabytes < 1500)


def pad():
    lines = [f"--preset handwriting --view {view}" for view in ("draw", "evolve", "test")]
    with screen("3840x2160") as display:
        compare([*lines, "letters --view draw"], DISPLAY=display)
