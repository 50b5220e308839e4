"""How a long-running process ends: on a signal, or with the process that started it."""

import os
import signal
import time
from collections.abc import Callable
from threading import Thread
from types import FrameType

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
GRACE_SECONDS = 10


def exit_on_signal(exit_type: type[SystemExit] = SystemExit) -> None:
    """Unwind the main thread on the first stop signal, and leave it to clean up in peace."""

    def unwind(number: int, frame: FrameType | None) -> None:
        for each in STOP_SIGNALS:
            signal.signal(each, lambda number, frame: None)
        raise exit_type(0)

    for each in STOP_SIGNALS:
        signal.signal(each, unwind)


def stop_after(wait: Callable[[], object]) -> None:
    """Stop this process once `wait` returns: politely, and then regardless."""

    def watch() -> None:
        wait()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    Thread(target=watch, daemon=True).start()


def follow_supervisor() -> None:
    """The supervisor holds our standard input, which therefore closes even if it is killed."""
    stop_after(lambda: os.read(0, 1))
