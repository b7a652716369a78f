"""What a person may say about a table's file. Whatever they leave unsaid is read from its cells."""

from typing import Any, Literal

from pydantic import field_validator

from nn_core.runs.settings import Declared, constant


def _choice(default: Any, meaning: str) -> Any:
    return constant(default, meaning, group=None)


class FileChoices(Declared):
    """How it is written."""

    decimal: Literal["auto", "point", "comma"] = _choice("auto", "A table's decimal mark.")
    encoding: str = _choice("", "The encoding of a table that is not UTF-8, such as cp1250.")
    sheet: str = _choice("", "The name of the workbook's sheet to read.")


class TableChoices(FileChoices):
    """And what its columns are for."""

    label: tuple[str, ...] = _choice((), "A table's answer column, or several.")
    features: tuple[str, ...] = _choice((), "A table's input columns, if not all that are useful.")
    ignore: tuple[str, ...] = _choice((), "Columns to leave out.")
    categories: tuple[str, ...] = _choice((), "Columns whose numbers are names, not amounts.")
    quantities: tuple[str, ...] = _choice((), "Columns whose numbers are amounts, not classes.")

    @field_validator("label", mode="before")
    @classmethod
    def _one_or_several(cls, names: Any) -> Any:
        names = [names] if isinstance(names, str) else names
        return [name for name in names if name != ""] if isinstance(names, list | tuple) else names
