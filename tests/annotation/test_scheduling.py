"""The pure policy: choice of cards, their positions, and the order of tasks."""

from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from annotation import placement, scheduling
from annotation.scheduling import Candidate
from annotation.tasks import TASKS

candidates = st.lists(st.tuples(st.integers(0, 6), st.booleans()), max_size=30).map(
    lambda rows: [Candidate(number, taken, late) for number, (taken, late) in enumerate(rows)]
)


@given(candidates, st.integers(2, 12), st.integers(1, 6), st.none() | st.floats(0, 1))
def test_a_batch_has_two_to_k_different_cards_and_exists_whenever_one_is_needed(unseen, k, quota, late_share):
    choice = scheduling.choose(unseen, k, quota, late_share)
    can_bridge = late_share is not None and len({card.late for card in unseen}) == 2
    needed = len(unseen) >= 2 and (can_bridge or any(card.taken < quota for card in unseen))
    assert (choice is not None) == needed
    if choice:
        assert 2 <= len(set(choice.cards)) == len(choice.cards) <= k
        assert bool(choice.anchoring) == can_bridge
        if can_bridge:
            assert {card.late for card in choice.cards} == {True, False}
        else:
            left = [card.taken for card in unseen if card not in choice.cards]
            assert max(card.taken for card in choice.cards) <= min(left, default=99)


def test_no_single_instance_is_left_over():
    unseen = [Candidate(number, 0, False) for number in range(11)]
    assert len(scheduling.choose(unseen, 10, 15).cards) == 9


def test_each_instance_visits_the_positions_evenly():
    rng = np.random.default_rng(0)
    cards = {number: Candidate(number, 0, False) for number in range(100)}
    visits = np.zeros((100, 10), int)
    for _ in range(15):
        for batch in rng.permutation(100).reshape(10, 10):
            for position, card in enumerate(placement.place([cards[i] for i in batch], 10, rng)):
                cards[card.instance] = card
                visits[card.instance, position] += 1
    # Placed at random, the counts' variance would be 1.35; the least possible is 0.25.
    assert visits.var() < 0.3
    assert visits.max() <= 3


def test_tasks_come_single_modalities_first_in_balanced_order():
    orders = [scheduling.task_order(list(TASKS), turn) for turn in range(6)]
    assert all([len(task) for task in order] == [1, 1, 1, 2, 2, 3] for order in orders)
    assert len({tuple(order[:3]) for order in orders}) == 6
    assert set(Counter(pair for order in orders for pair in pairwise(order[:3])).values()) == {2}
    assert Counter(order[3] for order in orders) == {"FD": 3, "FV": 3}


@given(st.lists(st.lists(st.integers(0, 11), min_size=2, max_size=4, unique=True), min_size=1, max_size=12))
def test_loose_instances_are_those_outside_a_largest_component(rankings):
    edges = np.array([pair for ranking in rankings for pair in pairwise(ranking)])
    graph = coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(12, 12))
    _, component = connected_components(graph, directed=False)
    joined = sorted(set(range(12)) - set(scheduling.loose_instances(range(12), rankings)))
    assert len(set(component[joined])) == 1
    assert len(joined) == np.bincount(component).max()
