"""What each column of a table is taken for."""

import numpy as np
import pytest

from nn_core.errors import InputError
from nn_core.experiments.reading import TableChoices
from nnsketch.files.tables import read_points, read_table, table_text
from nnsketch.files.tables.rows import csv_text

ROWS = 40
CHANCE = np.random.default_rng(4)
AMOUNT, OTHER = CHANCE.uniform(1, 9, (2, ROWS)).round(2).tolist()
TREES = ["oak", "elm"] * 20
GRADES = [1, 2, 3, 2] * 10


@pytest.fixture
def read(tmp_path):
    def read(columns, header=True, **choices):
        rows = list(zip(*columns.values(), strict=True))
        (tmp_path / "a.csv").write_text(csv_text([list(columns)] * header + rows), "utf-8")
        return read_table(tmp_path / "a.csv", TableChoices(**choices))[0]

    return read


@pytest.fixture
def new_rows(tmp_path):
    def new_rows(text, like):
        (tmp_path / "new.csv").write_text(text, "utf-8")
        return read_points(tmp_path / "new.csv", like)

    return new_rows


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("NO", CHANCE.permutation(ROWS), "number"),
        ("acid", GRADES, "number"),
        ("price", [f"£{value:.2f}" for value in AMOUNT], "number"),
        ("extra", [1.5, 2.5] + [""] * 38, "number"),
        ("member", ["TRUE", "false", "True", "FALSE"] * 10, "category"),
        ("smoker", ["x", "", "", "X"] * 10, "category"),
        ("children", ["0", "1", "2", "3+"] * 10, "category"),
        ("age", ["10-14", "15-19"] * 20, "category"),
        ("No.", range(3, 43), "id"),
        ("PassengerId", CHANCE.permutation(ROWS), "id"),
        ("PATIENTID", range(5, 205, 5), "id"),
        ("passengerid", np.roll(range(ROWS), 7), "id"),
        ("Order ID", [f"{10_400 + 37 * at:,}" for at in range(ROWS)], "id"),
        ("Sample", range(1, 41), "id"),
        ("name", [f"Doe, {at}" for at in range(ROWS)], "text"),
        ("ticket", [f"PC {at}" if at % 4 == 0 else 17_000 + at for at in range(ROWS)], "text"),
        ("when", ["3/4/2021", "12/5/2021"] * 20, "date"),
        ("when", ["5 Jan 2021", "2021-01-06 10:00"] * 20, "date"),
        ("site", ["north"] * ROWS, "constant"),
        ("later", ["", "NA"] * 20, "empty"),
    ],
)
def test_a_column_is_used_or_left_out_by_what_it_holds(read, name, cells, kind):
    table = read({name: cells, "a": AMOUNT, "b": OTHER, "tree": TREES})
    role = "input" if kind in ("number", "category") else "unused"
    assert (table.columns[0].kind, table.columns[0].role) == (kind, role)
    assert len(table.targets) == ROWS


def test_a_table_of_words_may_have_an_unnamed_index(read):
    table = read({"": range(ROWS), "sky": ["wet", "wet", "dry", "dry"] * 10, "tree": TREES})
    assert (table.features, table.label) == (("sky = wet",), "tree")


@pytest.mark.parametrize("mark", ["", ",", " "])
def test_thousands_marks_hide_no_id_class_or_total(read, mark):
    def written(numbers):
        return [f"{number:,}".replace(",", mark) for number in numbers]

    codes = np.random.default_rng(5).integers(100_000, 9_000_000, ROWS)
    table = read({"id": written(codes), "a": AMOUNT, "b": written([1, 1000] * 20)}, header=False)
    assert (table.inputs[:, 0].tolist(), table.targets.tolist()) == (AMOUNT, [0, 1] * 20)
    costs = list(range(900, 1300, 10))
    table = read({"a": [*AMOUNT, round(sum(AMOUNT), 2)], "b": written([*costs, sum(costs)])})
    assert table.targets.tolist() == costs


def test_letter_case_matters_only_in_genotypes(read, new_rows):
    columns = {"gene": ["AA", "Aa", "aa", "Aa"] * 10, "sex": list("mMFf") * 10, "tree": TREES}
    table = read(columns)
    assert table.features == ("gene = AA", "gene = Aa", "gene = aa", "sex = M")
    wanted = [[0, 0, 1, 1], [0, 1, 0, 0]]
    assert new_rows("gene,sex\naa,m\nAa,f\n", table)[0].tolist() == wanted
    assert table.encode([["aa", "m"], ["Aa", "f"]]).tolist() == wanted


def test_several_quantities_are_refused_with_the_way_out(read):
    with pytest.raises(InputError, match=r"a is a quantity.*--ignore"):
        read({"tree": TREES, "a": AMOUNT, "b": OTHER}, label=("a", "b"))


@pytest.mark.parametrize(
    ("columns", "label"),
    [
        ({"target": GRADES, "a": AMOUNT, "b": OTHER}, "target"),
        ({"a": AMOUNT, "Species": TREES, "year": GRADES}, "Species"),
        ({"a": AMOUNT, "tree": TREES, "b": OTHER}, "b"),
        ({"a": AMOUNT, "tree": TREES, "remark": ["odd", "late"] * 3 + [""] * 34}, "tree"),
        ({"tree": TREES, "a": AMOUNT, "grade": GRADES}, "grade"),
        ({"a": AMOUNT, "tree": TREES, "remark": [f"seen by {at}" for at in AMOUNT]}, "tree"),
    ],
)
def test_the_answer_is_the_named_column_or_else_the_last(read, columns, label):
    assert read(columns).label == label


@pytest.mark.parametrize(
    ("columns", "header", "flags"),
    [
        (
            {"id": range(ROWS), "tree": TREES, "a": AMOUNT, "b c": OTHER},
            True,
            'tree or --label "b c"',
        ),
        ({"grade": GRADES, "a": AMOUNT, "b": OTHER}, False, "1 or --label 3"),
        ({"class": GRADES, "survived": TREES, "a": GRADES}, True, "class or --label survived"),
    ],
)
def test_a_doubtful_answer_is_asked_for(read, columns, header, flags):
    with pytest.raises(InputError, match=f"choose with --label {flags}"):
        read(columns, header)
    assert read(columns, header, label="2").columns[1].role == "answer"


def test_one_hot_columns_are_one_label(read):
    marks = {
        f"is_{name}": [int(grade == at) for grade in GRADES] for at, name in enumerate("cab", 1)
    }
    table = read({"x": AMOUNT, "flag": [1, 0] * 20} | marks)
    assert (table.features, table.classes) == (("x", "flag"), ("c", "a", "b"))
    assert (table.targets + 1).tolist() == GRADES


def test_several_labels_make_a_class_of_each_combination(read):
    bits = np.indices((2, 2, 2)).reshape(3, -1)
    carry, low = np.divmod(bits.sum(axis=0), 2)
    table = read(
        dict(zip("abc", bits, strict=True)) | {"sum": low, "carry": carry}, label=("4", "5")
    )
    assert table.features == ("a", "b", "c")
    wanted = [f"{first} & {second}" for first, second in zip(low, carry, strict=True)]
    assert [table.classes[target] for target in table.targets] == wanted


def test_a_person_can_change_a_kind_or_a_role(read):
    columns = {"a": AMOUNT, "id": range(ROWS), "floor": GRADES, "stars": GRADES}
    assert read(columns).classes == ("1", "2", "3")
    table = read(columns, categories=("floor",), quantities=("stars", "id"), ignore=("a",))
    assert (table.features, table.classes) == (("id", "floor = 1", "floor = 2", "floor = 3"), ())


def test_words_become_inputs_and_new_rows_are_read_the_same_way(read, new_rows):
    sky = ["clear", "grey", "Wet", ""] * 10
    table = read({"sky": sky, "wind": ["calm", "gale"] * 20, "tree": TREES})
    assert table.features == ("sky = clear", "sky = grey", "sky = Wet", "wind = gale")
    assert table.inputs[2:4].tolist() == [[0, 0, 1, 0], [1 / 3, 1 / 3, 1 / 3, 1]]
    assert table_text(table).splitlines()[3:5] == ["Wet,calm,oak", ",gale,elm"]
    for text in (
        "wind,sky\nGALE,wet\ncalm,snow\n",
        "wet,gale\nsnow,calm\n",
        "wet,gale,x\nsnow,calm,y",
    ):
        inputs, notes = new_rows(text, table)
        np.testing.assert_array_equal(inputs, [[0, 0, 1, 1], [np.nan] * 3 + [0]])
        assert "Took 1 new word (snow) in sky as missing." in notes


def test_na_is_a_word_beside_other_codes(read):
    assert read({"a": AMOUNT, "region": ["EU", "NA", "AS", "EU"] * 10}).classes == (
        "AS",
        "EU",
        "NA",
    )
    assert "na" in read({"a": AMOUNT, "region": ["eu", "na", "as", "eu"] * 10}).classes
    assert read({"a": AMOUNT, "tree": ["oak", "NA", "elm", "oak"] * 10}).classes == ("elm", "oak")


def test_new_rows_keep_the_training_files_marks_and_units(tmp_path, new_rows):
    (tmp_path / "a.csv").write_text("area;rent;tax;place\n45,5;850;5%;a\n80;1.200;7%;b\n")
    table, _ = read_table(tmp_path / "a.csv")
    assert new_rows("area;rent;tax\n50;1.500;6\n", table)[0].tolist() == [[50, 1500, 6]]
    for cell in ("0,06", "$6"):
        with pytest.raises(InputError, match="another unit"):
            new_rows(f"area;rent;tax\n50;900;{cell}\n", table)


def test_a_total_without_a_name_is_known_by_its_sums(read):
    table = read({"a": [*AMOUNT, sum(AMOUNT)], "b": [*OTHER, sum(OTHER)]})
    assert table.targets.tolist() == OTHER


def test_a_column_of_many_different_numbers_keeps_each_in_its_row(read):
    values = np.random.default_rng(5).normal(size=3000).tolist()
    table = read({"a": [*values[:-1], "?"], "b": values})
    assert table.inputs[:-1, 0].tolist() == values[:-1]
    assert table.targets.tolist() == values
