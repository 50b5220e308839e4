import csv
from itertools import product

import krippendorff
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.labelling.estimators.agreement import agreement_with_others, krippendorff_alpha
from annotation.labelling.estimators.dawid_skene import dawid_skene
from annotation.labelling.estimators.labels import Labels, numbered
from annotation.labelling.estimators.majority import Decision, decide, strict_majority


@st.composite
def label_sets(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    items, raters, values = draw(st.integers(1, 12)), draw(st.integers(1, 6)), draw(st.integers(2, 5))
    item, rater = np.nonzero(rng.random((items, raters)) < 0.7)
    return Labels(item, rater, rng.integers(-1, values, len(item)), items, raters, values)


@pytest.mark.parametrize(
    ("votes", "cant_tell", "expected"),
    [
        ((0, 0, 0), 0, Decision(None, 3)),
        ((0, 3, 0), 0, Decision(1, 0)),
        ((2, 0, 0), 0, Decision(None, 1)),
        ((2, 2, 1), 0, Decision(None, 1)),
        # Three of six are not more than half.
        ((3, 2, 1), 0, Decision(None, 1)),
        ((4, 2, 1), 0, Decision(0, 0)),
        ((3, 3, 1), 0, Decision(None, 0)),
        ((2, 2, 2), 0, Decision(None, 0)),
        ((2, 0, 0), 3, Decision(None, 0)),
        ((20, 19, 0), 0, Decision(0, 0)),
    ],
)
def test_the_majority_of_five_planned_and_two_further_annotators(votes, cant_tell, expected):
    assert decide(votes, cant_tell, 5, 2) == expected


@pytest.mark.parametrize(("planned", "extra"), [(1, 0), (2, 1), (3, 2), (4, 0), (5, 2), (5, 4)])
def test_the_need_is_the_fewest_answers_that_could_end_the_matter(planned, extra):
    most = planned + extra

    def is_over(counts):
        if 2 * max(counts) > max(planned, sum(counts)):
            return True
        more = range(1, most - sum(counts) + 1)
        return not any(2 * (count + n) > max(planned, sum(counts) + n) for count in counts[:-1] for n in more)

    def fewest(counts):
        reached, steps = {counts}, 0
        while not any(map(is_over, reached)):
            reached = {(*c[:i], c[i] + 1, *c[i + 1 :]) for c in reached for i in range(4)}
            steps += 1
        return steps

    for counts in product(range(most + 1), repeat=4):
        if sum(counts) <= most:
            assert decide(counts[:3], counts[3], planned, extra).needed == fewest(counts), counts


def test_half_is_no_majority_and_cant_tell_counts_against_one():
    votes = np.array([[2, 2], [1, 2], [2, 0], [0, 0]])
    assert strict_majority(votes, np.array([4, 3, 4, 1])).tolist() == [-1, 1, -1, -1]


@settings(max_examples=60)
@given(label_sets(), st.booleans())
def test_alpha_equals_that_of_the_krippendorff_package(labels, ordered):
    votes = labels.votes()
    alpha = krippendorff_alpha(votes, ordered)
    if np.count_nonzero(votes[votes.sum(axis=1) > 1].sum(axis=0)) < 2:
        assert alpha is None
    else:
        level = "ordinal" if ordered else "nominal"
        assert alpha == pytest.approx(krippendorff.alpha(value_counts=votes, level_of_measurement=level))


@settings(max_examples=30)
@given(label_sets())
def test_agreement_counts_pairs_with_other_included_annotators(labels):
    included = np.arange(labels.n_raters) != 1
    told = [row for row in zip(labels.item, labels.rater, labels.value, strict=True) if row[2] >= 0]
    pairs = [(a[1], a[2] == b[2]) for a in told for b in told if a[0] == b[0] and a[1] != b[1] != 1]
    compared, agreed = agreement_with_others(labels, included)
    assert compared.tolist() == [sum(who == rater for who, _ in pairs) for rater in range(labels.n_raters)]
    assert agreed.tolist() == [pairs.count((rater, True)) for rater in range(labels.n_raters)]


@settings(max_examples=30)
@given(label_sets())
def test_dawid_skene_estimates_exactly_the_told_items_whatever_the_order_of_the_labels(labels):
    estimate = dawid_skene(labels)
    assert ((estimate.value >= 0) == labels.votes().any(axis=1)).all()
    backwards = Labels(
        labels.item[::-1],
        labels.rater[::-1],
        labels.value[::-1],
        labels.n_items,
        labels.n_raters,
        labels.n_values,
    )
    assert dawid_skene(backwards).confidence == pytest.approx(estimate.confidence, nan_ok=True)


def test_dawid_skene_trusts_three_careful_annotators_over_six_careless_ones():
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 3, 400)
    item, rater = np.indices((400, 9)).reshape(2, -1)
    value = np.where(rng.random(3600) < np.where(rater < 3, 0.9, 0), truth[item], rng.integers(0, 3, 3600))
    labels = Labels(item, rater, value, 400, 9, 3)
    estimate = dawid_skene(labels)
    assert estimate.converged
    assert (estimate.value == truth).mean() > 0.96 > 0.88 > (labels.votes().argmax(axis=1) == truth).mean()


@pytest.mark.parametrize(("name", "crowd_kit"), [("birds", 0.889), ("expressions", 0.640)])
def test_dawid_skene_is_as_accurate_as_crowd_kit_on_real_crowds(shared_data, name, crowd_kit):
    def columns(file):
        with (shared_data / "crowd-labels" / file).open() as stream:
            return list(zip(*list(csv.reader(stream))[1:], strict=True))

    (item, items), (rater, raters), (value, values) = map(numbered, columns(f"{name}.csv"))
    truth = dict(zip(*columns(f"{name}-truth.csv"), strict=True))
    estimate = dawid_skene(Labels(item, rater, value, len(items), len(raters), len(values)))
    right = [values[found] == truth[one] for one, found in zip(items, estimate.value, strict=True)]
    assert np.mean(right) == pytest.approx(crowd_kit, abs=0.01)
