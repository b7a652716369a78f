"""The screen that a window opens on: its scaling, and the room that its task bar leaves."""

import sys
from typing import Any

FRAME = (16, 40)  # enough for a window's borders and title bar, at 100%


def java_options() -> list[str]:
    """Processing draws at 1x or 2x alone, which Java stretches to 125%. So we do the scaling."""
    return ["-Dsun.java2d.uiScale=1"] if sys.platform == "win32" else []


def scaling() -> float:
    """1.5 where Windows is set to 150%. Other systems scale by whole numbers, through Java."""
    if sys.platform != "win32":
        return 1.0
    return max(1.0, _awt("Toolkit").getDefaultToolkit().getScreenResolution() / 96)


def usable_size() -> tuple[int, int]:
    room = _usable()
    return int(room.width), int(room.height)


def fitted(size: tuple[int, int], scaling: float, usable: tuple[int, int]) -> list[int]:
    """The size at this scaling, or as much of it as leaves the whole window in view."""
    sides = zip(size, FRAME, usable, strict=True)
    return [round(min(side * scaling, room - edge * scaling)) for side, edge, room in sides]


def bring_into_view(frame: Any) -> None:
    """Processing centres a window on the whole screen, which may put it under the task bar."""
    room, place = _usable(), frame.getBounds()
    if not room.contains(place):
        spare = max(0, room.width - place.width), max(0, room.height - place.height)
        frame.setLocation(room.x + spare[0] // 2, room.y + spare[1] // 2)


def _usable() -> Any:
    return _awt("GraphicsEnvironment").getLocalGraphicsEnvironment().getMaximumWindowBounds()


def _awt(name: str) -> Any:
    from jpype import JClass

    return JClass(f"java.awt.{name}")
