"""Finding sketches, and making a run from a preset, a person's settings and their data."""

from collections.abc import Mapping
from importlib import import_module, resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nn_core.data import Data, datasets
from nn_core.errors import InputError
from nn_core.experiments.letters import LettersSettings
from nn_core.experiments.line import LineSettings
from nn_core.experiments.points import PointSettings
from nn_core.experiments.reading import TableChoices
from nn_core.runs.diagnosis import Remedy
from nn_core.runs.experiment import Experiment
from nn_core.runs.homework import data_digest
from nn_core.runs.lesson import Brief, Lesson
from nn_core.runs.run import Run
from nn_core.runs.settings import Settings
from nnsketch.files.presets import Preset, read_preset
from nnsketch.files.reading import user_path
from nnsketch.sketch import Sketch

if TYPE_CHECKING:
    from nnsketch.files.runs.saving import Opened

BUILT_IN = {"perceptron": "Perceptron", "xor": "XOR", "letters": "Letters"}
READING = ("data", *TableChoices.model_fields, "grid", "font_size")  # they say what to read
OF_THE_DATA = (*READING, "classes", "letters")  # they mean nothing for other data
files_run: set[str] = set()
own_sketches: dict[str, tuple[Sketch, Path]] = {}


def names() -> list[str]:
    return list(dict.fromkeys([*BUILT_IN, *own_sketches]))


def title_of(name: str) -> str:
    return own_sketches[name][0].title if name in own_sketches else BUILT_IN[name]


def sketch_named(name: str) -> Sketch:
    if name in own_sketches:
        return own_sketches[name][0]
    if name not in BUILT_IN:
        raise InputError(
            f"There is no sketch or command {name:.40}: try {', '.join(BUILT_IN)} or --help."
        )
    return import_module(f"nnsketch.views.{name}").SKETCH


def add_sketch(path: Path) -> Sketch:
    """Run a person's sketch file. Only a file that they name is ever run."""
    if not path.is_file():
        raise InputError(f"There is no file {path}: `nnsketch new {path}` writes one.")
    from nnsketch.user_sketch import read_sketch

    files_run.add(str(path))
    sketch = read_sketch(path)
    own_sketches[sketch.name] = sketch, path.resolve()
    return sketch


def prepare(
    sketch: Sketch,
    chosen: Mapping[str, Any],
    preset: Preset | None = None,
    read: tuple[Data, list[str]] | None = None,
) -> tuple[Settings, Data, list[str]]:
    """Settings, data and notes on what was read. `chosen` overrides the preset.

    `read` is the data and its notes, if the caller has them already.
    """
    values = {name: str(value) if name == "data" else value for name, value in chosen.items()}
    if preset:
        if preset.sketch != sketch.name:
            raise InputError(f"Preset {preset.name} is for {preset.sketch}: name that sketch.")
        preset.check(sketch.experiment.settings_type, [view.name for view in sketch.views])
        # A file's letters are all trained on, whichever the preset names.
        given = {k: v for k, v in preset.settings.items() if k != "letters" or "data" not in chosen}
        values = given | values
    kind = sketch.experiment
    data, notes = read or read_data(sketch, values)
    if data and "data" in values:
        values["data"] = data.name  # a saved run holds the data, and no path of its author's
    suited = kind.suggest(values, data)
    if preset and preset.goal and chosen:  # what a student did not choose stays as it was set
        as_set = read_data(sketch, preset.settings)[0] if set(chosen) & set(READING) else data
        usual = _beyond_data(kind.suggest(preset.settings, as_set))
        suited = usual | {name: suited[name] for name in OF_THE_DATA if name in suited}
    settings = kind.settings_type.of(_declared(sketch, suited | values))
    if preset and "seed" not in chosen:
        settings = settings.changed(seed=preset.seed_from(settings.seed))
    idle = [
        name for name in _declared(sketch, chosen) if not settings.about(name).applies(settings)
    ]
    idle += [name for name in TableChoices.model_fields if name in chosen and not data]
    notes += [f"--{name.replace('_', '-')} has no effect with these settings." for name in idle]
    if isinstance(settings, LineSettings) and not data and settings.data in datasets.CLOUDS:
        first, second, *more = datasets.scatter(settings.data, 1, 0, 0, (0, 0)).classes
        if more and not settings.classes:
            pair = f"{first} and {second}"
            notes.append(
                f"A perceptron tells two classes apart, so it learns {pair}; see --classes."
            )
    return settings, data, notes


def new_run(sketch: Sketch, settings: Settings, data: Data, preset: Preset | None) -> Run[Any]:
    return Run(sketch.experiment, settings, data, lesson=lesson_of(preset) if preset else None)


def lesson_of(preset: Preset) -> Lesson:
    """What a run keeps of its preset. A goal brings the start that was set, whatever the flags."""
    lesson = Lesson.of({name: getattr(preset, name) for name in Brief.model_fields})
    if not (goal := preset.goal):
        return lesson
    sketch = sketch_named(preset.sketch)
    settings, data, _ = prepare(sketch, {}, preset.changed(student=""))
    untrained = Run(sketch.experiment, settings, data).result()
    if goal.test_accuracy is not None and untrained["test_accuracy"] is None:
        raise InputError(
            f"{preset.name}.toml, [goal]: these settings give no test accuracy: use solved_by, "
            "or data with classes and a test set."
        )
    start = constants_of(settings, data)
    return lesson.changed(
        show=lesson.show or goal.may_change,
        start=_beyond_data(start) if "data" in goal.may_change else start,
        data_digest=data_digest(data),
    )


def _beyond_data(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in OF_THE_DATA}


def constants_of(settings: Settings, data: Data) -> dict[str, Any]:
    """Those that bear on training. Once a file is read, its name and its columns' names do not."""
    return {
        name: value
        for name, value in settings.model_dump(mode="json").items()
        if not (settings.about(name).shows_only or (data and name in READING))
    }


def usual_settings(run: Run[Any]) -> Settings:
    """What the run's data would get if nobody chose anything."""
    named = {name: value for name, value in run.settings if name == "data"}
    return run.kind.settings_type.of(run.kind.suggest(named, run.data) | named)


def reading_flags(sketch: Sketch) -> dict[str, Any]:
    """Any sketch that reads data takes these, whether or not it declares them."""
    if not sketch.reads:
        return {}
    usual: type[Settings] = LettersSettings if sketch.reads == "letters" else PointSettings
    declared = sketch.experiment.settings_type.model_fields
    return {n: f for n, f in usual.model_fields.items() if n in READING and n not in declared}


def _declared(sketch: Sketch, values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in reading_flags(sketch)}


def _reading(sketch: Sketch, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that say what to read, with the sketch's defaults."""
    given = {name: values[name] for name in READING if name in values}
    settings = sketch.experiment.settings_type.of(_declared(sketch, given))
    return given | {name: value for name, value in settings if name in READING}


def read_data(sketch: Sketch, values: Mapping[str, Any]) -> tuple[Data, list[str]]:
    if sketch.reads == "letters":
        from nnsketch.files.glyphs import letters

        said = LettersSettings.of(_reading(sketch, values))
        if said.data in letters.BUILT_IN:
            return letters.BUILT_IN[said.data](), []
        return letters.read_glyphs(user_path(said.data), said.label, said.grid, said.font_size)
    if wanted := table_wanted(sketch, values):
        from nnsketch.files import tables

        return tables.read_table(*wanted)
    if sketch.reads and not issubclass(sketch.experiment.settings_type, PointSettings):
        raise InputError(  # it cannot make the built-in points for itself
            f"{sketch.title} reads a table from a file: give --data FILE, or add to its settings "
            '`data: str = constant("toy-fruit", "The table to learn.")`.'
        )
    return None, []


def table_wanted(sketch: Sketch, values: Mapping[str, Any]) -> tuple[Path, TableChoices] | None:
    """The table's file that these values name, if they do, and what they say about it."""
    said = _reading(sketch, values)
    if sketch.reads != "table" or said.get("data", "") in ("", *datasets.NAMES):
        return None
    folder = Path(str(resources.files("nnsketch_assets") / "tables"))
    samples = {sample.stem: sample for sample in sorted(folder.glob("*.csv"))}
    path = samples.get(said["data"], user_path(said["data"]))
    if not path.suffix and not path.exists():
        known = ", ".join([*datasets.NAMES, *samples])
        raise InputError(f"There is no data set or file {said['data']}: try {known}.")
    return path, TableChoices.of({k: v for k, v in said.items() if k in TableChoices.model_fields})


def own_choices(run: Run[Any]) -> dict[str, Any]:
    """The constants that a person changed from what suits this data: they outlive the data."""
    settings, goal = run.settings, run.lesson and run.lesson.goal
    if goal and "data" in goal.may_change:  # homework would fail if any other changed
        return _beyond_data(dict(settings))
    split = {k: value for k, value in settings if k in ("data_seed", "test_share")}
    named = {k: value for k, value in settings if k == "data"}
    usual = [dict(type(settings)()) | run.kind.suggest(v, run.data) for v in (named, named | split)]
    return _beyond_data({k: v for k, v in settings if all(v != u[k] for u in usual)})


def start(
    sketch: str, preset: str | Path | None = None, *, student: str = "", **settings: Any
) -> Run[Any]:
    """A new run, as the command line would make it. `data` may name a set or a file.

    >>> start("xor", hidden=[4]).train().result()["solved"]
    True
    """
    found = sketch_named(sketch)
    chosen = read_preset(str(preset)).given_to(student) if preset else None
    values, data, _ = prepare(found, settings, chosen)
    return new_run(found, values, data, chosen)


def advised(run: Run[Any], remedy: Remedy) -> Run[Any]:
    """A run that follows the advice on the same data, in another sketch if that is the advice."""
    if not remedy.experiment:
        return run.advised(remedy)
    kind, data = sketch_named(remedy.experiment).experiment, run.experiment.own_table
    values = {name: getattr(run.settings, name) for name in PointSettings.model_fields}
    suited = kind.suggest(values, run.data) | values
    edits = tuple(edit._replace(step=0) for edit in run.experiment.data_edits)
    return Run(kind, kind.settings_type.of(suited | dict(remedy.changes)), data, edits)


def open_run(path: Path) -> "Opened":
    from nnsketch.files.runs.saving import read_run

    def experiment_named(name: str) -> type[Experiment[Any]]:
        if name not in names():
            raise InputError(
                f"{path.name} is a run of {name:.40}, which is no sketch of ours: if it is your "
                "own, add --sketch FILE.py."
            )
        return sketch_named(name).experiment

    return read_run(path, experiment_named)


def load(path: str | Path) -> Run[Any]:
    """A saved run, ready to rewind or continue."""
    return open_run(user_path(path)).run
