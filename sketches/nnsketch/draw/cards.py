"""The cards of a view: their names, and where each goes when one of them is shown alone."""

import re

from nnsketch.draw.layout import Box
from nnsketch.text import slug

WHOLE_VIEW = "all"  # stands for a card, in a view that draws none


class Cards:
    """Filled in as a view draws. The card named `only` takes the whole `stage`."""

    def __init__(self, stage: Box, only: str = "") -> None:
        self.stage, self.only = stage, "" if only == WHOLE_VIEW else only
        self.boxes: dict[str, Box] = {}  # where the view put each

    def place(self, box: Box, title: str, name: str) -> Box | None:
        """Where this card is drawn, or None if another is shown alone.

        >>> cards = Cards(Box(0, 0, 9, 9))
        >>> _ = [cards.place(cards.stage, title, "") for title in ("Map at 1,200", "Map at 3", "")]
        >>> cards.names
        ['map-at', 'map-at-2', 'card']
        >>> _ = cards.place(cards.stage, "", name="My Map")
        >>> cards.names[-1]
        'my-map'
        """
        name = stem = slug(name) or "-".join(re.findall(r"[^\W\d_]+", title.lower())) or "card"
        number = 1
        while name in self.boxes:
            number += 1
            name = f"{stem}-{number}"
        self.boxes[name] = box
        return box if not self.only else self.stage if name == self.only else None

    @property
    def names(self) -> list[str]:
        return list(self.boxes) or [WHOLE_VIEW]

    @property
    def leading(self) -> str:
        """The largest."""
        areas = {name: box.w * box.h for name, box in self.boxes.items()}
        return max(areas, key=areas.__getitem__, default=WHOLE_VIEW)

    def at(self, x: float, y: float) -> str:
        """The card at this place, if there is one."""
        boxes = self.boxes or {WHOLE_VIEW: self.stage}
        return next((name for name, box in boxes.items() if box.contains(x, y)), "")

    def beside(self, name: str, direction: int) -> str:
        names = self.names
        return names[(names.index(name) + direction) % len(names)] if name in names else names[0]
