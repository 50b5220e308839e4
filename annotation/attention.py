"""Attention checks: between batches, the rater is told which of several shapes to like.

A ranking has no wrong answer, so it cannot serve as a check. A failed check excludes nobody.
"""

import random
from dataclasses import dataclass

from annotation import rows
from annotation.errors import Missing
from annotation.locking import locked_rater
from annotation.models import Rater

SHAPES = ("circle", "square", "triangle", "star", "heart", "cross")
# Prolific allows a rejection only after two, and one slip happens to anybody.
FAILURES_TO_FLAG = 2


@dataclass(frozen=True)
class Check:
    number: int
    target: str
    shapes: list[str]


def due_check(rater: Rater) -> Check | None:
    """The same check until it is answered, so a reload changes nothing."""
    every, asked = rater.study.check_every, rater.checks_passed + rater.checks_failed
    if every is None or rater.batches_done < every * (asked + 1):
        return None
    draw = random.Random(f"{rater.pseudonym} {asked}")
    return Check(asked + 1, draw.choice(SHAPES), draw.sample(SHAPES, len(SHAPES)))


def answer_check(rater: Rater, number: int, shape: str) -> None:
    with locked_rater(rater):
        if 1 <= number <= rater.checks_passed + rater.checks_failed:
            return
        check = due_check(rater)
        if check is None or check.number != number:
            raise Missing("You have no such check.")
        rater.checks_passed += shape == check.target
        rater.checks_failed += shape != check.target
        rows.update(rater, "checks_passed", "checks_failed")
