"""Watch small neural networks learn. Importing this starts no Java.

`start` and `load` give a `nn_core.Run`, `save` writes one, and `render` and `play` show it.
`sweep` compares settings. The rest is what a sketch of your own is made of: `nnsketch new my.py`
writes an example.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nnsketch.catalogue import load, start
    from nnsketch.draw.chart import error_card
    from nnsketch.draw.layout import Box
    from nnsketch.draw.pen import Pen
    from nnsketch.files.runs.saving import save
    from nnsketch.notebook import play
    from nnsketch.sharing import render
    from nnsketch.sketch import Sketch, View
    from nnsketch.sweeping import sweep

__all__ = [
    "Box",
    "Pen",
    "Sketch",
    "View",
    "error_card",
    "load",
    "play",
    "render",
    "save",
    "start",
    "sweep",
]
_HOMES = (
    "sketch",
    "draw.chart",
    "catalogue",
    "files.runs.saving",
    "sweeping",
    "notebook",
    "sharing",
)


def __getattr__(name: str) -> Any:
    """Names are imported on first use, which keeps the command line quick to start."""
    if name in __all__:
        modules = (import_module(f"nnsketch.{home}") for home in _HOMES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    raise AttributeError(f"module 'nnsketch' has no attribute {name!r}")


def _show_in_notebooks(shell: Any) -> None:
    """The core draws nothing, so IPython is told here what its objects look like."""
    pictures = shell.display_formatter.formatters["image/png"]
    pictures.for_type(
        "nn_core.runs.run.Run", lambda run: import_module("nnsketch.notebook").run_picture(run)
    )
    pictures.for_type(
        "nn_core.runs.sweep.Sweep",
        lambda sweep: import_module("nnsketch.notebook").sweep_picture(sweep),
    )


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _show_in_notebooks(_shell)
