"""Whole studies through the domain code: quotas, leases, blocks and late additions."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation import batches, joining, pools, studies
from annotation.models import Batch, Coverage
from annotation.progress import pool_progress
from annotation.scheduling import loose_instances
from tests.annotation.fieldwork import answers, late_advantage_kept, raters_per_instance, work_together
from tests.factories import add_instances, make_rater, make_study, rank

pytestmark = pytest.mark.django_db
ALL = ("face", "dressing", "voice")


def expire_all():
    Batch.objects.update(expires_at=timezone.now())


def tasks_ranked(rater):
    done = rater.batches.filter(state="answered").order_by("ranking__created_at")
    return list(done.values_list("pool__task", flat=True))


@pytest.mark.parametrize("ahead", [False, True])
def test_the_papers_study_takes_barely_more_batches_than_the_floor(ahead):
    study = make_study(620)
    work_together([make_rater(study) for _ in range(20)], [1.25**number for number in range(20)], ahead=ahead)
    assert min(raters_per_instance(study)) >= 15
    assert 930 <= len(answers(study)) <= 945
    assert pool_progress(study)[0].complete


@pytest.mark.parametrize("size", [102, 21, 7, 2])
def test_exactly_as_many_raters_as_the_quota_can_finish(size):
    study = make_study(size)
    work_together([make_rater(study) for _ in range(15)], range(1, 16))
    assert set(raters_per_instance(study)) == {15}
    assert batches.next_batch(make_rater(study)).reason == "done"


def test_a_small_quota_still_ends_on_one_scale():
    study = make_study(40, raters_per_instance=1)
    rank(make_rater(study))
    assert not pool_progress(study)[0].complete
    while rank(make_rater(study)).done:
        pass
    ids = study.instances.values_list("id", flat=True)
    assert loose_instances(ids, [order for _, order in answers(study)]) == []
    assert pool_progress(study)[0].complete
    assert len(answers(study)) < 16


def test_a_late_better_cohort_keeps_most_of_its_advantage():
    study = make_study(100)
    assert late_advantage_kept(study, seed=1) > 2 / 3
    assert min(raters_per_instance(study)) >= 15


def test_late_instances_ranked_only_with_each_other_still_get_anchors_from_a_new_rater():
    study = make_study(10, raters_per_instance=1)
    veteran = make_rater(study)
    rank(veteran)
    late = {instance.pk for instance in add_instances(study, 10)}
    assert rank(veteran).done == 2
    assert not pool_progress(study)[0].complete
    cards = batches.next_batch(make_rater(study)).batch.cards
    assert len(late.intersection(cards)) == 5


def test_work_that_another_holds_means_wait_and_returns_when_abandoned():
    study = make_study(10, raters_per_instance=1)
    leaver, stayer = make_rater(study), make_rater(study)
    abandoned = batches.next_batch(leaver)
    assert batches.next_batch(stayer).reason == "wait"
    assert pool_progress(study)[0].done == 0
    expire_all()
    assert rank(stayer).done == 1

    assert batches.submit_ranking(leaver, abandoned.batch.pk, abandoned.keys).reason == "done"
    assert set(raters_per_instance(study)) == {2}
    assert set(Coverage.objects.values_list("taken", flat=True)) == {2}


def test_finishing_frees_the_batch_and_coming_back_gets_it_again():
    study = make_study(30)
    rater = make_rater(study)
    first = batches.next_batch(rater)
    joining.finish(rater)
    assert not Coverage.objects.filter(taken__gt=0).exists()
    again = batches.next_batch(rater)
    assert (again.batch.pk, again.keys) == (first.batch.pk, first.keys)
    assert Coverage.objects.filter(taken=1).count() == 10


def test_a_rater_sees_their_group_and_the_ungrouped_and_only_complete_instances():
    study = make_study(4, ("face", "voice"), groups=("east", "west"), tasks=["F", "FV"])
    east = add_instances(study, 3, ("face",), group="east")
    west = add_instances(study, 3, ("face", "voice"), group="west")
    rater = make_rater(study, "east")
    rank(rater)
    seen = {batch.pool.task: set(batch.cards) for batch in rater.batches.all()}
    ungrouped = set(study.instances.filter(group=None).values_list("id", flat=True))
    assert seen == {"F": ungrouped | {instance.pk for instance in east}, "FV": ungrouped}
    assert not seen["F"] & {instance.pk for instance in west}


def test_tasks_come_in_blocks():
    rater = make_rater(make_study(20, ALL))
    assert rank(rater).reason == "done"
    assert [len(task) for task, _ in groupby(tasks_ranked(rater))] == [1, 1, 1, 2, 2, 3]


def test_a_cap_ends_the_work_and_is_shared_among_the_tasks():
    rater = make_rater(make_study(50, ALL, batches_per_rater=8))
    last = rank(rater)
    assert (last.reason, last.done, last.total) == ("done", 8, 8)
    assert [len(list(block)) for _, block in groupby(tasks_ranked(rater))] == [2, 2, 1, 1, 1, 1]


def test_a_study_can_give_each_rater_one_task():
    study = make_study(12, ALL, one_task_per_rater=True)
    raters = [make_rater(study) for _ in range(6)]
    work_together(raters, [1] * 6)
    assert sorted(task for rater in raters for task in set(tasks_ranked(rater))) == sorted(
        study.pools.values_list("task", flat=True)
    )


def test_a_paused_task_means_wait_and_a_closed_one_done():
    study = make_study(10, ("face", "dressing"), tasks=["F", "D"])
    rater = make_rater(study)
    assert batches.next_batch(rater).batch.pool.task == "F"
    studies.set_task_status(study, "F", "paused")
    assert (rank(rater).reason, tasks_ranked(rater)) == ("wait", ["D"])
    studies.set_task_status(study, "F", "closed")
    assert batches.next_batch(rater).reason == "done"


def test_a_cycle_takes_as_many_queries_in_a_large_study_as_in_a_small_one():
    counts = []
    for size in (40, 1000):
        rater = make_rater(make_study(size))
        turn = rank(rater, 1)
        with CaptureQueriesContext(connection) as queries:
            batches.submit_ranking(rater, turn.batch.pk, turn.keys)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.django_db(transaction=True)
def test_thirty_two_raters_at_once_fill_every_quota_without_waste():
    study = make_study(102)
    failed = threading.Event()

    def work(token):
        try:
            while rank(joining.rater_for(token)).reason == "wait" and not failed.wait(0.01):
                pass
        except BaseException:
            # The others would wait for this rater's batch for ever.
            failed.set()
            raise
        finally:
            connection.close()

    with ThreadPoolExecutor(32) as threads:
        list(threads.map(work, [make_rater(study).token for _ in range(32)]))
    assert min(raters_per_instance(study)) >= 15
    # Cards, not batches: a rater who gets through all 102 ends on a batch of two.
    assert sum(raters_per_instance(study)) <= 1.1 * 102 * 15
    tallies = list(Coverage.objects.order_by("id").values_list("taken", flat=True))
    pools.recount(study.pools.get())
    assert tallies == list(Coverage.objects.order_by("id").values_list("taken", flat=True))
