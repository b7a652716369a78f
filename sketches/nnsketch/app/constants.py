"""Changing a constant: by typing it, or with a value from a key or a slider."""

from functools import partial
from typing import Any

from nn_core.runs.experiment import Edit
from nn_core.runs.settings import spelt
from nnsketch.app.opening import use_data
from nnsketch.app.state import App
from nnsketch.dialog import Dialog, Option, menu
from nnsketch.widgets import Widget


def ask_value(app: App) -> Dialog:
    widget = app.widget
    hint, answer = f"{widget.meaning} It is {widget.text} now.", partial(set_value, app, widget)
    if not widget.choices:
        return Dialog(widget.label, hint, lambda text: answer(widget.typed(text)))
    options = [Option(name, name) for name in map(spelt, widget.choices)]
    if widget.about.choices:  # free text, so what is typed comes first
        return Dialog(widget.label, hint, answer, lambda text: [] if text else options)
    return menu(widget.label, hint, options, answer)


def set_value(app: App, widget: Widget, value: Any) -> Any:
    player, name = app.player, widget.name
    value = getattr(player.run.settings.changed(**{name: value}), name)
    what = f"the change of {widget.label.lower()}"
    if value == getattr(player.run.settings, name):
        return None
    if name == "data" and player.sketch.reads:
        use_data(app, value)
    elif widget.about.live:
        player.edit(Edit(0, "constant", name, value), what)
        if player.enlarged:  # the panel is out of sight
            return f"{app.widget.label}: {app.widget.text}"
    else:
        player.replace(player.run.restarted(**{name: value}), what)
        return f"A change of {widget.label.lower()} starts the run again. Z goes back."
    return None
