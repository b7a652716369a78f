"""Lets a test ask a running window how it stands, and so wait for a condition and not for a time.

`desktop.Window` puts this folder on Python's path. A question is an expression over the names that
the program's main thread can see, such as `app` and `window`.
"""

import os
import sys
import threading
from multiprocessing.connection import Connection


def answer(test):
    own = {}  # names that the questions have bound
    while True:
        try:
            question = test.recv()
        except (EOFError, OSError):
            return
        frame, names = sys._current_frames()[threading.main_thread().ident], {}
        while frame:
            names, frame = names | frame.f_globals | frame.f_locals, frame.f_back
        try:
            test.send(eval(question, names | {"JClass": sys.modules["jpype"].JClass}, own))
        except Exception as error:
            test.send(RuntimeError(f"{question}: {error!r}"))


if number := os.environ.pop("PROBE", None):  # so that its children have none
    threading.Thread(target=answer, args=[Connection(int(number))], daemon=True).start()
