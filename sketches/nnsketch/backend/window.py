"""The window: it hands events to the controls, and calls for a frame sixty times a second."""

import gc
import json
import queue
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Any, NoReturn

from nn_core.runs import workers
from nnsketch import signals
from nnsketch.app.controls import Controls
from nnsketch.app.screen import draw_screen, zoom_for
from nnsketch.app.state import App
from nnsketch.backend import desktop, java, process
from nnsketch.backend.pictures import Camera
from nnsketch.draw.pen import Pen
from nnsketch.errors import MachineError
from nnsketch.files.writing import write_text

FRAME_SECONDS = 1 / 60
SHOWING_SECONDS = 0.0045  # kept back, for Java to put a frame on the screen
WAKING_SECONDS = 0.001  # kept back, for the next frame to begin on time
IDLE_SECONDS = 0.25  # how often a window with nothing to do looks up
MODIFIERS = (16, 17, 18)  # Shift, Ctrl and Alt
NAMED_KEYS = {
    8: "Backspace", 9: "Tab", 10: "Enter", 27: "Esc", 33: "PgUp", 34: "PgDn",
    37: "Left", 38: "Up", 39: "Right", 40: "Down", 127: "Delete",
}  # fmt: skip


def open_window(
    app: App,
    size: tuple[int, int],
    frames: int | None,
    stats: Path | None,
    finish: Callable[[BaseException | None], int],
) -> NoReturn:
    """Show the app until it closes. Then exit with the code that `finish` returns."""
    py5 = java.start(True, *desktop.java_options())
    from jpype import JClass

    from nnsketch.backend.canvas import Canvas

    canvas, scaling = Canvas(), desktop.scaling()
    pen = Pen(canvas, app.theme)
    controls = Controls(app, pen, lambda: window.show())
    app.camera = lambda: Camera(app, app.size, scaling, app.player.enlarged)
    events: queue.SimpleQueue[Callable[[], Any]] = queue.SimpleQueue()
    nudge = JClass("processing.event.Event")(None, 0, 0, 0)
    timings: dict[str, list[float]] = {"frame_ms": [], "draw_ms": []}
    working = threading.RLock()  # so that no run is saved half-way through a step
    helper, leaving = ThreadPoolExecutor(1), threading.Event()

    def leave(failure: BaseException | None = None) -> NoReturn:
        """End the process from any thread. On macOS py5 never returns, so nothing comes after."""
        working.acquire()
        leaving.set()
        code = 1
        try:
            if window.frame:  # a film may take a while to finish
                JClass("java.awt.EventQueue").invokeLater(lambda: window.frame.setVisible(False))
            code = finish(failure)
            if stats:
                write_text(stats, json.dumps(timings | {"steps": app.player.clock.step}))
        except Exception as error:
            code = 1
            print(error, file=sys.stderr)
        finally:
            process.end(code)

    guarded = process.guard(leave)

    @guarded
    def train_between_frames(deadline: float) -> None:
        """Python is idle while Java shows a frame, so a thread can train without holding it up."""
        with working:
            if app.player.flat_out and perf_counter() < deadline:
                app.player.play(deadline)

    class Window(py5.Sketch):  # type: ignore[name-defined, misc]
        drawn, began, drawing, zoom, code = 0, 0.0, 0.008, 1.0, 0
        repaints = 0
        frame: Any = None
        shown: Any = None  # the size, title and echoed key of the last frame
        bounds: Any = None  # the window's place before it filled the screen

        def settings(self) -> None:
            self.size(*desktop.fitted(size, scaling, desktop.usable_size()))
            self.density = 1 if sys.platform == "win32" else self.display_density()
            self.pixel_density(self.density)

        @guarded
        def setup(self) -> None:
            system.setErr(errors)
            self.window_resizable(True)
            surface = self.get_surface().get_native()
            self.frame = surface.getFrame()
            if sys.platform != "darwin":
                # Processing shows frames from two threads. Its back buffers can vanish
                # between them during a resize, which kills the sketch; a single buffer cannot.
                JClass("java.awt.EventQueue").invokeAndWait(lambda: surface.createBufferStrategy(1))
            JClass("java.awt.EventQueue").invokeAndWait(lambda: desktop.bring_into_view(self.frame))
            self.began = perf_counter()

        @guarded
        def draw(self) -> None:
            self.collect_events(wait=not (app.busy or self.repaints or frames))
            with working:
                self.next_frame()

        def next_frame(self) -> None:
            began, changed = perf_counter(), not events.empty()
            while not events.empty():
                events.get()()
            if app.closing:
                leave()
            # Train for the part of the frame that drawing and showing it leave over.
            spare = max(0.002, FRAME_SECONDS - SHOWING_SECONDS - self.drawing)
            changed |= app.tick(perf_counter() + spare)
            trained = perf_counter()
            if self.shown != (self.width, self.height, app.title, controls.echo):
                self.repaints = 3  # Processing renews its picture a frame after a resize
            if changed or frames or self.repaints:
                self.repaints = max(0, self.repaints - 1)
                self.show()
                self.drawing += 0.2 * (perf_counter() - trained - self.drawing)
            if stats:
                timings["frame_ms"].append(1000 * (began - self.began))
                timings["draw_ms"].append(1000 * (perf_counter() - trained))
            self.began, self.drawn = began, self.drawn + 1
            app.closing |= self.drawn == frames
            if app.player.flat_out and not (app.dialog or app.reading):
                helper.submit(train_between_frames, began + FRAME_SECONDS - WAKING_SECONDS)

        def show(self) -> None:
            if self.shown is None or self.shown[2] != app.title:
                self.window_title(app.title)
            if app.full_screen != (self.bounds is not None):
                self.switch_full_screen()
            width, height = self.width, self.height
            self.shown, app.size = (width, height, app.title, controls.echo), (width, height)
            self.zoom = zoom_for(width, height, app, scaling)
            pen.theme = app.theme
            with self.push_matrix():
                canvas.begin(self.get_graphics(), self.zoom, self.density)
                draw_screen(pen, width / self.zoom, height / self.zoom, app, controls)

        def switch_full_screen(self) -> None:
            frame, bounds = self.frame, self.bounds
            self.bounds = None if bounds else frame.getBounds()

            def switch() -> None:
                screen = frame.getGraphicsConfiguration().getDevice()
                screen.setFullScreenWindow(None if bounds else frame)
                frame.setBounds(bounds or screen.getDefaultConfiguration().getBounds())

            JClass("java.awt.EventQueue").invokeLater(switch)

        def collect_events(self, wait: bool) -> None:
            """py5 holds events back until after `draw`, a frame late, unless it is not looping."""
            self.no_loop()
            self._instance.postEvent(nudge)  # which flushes those that it was holding
            if wait and events.empty():
                with suppress(queue.Empty):
                    events.get(timeout=IDLE_SECONDS)()
                    events.put(lambda: None)
            self.loop()

        @guarded
        def key_pressed(self, event: Any) -> None:
            self.code, shift = event.get_key_code(), event.is_shift_down()
            if name := NAMED_KEYS.get(self.code):
                events.put(lambda: controls.press(name, shift))
            if name == "Esc":
                self.intercept_escape()

        @guarded
        def key_typed(self, event: Any) -> None:
            key, shift = str(event.get_key()), event.is_shift_down()
            # The Latin letter at the key's place, for keyboards in other alphabets.
            latin = chr(self.code) if 65 <= self.code <= 90 else ""
            if key.isprintable():
                events.put(lambda: controls.press(key, shift, latin))

        @guarded
        def key_released(self, event: Any) -> None:
            if event.get_key_code() not in MODIFIERS:  # the key beside it may still be down
                events.put(controls.release)

        def point(self, action: Callable[[float, float], Any], event: Any) -> None:
            x, y = event.get_x() / self.zoom, event.get_y() / self.zoom
            events.put(lambda: action(x, y))

        @guarded
        def mouse_pressed(self, event: Any) -> None:
            left = controls.click_again if event.get_count() == 2 else controls.click
            self.point(controls.remove if event.get_button() == py5.RIGHT else left, event)

        @guarded
        def mouse_moved(self, event: Any) -> None:
            self.point(controls.move, event)

        mouse_dragged = mouse_moved

        def mouse_released(self) -> None:
            events.put(controls.release)

        def mouse_exited(self) -> None:
            events.put(controls.leave)

        @guarded
        def mouse_wheel(self, event: Any) -> None:
            turns = int(event.get_count())
            events.put(lambda: controls.scroll(turns))

        def exiting(self) -> None:
            leave()

    def stop(number: int) -> None:
        """Close as Q does, but wait for no film. Once saving has begun, nothing interrupts it."""
        app.jobs.cancel_film()
        if app.closing and number != getattr(signal, "SIGHUP", 0) and not leaving.wait(2):
            # Asked twice, and a frame is stuck, perhaps in a person's own code.
            app.jobs.finish_film()
            process.end(1)
        app.closing = True

    signals.watch(stop)
    workers.niceness = 15
    gc.freeze()  # or Python would sweep all of py5 now and then, and drop frames
    # Under a path with accents, Processing prints a harmless stack trace as it starts.
    system, errors = JClass("java.lang.System"), JClass("java.lang.System").err
    if not str(java.jars()).isascii():
        system.setErr(JClass("java.io.PrintStream")(JClass("java.io.ByteArrayOutputStream")()))
    window = Window()
    guarded(lambda: window.run_sketch(block=True))()
    leave(
        MachineError(
            "The window failed: `nnsketch doctor` may say why, and `nnsketch open` has your work."
        )
    )
