"""The loop that reconciles and wakes workers. One is enough; a second does no harm."""

import logging
from collections.abc import Callable
from itertools import cycle
from threading import Event

from annotation.jobs import leases, presence
from annotation.jobs.pulse import repeat
from annotation.jobs.reconciling import reconcile

log = logging.getLogger(__name__)

TICK_SECONDS = 0.5
TURNS = (("scoring", "slow"), ("scoring",))
BROKER_DOWN = "The message broker cannot be reached. Answers are safe; results wait for its return."


class Scheduler:
    """`wake` sends one wake-up to a queue, and raises `ConnectionError` if it cannot."""

    def __init__(self, name: str, wake: Callable[[str], None]) -> None:
        self.name = name
        self.wake = wake
        self.unreachable: set[str] = set()
        self.turns = cycle(TURNS)

    def run(self) -> None:
        with presence.present(self.name, [presence.SCHEDULER], self.trouble):
            repeat(self.tick, TICK_SECONDS, Event())

    def tick(self) -> None:
        for queue in next(self.turns):
            reconcile(queue)
            self._wake_idle_workers(queue)

    def trouble(self) -> str:
        return BROKER_DOWN if self.unreachable else ""

    def _wake_idle_workers(self, queue: str) -> None:
        # Repeated for as long as work waits, so a lost message costs one tick. Only idle workers
        # are counted, so messages do not pile up behind a long job or an absent worker.
        due = leases.due_jobs(queue).count()
        try:
            for _ in range(due and min(due, presence.idle_workers(queue))):
                self.wake(queue)
        except ConnectionError as error:
            if not self.unreachable:
                log.warning("Waiting for the message broker: %s", error)
            self.unreachable.add(queue)
        else:
            self.unreachable.discard(queue)
