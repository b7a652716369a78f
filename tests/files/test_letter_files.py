import gzip
import random
import struct
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image, ImageFont
from sklearn.datasets import load_digits

from nn_core.data import Glyphs
from nn_core.errors import InputError
from nnsketch.files.glyphs.letters import font, glyphs_text, read_glyphs, read_grids

L_AND_T = np.array([[[1, 0, 0], [1, 0, 0], [1, 1, 1]], [[1, 1, 1], [0, 1, 0], [0, 1, 0]]])
BLOCKS = "L\n#..\n#..\n###\n\nT\n###\n.#.\n.#.\n"
LIKE = Glyphs("like", ("L", "T"), L_AND_T)


@pytest.fixture
def save(tmp_path):
    def write(content, name="letters.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def assert_reads(path, labels, pixels, **options):
    glyphs, _ = read_glyphs(path, **options)
    assert glyphs.labels == tuple(labels)
    assert glyphs.pixels.dtype == np.float32
    np.testing.assert_allclose(glyphs.pixels, pixels, atol=1e-6)
    np.testing.assert_array_equal(read_grids(path, glyphs)[0], glyphs.pixels)
    return glyphs


def typed(chance, labels, pixels):
    """The letters in one of the many ways that a person might type them."""
    ink, paper = chance.choice("*#@X1"), chance.choice(".-0")
    gap, indent = chance.choice(["", " ", "\t"]), chance.choice(["", "  "])
    lines = chance.choice([[], [""], ["My letters", ""]])
    for label, grid in zip(labels, pixels, strict=True):
        lines += [label.replace(" ", "space")] if label else []
        lines += [gap.join(ink if cell else paper for cell in row) for row in grid]
        lines += [""] * chance.randint(1, 3)
    text = chance.choice(["\n", "\r\n", "\r", "\r\r\n", " \n"]).join(
        indent + line for line in lines
    )
    return text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"]))


def random_letters(seed):
    chance = random.Random(seed)
    labels = chance.sample([*font().labels, *"#.0*1-X", "é", "猫", "ten", "10"], 4)
    shape = (5, chance.choice([1, 2, 7, 64]), chance.choice([2, 3, 5, 64]))
    return chance, [*labels, "first"], np.random.default_rng(seed).integers(0, 2, shape)


def test_the_built_in_font_is_printable_ascii():
    assert font().labels == tuple(map(chr, range(32, 127)))
    assert font().pixels.shape == (95, 7, 5)


@pytest.mark.parametrize("seed", range(60))
def test_blocks_read_the_same_however_they_are_typed(save, seed):
    chance, labels, pixels = random_letters(seed)
    glyphs = assert_reads(save(typed(chance, labels, pixels)), labels, pixels)
    unlabelled = save(typed(chance, [""] * len(labels), pixels))
    np.testing.assert_array_equal(read_grids(unlabelled, glyphs)[0], pixels)


@pytest.mark.parametrize("seed", range(30))
def test_a_ragged_row_is_refused_by_its_line(save, seed):
    chance = random.Random(seed)
    lines = glyphs_text(font())[0].split("\n")
    at = 9 * chance.randrange(95) + chance.randint(1, 7)
    lines[at] = chance.choice([lines[at][1:], lines[at] + "#", "?" + lines[at][1:]])
    with pytest.raises(InputError, match=f"letters.txt, line {at + 1}:"):
        read_glyphs(save("\n".join(lines)))


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("grey", [False, True])
def test_written_letters_read_back(save, seed, grey):
    _, labels, pixels = random_letters(seed)
    pixels = (pixels * (np.random.default_rng(seed).random(pixels.shape) if grey else 1)).astype(
        "f"
    )
    text, suffix = glyphs_text(Glyphs("drawn", tuple(labels), pixels))
    assert suffix == (".csv" if grey else ".txt")
    assert_reads(save(text, "drawn" + suffix), labels, pixels, grid=pixels.shape[:0:-1])


def test_a_pixel_tables_labels_are_numbers_however_written_or_are_missing(save):
    labels = ["7", "7E+00", "\uff17", "7.0", "?", "n/a", "NaN", "#DIV/0!"]
    text = "a,b,c,d,label\n" + "".join(f"0,1,1,0,{label}\n" for label in labels)
    assert read_glyphs(save(text, "a.csv"))[0].labels == (*"7777?",)


def test_labels_that_all_look_like_rows_are_written_as_a_table(save):
    text, suffix = glyphs_text(Glyphs("drawn", ("100", "101"), L_AND_T))
    assert_reads(save(text, "drawn" + suffix), ("100", "101"), L_AND_T)


REFUSED = {
    "line 6: this grid has no label": BLOCKS.replace("T\n", ""),
    "line 5: 'T' is neither ink": BLOCKS.replace("\n\n", "\n"),
    "line 6: this grid is 3x4": BLOCKS + "...\n",
    "line 11: 'U' has no grid": BLOCKS + "\nU\n",
    "only one letter": BLOCKS.replace("T", "L"),
    "limit of 64x64": "a\n" + "##\n" * 65,
    "over 100,000 glyphs": "a\n##\n\n" * 100_002,
    "no letters": "\n\n",
    "as p2 holds no numbers": "p1,p2,p3,p4,label\n1,,3,4,a\n5,,3,2,b\n",
    "--grid W H": "1,2,3,4,5,a\n5,4,3,2,1,b\n",
    "line 2: '-4' in column 2": "1,2,3,4,a\n5,-4,3,2,b\n",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_letters_are_refused_with_the_cause(save, cause):
    with pytest.raises(InputError, match=rf"^letters\.txt.*{cause}"):
        read_glyphs(save(REFUSED[cause]))


def test_new_grids_must_be_the_size_that_was_learnt(save):
    with pytest.raises(InputError, match="3x4 pixels but the run learnt 3x3"):
        read_grids(save("#..\n" * 4), LIKE)


def test_a_folder_is_labelled_by_file_name(save, tmp_path):
    save("#..\n#..\n###\n", "L1.txt")
    Image.fromarray(L_AND_T[0] == 0).save(tmp_path / "L2.pbm")
    Image.fromarray(np.uint16(65535 * (1 - L_AND_T[0]))).save(tmp_path / "L3.png")
    black_on_clear = np.zeros((3, 3, 4), np.uint8)
    black_on_clear[..., 3] = 255 * L_AND_T[1]
    Image.fromarray(black_on_clear).save(tmp_path / "T (2).PNG")
    (tmp_path / "seven").mkdir()
    save("***\n0*0\n0*0\n", "seven/1.txt")
    for name in ("README.txt", ".DS_Store", "Thumbs.db"):
        save("Not a letter", name)
    assert_reads(tmp_path, [*"LLLT", "seven"], L_AND_T[[0, 0, 0, 1, 1]])
    assert "Skipped 2 other files (README.txt, Thumbs.db)." in read_glyphs(tmp_path)[1]
    assert read_grids(tmp_path / "T (2).PNG", LIKE)[0].tolist() == [L_AND_T[1].tolist()]


def test_light_on_dark_images_are_turned_over(tmp_path):
    pixels = np.pad(L_AND_T, ((0, 0), (3, 3), (3, 3)))
    for name, grid in zip(("7_1.png", "8_1.png"), pixels, strict=True):
        Image.fromarray(np.uint8(255 * grid)).save(tmp_path / name)
    assert_reads(tmp_path, "78", pixels)


BDF = """STARTFONT 2.1
COMMENT © nobody
FONTBOUNDINGBOX 3 3 0 -1
STARTCHAR L
ENCODING 76
DWIDTH 4 0
BBX 3 3 0 -1
BITMAP
80
80
E0
ENDCHAR
STARTCHAR lambda
ENCODING 955
DWIDTH 4 0
BBX 1 1 1 0
BITMAP
80
ENDCHAR
ENDFONT
"""


def pcf():
    """L and T, in a font whose codes start at L."""
    places = [0, *[0xFFFF] * 7, 1]
    tables = {
        1: struct.pack("<3i", 0, 0, 0),
        4: struct.pack("<ih10B", 0x100, 2, *[128, 131, 132, 131, 128] * 2),
        8: struct.pack("<8i", 8, 2, 0, 3, 6, 0, 0, 0) + np.packbits(L_AND_T, axis=2).tobytes(),
        32: struct.pack("<i14H", 0, ord("L"), ord("T"), 0, 0, 0, *places),
    }
    contents, start = b"\1fcp" + struct.pack("<i", 4), 72
    for kind, table in tables.items():
        contents += struct.pack("<4i", kind, 0, len(table), start)
        start += len(table)
    return contents + b"".join(tables.values())


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_bdf_glyphs_sit_in_the_fonts_box(save, line_end):
    dot = [[0, 0, 0], [0, 1, 0], [0, 0, 0]]
    assert_reads(save(BDF.replace("\n", line_end), "tiny.bdf"), "Lλ", [L_AND_T[0], dot])


def test_pcf_glyphs_keep_their_codes(save):
    assert_reads(save(pcf(), "tiny.pcf"), "LT", L_AND_T)
    assert_reads(save(gzip.compress(pcf()), "tiny.pcf.gz"), "LT", L_AND_T)


def test_an_outline_font_is_drawn_at_the_chosen_size(save):
    outlines = ImageFont.load_default(20)
    path = save(outlines.font_bytes, "bundled.ttf")
    glyphs, _ = read_glyphs(path, font_size=20)
    assert glyphs.labels == font().labels
    for label in "Ag_":
        ink = glyphs.pixels[glyphs.labels.index(label)].sum()
        assert ink == pytest.approx(sum(outlines.getmask(label)) / 255, rel=1e-4)
    with pytest.raises(InputError, match="--font-size"):
        read_glyphs(path, font_size=500)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.bdf", "a.pcf", "a.ttf", "a.png", "a.xlsx"])
def test_damaged_files_raise_nothing_but_input_errors(save, name):
    chance = random.Random(name)
    for _ in range(40):
        content = bytearray(
            chance.choice([BLOCKS.encode(), BDF.encode(), pcf(), b"1,2,3,4,a\n" * 3])
        )
        content[chance.randrange(len(content))] = chance.choice(b"\0\n ,9#\xff")
        with suppress(InputError):
            read_glyphs(save(bytes(content), name))


@pytest.mark.parametrize("label_first", [False, True])
def test_the_uci_digits_keep_their_grey_levels(save, label_first):
    digits = load_digits()
    rows = np.c_[digits.data, digits.target][:50].astype(int)
    rows = np.roll(rows, 1, axis=1) if label_first else rows
    header = ["label," + ",".join(f"p{at}" for at in range(64))] * label_first
    text = "\n".join(header + [",".join(map(str, row)) for row in rows])
    labels = [str(digit) for digit in digits.target[:50]]
    glyphs = assert_reads(save(text, "optdigits.tra"), labels, digits.images[:50] / 16)
    faint = save(",".join(["4"] * 64), "faint.csv")
    assert read_grids(faint, glyphs)[0].tolist() == [[[0.25] * 8] * 8]


def test_a_pixel_table_takes_a_grid_and_keeps_rows_for_predicting(save):
    path = save("a;0;1;1;0;0;1\nb;1;;0;0;0;0\n?;1;1;1;0;0;0\n", "wide.csv")
    glyphs, notes = read_glyphs(path, grid=(3, 2))
    assert glyphs.labels == ("a", "?")
    assert glyphs.pixels.tolist() == [[[0, 1, 1], [0, 0, 1]], [[1, 1, 1], [0, 0, 0]]]
    assert "Left out for a missing value: 1 line (2)." in notes
    assert np.isnan(read_grids(path, glyphs)[0]).any(axis=(1, 2)).tolist() == [False, True, False]


def test_a_column_of_remarks_beside_the_pixels_is_left_out(save):
    path = save("label,p1,p2,p3,p4,by\na,0,1,1,0,me\nb,1,0,0,1,you\n", "noted.csv")
    assert_reads(path, "ab", [[[0, 1], [1, 0]], [[1, 0], [0, 1]]])
    assert "Left out 1 column (by) with no numbers." in read_glyphs(path)[1]


def test_labels_as_numpy_saves_them_are_plain_numbers(tmp_path):
    np.savetxt(tmp_path / "saved.csv", np.c_[L_AND_T.reshape(2, 9), [7, 10]], delimiter=",")
    assert_reads(tmp_path / "saved.csv", ("7", "10"), L_AND_T)
