"""The manual's examples run, its links lead somewhere, and its tables match the code."""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from sklearn.datasets import load_iris

from desktop import Window
from nnsketch import cli
from nnsketch.files.glyphs import letters

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def write_the_readers_files(page):
    """The files that a page's examples suppose its reader to have."""
    if preset := {"presets.md": "four.toml", "homework.md": "hw.toml"}.get(page.name):
        Path(preset).write_text(blocks(page, "toml")[0])
    if page.name == "data.md":
        iris, book = load_iris(), openpyxl.Workbook()
        rows = [["sepal length", "sepal width", "petal length", "petal width", "species"]]
        rows += [
            [*row, iris.target_names[kind]]
            for row, kind in zip(iris.data, iris.target, strict=True)
        ]
        for name in ("flowers.csv", "new-flowers.csv"):
            Path(name).write_text("\n".join(",".join(map(str, row)) for row in rows))
        for row in rows:
            book.active.append(row)
        book.save("flowers.xlsx")
    if page.name == "letter-files.md":
        font = letters.font()
        Path("mine.txt").write_text(blocks(page, "text")[0])
        np.savetxt("pixels.csv", np.c_[font.pixels[16:26].reshape(10, -1), range(10)], "%d", ",")
        if not Path(FONT).exists():
            pytest.skip("the example needs the DejaVu font")
        shutil.copy(FONT, ".")


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, display, tmp_path, capsys):
    write_the_readers_files(page)
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *words = shlex.split(line.removeprefix("uv run "), comments=True)
        if program != "nnsketch":
            continue
        if words and words[0] in set(cli.COMMANDS) - {"open", "run"}:
            assert cli.run([word.replace("10000", "100") for word in words]) == 0, (
                capsys.readouterr()
            )
        else:
            with Window(
                display, tmp_path, *words, *["--frames", 3] * ("--frames" not in words)
            ) as shown:
                assert shown.finish()[0] == 0, shown.log.read_text()
    for source in blocks(page, "python"):
        Path("example.py").write_text(source)
        with Window(display, tmp_path, "example.py", command=[sys.executable]) as shown:
            assert shown.finish()[0] == 0, shown.log.read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name
        assert target.exists()
        assert not anchor or f"#-{anchor}\n" in target.read_text("utf-8").lower().replace(" ", "-")


def test_the_tables_are_current():
    for page, text in runpy.run_path(str(ROOT / "docs/make.py"))["pages"]().items():
        assert page.read_text("utf-8") == text, "run docs/make.py"


def test_the_readmes_film_is_small():
    assert (ROOT / "docs/pictures/xor.gif").stat().st_size < 2_000_000
