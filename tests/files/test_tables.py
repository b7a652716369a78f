import csv
import gzip
import io
import random
from contextlib import suppress
from dataclasses import replace
from importlib import resources

import numpy as np
import openpyxl
import pytest
from sklearn import datasets

from nn_core.data import Table
from nn_core.errors import InputError
from nn_core.experiments.reading import TableChoices
from nnsketch.files import tables
from nnsketch.files.tables import read_points, table_text

CLEAN = "width,mass,kind\n1.5,-2.25,café\n1200.5,3.5,pear\n2.125,4,café\n3,0.5,pear\n7,1,pear\n"
INPUTS = [[1.5, -2.25], [1200.5, 3.5], [2.125, 4], [3, 0.5], [7, 1]]
KINDS = ["café", "pear", "café", "pear", "pear"]
HEADER, *BODY = CLEAN.splitlines()
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
NUMBERED = "".join(f"{at},{line}\n" for at, line in enumerate(BODY, 1))


@pytest.fixture
def save(tmp_path):
    def write(content, name="points.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def read_table(path, label=(), features=(), **choices):
    return tables.read_table(path, TableChoices(label=label, features=features, **choices))


def answers(table):
    return [table.classes[target] for target in table.targets]


def workbook(cells, merged=()):
    book = openpyxl.Workbook()
    book.active.append(["Survey of fruit"])
    book.active.append(["Year", 2024])
    sheet = book.create_sheet("Data")
    for span in merged:
        sheet.merge_cells(span)
    for place, value in cells.items():
        sheet[place] = value
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


RESAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "separate accents": CLEAN.replace("é", "e\u0301", 1),
    "decimal commas": GERMAN,
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "thousands points": GERMAN.replace("1200,5", "1.200,5"),
    "thousands spaces": GERMAN.replace("1200,5", "1\xa0200,5"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "accountants' brackets": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "minus sign": CLEAN.replace("-", "−"),
    "aligned": "".join(f"  {line.replace(',', '   ')} \n" for line in CLEAN.splitlines()),
    "spaced": CLEAN.replace(",", " , "),
    "quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in CLEAN.splitlines()),
    "title": "Lab 3, Tuesday\n\n" + CLEAN,
    "title as wide as the table": "Fruit, Ann, Tuesday\n" + CLEAN,
    "padded title": "Lab 3;;\nSamples;5;\n;;\n" + GERMAN + ";;\n",
    "separator line": "sep=;\n" + GERMAN,
    "no header": "\n".join(BODY),
    "title and no header": "Lab 3,,\n" + "\n".join(BODY),
    "two titles and no header": "Lab 3, 2024\nby Ann\n" + "\n".join(BODY),
    "margin and index": "".join(f",{line}\n" for line in NUMBERED.splitlines()),
    "empty rows": CLEAN.replace("\n", "\n \n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "pandas index": f",{HEADER}\n{NUMBERED}",
    "named index": f"Sample ID,{HEADER}\n{NUMBERED}",
    "R index": f"{HEADER}\n{NUMBERED}",
    "index and no header": NUMBERED,
    "numbered header": "\n".join(["0,1,label", *BODY]),
    "years": "\n".join(["2023,2024,kind", *BODY]),
    "numpy header": "# " + CLEAN.replace(",", " "),
    "text column": f"who,{HEADER}\n" + "".join(f'"Lee, Ann",{line}\n' for line in BODY),
    "doubled tabs": CLEAN.replace(",", "\t").replace("3.5", "\t3.5").replace("mass", "mass\t"),
    "units": CLEAN.replace("kind\n", "kind\nmm,g,\n"),
    "units in brackets": CLEAN.replace("kind\n", "kind\n[mm],(stone),-\n"),
    "currency": "\n".join([HEADER, *(f"${line}" for line in BODY)]),
    "per cent": GERMAN.replace(";p", " %;p").replace(";c", " %;c"),
    "total": CLEAN + "1214.125,6.75,Total\n",
    "named total": f"who,{HEADER}\n{NUMBERED}Total,1214.125,6.75,\n".replace("who", "id"),
    "statistics": f"id,{HEADER}\n{NUMBERED}Mean,242.8,1.35,\nSD,535,2.5,\nMax,1200.5,4,\n",
    "no units": CLEAN.replace("kind\n", "kind\n-,-,-\n"),
    "spelt units": CLEAN.replace("kind\n", "kind\nmetres,kilograms,name\n"),
    "remarks last": f"{HEADER},note\n"
    + "".join(f"{x},\n" for x in BODY).replace(",\n", ",odd\n", 1),
    "footnote": CLEAN + "Source: the orchard,,\n",
    "remark": CLEAN.replace("3,0.5", "# weighed again\n3,0.5"),
    "repeated header": CLEAN.replace("3,0.5", f"{HEADER}\n3,0.5"),
    "dates": f"when,{HEADER}\n"
    + "".join(f"2024-03-0{n % 2 + 1},{x}\n" for n, x in enumerate(BODY)),
    "tabs and spaced dates": f"when,{HEADER}\n".replace(",", "\t")
    + "".join(f"{n} Jan 2024,{x}\n".replace(",", "\t") for n, x in enumerate(BODY, 1)),
    "comments last": f"{HEADER},note\n" + "".join(f"{x},tree {n}\n" for n, x in enumerate(BODY)),
    "label first": "\n".join(",".join(np.roll(x.split(","), 1)) for x in CLEAN.splitlines()),
    "single quotes": CLEAN.replace("pear", "'pear'"),
    "arff": "% fruit\n@RELATION f\n@attribute width real\n@attribute 'mass' real\n"
    "@attribute kind {café,pear}\n@data\n% rows\n" + "\n".join(BODY),
    "letter case": CLEAN.replace("pear", " PEAR", 1),
}
RESAVED["old mac arff"] = RESAVED["arff"].replace("\n", "\r")


@pytest.mark.parametrize("form", RESAVED)
def test_a_resaved_table_reads_like_the_clean_one(save, form):
    path = save(RESAVED[form])
    table, _ = read_table(path)
    assert table.inputs.tolist() == INPUTS
    assert answers(table) == KINDS
    assert read_points(path, table)[0].tolist() == INPUTS


def test_a_short_title_is_no_header_of_a_wide_table(save):
    table, _ = read_table(save("Lab 3, 2024\nby Ann\n1.5,a,1,2,3,x\n2.5,b,4,5,6,y\n"))
    assert table.inputs.tolist() == [[1.5, 0, 1, 2, 3], [2.5, 1, 4, 5, 6]]


def test_a_workbook_is_read_from_its_sheet_of_data(save):
    rows = [["Lab 3"], [], HEADER.split(",")]
    rows += [[*row, kind] for row, kind in zip(INPUTS, KINDS, strict=True)]
    cells = {
        f"{column}{line}": value
        for line, row in enumerate(rows, 2)
        for column, value in zip("BCD", row, strict=False)
    }
    table, notes = read_table(save(workbook(cells), "lab.XLSX"))
    assert (table.inputs.tolist(), answers(table)) == (INPUTS, KINDS)
    assert "Read only the sheet Data, of 2: see --sheet." in notes
    merged = workbook({k: v for k, v in cells.items() if k != "D9"}, ["D8:D9", "B2:D2"])
    assert answers(read_table(save(merged, "lab.xlsx"))[0]) == KINDS
    with pytest.raises(InputError, match=r"no sheet Results, only 2 sheets"):
        read_table(save(merged, "lab.xlsx"), sheet="Results")
    with pytest.raises(InputError, match=r"lab.xlsx, line 6: 'heavy' in mass"):
        read_table(save(workbook(cells | {"C6": "heavy"}), "lab.xlsx"))
    with pytest.raises(InputError, match="limit"):
        read_table(save(workbook(cells | {"ZZZ900000": 1}), "lab.xlsx"))


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_breast_cancer])
def test_real_tables_match_their_source(save, load):
    source = load()
    names = source.target_names[source.target].tolist()
    text = io.StringIO()
    rows = ([*row, name] for row, name in zip(source.data.tolist(), names, strict=True))
    csv.writer(text).writerows([[*source.feature_names, "kind"], *rows])
    table, _ = read_table(save(text.getvalue()))
    assert np.array_equal(table.inputs, source.data)
    assert answers(table) == names


@pytest.mark.parametrize(("name", "shape"), [("toy-fruit", (60, 2)), ("toy-dragons", (120, 4))])
def test_the_samples_load(name, shape):
    table, notes = read_table(resources.files("nnsketch_assets") / "tables" / f"{name}.csv")
    assert table.inputs.shape == shape
    assert len(notes) == 1


@pytest.mark.parametrize("words", [("🍎", "👩‍🔬 ✅"), ("Güvä", "µm"), ("да", "нет"), ("狗", "猫")])
def test_utf8_is_never_taken_for_another_encoding(save, words):
    assert answers(read_table(save("1,2,{}\n3,4,{}\n".format(*words)))[0]) == list(words)


def test_notes_count_and_name_what_is_left_out(save):
    text = "Lab\nwho,x,y,kind\nA,1,2,a\nB,NA,2,a\nC,3,?,b\nD,4,5,\nE,6,7,b\nF,8,9,B\nG,8,9,b\n"
    table, notes = read_table(save(text))
    assert table.inputs.tolist() == [[1, 2], [5.2, 2], [3, 5.8], [6, 7], [8, 9], [8, 9]]
    assert notes == [
        "Read 6 rows of points.csv: 2 inputs (x, y); the answer is kind, with 2 classes (a, b).",
        "Skipped the title: 1 line (1).",
        "Took 2 spellings (b, B) in kind as one, b.",
        "Left out 1 text column (who).",
        "Left out for a missing answer: 1 line (6).",
        "Missing inputs, which get the training rows' mean: 1 in x, 1 in y.",
    ]


def test_gzip_and_a_named_encoding_are_read(save):
    assert answers(read_table(save(gzip.compress(CLEAN.encode()), "a.csv.gz"))[0]) == KINDS
    polish = save("1,2,żółw\n3,4,łoś\n".encode("cp1250"))
    assert answers(read_table(polish, encoding="cp1250")[0]) == ["żółw", "łoś"]
    for wrong in ("utf-8", "klingon"):
        with pytest.raises(InputError, match=f"cannot be read as {wrong}"):
            read_table(polish, encoding=wrong)


@pytest.mark.parametrize("word", ["pêche", "año", "£", "Größe", "µm", "Ærø"])
def test_excels_western_csv_comes_out_right(save, word):
    assert answers(read_table(save(f"1,2,{word}\n3,4,b\n".encode("cp1252")))[0]) == [word, "b"]


def test_columns_are_picked_by_name_or_number(save):
    path = save("Kind,Petal Width,b,c\nx,1,2,3\ny,4,5,6\n", "xor")
    table, _ = read_table(path, " kind", ("4", "petalwidth"))
    assert (table.label, table.features) == ("Kind", ("Petal Width", "c"))
    assert table.inputs.tolist() == [[1, 3], [4, 6]]
    assert table.name == "xor (file)"
    with pytest.raises(InputError, match="no column 5"):
        read_table(path, "5")
    with pytest.raises(InputError, match="both the label and an input"):
        read_table(path, "c", ("c",))


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("10 2 2.0 1.0 10 1", ("1", "2", "10")),
        ("1.000e+00 2E+00 \uff12 1", ("1", "2")),
        ("+1 -1", ("-1", "+1")),
        ("b None a -", ("-", "a", "b", "None")),
        ("1_2 12 1_2 12", ("12", "1_2")),
        ("0.5 1.5 0.5 1.5", ()),
        ("100 250 310 480", ()),
    ],
)
def test_labels_are_classes_or_a_quantity_in_any_row_order(save, labels, classes):
    for order in (labels.split(), labels.split()[::-1]):
        table, _ = read_table(save("x,y\n" + "".join(f"0.5,{label}\n" for label in order)))
        assert table.classes == classes
        assert classes or table.targets.tolist() == [float(label) for label in order]


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("1.200", "850", [1200, 850]),
        ("$1,234", "$5", [1234, 5]),
        ("Rs.1,234", "Rs.5.5", [1234, 5.5]),
        ("1.234", "0.567", [1.234, 0.567]),
        ("1,234", "0,5", [1.234, 0.5]),
        ("1,234", "0.5", [1234, 0.5]),
        ("1.234", "0,5", [1234, 0.5]),
        ("1.234", "1.234.567", [1234, 1234567]),
    ],
)
def test_other_numbers_settle_a_doubtful_mark(save, first, second, values):
    assert read_table(save(f"x;k\n{first};a\n{second};b\n"))[0].inputs[:, 0].tolist() == values


REFUSED = {
    "line 3: the count of cells is 4": CLEAN.replace("3.5", "3,5"),
    "line 6: the count of cells is 2": CLEAN.replace("7,1", "7"),
    "line 2: the count of cells is 5": "x,y,k\n1,5,2,5,a\n3,5,4,5,b\n",
    "line 2: 'about 1.5' in width": CLEAN.replace("1.5", "about 1.5"),
    "line 1: 'x' in column 2": "1,x,a\n2,3,b\n4,5,a\n",
    "line 2: 'a' in width": CLEAN.replace("1.5,-2.25", "a,b"),
    "line 4: '300 g' in y has another unit": "x,y,k\n1,2 kg,a\n3,4 kg,b\n5,300 g,a\n",
    "line 2: '1.234' in x could be": "x;k\n1.234;a\n5;b\n",
    "line 2: '1.200' in x could be": "x,y,k\n1.200,0.5,a\n850,1.5,b\n",
    "ARFF file is sparse": "@relation a\n@attribute x real\n@data\n{0 1}\n",
    "line 4: 'high' in y": "x,y\n1,0.5\n2,0.7\n3,high\n",
    "line 3: 'inf' in mass is infinite": CLEAN.replace("3.5", "inf"),
    "line 3: '1e200' in mass": CLEAN.replace("3.5", "1e200"),
    "line 1: '1e-200' in column 1": "1e-200,a\n2e-200,b\n",
    "line 2: '1,234' in x could be": "x;k\n1,234;a\n5;b\n",
    "line 3: a quote": CLEAN.replace("pear", '"pear', 1),
    "only one class": CLEAN.replace("café", "Pear"),
    "over 100 different words": "".join(f"0.5,name{at}\n" for at in range(101)).join(
        ["x,class\n", ""]
    ),
    "every row lacks kind": "x,kind\n1,\n2,\n",
    "same name": "x,x,k\n1,2,a\n3,4,b\n",
    "no column of numbers": "1\n2\n",
    "only one row": HEADER,
    "is empty": "",
    "binary": bytes(range(256)) * 4,
    "over 1,000,000 rows": "1,a\n" * 1_001_000,
    "over 4,096 input columns": "1," * 5000 + "a",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_bad_tables_are_refused_with_the_cause(save, cause):
    with pytest.raises(InputError, match=rf"^points\.csv.*{cause}"):
        read_table(save(REFUSED[cause]))


def test_files_that_cannot_be_read_are_refused(save, tmp_path):
    huge = save("", "huge.csv")
    with huge.open("wb") as file:
        file.truncate(250_000_001)
    for path in (tmp_path, tmp_path / "absent.csv", save("PK", "broken.xlsx"), huge):
        with pytest.raises(InputError, match=path.name):
            read_table(path)


def test_damaged_tables_raise_nothing_but_input_errors(save):
    chance = random.Random(6)
    like, _ = read_table(save(CLEAN))
    for _ in range(300):
        text = list(chance.choice([CLEAN, GERMAN, NUMBERED]))[: chance.randint(1, 120)]
        for _ in range(chance.randint(1, 6)):
            text[chance.randrange(len(text))] = chance.choice([*',;"\n\r\t .-e#\0²', "", "nan"])
        path = save("".join(text))
        for read, arguments in ((read_table, ()), (read_points, (like,))):
            with suppress(InputError):
                read(path, *arguments)


NAN = float("nan")
LABEL_FIRST = "kind,who,a,b,c\n0,Ann,1.5,2,3\n1,Bo,4.5,5,6\n1,Di,4.5,5,6\n"


@pytest.mark.parametrize(
    ("training", "options", "new", "expected"),
    [
        (CLEAN, (), "MASS,note,Width\n2,hi,1\n", [[1, 2]]),
        (CLEAN, (), "1,2", [[1, 2]]),
        (CLEAN, (), ",,pear\n1,2,pear", [[NAN, NAN], [1, 2]]),
        (CLEAN, (), "x,y\n1,2", [[1, 2]]),
        (CLEAN, (), "1,2,unheard of\n", [[1, 2]]),
        (CLEAN, (), "1,NA\n,4\n5,6\n", [[1, NAN], [NAN, 4], [5, 6]]),
        (LABEL_FIRST, ("kind",), "1,Cy,7,8,9\n", [[7, 8, 9]]),
        (LABEL_FIRST, ("kind", ("c", "a")), "c,b,a\n7,8,9\n", [[9, 7]]),
        (LABEL_FIRST.split("\n", 1)[1], ("1", ("5", "3")), "1,Cy,7,8,9\n", [[7, 9]]),
        (NUMBERED, (), "8,9\n", [[8, 9]]),
        ("a,b,out\n0,0,0\n0,1,1\n", (), "1,0,1\n", [[1, 0]]),
        ("out,a,b\n0,0,0\n1,1,1\n", ("out",), "1,0,1\n", [[0, 1]]),
        ("a (cm),b (g),out\n0,0,0\n0,1,1\n", (), "b,a\n3,4\n", [[4, 3]]),
        (
            "1.5,2.5,x\n3.5,4.5,y\n",
            (),
            "".join(f"{row},7.5,8.5\n" for row in range(1, 6)),
            [[7.5, 8.5]] * 5,
        ),
    ],
)
def test_new_points_are_matched_to_the_training_columns(save, training, options, new, expected):
    like, _ = read_table(save(training), *options)
    np.testing.assert_array_equal(read_points(save(new), like)[0], expected)
    without_columns = replace(like, columns=(), gaps=None)  # as format 1 holds it
    np.testing.assert_array_equal(read_points(save(new), without_columns)[0], expected)


def test_columns_with_no_header_line_up_by_their_values(save):
    rows = [[700_001 + 7 * row, row % 9, 50 + row, row % 2] for row in range(20)]

    def text(first, last):
        return "".join(",".join(map(str, row[first:last])) + "\n" for row in rows)

    for features, first in ((), 1), (("1", "2", "3"), 0):
        like, _ = read_table(save(text(0, 4)), features=features)
        for new in text(0, 4), text(0, 3), text(first, 4), text(first, 3):
            assert read_points(save(new), like)[0].tolist() == [row[first:3] for row in rows]


@pytest.mark.parametrize("new", ["1,0,0.5\n", "a,z\n1,2\n", "5\n"])
def test_new_points_that_do_not_match_are_refused(save, new):
    like, _ = read_table(save("a,b,out\n0,0,0\n0,1,1\n"))
    with pytest.raises(InputError, match=r"a header that names them|no column b"):
        read_points(save(new), like)


@pytest.mark.parametrize("classes", [("-1", "'=b", "=1+1", '@a,"b";=c'), ()])
def test_a_written_table_reads_back_and_holds_no_formula(save, classes):
    inputs = np.random.default_rng(6).normal(size=(8, 2))
    targets = np.arange(8) % 4 if classes else inputs.sum(axis=1)
    table = Table("drawn", ("+x", "y; z"), inputs, "=kind", targets, classes)
    text = table_text(table)
    again, _ = read_table(save(text))
    assert (again.features, again.label, again.classes) == (table.features, "=kind", classes)
    assert np.array_equal(again.inputs, inputs)
    assert np.array_equal(again.targets, targets)
    for cell in (cell for row in csv.reader(io.StringIO(text)) for cell in row):
        assert all(part[0] not in "=+-@" or float(part) < 0 for part in cell.split(";"))
