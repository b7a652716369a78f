"""The part of an exported script that reads rows in their owner's columns and words."""

import inspect

from nn_core.data.table import NO_NUMBER, word_key
from nn_core.experiments.points import Points

READER = r'''

def inputs_of(rows):
    """A row is a list in the order of COLUMNS, or a dict by their names. One row will do."""
    rows = rows.to_dict("records") if hasattr(rows, "columns") else rows  # a pandas table
    rows = [rows] if isinstance(rows, dict) else list(rows)
    names = [column["name"] for column in COLUMNS]
    rows = [[row[name] for name in names] if isinstance(row, dict) else row for row in rows]
    rows = np.array(rows, object).reshape(-1, len(COLUMNS))
    inputs = [[read(*pair) for pair in zip(row, COLUMNS)] for row in rows]
    return np.array([sum(row, []) for row in inputs]).reshape(len(rows), -1)


def read(cell, column):
    """One cell's inputs. What is missing, or a new word, gets the training rows' mean."""
    text = word_key(str(cell).strip().strip("'"))
    if "words" in column:
        words = column["words"]
        return words.get(text) or words.get(word_key(plain_number(text, column)), column["mean"])
    if text in MISSING:
        return column["mean"]
    return [float(plain_number(cell.strip(), column) if isinstance(cell, str) else cell)]


def plain_number(text, column):
    """Such as -1200.5 for ($1,200.50)."""
    text = text.casefold().replace(column["unit"].casefold(), "").replace("−", "-")
    text = re.sub(r"^\((.*)\)$|^(.*\d)-$", r"-\1\2", re.sub(r"[\s'\u2019]", "", text))
    mark = r"\." if column["decimal"] == "," else ","  # that parts thousands
    if re.fullmatch(rf"[-+]?[1-9]\d?\d?({mark}\d{{3}})+([.,]\d+)?", text):
        text = re.sub(mark, "", text)
    return text.replace(",", ".")
'''


def row_reader(points: Points) -> str:
    """The source of `COLUMNS`, and of `inputs_of(rows)`, which gives a table's inputs."""
    table, lines = points.table, []
    for column, span in zip(table.sources, table.spans, strict=True):
        about: dict[str, object] = {"name": column.name, "mean": points.centre[span].tolist()}
        about |= {"unit": column.unit, "decimal": column.decimal}
        if column.words:
            about["words"] = {
                word_key(word): [int(at == marked) for marked in column.marked]
                for at, word in enumerate(column.words)
            }
        lines.append(f"    {about!r},")
    head = ["import re", "import unicodedata\n", "COLUMNS = [", *lines, "]"]
    head.append(f"MISSING = {sorted(NO_NUMBER)!r}\n\n")
    return "\n".join([*head, inspect.getsource(word_key)]) + READER
