"""Figures, films and notebook pictures. tests/window/test_page.py has the page."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from driver import Driver, faults
from nnsketch import catalogue, render, start
from nnsketch.backend.pictures import Camera

SMALL = (640, 400)


def pixels(name):
    return np.asarray(Image.open(name).convert("RGB"), float)


def frames(name):
    with av.open(name) as film:
        return [
            frame.to_ndarray(format="rgb24", src_colorspace="ITU709").astype(float)
            for frame in film.decode(video=0)
        ]


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.BUILT_IN)
def test_every_card_is_a_figure_with_no_controls_or_hints(name):
    driver = Driver(name)
    for view in driver.player.views:
        driver.player.show(view.name)
        driver.player.pose(2)
        driver.camera = Camera(driver.app, (1024, 640), card="all")
        driver.pen = driver.camera.pen
        driver.draw()
        for card in ["all", *driver.pen.cards.names]:
            driver.camera.card = card
            texts = driver.texts()
            words = " | ".join(text for text, _, _ in texts)
            assert texts and not list(faults(texts, (1024, 640))), (view.name, card)
            assert not re.search(r"(?i)click|\bdrag|\bpress|Constants|no card", words), view.name


def test_a_wrong_card_lists_the_right_ones(nnsketch):
    code, _, err = nnsketch("render xor --card eror --out a.png")
    assert code == 2 and "error" in err and "network" in err and not Path("a.png").exists()


def test_e_on_an_enlarged_card_gives_the_figure_that_render_does(nnsketch):
    driver = Driver("xor", size=SMALL)
    driver.player.pose(40)
    driver.player.enlarged = "error"
    driver.keys("e", "Shift+g", "Up", "Enter")
    driver.app.jobs.finish_files()
    nnsketch("render xor --steps 40 --card Error --size 640 400 --out a.png")
    assert (pixels("nnsketch-xor-40.png") == pixels("a.png")).all()
    assert Path("nnsketch-xor-40.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="Poppler reads the PDF")
@pytest.mark.parametrize("name", catalogue.BUILT_IN)
def test_a_pdf_is_all_vectors_and_looks_like_the_png(name):
    run = start(name).train(5)
    for kind in ("png", "pdf"):
        render(run, f"a.{kind}", card="all", size=(800, 500))
    subprocess.run(["pdftoppm", "-r", "72", "-png", "-singlefile", "a.pdf", "b"], check=True)
    assert b"/Subtype/Image" not in Path("a.pdf").read_bytes()
    assert np.abs(pixels("a.png") - pixels("b.png")).mean() < 8


def test_an_mp4_is_h264_of_the_length_asked_for_and_ends_on_the_still(nnsketch):
    nnsketch("render xor --steps 300 --card output --size 321 241 --seconds 0.5 --out a.mp4")
    nnsketch("render xor --steps 300 --card output --size 322 242 --out a.png")
    with av.open("a.mp4") as film:
        codec = film.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
        assert film.duration == 500_000
    assert np.abs(frames("a.mp4")[-1] - pixels("a.png")).mean() < 2.5


@pytest.mark.parametrize("name, last", [("xor", 400), ("perceptron", 400), ("letters", 8)])
def test_a_film_never_shows_the_future(name, last):
    """Its middle frame is the last frame of the film of a run that went no further."""
    run = start(name).train(last // 2)
    short = run.copy()
    run.train(last // 4).change(
        **{"mutation_size" if name == "letters" else "learning_constant": 1}
    )
    run.train(last // 4)
    edits = run.edits
    render(run, "whole.gif", size=SMALL, seconds=0.64)
    render(short, "half.png", size=SMALL)
    film = Image.open("whole.gif")
    film.seek(4)
    assert (np.abs(np.asarray(film.convert("RGB")) - pixels("half.png")) > 48).mean() < 2e-4
    assert (run.step, run.end, run.edits) == (last, last, edits)


@pytest.mark.slow
def test_the_windows_film_keeps_the_enlarged_card_and_the_chosen_axes(monkeypatch):
    monkeypatch.setattr("nnsketch.app.film.KINDS", {".gif": ("GIF", "320 200")})
    driver, axes = Driver("perceptron"), ("x", "bias")
    driver.player.show("landscape", axes)
    driver.player.pose(0)
    driver.keys("m", "g")
    driver.app.jobs.finish_film()
    options = {"view": "landscape", "card": driver.player.enlarged, "size": (320, 200), "steps": 0}
    render(driver.run, "chosen.gif", axes=axes, **options)
    render(driver.run, "usual.gif", **options)
    made = pixels("nnsketch-perceptron-0.gif")
    assert (made == pixels("chosen.gif")).all() and (made != pixels("usual.gif")).any()


@pytest.mark.parametrize("kind", ["pdf", "html"])
def test_only_our_own_documents_are_replaced(kind, nnsketch):
    theirs = {"pdf": b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n", "html": b"<!doctype html>\n<p>Mine"}[kind]
    Path(f"mine.{kind}").write_bytes(theirs)
    line = "render xor --steps 0 --size 64 64 --out"
    assert [nnsketch(line, f"{name}.{kind}").code for name in ("a", "a", "mine")] == [0, 0, 2]
    assert Path(f"mine.{kind}").read_bytes() == theirs


@pytest.mark.slow
def test_a_notebook_shows_a_run_as_a_picture_and_plays_it():
    script = """
from IPython import InteractiveShell
shown = lambda thing: InteractiveShell.instance().display_formatter.format(thing)[0]
shown(0)
import nnsketch
run = nnsketch.start("xor").train(3)
assert shown(run)["image/png"].startswith(b"\\x89PNG") and run.step == 3
assert "image/webp" in shown(nnsketch.play(run, size=(320, 200)))["text/html"]
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_view_is_named_as_its_tab_or_its_author_spells_it(nnsketch):
    nnsketch("new my.py")
    Path("my.py").write_text(Path("my.py").read_text().replace('= "valley"', '= "My Valley"'))
    for name in ("My Valley", "my-valley"):
        assert nnsketch("render my.py --steps 0 --size 64 64 --out a.png --view", name).code == 0
