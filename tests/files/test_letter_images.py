"""Pictures of any size and place, splits, and MNIST's formats."""

import gzip
import struct

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from nn_core.data import Glyphs
from nn_core.data.fitting import SQUARE, fit, measure_ink
from nn_core.errors import InputError
from nnsketch.files.glyphs.letters import read_glyphs, read_grids, strokes

SHAPES = {
    "F": [(0, 1), (0, 0), (0.7, 0), (0, 0), (0, 0.5), (0.5, 0.5)],
    "7": [(0, 0), (0.7, 0), (0.2, 1)],
}


def drawn(label, size=60, at=(20, 20), page=(100, 100)):
    """Black on white."""
    image = Image.new("L", page, 255)
    points = [(at[0] + size * x, at[1] + size * y) for x, y in SHAPES[label]]
    ImageDraw.Draw(image).line(points, 0, size // 8)
    return image


def grid_of(image):
    return fit(1 - np.asarray(image, np.float32)[None] / 255, SQUARE)[0]


def photographed(image):
    """Pencil on grey paper, in a shadow, with grain and a speck in one corner."""
    levels = np.asarray(image) / 255
    levels[2:4, 2:4] = 0
    light = np.linspace(0.9, 0.45, image.width) * np.linspace(1, 0.85, image.height)[:, None]
    grain = np.random.default_rng(0).normal(0, 0.015, levels.shape)
    return Image.fromarray(np.uint8(255 * (light * (0.45 + 0.55 * levels) + grain)))


def on_clear(image, colour):
    clear = Image.new("RGBA", image.size, colour)
    clear.putalpha(ImageOps.invert(image))
    return clear


def deep(image, kind, white):
    return Image.fromarray((np.asarray(image) / 255 * white).astype(kind))


FORMS = {
    "small.png": lambda: drawn("F", 24, (300, 10), (400, 90)),
    "large.jpg": lambda: drawn("F", 480, (100, 500), (900, 1100)),
    "tight.png": lambda: drawn("F", 64, (3, 3), (50, 68)),
    "chalk.gif": lambda: ImageOps.invert(drawn("F")),
    "photo.jpg": lambda: photographed(drawn("F", 80, (330, 180), (500, 300))),
    "black on clear.png": lambda: on_clear(drawn("F"), "black"),
    "white on clear.png": lambda: on_clear(drawn("F"), "white"),
    "12 bits.png": lambda: deep(drawn("F"), np.uint16, 4095),
    "whole.tif": lambda: deep(drawn("F"), np.int32, 2**31 - 1),
    "bytes in 32 bits.tif": lambda: deep(drawn("F"), np.int32, 255),
    "fractions.tif": lambda: deep(drawn("F"), np.float32, 1),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_letter_gives_one_grid_however_it_was_pictured(tmp_path, name):
    FORMS[name]().save(tmp_path / name)
    [grid] = read_grids(tmp_path / name, strokes())[0]
    assert np.abs(grid - grid_of(drawn("F"))).mean() < 0.04 < np.abs(grid - grid.T).mean()


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_an_image_saved_on_its_side_is_turned_upright(tmp_path, kind, suffix):
    upright = np.array([[1, 0], [1, 0], [1, 1]], np.float32)
    turn = Image.Exif()
    turn[274] = 6
    stored = (np.rot90(1 - upright) * np.iinfo(kind).max).astype(kind)
    Image.fromarray(stored).save(tmp_path / f"L{suffix}", exif=turn)
    like = Glyphs("like", ("L",), upright[None])
    np.testing.assert_array_equal(read_grids(tmp_path / f"L{suffix}", like)[0], [upright])


def test_fitting_puts_the_ink_where_the_frame_says():
    middles, spreads = measure_ink(grid_of(drawn("7", 30, (60, 5)))[None])
    np.testing.assert_allclose(middles, 7.5, atol=0.5)
    np.testing.assert_allclose(spreads, 3.5, atol=0.5)


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("pen", [5, 10])
def test_fitting_keeps_the_foot_of_a_seven(turns, pen):
    seven = np.zeros((200, 200), np.float32)
    seven[20 : 20 + pen, 20:180] = seven[20:170, 180 - pen : 180] = 1
    footed = seven.copy()
    footed[170 - pen : 170, 165 - pen : 180] = 1
    seven[170 - pen : 170, 180 - pen : 195] = 1  # the same foot, pointing the other way
    left, right = fit(np.rot90([footed, seven], turns, (1, 2)), SQUARE)
    assert np.rot90(np.abs(left - right), -turns)[-3:].max() > 0.2


def test_a_blank_page_gets_no_answer(tmp_path):
    photographed(Image.new("L", (90, 90), 255)).crop((9, 9, 90, 90)).save(tmp_path / "1.png")
    drawn("7").save(tmp_path / "2.png")
    grids, notes = read_grids(tmp_path, strokes())
    assert np.isnan(grids).any(axis=(1, 2)).tolist() == [True, False]
    assert "No answer for 1 picture with no ink." in notes


def test_images_are_fitted_unless_their_grid_is_named(tmp_path):
    for label in SHAPES:
        drawn(label, 16, (4, 4), (24, 28)).save(tmp_path / f"{label}_1.png")
    assert read_glyphs(tmp_path, grid=(24, 28))[0].pixels.shape == (2, 28, 24)
    assert read_glyphs(tmp_path)[0].pixels.shape == (2, 16, 16)
    drawn("F", 200, page=(300, 300)).save(tmp_path / "F_2.png")
    glyphs = read_glyphs(tmp_path)[0]
    assert (glyphs.labels, glyphs.fitted) == (("7", "F", "F"), True)


def test_train_and_test_folders_are_a_split(tmp_path):
    for place in ("Train/F/1", "Train/7/1", "Train/7/2", "test/F_1", "test/other_1"):
        (path := tmp_path / f"{place}.png").parent.mkdir(parents=True, exist_ok=True)
        drawn("F" if "F" in place else "7").save(path)
    glyphs, notes = read_glyphs(tmp_path)
    assert (glyphs.labels, glyphs.tested) == (("7", "7", "F", "F"), 1)
    assert "Left out of the test set, as not trained on: 1 letter (other)." in notes


@pytest.fixture
def digits():
    images = [drawn(label, 16, (at, 5), (28, 28)) for at in (3, 6, 9) for label in "7F"]
    return 255 - np.array(images), np.array([7, 4] * 3, np.uint8)


def save_idx(path, array):
    content = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


@pytest.mark.parametrize("ending", ["-idx{}-ubyte", ".idx{}-ubyte", "-idx{}-ubyte.gz"])
def test_mnists_four_files_are_a_split(tmp_path, digits, ending):
    for part, rows in (("train", slice(4)), ("t10k", slice(4, 6))):
        path = save_idx(tmp_path / f"{part}-images{ending.format(3)}", digits[0][rows])
        save_idx(tmp_path / f"{part}-labels{ending.format(1)}", digits[1][rows])
    glyphs = read_glyphs(tmp_path)[0]
    assert (glyphs.labels, glyphs.tested) == (tuple("747474"), 2)
    np.testing.assert_allclose(glyphs.pixels, fit(digits[0] / 255, SQUARE), atol=0.003)
    assert read_glyphs(path)[0].labels == ("7", "4")


def test_faulty_idx_files_are_refused_with_the_cause(tmp_path, digits):
    images = save_idx(tmp_path / "my-images-idx3-ubyte", digits[0])
    assert len(read_grids(images, strokes())[0]) == 6
    with pytest.raises(InputError, match="put my-labels-idx1-ubyte beside it"):
        read_glyphs(images)
    labels = save_idx(tmp_path / "my-labels-idx1-ubyte", digits[1][:5])
    with pytest.raises(InputError, match=r"6 images but .* 5 labels"):
        read_glyphs(images)
    with pytest.raises(InputError, match="not an IDX file of images"):
        read_glyphs(labels)
    images.write_bytes(images.read_bytes()[:-1])
    with pytest.raises(InputError, match="cut short"):
        read_glyphs(images)


@pytest.mark.parametrize("name", ["digits.csv", "digits.csv.gz"])
@pytest.mark.parametrize("paper", [0, 255])
def test_a_table_of_large_grids_is_fitted(tmp_path, digits, name, paper):
    levels = abs(paper - digits[0].reshape(6, -1).astype(int))
    np.savetxt(tmp_path / name, np.c_[digits[1], levels], "%d", ",")
    np.savetxt(tmp_path / "new.csv", levels, "%d", ",")
    glyphs = read_glyphs(tmp_path / name)[0]
    assert glyphs.labels == tuple("747474")
    np.testing.assert_allclose(glyphs.pixels, fit(digits[0] / 255, SQUARE), atol=0.003)
    for file in (name, "new.csv"):
        np.testing.assert_array_equal(read_grids(tmp_path / file, glyphs)[0], glyphs.pixels)
