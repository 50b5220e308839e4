"""Conjugate gradients, for the symmetric systems that Thurstone and Plackett-Luce fits solve."""

from collections.abc import Callable

import numpy as np

from scoring.estimators.arrays import Floats, dot


def solve(multiply: Callable[[Floats], Floats], diagonal: Floats, target: Floats, tolerance: float) -> Floats:
    """The x for which `multiply(x)` misses `target` by at most `tolerance` times its length."""
    scale = np.divide(1, diagonal, out=np.zeros(len(target)), where=diagonal > 0)
    solution, residual = np.zeros(len(target)), target
    direction = scale * residual
    size = dot(residual, direction)
    goal = tolerance**2 * size
    for _ in range(10 * len(target) + 100):
        image = multiply(direction)
        if size <= goal or (curvature := dot(direction, image)) <= 0:
            break
        solution = solution + size / curvature * direction
        residual = residual - size / curvature * image
        size, previous = dot(residual, scale * residual), size
        direction = scale * residual + size / previous * direction
    return solution
