"""How long a key takes to reach the screen, from the X server's side."""

import ctypes
import random
import time

import numpy as np

from benchmarks.measuring import FOLDER, row
from desktop import Window, screen

PRESSES = 200
FIRST_ROW = (1190, 166)  # a pixel of the panel that is tinted while the first constant is picked


class Desk:
    """The X server's keyboard and screen, without the delay of starting a program."""

    def __init__(self, display, window):
        self.x11, self.xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self.x11.XOpenDisplay.restype = self.x11.XGetImage.restype = ctypes.c_void_p
        self.server = ctypes.c_void_p(self.x11.XOpenDisplay(display.encode()))
        self.window = ctypes.c_ulong(int(window.id))

    def press(self, name):
        code = self.x11.XKeysymToKeycode(self.server, self.x11.XStringToKeysym(name.encode()))
        for down in (True, False):
            self.xtest.XTestFakeKeyEvent(self.server, code & 0xFF, down, 0)
        self.x11.XFlush(self.server)

    def pixel(self, x, y):
        image = ctypes.c_void_p(self.x11.XGetImage(self.server, self.window, x, y, 1, 1, -1, 2))
        colour = self.x11.XGetPixel(image, 0, 0)
        self.x11.XDestroyImage(image)
        return colour

    def delay(self, key):
        before, began = self.pixel(*FIRST_ROW), time.perf_counter()
        self.press(key)
        while self.pixel(*FIRST_ROW) == before:
            assert time.perf_counter() < began + 2, "the key changed nothing"
            time.sleep(0.0005)
        return time.perf_counter() - began


def keys():
    """The delay is the wait for the next frame, its training and drawing, and X11 both ways."""
    cases = {"running": (), "flat out": ("--speed", "max"), "paused": ()}
    with screen() as display:
        for name, options in cases.items():
            with Window(display, FOLDER, "xor", "--seed", 2, *options) as window:
                desk, delays = Desk(display, window.focus()), []
                if name == "paused":
                    desk.press("space")
                time.sleep(3)
                for key in ("Down", "Up") * (PRESSES // 2):
                    time.sleep(random.uniform(0.05, 0.1))
                    delays.append(desk.delay(key))
                desk.x11.XCloseDisplay(desk.server)
            median, slow = 1000 * np.percentile(delays, [50, 95])
            row(f"key to screen, {name}", f"median {median:.0f} ms, 95% within {slow:.0f} ms")
