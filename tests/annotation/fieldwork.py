"""Simulated raters working through whole studies, for the scheduling tests and benchmark."""

import random
from collections import Counter

import numpy as np

from annotation import batches
from annotation.models import Ranking
from scoring.estimators.rankings import Rankings
from scoring.estimators.scores import fit_scores
from tests.factories import add_instances, make_rater


def answers(study):
    return list(Ranking.objects.filter(batch__pool__study=study).values_list("batch__rater", "order"))


def raters_per_instance(study):
    pairs = [(rater, instance) for rater, order in answers(study) for instance in order]
    assert len(pairs) == len(set(pairs)), "a rater ranked an instance twice"
    counts = Counter(instance for _, instance in pairs)
    return [counts[instance] for instance in study.instances.values_list("id", flat=True)]


def work_together(raters, speeds, seed=0, order=lambda keys: keys, ahead=False):
    """Raters answer in random turns, each holding a batch meanwhile, until all are told "done".

    With `ahead` they hold the following batch too, as the ranking page does.
    """
    rng = random.Random(seed)
    turns = {rater: batches.next_batch(rater) for rater in raters}
    speed = dict(zip(raters, speeds, strict=True))
    while turns:
        rater = rng.choices(list(turns), [speed[rater] if turns[rater].batch else 0.01 for rater in turns])[0]
        turn = turns[rater]
        if turn.batch:
            turns[rater] = batches.submit_ranking(rater, turn.batch.pk, order(turn.keys))
        elif turn.reason == "wait":
            turns[rater] = batches.next_batch(rater)
        else:
            del turns[rater]
        if ahead and rater in turns and turns[rater].batch:
            batches.following_batch(rater, turns[rater].batch.pk)


def late_advantage_kept(study, seed, noise=1.0):
    """Finish a study of 100, add 30 better instances, finish again: the share of their lead in the scores."""
    rng = np.random.default_rng(seed)
    appeal = dict(zip(study.instances.values_list("key", flat=True), rng.normal(size=100), strict=True))

    def judge(keys):
        return sorted(keys, key=lambda key: -appeal[key] + noise * rng.normal())

    work_together([make_rater(study) for _ in range(20)], [1] * 20, order=judge)
    late = {instance.key: 1.63 + rng.normal() for instance in add_instances(study, 30)}
    appeal |= late
    work_together([make_rater(study) for _ in range(20)], [1] * 20, order=judge)

    raters, orders = zip(*answers(study), strict=True)
    rankings, ids, _ = Rankings.from_orders(orders, raters)
    key_of = dict(study.instances.values_list("id", "key"))
    truth = np.array([appeal[key_of[item]] for item in ids])
    is_late = np.array([key_of[item] in late for item in ids])
    raw = fit_scores(rankings).raw

    def advantage(values):
        return (values[is_late].mean() - values[~is_late].mean()) / values[~is_late].std()

    return advantage(raw) / advantage(truth)
