"""A question put to the user: a value to type, or a list to pick from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from nn_core.errors import InputError


class Option(NamedTuple):
    label: str
    value: Any
    note: str = ""


@dataclass
class Dialog:
    """`answer` gets the picked option's value or else the typed text, and may return a Dialog."""

    title: str
    hint: str
    answer: Callable[[Any], Any]
    options: Callable[[str], list[Option]] | None = None  # those that suit the typed text
    text: str = ""
    picked: int = 0
    problem: str = ""
    stays: bool = False  # a stray click does not close it

    def __post_init__(self) -> None:
        self.retype(self.text)

    def retype(self, text: str) -> None:
        self.text, self.picked, self.problem = text[:400], 0, ""
        self.shown = self.options(self.text) if self.options else []

    def pick(self, direction: int) -> None:
        self.picked = (self.picked + direction) % max(1, len(self.shown))

    def press(self, key: str) -> None:
        if key in ("Up", "Down"):
            self.pick(1 if key == "Down" else -1)
        elif key == "Backspace":
            self.retype(self.text[:-1])
        elif len(key) == 1:
            self.retype(self.text + key)

    def submit(self) -> Any:
        return self.answer(self.shown[self.picked].value if self.shown else self.text)


def menu(
    title: str, hint: str, options: list[Option], answer: Callable[[Any], Any], free: bool = False
) -> Dialog:
    """A list that typing narrows down. If `free`, text that matches nothing is an answer too."""

    def matching(text: str) -> list[Option]:
        words = text.casefold()
        found = [
            option for option in options if words in f"{option.label} {option.value}".casefold()
        ]
        if text:
            found.sort(key=lambda option: (option.value != text, option.label.casefold() != words))
        return found

    def checked(value: Any) -> Any:
        if not (free or dialog.shown):
            raise InputError(f"Nothing in the list matches “{dialog.text:.30}”: delete some of it.")
        return answer(value)

    dialog = Dialog(title, hint, checked, matching)
    return dialog
