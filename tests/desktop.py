"""A real window on a screen of our own, driven by real keys and clicks."""

import ctypes
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path

import psutil

NNSKETCH = [sys.executable, "-m", "nnsketch"]
MISSING = [tool for tool in ("Xvfb", "xdotool", "setxkbmap") if not shutil.which(tool)]
PROBE = Path(__file__).with_name("probe")
PATIENCE = 120  # seconds, after which a thing will never happen


@contextmanager
def screen(size="2048x1280"):
    """Start Xvfb on a free display, and give that display's name."""
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{size}x24",
        "-noreset",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{server.stdout.readline().decode().strip()}"
        finally:
            server.terminate()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Window:
    def __init__(self, display, folder, *arguments, command=NNSKETCH, **variables):
        state = str(folder / "state")
        self.env = os.environ | {"DISPLAY": display, "XDG_STATE_HOME": state} | variables
        self.log = folder / "window.log"
        self._probe, theirs = Pipe()
        path = os.pathsep.join(filter(None, [str(PROBE), self.env.get("PYTHONPATH")]))
        with self.log.open("w") as log, theirs:
            self.process = subprocess.Popen(
                [*command, *map(str, arguments)],
                cwd=folder,
                env=self.env | {"PYTHONPATH": path, "PROBE": str(theirs.fileno())},
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._probe.close()

    def ask(self, question):
        """The value of an expression inside the program: see probe/sitecustomize.py."""
        self._probe.send(question)
        assert self._probe.poll(PATIENCE), self.log.read_text()
        if isinstance(answer := self._probe.recv(), Exception):
            raise answer
        return answer

    def until(self, condition):
        wait_for(lambda: self.ask(f"bool({condition})"))
        return self

    def record_keys(self):
        """From now on, `pressed` lists the keys that have been answered."""
        self.ask("(pressed := [])")
        record = (
            "lambda key, *more, real=controls.press, to=pressed: (real(key, *more), to.append(key))"
        )
        self.ask(f"setattr(controls, 'press', {record})")
        return self

    def children(self):
        """Each with its command line. Some are gone before they can be asked for it."""
        found = {}
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                found[child] = " ".join(child.cmdline())
        return found

    def child(self, word):
        return wait_for(lambda: [c for c, line in self.children().items() if f" {word}" in line])[0]

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def focus(self):
        """Wait for the window. With no window manager, only a click gives it the keys."""

        def found():
            assert self.process.poll() is None, self.log.read_text()
            return self.xdotool("search", "--onlyvisible", "--name", "^nnsketch").split()

        self.id = wait_for(found)[0]

        def has_the_keys():
            self.click(8, 8)
            manager = "JClass('java.awt.KeyboardFocusManager').getCurrentKeyboardFocusManager()"
            return self.ask(f"isinstance({manager}.getFocusOwner(), JClass('java.awt.Canvas'))")

        wait_for(has_the_keys)
        return self

    def click(self, x, y, button=1):
        self.xdotool("mousemove", "--window", self.id, x, y, "click", button)

    def keys(self, *keys):
        """With no delay, or a busy machine could hold a key down until it repeats."""
        self.xdotool("key", "--delay", 0, *keys)
        return self

    def type(self, text):
        self.xdotool("type", "--delay", 0, "--", text)

    def finish(self, seconds=PATIENCE):
        """Wait for the process to end, and return its exit code and what it printed."""
        return self.process.wait(seconds), self.log.read_text()

    def close(self):
        """Ask the window to close, as a window manager's button does."""
        x11 = ctypes.CDLL("libX11.so.6")
        x11.XOpenDisplay.restype = ctypes.c_void_p
        server = ctypes.c_void_p(x11.XOpenDisplay(self.env["DISPLAY"].encode()))
        protocols, delete = (
            x11.XInternAtom(server, n, 0) for n in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW")
        )
        message = (ctypes.c_long * 24)(
            33, 0, 1, 0, int(self.id), protocols, 32, delete
        )  # ClientMessage
        x11.XSendEvent(server, ctypes.c_ulong(int(self.id)), 0, ctypes.c_long(0), message)
        x11.XCloseDisplay(server)

    @contextmanager
    def layout(self, name):
        subprocess.run(["setxkbmap", name], env=self.env, check=True)
        try:
            yield
        finally:
            subprocess.run(["setxkbmap", "us"], env=self.env, check=True)
