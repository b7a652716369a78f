"""The question that opening a table asks: what is each column, and what is it for?"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nn_core.data import Array
from nn_core.data.table import Column, Role
from nn_core.errors import InputError
from nnsketch.dialog import Dialog
from nnsketch.draw.layout import Box
from nnsketch.draw.pen import Pen
from nnsketch.files.reading import how_many
from nnsketch.files.tables.building import MOST_CLASSES
from nnsketch.files.tables.columns import USEFUL, kind_as
from nnsketch.files.tables.kinds import kind_of
from nnsketch.files.tables.sheets import Sheet

ROLES: dict[Role, str] = {"unused": "left out", "input": "input", "answer": "answer"}
KEYS = "↑↓ column    ←→ role    T type    + one more answer column"
ROW, BARS, SAMPLE = 36, 16, 5000


class ColumnChooser(Dialog):
    """`answer` gets the columns as they have been set."""

    def __init__(
        self,
        name: str,
        sheet: Sheet,
        columns: Sequence[Column],
        answer: Callable[[Any], Any],
        doubt: str = "",
    ) -> None:
        hint = "The net learns the answer from the inputs. Change any column, or just press Enter."
        title = f"{name}: {how_many(len(sheet.lines), 'row')}"
        super().__init__(title, " ".join([hint, *sheet.notes]), answer, stays=True)
        self.problem = doubt
        self.sheet, self.columns = sheet, list(columns)
        self.picked, self.top = next(iter(self.answers), 0), 0

    @property
    def answers(self) -> list[int]:
        return [at for at, column in enumerate(self.columns) if column.role == "answer"]

    @property
    def height(self) -> float:
        """The room that would show every column."""
        return ROW * len(self.columns) + 74

    def pick(self, direction: int) -> None:
        self.picked = (self.picked + direction) % len(self.columns)

    def press(self, key: str) -> None:
        roles = list(ROLES)
        if key in ("Left", "Right"):
            place = roles.index(self.columns[self.picked].role) + (1 if key == "Right" else -1)
            if 0 <= place < len(roles):
                self.set_role(self.picked, roles[place])
        elif key in ("+", "="):
            self.set_role(self.picked, "answer", alone=False)
        elif key in ("t", "T", " "):
            self.switch_kind(self.picked)
        elif key in ("Up", "Down"):
            super().press(key)

    def set_role(self, at: int, role: Role, alone: bool = True) -> None:
        """A new answer takes the place of the old, which becomes an input."""
        for other in self.answers if role == "answer" and alone else []:
            self.set_role(other, "input")
        kind = kind_as(role, kind_of(self.sheet, at), self.sheet.columns[at])
        self.columns[at] = Column(self.columns[at].name, role, kind)
        self.picked, self.problem = at, ""

    def switch_kind(self, at: int) -> None:
        column, cells = self.columns[at], self.sheet.columns[at]
        self.picked, self.problem = at, ""
        if column.kind != "number" and cells.parsed.is_word.any():
            raise InputError(f"{column.name} holds words, so it cannot be a number.")
        if column.kind == "number" and len(cells.spellings) > MOST_CLASSES:
            raise InputError(f"{column.name} has too many different values to be a category.")
        self.columns[at] = replace(column, kind="category" if column.kind == "number" else "number")

    def submit(self) -> Any:
        if not self.answers:
            raise InputError("No column is the answer yet: pick one, and press → to make it so.")
        return self.answer(self.columns)


def draw_chooser(pen: Pen, inside: Box, chooser: ColumnChooser, submit: Callable[[], Any]) -> None:
    theme, count = pen.theme, len(chooser.columns)
    note, rest = inside.cut_y(2 * (theme.small + 4), gap=2)
    pen.paragraph(
        chooser.problem or chooser.hint, note, theme.bad if chooser.problem else theme.muted
    )
    rows, footer = rest.cut_y(-26, gap=4)
    fit = int(rows.h // ROW)
    chooser.top = min(max(chooser.top, chooser.picked - fit + 1), chooser.picked)
    shown = range(chooser.top, min(count, chooser.top + fit))
    pen.spot(rows, scroll=chooser.pick)
    for at in shown:
        row = Box(rows.x, rows.y + ROW * (at - chooser.top), rows.w, ROW)
        if at == chooser.picked:
            pen.rect(row, theme.picked, 6)
        pen.spot(row, click=lambda x, y, at=at: setattr(chooser, "picked", at))
        _draw_row(pen, row.trim(10, 0, 6, 0), chooser, at)

    pen.text(KEYS, footer.x, footer.cy, theme.muted)
    used = pen.button("Enter  train", footer.right, footer.cy, submit, align="right")
    if count > fit:
        words = f"columns {shown[0] + 1} to {shown[-1] + 1} of {count}"
        pen.text(words, footer.right - used - 14, footer.cy, theme.muted, "right")


def _draw_row(pen: Pen, row: Box, chooser: ColumnChooser, at: int) -> None:
    theme, column = pen.theme, chooser.columns[at]
    ink = theme.muted if column.role == "unused" else theme.ink
    name, rest = row.cut_x(170)
    picture, rest = rest.cut_x(120)
    summary, rest = rest.cut_x(-350)
    kind, roles = rest.cut_x(96)
    pen.text(column.name, name.x, row.cy, ink, size=theme.body, room=name.w)

    def draw() -> None:
        _draw_picture(pen, picture.trim(top=5, bottom=5), chooser, at)
        words = _summary(chooser.sheet, at, column)
        pen.text(words, summary.x, row.cy, theme.muted, room=summary.w)

    key = (chooser.sheet.columns[at], column, [chooser.columns[a] for a in chooser.answers])
    pen.cached(("column", at - chooser.top), key, picture._replace(w=kind.x - picture.x), draw)
    answer_kinds = {"number": "quantity", "category": "classes"} if column.role == "answer" else {}
    words = {"id": "ID", "constant": "unvarying", **answer_kinds}.get(column.kind, column.kind)
    _chip(pen, kind, words, False, partial(chooser.switch_kind, at))
    choices, more = roles.cut_x(-26, gap=4)
    for cell, (role, words) in zip(choices.grid(3, gap=2), ROLES.items(), strict=True):
        _chip(pen, cell, words, role == column.role, partial(chooser.set_role, at, role))
    if column.role != "answer":
        _chip(pen, more, "+", False, partial(chooser.set_role, at, "answer", alone=False))


def _chip(pen: Pen, box: Box, words: str, lit: bool, action: Callable[[], Any]) -> None:
    theme, box = pen.theme, Box.around(box.cx, box.cy, box.w, 24)
    colour = {"answer": theme.positive, "left out": theme.muted}.get(words, theme.ink)
    pen.rect(box, colour if lit else theme.well, 6)
    pen.text(words, box.cx, box.cy, theme.card if lit else theme.muted, "centre")
    pen.spot(box, click=lambda x, y: action())


def _numbers(sheet: Sheet, at: int) -> Array:
    """As they will be read or, if they will be refused, as they look."""
    try:
        return sheet.numbers(at)
    except InputError:
        values = sheet.columns[at].values
        return np.where(np.isfinite(values), values, np.nan)


def _bins(chooser: ColumnChooser, at: int, most: int) -> Array:
    """Which bar each of a sample of rows falls in, or NaN."""
    cells = chooser.sheet.columns[at]
    rows = np.arange(0, len(cells.codes), 1 + len(cells.codes) // SAMPLE)
    if chooser.columns[at].kind == "category":
        return np.minimum(cells.take(rows).places(list(cells.spellings)), most - 1)
    values = _numbers(chooser.sheet, at)[rows]
    low, high = np.nanmin(values, initial=np.inf), np.nanmax(values, initial=-np.inf)
    return np.floor((values - low) / (high - low or 1) * (most - 0.001))


def _draw_picture(pen: Pen, box: Box, chooser: ColumnChooser, at: int) -> None:
    """A histogram, coloured by the answer if that is classes."""
    if chooser.columns[at].kind not in USEFUL:
        return
    bins = _bins(chooser, at, BARS)
    answers = [answer for answer in chooser.answers if chooser.columns[answer].kind == "category"]
    classes = _bins(chooser, answers[0], 7) if answers else np.zeros(len(bins))
    known = ~np.isnan(bins + classes)
    if not known.any():
        return
    counts = np.zeros((int(bins[known].max()) + 1, 7))
    np.add.at(counts, (bins[known].astype(int), classes[known].astype(int)), 1)
    for heights, bar in zip(
        counts * box.h / counts.sum(axis=1).max(), box.grid(len(counts), gap=1), strict=True
    ):
        for index in np.flatnonzero(heights).tolist():
            colour = pen.theme.class_colour(index) if answers else pen.theme.faint
            pen.rect(
                bar._replace(y=box.bottom - heights[: index + 1].sum(), h=heights[index]), colour
            )


def _summary(sheet: Sheet, at: int, column: Column) -> str:
    """Such as "177 missing; 0.42 to 80", or the first few words."""
    cells = sheet.columns[at]
    if column.kind not in USEFUL:
        return ", ".join(filter(None, cells.texts[:6].tolist()))
    if column.kind == "category":
        words = ", ".join(list(cells.spellings)[:12])
        spelt = [text for some in cells.spellings.values() for text in some]
        missing = cells.counts[~np.isin(cells.texts, spelt)].sum()
    else:
        values = _numbers(sheet, at)
        missing = np.isnan(values).sum()
        ends = [np.nanargmin(values), np.nanargmax(values)] if missing < len(values) else []
        words = " to ".join(cells.texts[cells.codes[ends]].tolist())
    return f"{missing:,} missing; {words}" if missing else words
