"""Rectangles, and ways to cut them up."""

from typing import NamedTuple

GAP = 10


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, x: float, y: float, w: float, h: float | None = None) -> "Box":
        h = w if h is None else h
        return cls(x - w / 2, y - h / 2, w, h)

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def cx(self) -> float:
        return self.x + self.w / 2

    @property
    def cy(self) -> float:
        return self.y + self.h / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.w and self.y <= y < self.y + self.h

    def inset(self, margin: float) -> "Box":
        return self.trim(margin, margin, margin, margin)

    def trim(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        return Box(self.x + left, self.y + top, self.w - left - right, self.h - top - bottom)

    def fit(self, aspect: float = 1) -> "Box":
        """The largest centred box whose width is `aspect` times its height."""
        height = min(self.h, self.w / aspect)
        return Box.around(self.cx, self.cy, height * aspect, height)

    def cut_y(self, height: float, gap: float = GAP) -> tuple["Box", "Box"]:
        """An upper and a lower part. `height` is the upper's, or the lower's if negative."""
        upper = round(height if height >= 0 else self.h + height - gap)
        return self._replace(h=upper), self.trim(top=upper + gap)

    def cut_x(self, width: float, gap: float = GAP) -> tuple["Box", "Box"]:
        """A left and a right part. `width` is the left's, or the right's if negative."""
        left = round(width if width >= 0 else self.w + width - gap)
        return self._replace(w=left), self.trim(left=left + gap)

    def grid(self, columns: int, rows: int = 1, gap: float = 0) -> list["Box"]:
        """Equal cells, row by row."""
        w, h = (self.w + gap) / columns, (self.h + gap) / rows
        return [
            Box(self.x + column * w, self.y + row * h, w - gap, h - gap)
            for row in range(rows)
            for column in range(columns)
        ]

    def middles(self, columns: int, rows: int = 1) -> list[tuple[float, float]]:
        return [(cell.cx, cell.cy) for cell in self.grid(columns, rows)]

    def cell_at(self, shape: tuple[int, ...], x: float, y: float) -> tuple[int, int]:
        """The row and column nearest a place, when the box shows an array of this shape."""
        row, column = (y - self.y) / self.h * shape[0], (x - self.x) / self.w * shape[1]
        return int(min(max(row, 0), shape[0] - 1)), int(min(max(column, 0), shape[1] - 1))

    def tiles(self, count: int, aspect: float, gap: float = 0) -> list["Box"]:
        """`count` cells, in the grid that best suits things of this width-to-height ratio."""

        def height(columns: int) -> float:
            return min(self.w / columns / aspect, self.h / -(-count // columns))

        columns = max(range(1, count + 1), key=height)
        return self.grid(columns, -(-count // columns), gap)[:count]
