"""The Ranking SVM: equation 1 of Nguyen et al. (2012), "Sense Beauty via Face, Dressing, and/or Voice".

    minimise  s·s + τ Σ max(0, 1 − (s[p] − s[q]))  over the pairs in which p was ranked above q.

The dual gives each pair a force between 0 and τ/2 that raises p and lowers q, and s is the sum of the
forces. After a good guess only the few pairs near their margin are in doubt, so the solver works on those,
by accelerated projected gradient (Beck and Teboulle, 2009), and stops on the duality gap of all pairs.
It moves all forces at once, so the order and the numbering of the pairs do not matter.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from annotation.errors import Refusal
from scoring.estimators import svm_start
from scoring.estimators.arrays import Floats, Ints, dot, sums
from scoring.estimators.rankings import Rankings

TOLERANCE = 1e-6
MAX_PAIRS = 50_000_000
MAX_ITERATIONS = 300_000
STEPS_PER_CHECK = 12
# How near its margin a pair must be to enter the working set, and to be moved in the next few steps.
WORKING_BAND, MOVING_BAND = 0.1, 0.003


@dataclass(frozen=True, eq=False)
class SvmFit:
    """`objective` is at most `gap` above the least possible, and `raw` within √`gap` of the solution."""

    raw: Floats
    objective: float
    gap: float
    iterations: int


@dataclass(frozen=True, eq=False)
class _Pairs:
    """Distinct pairs. One that was given several times has that many times the limit on its force."""

    winners: Ints
    losers: Ints
    limits: Floats
    n_items: int

    def __getitem__(self, chosen: Ints) -> Self:
        return type(self)(self.winners[chosen], self.losers[chosen], self.limits[chosen], self.n_items)

    def push(self, forces: Floats) -> Floats:
        return sums(self.winners, forces, self.n_items) - sums(self.losers, forces, self.n_items)

    def shortfalls(self, scores: Floats) -> Floats:
        return (1 - scores)[self.winners] + scores[self.losers]

    def gap(self, forces: Floats, shortfalls: Floats) -> float:
        return 2 * (dot(self.limits, np.maximum(shortfalls, 0)) - dot(forces, shortfalls))

    def in_doubt(self, forces: Floats, shortfalls: Floats, band: float) -> Ints:
        may_fall = (forces > 0) | (shortfalls > -band)
        may_rise = (forces < self.limits) | (shortfalls < band)
        return np.flatnonzero(may_fall & may_rise)


def fit_svm(rankings: Rankings, tau: float, tolerance: float = TOLERANCE) -> SvmFit:
    """Solve equation 1 until the duality gap is at most `tolerance` times the objective."""
    # With all items inside one margin, every pair pushes with its full force, and that is the solution.
    if (counted := tau / 2 * rankings.net_wins()).size and np.ptp(counted) <= 1:
        return SvmFit(counted, tau * rankings.n_pairs - dot(counted, counted), 0.0, 0)
    pairs = _list_pairs(rankings, tau)
    shortfalls = pairs.shortfalls(svm_start.guess(rankings, tau))
    forces = pairs.limits * (0.5 + shortfalls / (2 * WORKING_BAND)).clip(0, 1)
    scores = pairs.push(forces)
    working = pairs.in_doubt(forces, shortfalls, WORKING_BAND)
    iterations = 0
    while True:
        # Early working sets may be the wrong ones, so patience with them starts small.
        goal, patience = 0.9 * tolerance * max(_dual(forces, scores), 0), 96 + iterations // 2
        forces[working], scores, steps = _settle(pairs[working], forces[working], scores, goal, patience)
        iterations += steps
        shortfalls = pairs.shortfalls(scores)
        gap, dual = max(pairs.gap(forces, shortfalls), 0.0), _dual(forces, scores)
        if gap <= tolerance * dual:
            return SvmFit(scores, dual + gap, gap, iterations)
        if iterations > MAX_ITERATIONS:
            raise Refusal(f"The Ranking SVM did not converge with τ = {tau:g}. Choose a smaller τ.")
        working = pairs.in_doubt(forces, shortfalls, WORKING_BAND)


def _dual(forces: Floats, scores: Floats) -> float:
    return 2 * float(forces.sum()) - dot(scores, scores)


def _list_pairs(rankings: Rankings, tau: float) -> _Pairs:
    if rankings.n_pairs > MAX_PAIRS:
        raise Refusal(
            f"These rankings hold {rankings.n_pairs:,} pairs, and the Ranking SVM takes up to {MAX_PAIRS:,}. "
            "The methods thurstone and plackett-luce have no such limit."
        )
    bits = rankings.n_items.bit_length()
    # Sorting is twice as fast on 32 bits.
    key_type = np.uint32 if bits <= 16 else np.uint64
    keys = [np.empty(0, key_type)]
    for block in rankings.blocks:
        narrow = block.astype(key_type)
        keys += [((narrow[place] << bits) | narrow[place + 1 :]).ravel() for place in range(len(block) - 1)]
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    distinct = distinct.astype(np.intp)
    return _Pairs(distinct >> bits, distinct & ((1 << bits) - 1), counts * (tau / 2), rankings.n_items)


def _settle(
    pairs: _Pairs, forces: Floats, scores: Floats, goal: float, patience: int
) -> tuple[Floats, Floats, int]:
    """Move the forces of a working set until its part of the gap is below `goal` or patience runs out."""
    moving = np.arange(len(forces))
    velocity = np.zeros(len(forces))
    steps = run = 0
    while steps < patience:
        few, current = pairs[moving], forces[moving]
        previous: Floats = current - velocity[moving]
        rest = scores - few.push(current)
        degrees = np.bincount(np.concatenate([few.winners, few.losers]))
        rate = 1 / (degrees[few.winners] + degrees[few.losers])
        for _ in range(STEPS_PER_CHECK):
            run += 1
            ahead = current + (run - 1) / (run + 2) * (current - previous)
            ahead += rate * few.shortfalls(rest + few.push(ahead))
            previous, current = current, np.minimum(np.maximum(ahead, 0), few.limits)
        steps += STEPS_PER_CHECK
        forces[moving], scores = current, rest + few.push(current)
        velocity[:] = 0
        velocity[moving] = current - previous
        shortfalls = pairs.shortfalls(scores)
        if pairs.gap(forces, shortfalls) <= goal:
            break
        if dot(velocity, shortfalls) < 0:  # Momentum now runs downhill (O'Donoghue and Candès, 2015).
            run = 0
        moving = pairs.in_doubt(forces, shortfalls, MOVING_BAND)
    return forces, scores, steps
