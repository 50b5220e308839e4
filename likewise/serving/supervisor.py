"""Keeping child processes running. They stay in our process group and end when we do."""

import logging
import subprocess
import sys
from collections.abc import Sequence
from time import monotonic

from likewise.serving.lifetime import GRACE_SECONDS

log = logging.getLogger(__name__)

SETTLED_SECONDS = 30
LONGEST_PAUSE = 15


class Child:
    """A Python module run as a process, which must call `lifetime.follow_supervisor`."""

    def __init__(self, title: str, arguments: Sequence[str]) -> None:
        self.title = title
        # -P: a scoring.py in the researcher's folder must not shadow ours.
        self.command = [sys.executable, "-P", "-m", *arguments]
        self.pause = 0.0
        self._start()

    def _start(self) -> None:
        self.process = subprocess.Popen(self.command, stdin=subprocess.PIPE)
        self.started_at = monotonic()
        self.restart_at: float | None = None

    def revive(self) -> None:
        """Start it again if it has ended, after a pause that grows while it keeps ending early."""
        if self.process.poll() is None:
            return
        if self.restart_at is None:
            self.ask_to_stop()
            early = monotonic() - self.started_at < SETTLED_SECONDS
            self.pause = min(2 * self.pause + 0.25, LONGEST_PAUSE) if early else 0.25
            self.restart_at = monotonic() + self.pause
        elif monotonic() >= self.restart_at:
            log.warning(
                "The %s ended with status %s. Starting it again.", self.title, self.process.returncode
            )
            self._start()

    def ask_to_stop(self) -> None:
        if self.process.stdin:
            self.process.stdin.close()


def stop_all(children: Sequence[Child]) -> None:
    for child in children:
        child.ask_to_stop()
    deadline = monotonic() + GRACE_SECONDS
    for child in children:
        try:
            child.process.wait(max(deadline - monotonic(), 0))
        except subprocess.TimeoutExpired:
            log.warning("The %s did not stop in time and was killed.", child.title)
            child.process.kill()
            child.process.wait()
