"""Flags, made from declared constants."""

import dataclasses
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import tyro

from nn_core.errors import InputError
from nn_core.runs.settings import Declared, constant
from nnsketch import catalogue
from nnsketch.files.reading import user_path
from nnsketch.text import printable, unfiltered

Chosen = TypeVar("Chosen", bound="Options")


class Options(Declared):
    sketch: str = constant("", "Your own sketch's .py file, for a run that was made with it.")

    @property
    def can_ask(self) -> bool:
        """Whether a person will be there to answer a question."""
        return False


def note(*sentences: str) -> None:
    for sentence in sentences:
        with suppress(OSError):  # a terminal that has closed must not stop the saving
            print(sentence, file=sys.stderr)


def split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """The names that a command line starts with, and its flags. Loads the --sketch, if any."""
    if own := value_of("--sketch", arguments):
        catalogue.add_sketch(Path(own))
    arguments = sorted(
        arguments, key=lambda word: word in ("--json", "--probabilities")
    )  # no values
    count = next((i for i, word in enumerate(arguments) if word.startswith("-")), len(arguments))
    return arguments[:count], arguments[count:]


def value_of(flag: str, arguments: list[str]) -> str:
    words = [
        part
        for word in arguments
        for part in (word.split("=", 1) if word.startswith("--") else [word])
    ]
    return next(iter(words[words.index(flag) + 1 :]), "") if flag in words else ""


def parse(
    usage: str, flags: list[str], options: type[Chosen], settings: dict[str, Any] | None = None
) -> tuple[Chosen, dict[str, Any]]:
    """The command's options, and which of the settings' fields were typed.

    Values stay text until the models check them, so that every refusal is one of our sentences.
    """
    own = {name.removeprefix("as_"): name for name in options.model_fields}  # pydantic owns "json"
    own = {flag: name for flag, name in own.items() if flag not in (settings or {})}
    fields = {flag: options.model_fields[name] for flag, name in own.items()}
    fields |= settings or {}
    name, values = "", 0
    for word in flags:
        if word.startswith("--") or word == "-h":
            name, values = word.partition("=")[0].lstrip("-").replace("-", "_"), int("=" in word)
            if name not in fields and name.removeprefix("no_") not in [*fields, "h", "help"]:
                raise InputError(_unknown(name, list(fields), usage))
        else:
            values += 1
            kind = fields[name].annotation if name in fields else bool
            if get_origin(kind) is not tuple and values > (kind is not bool):
                raise InputError(
                    f"{word:.40} belongs to no flag here. Names come before the flags: see "
                    f"`nnsketch {usage} --help`."
                )
    for word, following in zip(flags, [*flags[1:], "--"], strict=False):
        field = fields.get(word[2:].replace("-", "_")) if word.startswith("--") else None
        if field and field.annotation is not bool and following.startswith("--"):
            raise InputError(f"{word} needs a value. {field.description}")

    shape = dataclasses.make_dataclass(
        "Flags", [(name, _flag(field), None) for name, field in fields.items()]
    )
    with redirect_stdout(unfiltered(sys.stdout)):  # its help is in colour
        parsed: Any = tyro.cli(
            shape,
            args=flags,
            prog=printable(f"nnsketch {usage}"),
            description="",
            config=(tyro.conf.DisallowNone,),
        )
    typed = {name: value for name, value in vars(parsed).items() if value is not None}
    return options.of({name: typed.pop(flag) for flag, name in own.items() if flag in typed}), typed


def named_files(
    usage: str, arguments: list[str], options: type[Chosen], count: int | None
) -> tuple[list[Path], Chosen]:
    """For a command that takes `count` files, or with None any number: those, and its options."""
    names, flags = split(arguments)
    chosen, _ = parse(usage, flags, options)
    if len(names) != (count or max(1, len(names))):
        raise InputError(f"The command is `nnsketch {usage}`.")
    return [user_path(name) for name in names], chosen


def _unknown(name: str, known: list[str], usage: str) -> str:
    import difflib

    near = "".join(f"try --{word} or " for word in difflib.get_close_matches(name, known, 1))
    return (
        f"There is no flag --{name:.40} here: {near}see ".replace("_", "-")
        + f"`nnsketch {usage} --help`."
    )


def _flag(field: Any) -> Any:
    kind, default = field.annotation, field.default
    many = get_origin(kind) is tuple
    shown = " ".join(map(str, default)) if many else default
    value = "TEXT" if str in (kind, *get_args(kind)) else "N"
    if get_origin(kind) is Literal:
        value = "|".join(get_args(kind))
    about = tyro.conf.arg(
        help=field.description.replace("%", "%%"),
        help_behavior_hint="" if shown in ("", None) or kind is bool else f"(default: {shown})",
        metavar=None if kind is bool else value + " ..." * many,
    )
    text: Any = bool if kind is bool else tuple[str, ...] if many else str
    return Annotated[text | None, about]
