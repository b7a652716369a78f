"""The whole screen with no window: the real controls and drawing, a frame at a time."""

from itertools import combinations
from math import inf

from nnsketch import catalogue
from nnsketch.app.controls import Controls
from nnsketch.app.player import Player
from nnsketch.app.state import App
from nnsketch.backend.pictures import Camera
from nnsketch.draw.layout import Box
from nnsketch.files.presets import read_preset


def faults(texts, size):
    """The texts that are too small, leave the picture, or overlap."""
    for words, box, text_size in texts:
        if box.x < 0 or box.y < 0 or box.right > size[0] or box.bottom > size[1] or text_size < 14:
            yield words
    for (first, a, _), (second, b, _) in combinations(texts, 2):
        if min(a.right, b.right) > max(a.x, b.x) + 0.5 and min(a.bottom, b.bottom) > max(a.y, b.y):
            yield first, second


class Driver:
    def __init__(self, name, preset=None, size=(1280, 800), theme="light", **settings):
        sketch, preset = catalogue.sketch_named(name), preset and read_preset(preset)
        values, data, _ = catalogue.prepare(sketch, settings, preset)
        self.app = App(
            Player(sketch, catalogue.new_run(sketch, values, data, preset), preset), theme
        )
        self.app.camera = lambda: Camera(self.app, size, card=self.player.enlarged)
        self.camera = Camera(self.app, size)
        self.pen = self.camera.pen
        self.controls = Controls(self.app, self.pen, self.draw)

    @property
    def player(self):
        return self.app.player

    @property
    def run(self):
        return self.player.run

    def draw(self):
        self.pen.theme = self.app.theme
        return self.camera.picture(self.controls)

    def frames(self, count=1):
        for _ in range(count):
            self.app.tick(inf)
        self.controls.stale = True

    def keys(self, *keys):
        for key in keys:
            self.controls.press(key.removeprefix("Shift+"), key.startswith("Shift+"))
            self.controls.release()
            self.app.wait_for_reading(inf)

    def click(self, x, y):
        self.controls.click(x, y)
        self.controls.release()
        self.app.wait_for_reading(inf)

    def texts(self):
        """Every string of a frame, with its box and size."""
        canvas, found = self.pen.canvas, []
        real = canvas.text

        def record(words, x, y, size, colour):
            box = Box(x, y - 0.7 * size, canvas.text_width(words, size), 0.85 * size)
            found.append((words, box, size))
            real(words, x, y, size, colour)

        canvas.text, canvas.scale = record, 0  # a new scale draws the cached layers afresh
        self.draw()
        del canvas.text
        return [text for text in found if text[0].strip()]

    def click_text(self, words):
        box = next(box for text, box, _ in reversed(self.texts()) if text == words)
        self.click(box.cx, box.cy)
