"""True values from annotators of unequal skill, by expectation-maximisation.

A. P. Dawid and A. M. Skene (1979), "Maximum likelihood estimation of observer error-rates using the EM
algorithm", Applied Statistics 28(1). Each annotator has a matrix of how often they say one value when another
is true. Both steps are one product with a sparse matrix of items by (annotator, answer) pairs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotation.labelling.estimators.labels import Indices, Labels

# Added to every count, so that no answer rules a value out altogether.
_PSEUDO_COUNT = 0.01


@dataclass(frozen=True)
class DawidSkene:
    """`value` is -1, and `confidence` NaN, for an item that has only "can't tell" or no answer at all."""

    value: Indices
    confidence: NDArray[np.float64]
    iterations: int
    converged: bool
    # The mean for each label, at the last iteration.
    log_likelihood: float


def dawid_skene(labels: Labels, tolerance: float = 1e-6, max_iterations: int = 500) -> DawidSkene:
    """Starts from the shares of the votes, and stops when the mean log-likelihood moves under `tolerance`."""
    value, confidence = np.full(labels.n_items, -1), np.full(labels.n_items, np.nan)
    labels = labels.told()
    if not len(labels):
        return DawidSkene(value, confidence, 0, True, 0.0)
    items, item = np.unique(labels.item, return_inverse=True)
    # Only the pairs that occur get a column, which bounds the memory by the number of labels.
    pairs, pair = np.unique(labels.rater * labels.n_values + labels.value, return_inverse=True)
    _, first_pair, rater = np.unique(pairs // labels.n_values, return_index=True, return_inverse=True)
    said = csr_array((np.ones(len(labels)), (item, pair)))
    said_by = said.T.tocsr()

    votes = labels.votes()[items]
    # Values × items: sums over the few values are then sums of long rows.
    belief = np.ascontiguousarray(votes.T / votes.sum(axis=1))
    likelihood, change, iterations = -np.inf, np.inf, 0
    while change >= tolerance and iterations < max_iterations:
        counts = said_by @ belief.T
        totals = np.add.reduceat(counts, first_pair) + _PSEUDO_COUNT * labels.n_values
        log_rates = np.log((counts + _PSEUDO_COUNT) / totals[rater])
        prior = (belief.sum(axis=1) + _PSEUDO_COUNT) / (len(items) + _PSEUDO_COUNT * labels.n_values)

        belief = np.add((said @ log_rates).T, np.log(prior)[:, None], order="C")
        peak = belief.max(axis=0)
        belief -= peak
        np.exp(belief, out=belief)
        evidence = belief.sum(axis=0)
        belief /= evidence

        previous, likelihood = likelihood, float((peak + np.log(evidence)).sum() / len(labels))
        change, iterations = abs(likelihood - previous), iterations + 1
    value[items], confidence[items] = belief.argmax(axis=0), belief.max(axis=0)
    return DawidSkene(value, confidence, iterations, change < tolerance, likelihood)
