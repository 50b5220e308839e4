"""Repeating a short piece of database work for as long as a process lives, outages included."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from django.db import DatabaseError, InterfaceError, connection

log = logging.getLogger(__name__)

DATABASE_ERRORS = (DatabaseError, InterfaceError)


def repeat(step: Callable[[], object], seconds: float, stop: Event) -> None:
    """Call `step` after each pause until `stop` is set. An outage is logged once, as it begins."""
    failing = False
    try:
        while not stop.wait(seconds):
            try:
                step()
                failing = False
            except DATABASE_ERRORS as error:
                if not failing:
                    log.warning("Waiting for the database: %s", error)
                failing = True
                connection.close()
    finally:
        connection.close()


@contextmanager
def pulse(step: Callable[[], object], seconds: float) -> Iterator[None]:
    """Repeat `step` in a thread of its own while the block runs."""
    stop = Event()
    thread = Thread(target=repeat, args=(step, seconds, stop), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
