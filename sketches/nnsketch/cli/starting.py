"""The run that a command line asks for: a sketch with its settings, or a saved run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from nn_core.data import Data
from nn_core.errors import InputError
from nn_core.runs.checking import replay_note
from nn_core.runs.run import Run
from nn_core.runs.settings import Settings, constant
from nnsketch import catalogue
from nnsketch.cli.flags import Chosen, Options, note, parse, split, value_of
from nnsketch.files.presets import Preset, course_folder, read_course, read_preset
from nnsketch.files.reading import user_path
from nnsketch.files.tables.columns import LabelNeededError
from nnsketch.sketch import Sketch


class StartOptions(Options):
    preset: str = constant("", "A preset's name, .toml file or folder. Other flags override it.")
    student: str = constant("", "Your name, for a preset that is homework.")


class Start(NamedTuple):
    """What a command line asks to train. `saved` is the run itself, if it named a file."""

    sketch: Sketch
    settings: Settings
    data: Data
    preset: Preset | None = None
    saved: Run[Any] | None = None
    view: str = ""
    notes: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = ()  # the files and folders that it was read from
    typed: Mapping[str, Any] = {}  # the settings that were given as flags
    doubtful: dict[str, Any] | None = None  # flags whose table's answer the window must ask for

    def run(self) -> Run[Any]:
        return self.saved or catalogue.new_run(self.sketch, self.settings, self.data, self.preset)


def start_from(
    command: str, arguments: list[str], options: type[Chosen], default: str = ""
) -> tuple[Start, Chosen]:
    """Read `[SKETCH|RUN.json|FILE.py] FLAGS`."""
    names, flags = split(arguments)
    flags = names[1:] + flags  # which `parse` refuses
    named = value_of("--preset", flags)
    preset = _first_lesson(named).given_to(value_of("--student", flags)) if named else None
    asks_help = "perceptron" if {"-h", "--help"} & set(flags) else ""
    target = next(iter(names), preset.sketch if preset else default or asks_help)
    if not target:
        raise InputError(f"Name a sketch or a saved run first, as in `nnsketch {command} xor`.")
    if target.lower().endswith(".json") or (
        Path(target).is_file() and target not in catalogue.names() and not target.endswith(".py")
    ):
        return _continued(Path(target), f"{command} RUN.json", flags, options)
    own = target.endswith(".py")
    sketch = catalogue.add_sketch(Path(target)) if own else catalogue.sketch_named(target.lower())
    usage = f"{command} {target}".strip()
    fields = sketch.experiment.settings_type.model_fields | catalogue.reading_flags(sketch)
    chosen, typed = parse(usage, flags, options, fields)
    if dict(chosen).get("student") and not preset:
        raise InputError("--student is a name to put on homework: add its --preset.")
    source = ((preset.settings if preset else {}) | typed).get("data")
    try:
        settings, data, notes = catalogue.prepare(sketch, typed, preset)
    except LabelNeededError:
        if not (source and chosen.can_ask):
            raise
        settings, data, _ = catalogue.prepare(sketch, {})
        return Start(
            sketch, settings, data, preset, inputs=(user_path(source),), doubtful=typed
        ), chosen
    note(*notes)
    inputs = (user_path(source),) if data and source else ()
    return Start(sketch, settings, data, preset, None, "", tuple(notes), inputs, typed), chosen


def _first_lesson(name: str) -> Preset:
    folder = course_folder(name)
    return read_course(folder)[0] if folder else read_preset(name)


def _continued(
    path: Path, usage: str, flags: list[str], options: type[Chosen]
) -> tuple[Start, Chosen]:
    run, view, _ = catalogue.open_run(path)
    chosen, typed = parse(usage, flags, options, run.kind.settings_type.model_fields)
    if fixed := [
        n for n in ("preset", "student", *catalogue.READING) if n in typed or dict(chosen).get(n)
    ]:
        raise InputError(
            f"A saved run keeps its data and settings: drop --{fixed[0]}, or name a sketch."
        )
    notes = replay_note(run)
    if run.step < run.end:
        where = f"at step {run.step:,} of {run.end:,}"
        notes.append(f"It was saved rewound, {where}: a change here drops the rest.")
    wanted = run.settings.changed(**typed)
    changes = {name: value for name, value in wanted if value != getattr(run.settings, name)}
    if structural := [name for name in changes if not wanted.about(name).live]:
        run = run.restarted(**changes)
        notes.append(f"A change of {structural[0].replace('_', '-')} starts the run again.")
    else:
        run.change(**changes)
    note(*notes)
    sketch = catalogue.sketch_named(run.kind.name)
    return Start(sketch, run.settings, run.data, None, run, view, tuple(notes), (path,)), chosen
