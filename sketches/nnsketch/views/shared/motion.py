"""Slow motion: the speed at which a single step is acted out."""

from typing import Any

from nnsketch.draw.pen import Button
from nnsketch.sketch import Playback

SLOW = 1 / 30  # steps a frame, at or below which a step is acted out


def eased(moment: float, start: float = 0, end: float = 1) -> float:
    """From 0 before `start` to 1 after `end`, setting off and arriving gently.

    >>> eased(0.1, 0.2, 0.4), eased(0.5), eased(2)
    (0.0, 0.5, 1.0)
    """
    share = min(1.0, max(0.0, (moment - start) / (end - start)))
    return share * share * (3 - 2 * share)


def speed_button(player: Playback[Any], frames: int) -> Button:
    """In slow motion a step takes this many frames."""
    is_slow = player.speed <= SLOW
    return (
        "usual speed" if is_slow else "slow motion",
        lambda: player.play_at(None if is_slow else 1 / frames),
        "w",
    )
