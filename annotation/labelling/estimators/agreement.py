"""How well annotators agree: as a whole, and each with the others."""

import numpy as np
from numpy.typing import NDArray

from annotation.labelling.estimators.labels import Indices, Labels


def krippendorff_alpha(votes: NDArray[np.integer], ordered: bool = False) -> float | None:
    """Krippendorff's alpha of items × values counts, with the nominal or the ordinal distance.

    None where it is undefined: no item has two answers, or all of those answers are the same value.
    """
    votes = votes[votes.sum(axis=1) > 1]
    totals = votes.sum(axis=0).astype(float)
    if ordered:
        mid_ranks = totals.cumsum() - totals / 2
        distance = np.subtract.outer(mid_ranks, mid_ranks) ** 2
    else:
        distance = 1 - np.eye(len(totals))
    expected = totals @ distance @ totals
    if expected == 0:
        return None
    # The diagonal also counts each answer paired with itself, but its distance is zero.
    coincidences = (votes / (votes.sum(axis=1, keepdims=True) - 1)).T @ votes
    return float(1 - (totals.sum() - 1) * (coincidences * distance).sum() / expected)


def agreement_with_others(labels: Labels, included: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """For each annotator: other included annotators' answers to their items, and how many equal theirs.

    Comparing with the majority would flatter them, since their own answer helped to make it.
    """
    told = labels.told()
    own = included[told.rater]
    votes = told.where(own).votes()
    others = votes.sum(axis=1)[told.item] - own
    same = votes[told.item, told.value] - own
    compared, agreed = (
        np.bincount(told.rater, count, labels.n_raters).astype(np.intp) for count in (others, same)
    )
    return compared, agreed
