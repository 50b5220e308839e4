"""A close, cheap guess at the Ranking SVM's solution, from a hinge with its corner rounded off."""

import numpy as np

from scoring.estimators.arrays import Floats, dot, sums
from scoring.estimators.rankings import Rankings

# Half the width of the rounded corner at each step.
WIDTHS = (0.5, 0.5, 0.3, 0.2, 0.1, 0.1, 0.1)


def guess(rankings: Rankings, tau: float) -> Floats:
    """Take a few preconditioned Barzilai-Borwein steps. Each reads the batches, and lists no pairs."""
    scale = 1 / (1 + 0.2 * tau * rankings.opponents)
    scores = move = last_gradient = np.zeros(rankings.n_items)
    step = 1.0
    for width in WIDTHS:
        gradient = scores - tau / 2 * _pull(rankings, scores, width)
        change = gradient - last_gradient
        if (curvature := dot(move, change)) > 0:
            step = min(curvature / dot(change, scale * change), 10.0)
        move = -step * scale * gradient
        scores, last_gradient = scores + move, gradient
    return scores


def _pull(rankings: Rankings, scores: Floats, width: float) -> Floats:
    """For each item, the pairs short of their margin that it won, less those that it lost."""
    pull = np.zeros(rankings.n_items)
    scaled = (scores / (2 * width)).astype(np.float32)
    for block in rankings.blocks:
        values = scaled[block]
        net = np.zeros_like(values)
        for place in range(len(block) - 1):
            short = values[place + 1 :] + (0.5 + 0.5 / width - values[place])
            short.clip(0, 1, out=short)
            net[place] += short.sum(axis=0)
            net[place + 1 :] -= short
        pull += sums(block.ravel(), net.ravel(), rankings.n_items)
    return pull
