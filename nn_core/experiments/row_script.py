"""The part of an exported script that reads rows in their owner's columns and words."""

from nn_core.data.table import NO_NUMBER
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
    text = " ".join(str(cell).split()).strip("'").casefold()
    if "words" in column:
        return column["words"].get(text.removesuffix(".0").removesuffix("."), column["mean"])
    if text in MISSING:
        return column["mean"]
    if not isinstance(cell, str):
        return [float(cell)]
    text = text.replace(column["unit"].casefold(), "").replace("−", "-")
    text = re.sub("[ '\u2019]", "", text)
    mark = r"\." if column["decimal"] == "," else ","  # that parts thousands
    if re.fullmatch(rf"[-+]?[1-9]\d?\d?({mark}\d{{3}})+([.,]\d+)?", text):
        text = re.sub(mark, "", text)
    return [float(text.replace(",", "."))]
'''


def row_reader(points: Points) -> str:
    """The source of `COLUMNS`, and of `inputs_of(rows)`, which gives a table's inputs."""
    table, lines = points.table, []
    for column, span in zip(table.sources, table.spans, strict=True):
        about: dict[str, object] = {"name": column.name, "mean": points.centre[span].tolist()}
        if column.words:
            about["words"] = {
                word.casefold().removesuffix("."): [int(at == marked) for marked in column.marked]
                for at, word in enumerate(column.words)
            }
        else:
            about |= {"unit": column.unit, "decimal": column.decimal}
        lines.append(f"    {about!r},")
    missing = f"MISSING = {sorted(NO_NUMBER)!r}"
    return "\n".join(["import re\n", "COLUMNS = [", *lines, "]", missing]) + "\n" + READER
