"""Simulated and replayed studies as arrays, for the estimators' tests and benchmarks."""

import numpy as np
import scipy.sparse
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

from annotation import scheduling
from annotation.simulation.judges import noisy_judge
from scoring.estimators.arrays import correlation
from scoring.estimators.rankings import Rankings

# Up to 12 orders of 2 to 6 items, by up to 5 raters: (order, rater) pairs.
small_studies = st.lists(
    st.tuples(st.lists(st.integers(0, 8), min_size=2, max_size=6, unique=True), st.integers(0, 4)),
    min_size=1,
    max_size=12,
)


def rankings_of(orders, raters=None):
    return Rankings.from_orders(orders, range(len(orders)) if raters is None else raters)[0]


def scheduled_cards(rng, items, raters, batches, k=10):
    """Batches as our scheduler chooses them, for raters who take turns."""
    taken, seen = np.zeros(items, int), np.zeros((raters, items), bool)
    cards = []
    for number in range(batches):
        unseen = rng.permutation(np.flatnonzero(~seen[number % raters]))
        neediest = unseen[np.argsort(taken[unseen], kind="stable")][: scheduling.lookahead(k)]
        candidates = [scheduling.Candidate(item, taken[item], False) for item in neediest.tolist()]
        chosen = [card.instance for card in scheduling.choose(candidates, k, quota=batches).cards]
        taken[chosen] += 1
        seen[number % raters, chosen] = True
        cards.append(rng.permutation(chosen))
    return cards


def random_cards(rng, items, raters, batches, k=10):
    """The paper's batches."""
    return [rng.choice(items, k, replace=False) for _ in range(batches)]


def answered(cards, judges):
    """The judges take turns through the batches."""
    raters = np.arange(len(cards)) % len(judges)
    orders = [judges[rater].rank(batch) for rater, batch in zip(raters, cards, strict=True)]
    lengths = np.array([len(order) for order in orders])
    return Rankings(np.concatenate(orders), lengths, raters, len(judges[0].opinions), len(judges))


def study_of(judges, batches, rng, design=scheduled_cards, k=10):
    return answered(design(rng, len(judges[0].opinions), len(judges), batches, k), judges)


def full_study(judges, rng, k=10):
    """Every judge ranks every item once, but for a remainder of fewer than k. Quick at any size."""
    opinions = np.array([judge.opinions for judge in judges])
    raters, items = opinions.shape
    cards = np.concatenate([rng.permutation(items)[: items // k * k].reshape(-1, k) for _ in judges])
    whose = np.repeat(np.arange(raters), items // k)
    orders = np.take_along_axis(cards, np.argsort(-opinions[whose[:, None], cards], axis=1), axis=1)
    return Rankings(orders.ravel(), np.full(len(orders), k), whose, items, raters)


def noisy_panel(merits, raters, noise, rng):
    return [noisy_judge(merits, noise, rng) for _ in range(raters)]


def accuracy(scores, truth):
    ranked = scores.component > 0
    return correlation(scores.raw[ranked], truth[ranked])


def orders_of(rankings):
    return [order.tolist() for order in np.split(rankings.items, rankings.starts[1:])]


def pairs_of(rankings):
    """Winners and losers, listed in the plainest way."""
    pairs = [(p, q) for order in orders_of(rankings) for at, p in enumerate(order) for q in order[at + 1 :]]
    return np.array(pairs).T


def svm_objective(scores, pairs, tau):
    return (scores**2).sum() + tau * np.maximum(0, 1 - scores[pairs[0]] + scores[pairs[1]]).sum()


def difference_vectors(pairs, items):
    """Equation 1 as a classification problem: every other pair is turned round, to make two classes."""
    signs = np.resize([1.0, -1.0], pairs.shape[1])
    starts = np.arange(0, pairs.size + 1, 2, dtype=np.int32)
    entries = (np.column_stack([signs, -signs]).ravel(), pairs.T.ravel().astype(np.int32), starts)
    return scipy.sparse.csr_matrix(entries, shape=(pairs.shape[1], items)), signs


def linear_svc(vectors, signs, tau, tolerance):
    peer = LinearSVC(
        loss="hinge", fit_intercept=False, C=tau / 2, tol=tolerance, max_iter=10**7, random_state=0
    )
    return peer.fit(vectors, signs).coef_[0]


def positions_of(rankings, cards):
    shown = zip(orders_of(rankings), map(list, cards), strict=True)
    return np.array([layout.index(item) for order, layout in shown for item in order])
