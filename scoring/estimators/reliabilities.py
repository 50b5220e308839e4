"""How much each rater's opinion tells about the panel's, by empirical Bayes on a grid."""

from dataclasses import dataclass

import numpy as np

from scoring.estimators.arrays import Floats

# Reliabilities are spaced evenly in Fisher's z, on which attentive raters scatter about a common centre.
# Nobody's is negative: a rater who disagrees counts for little, and never in reverse.
_Z = np.linspace(0.02, 2.42, 41)
_RHO = np.tanh(_Z)
TYPICAL, SCATTER, CARELESS_SHARE = 0.6, 0.12, 0.1


@dataclass(frozen=True, eq=False)
class Evidence:
    """For each rater, sums over their place scores y and what the others led one to expect, m."""

    freedom: Floats  # places, less one for each batch
    efficiency: Floats
    product: Floats  # Σ y·m
    square: Floats  # Σ efficiency·m²
    doubt: Floats  # the mean variance of m


@dataclass(frozen=True, eq=False)
class Reliabilities:
    """Posterior means for each rater: of ρ, and of ρ and ρ² over the noise variance."""

    mean: Floats
    gain: Floats
    precision: Floats


def typical_reliabilities(efficiency: Floats) -> Reliabilities:
    gain = TYPICAL / (1 - efficiency * TYPICAL**2)
    return Reliabilities(np.full(len(efficiency), TYPICAL), gain, TYPICAL * gain)


def weigh(evidence: Evidence) -> Reliabilities:
    freedom, efficiency = evidence.freedom[:, None], evidence.efficiency[:, None]
    variance = 1 - efficiency * _RHO**2 * (1 - evidence.doubt[:, None])
    misfit = freedom - 2 * _RHO * evidence.product[:, None] + _RHO**2 * evidence.square[:, None]
    log_likelihood = -0.5 * (freedom * np.log(variance) + misfit / variance)
    likelihood = np.exp(log_likelihood - log_likelihood.max(axis=1, keepdims=True)) + 1e-200
    posterior = likelihood * _panel_prior(likelihood)
    posterior /= posterior.sum(axis=1, keepdims=True)
    gains = posterior * _RHO / (1 - efficiency * _RHO**2)
    return Reliabilities((posterior * _RHO).sum(axis=1), gains.sum(axis=1), (gains * _RHO).sum(axis=1))


def _panel_prior(likelihood: Floats) -> Floats:
    """Attentive raters about a centre that is averaged over what the data allow, and a few careless ones."""
    priors = (1 - CARELESS_SHARE) * _bell(_Z[:, None], SCATTER) + CARELESS_SHARE * _bell(
        np.zeros((1, 1)), 0.2
    )
    support = np.log(np.einsum("rg,cg->rc", likelihood, priors)).sum(axis=0)
    support -= 0.5 * ((_Z - np.arctanh(TYPICAL)) / 0.5) ** 2
    prior: Floats = np.average(priors, axis=0, weights=np.exp(support - support.max()))
    return prior


def _bell(centres: Floats, width: float) -> Floats:
    heights = np.exp(-0.5 * ((_Z - centres) / width) ** 2)
    bells: Floats = heights / heights.sum(axis=1, keepdims=True)
    return bells
