"""Raters who answer only as often as they are let, so that a fault can be timed into their work."""

from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore

from tests.harness.raters import PersistentRater
from tests.harness.waiting import wait_for


class Fieldwork:
    def __init__(self, port, code, count):
        self.permits = permits = Semaphore(0)
        self.allowed = 0

        class PacedRater(PersistentRater):
            def answer(self):
                assert permits.acquire(timeout=600)
                super().answer()

        self.raters = [PacedRater(port, code) for _ in range(count)]
        self.threads = ThreadPoolExecutor(count)
        self.shifts = [self.threads.submit(rater.work, seconds=3600) for rater in self.raters]

    def __enter__(self):
        return self

    def __exit__(self, error_type, *error):
        """Let them finish the study."""
        self.permits.release(100_000)
        self.threads.shutdown(wait=error_type is None)
        if error_type is None:
            for shift in self.shifts:
                shift.result()

    def allow(self, answers):
        self.allowed += answers
        self.permits.release(answers)

    def answers(self):
        for shift in self.shifts:
            assert not shift.done(), shift.exception() or "The study ran out of work."
        return sum(len(rater.acknowledged) for rater in self.raters)

    def setbacks(self):
        return sum(rater.setbacks for rater in self.raters)

    def wait_for_answers(self):
        wait_for(lambda: self.answers() == self.allowed, "the answers to be acknowledged")

    def answer(self, answers):
        self.allow(answers)
        self.wait_for_answers()

    def run_into_trouble(self):
        """Have somebody try to answer, and wait until the fault has been felt."""
        before = self.setbacks()
        self.allow(2)
        wait_for(lambda: self.setbacks() > before, "a request to fail")
