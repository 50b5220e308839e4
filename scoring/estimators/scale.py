"""Which items share a scale, and their place on 1 to 10."""

import numpy as np

from scoring.estimators.arrays import Floats, Ints, sums
from scoring.estimators.rankings import Rankings

LOWEST, HIGHEST = 1.0, 10.0
# Raw values that differ by less are rounding error, which must not be stretched over the whole scale.
TIED = 1e-11


def components(rankings: Rankings) -> Ints:
    """Number the sets of items that batches join, from 1 and largest first. Unranked items get 0."""
    # SciPy's connected_components takes longer to import than most files take to score.
    roots = np.arange(rankings.n_items)
    while len(rankings):
        current = roots[rankings.items]
        least = np.repeat(np.minimum.reduceat(current, rankings.starts), rankings.lengths)
        if np.array_equal(current, least):
            break
        np.minimum.at(roots, current, least)
        while not np.array_equal(roots, further := roots[roots]):
            roots = further
    ranked = rankings.opponents > 0
    by_size = np.argsort(-np.bincount(roots[ranked], minlength=rankings.n_items), kind="stable")
    return np.where(ranked, np.argsort(by_size)[roots] + 1, 0)


def centre(values: Floats, component: Ints) -> Floats:
    """Subtract each component's mean."""
    sizes = np.bincount(component)
    return values - sums(component, values, len(sizes))[component] / sizes[component]


def rescale(raw: Floats, component: Ints) -> Floats:
    """Stretch each component to [1, 10]. One whose items all tie sits at 5.5; component 0 gets NaN."""
    least, most = np.full((2, component.max(initial=0) + 1), [[np.inf], [-np.inf]])
    ranked = component > 0
    values, where = raw[ranked], component[ranked]
    np.minimum.at(least, where, values)
    np.maximum.at(most, where, values)
    spread = (most - least)[where]
    share: Floats = np.full(len(raw), np.nan)
    share[ranked] = np.divide(
        values - least[where], spread, out=np.full(len(values), 0.5), where=spread > TIED
    )
    return LOWEST + (HIGHEST - LOWEST) * share
