import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from sklearn import datasets

from desktop import NNSKETCH
from nnsketch.views import perceptron

ONE = {"sketch", "steps", "solved", "solved_at", "error", "accuracy", "test_accuracy", "examples"}


@pytest.mark.parametrize(("sketch", "examples"), [("perceptron", 500), ("xor", 4), ("letters", 5)])
def test_train_stops_when_first_solved(sketch, examples, nnsketch):
    result = nnsketch(f"train {sketch} --json").json
    assert set(result) >= ONE | {"settings", "seconds", "test_error"}
    assert result["solved"] and result["solved_at"] == result["steps"] > 3
    assert (result["accuracy"], result["test_accuracy"], result["examples"]) == (1, None, examples)
    earlier = result["steps"] - (100 if result["steps"] > 1000 else 1)
    assert nnsketch(f"train {sketch} --json --steps {earlier}").json["solved_at"] is None
    assert f"solved after {result['steps']:,}" in nnsketch(f"train {sketch}").out


@pytest.mark.parametrize("steps", ["", "--steps 6000"])
def test_starts_sum_up_the_runs_of_successive_seeds(steps, nnsketch):
    many = nnsketch(f"train xor --seed 3 --starts 6 {steps} --json").json
    solos = [nnsketch(f"train xor --seed {3 + k} {steps} --json").json for k in range(6)]
    assert many["solved_share"] == np.mean([solo["solved"] for solo in solos])
    assert many["median_solved_at"] == np.median([s["solved_at"] for s in solos if s["solved_at"]])
    assert many["interval"][0] < many["solved_share"] <= many["interval"][1]
    assert "95% interval" in nnsketch(f"train xor --starts 6 {steps}").out


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("train xor --learning-constant nan", "learning-constant"),
        ("train xor --learning-constant inf", "learning-constant"),
        ("train xor --learning-constant -1e-3", "learning-constant"),
        ("train xor --learning-constant fast", "fast"),
        ("train xor --learning-constant", "needs a value"),
        ("train xor --learning-rate 1", "--learning-constant"),
        ("train xor --hidden 99", "hidden"),
        ("train xor --hidden 2.5", "hidden"),
        ("train xor --hidden --steps 1", "needs a value"),
        ("train xor --data ~$book.xlsx", "book.xlsx"),
        ("train xor --activation swish", "tanh"),
        ("train xor --steps -1", "steps"),
        ("train xor --starts 0", "starts"),
        ("train xor --starts 2 --save a.json", "--starts"),
        ("train xor --seed 1 2", "no flag"),
        ("train xor --data nowhere", "spiral"),
        ("train xor --data nowhere.csv", "nowhere.csv"),
        ("train xor --save no/folder.json", "folder"),
        ("train xor --preset robust", "letters"),
        ("train perceptron --population 5", "--population"),
        ("train perceptron --data toy-dragons", "--classes"),
        ("train letters --letters a", "two letters"),
        ("train --preset robust --letters ascii --starts 9000", "2 GB"),
        ("train", "sketch"),
        ("trian xor", "trian"),
        ("xor --view top", "landscape"),
        ("xor --speed 0", "speed"),
        ("render xor --out a.jpg", ".png"),
        ("render xor --out a.png --size 9 9", "--size"),
        ("predict a.json", "RUN.json FILE"),
        ("open", "No run"),
        ("run none.py", "nnsketch new"),
    ],
)
def test_a_mistake_gets_one_sentence_and_exit_2(line, named, nnsketch):
    code, out, err = nnsketch(line)
    assert (code, out) == (2, "") and "Traceback" not in err and named in err.splitlines()[-1]
    assert err.count("\n") == 1 or "toy-dragons" in line


def test_an_overflow_is_reported_with_finite_numbers(nnsketch):
    code, out, err = nnsketch(
        "train xor --data plane --activation linear --optimiser plain --learning-constant 50 --json"
    )
    assert code == 1 and "overflows" in err and "NaN" not in out and "Infinity" not in out


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_a_public_table_needs_no_flags(name, nnsketch):
    data = getattr(datasets, f"load_{name}")()
    rows = [
        [*row, data.target_names[kind]] for row, kind in zip(data.data, data.target, strict=True)
    ]
    Path("t.csv").write_text(
        "\n".join(",".join(map(str, row)) for row in [[*data.feature_names, "kind"], *rows])
    )
    result = nnsketch("train xor --data t.csv --json").json
    assert result["test_accuracy"] >= 0.9 and result["examples"] == len(rows)


def test_robust_reads_unseen_digits(nnsketch):
    pixels, digits = datasets.load_digits(return_X_y=True)
    np.savetxt("seen.csv", np.c_[pixels, digits][:1200], "%d", ",")
    np.savetxt("unseen.csv", pixels[1200:], "%d", ",")
    assert (
        nnsketch("train letters --preset robust --data seen.csv --save r.json --json").json[
            "examples"
        ]
        == 1200
    )
    answers = nnsketch("predict r.json unseen.csv --json").json["predictions"]
    assert np.mean(np.array(answers) == digits[1200:].astype(str)) >= 0.88


def test_commands_that_do_not_draw_start_no_java_and_load_no_reader():
    script = (
        "import sys; from nnsketch.cli import run\n"
        "for line in ('train letters --save r.json', 'check r.json', 'export r.json --out r.py'):\n"
        "    assert run(line.split()) == 0\n"
        "assert not {'py5', 'jpype', 'PIL', 'chardet', 'python_calamine'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
@pytest.mark.parametrize("display", ["", ":9871"])
def test_with_no_display_it_renders_and_says_why_it_cannot_open(display, monkeypatch):
    monkeypatch.setenv("DISPLAY", display)

    def call(*arguments):
        return subprocess.run([*NNSKETCH, *arguments], capture_output=True, text=True, timeout=90)

    window, doctor = call("xor"), call("doctor")
    assert (
        window.returncode == 1
        and "nnsketch render" in window.stderr
        and window.stderr.count("\n") == 1
    )
    assert [line.split()[1] for line in doctor.stdout.splitlines()] == ["ok", "ok", "MISSING"]
    assert call("render", "xor", "--out", "a.png", "--size", "700", "500").returncode == 0
    assert Image.open("a.png").size == (700, 500)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without fonts")
def test_with_no_fonts_it_says_so_and_does_not_hang(monkeypatch, tmp_path):
    Path("fonts.conf").write_text("<fontconfig/>")
    monkeypatch.setenv("FONTCONFIG_FILE", str(tmp_path / "fonts.conf"))
    done = subprocess.run(
        [*NNSKETCH, "render", "xor", "--out", "a.png"], capture_output=True, timeout=90
    )
    assert done.returncode == 1 and b"fonts-dejavu-core" in done.stderr


@pytest.mark.parametrize("line", ["xor --data odd.csv", "xor --view landscape", "letters"])
def test_an_svg_is_all_vectors_and_labels_stay_text(line, nnsketch):
    Path("odd.csv").write_text("a,b,kind\n0,0,<b>\n1,1,&猫\n0,1,<b>\n", "utf-8")
    assert nnsketch(f"render {line} --steps 9 --out a.svg").code == 0
    root = ET.parse("a.svg").getroot()
    tags = {element.tag.split("}")[1] for element in root.iter()}
    assert {"path", "text"} <= tags and not {"image", "script", "b"} & tags
    assert "odd" not in line or {"<b>", "&猫"} <= set(root.itertext())


def test_a_gif_ends_on_the_picture_of_the_last_step(nnsketch):
    for kind in ("gif", "png"):
        nnsketch(f"render perceptron --steps 900 --size 640 400 --out a.{kind}")
    film, still = Image.open("a.gif"), np.asarray(Image.open("a.png"), float)
    first = np.asarray(film.convert("RGB"))
    film.seek(film.n_frames - 1)
    last = np.asarray(film.convert("RGB"))
    assert film.n_frames > 50 and np.abs(last - still).mean() < 2 < np.abs(first - still).mean()


def test_a_new_sketch_trains_saves_checks_exports_and_renders(nnsketch):
    assert nnsketch("new my.py").code == 0 and nnsketch("new my.py").code == 2
    result = nnsketch("train my.py --stride 0.01 --save run.json --json").json
    assert result["solved"] and result["settings"]["stride"] == 0.01
    assert nnsketch("train my.py --starts 5 --json").json["solved_share"] == 1
    for line in ("check run.json", "export run.json --out a.npz", "render run.json --out a.svg"):
        assert nnsketch(f"{line} --sketch my.py").code == 0


def test_a_copy_of_the_perceptron_draws_the_same_picture(nnsketch):
    Path("copy.py").write_text(Path(perceptron.__file__).read_text("utf-8"), "utf-8")
    for name, source in (("a", "perceptron"), ("b", "copy.py")):
        assert nnsketch(f"render {source} --steps 50 --out {name}.png").code == 0
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()


@pytest.mark.parametrize("fault", ["1 / 0", "def ("])
def test_a_fault_in_an_own_sketch_shows_its_own_traceback(fault, nnsketch):
    Path("my.py").write_text(f"\n{fault}\n")
    code, _, err = nnsketch("run my.py")
    assert code == 1 and 'my.py", line 2' in err and "nnsketch" not in err


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("def step(", "def stpe(", "`step`"),
        ('name = "rolling"', "", "`name`"),
        ("(Valley,)", "(Valley)", "comma"),
        ('"solved"', '"done"', "solved"),
        ('{"weights": 2', '{"count": 0, "weights": 2', "arrays"),
        ("stride", "steps", "--steps"),
        ('"error": height', '"error": height * np.nan', "finite"),
    ],
)
def test_a_slip_in_an_own_sketch_is_named(old, new, named, nnsketch):
    nnsketch("new my.py")
    Path("my.py").write_text(Path("my.py").read_text().replace(old, new))
    code, _, err = nnsketch("train my.py")
    assert (code, err.count("\n")) == (2, 1) and named in err


def test_an_own_sketch_may_keep_things_under_everyday_names(nnsketch):
    nnsketch("new my.py")
    names = "        self.weights = self.step_size = self.net = self.rate = 1\n"
    source = (
        Path("my.py").read_text().replace("        # A row for each", f"{names}        # A row for")
    )
    Path("my.py").write_text(source)
    assert nnsketch("train my.py --starts 3 --json").json["solved_share"] == 1


def test_a_flag_that_does_nothing_is_pointed_out(nnsketch):
    assert "--points has no effect" in nnsketch("train xor --points 20 --steps 1").err
