"""Requests to stop: Ctrl-C, `kill`, and a terminal that closes."""

import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")  # no system has all four
INSISTING_SECONDS = 3  # two presses closer together than this are only impatience


def handle(handler: Callable[[int, Any], object]) -> dict[int, Any]:
    """Give every request to `handler`, and return the handlers that it replaces."""
    numbers = [getattr(signal, name) for name in NAMES if hasattr(signal, name)]
    # `nohup` asks for a hang-up to be ignored.
    heeded = [n for n in numbers if n.name != "SIGHUP" or signal.getsignal(n) != signal.SIG_IGN]
    return {number: signal.signal(number, handler) for number in heeded}


@contextmanager
def noted(insisting_stops: bool = False) -> Iterator[list[float]]:
    """Only list the requests' times, so that the work can end at a good moment.

    With `insisting_stops`, a Ctrl-C well after the first request interrupts it even so.
    """
    requests: list[float] = []

    def note(number: int, frame: Any) -> None:
        requests.append(monotonic())
        insists = number == signal.SIGINT and requests[-1] - requests[0] > INSISTING_SECONDS
        if insisting_stops and insists:
            raise KeyboardInterrupt

    before = handle(note)
    try:
        yield requests
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def watch(answer: Callable[[int], object]) -> None:
    """Answer each request from a thread of its own.

    Python runs handlers on the main thread alone, and on macOS the window never gives that back.
    But it also writes each signal's number to a socket, at once, which any thread can read.
    """
    heeded = handle(lambda number, frame: None)
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())

    def listen() -> None:
        with reader, writer:
            while True:
                if (number := reader.recv(1)[0]) in heeded:
                    answer(number)

    threading.Thread(target=listen, daemon=True).start()
