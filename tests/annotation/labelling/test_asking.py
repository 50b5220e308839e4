"""Handing out items and deciding them."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import groupby
from time import sleep

import pytest
from django.db import connection
from django.utils import timezone

from annotation import endings, erasing, excluding, joining, studies
from annotation.errors import Conflict, Refusal
from annotation.labelling import asking, dealing, planning, results, review, schema
from annotation.labelling.models import Item, Label
from tests.annotators import label, make_annotator, make_job, outcome, vote
from tests.factories import add_instances, make_study

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["glad"] * 5, ("agreed", "glad", 3)),
        (["sad", "glad", "glad", "glad", "sad"], ("agreed", "glad", 4)),
        (["sad", "glad", "calm", "sad", "glad", "glad", "glad", "sad"], ("agreed", "glad", 7)),
        (["sad", "glad", "calm", "sad", "glad", "glad", "sad", "sad"], ("unresolved", None, 7)),
        ([None] * 5, ("unresolved", None, 3)),
        (["sad", "sad"], ("open", None, 2)),
    ],
)
def test_asking_stops_once_a_majority_is_reached_or_out_of_reach(answers, expected):
    job = make_job()
    vote(job, *answers)
    assert outcome(job) == expected


def test_nobody_is_asked_before_their_answer_is_needed_nor_told_done_while_it_may_be():
    job = make_job()
    *first, fourth = (make_annotator(job) for _ in range(4))
    assert all(asking.next_asks(rater).asks for rater in first)
    assert asking.next_asks(fourth).reason == "wait"
    assert [
        label(rater, value).reason for rater, value in zip(first, ["sad", "sad", "glad"], strict=True)
    ] == ["done"] * 3
    assert label(fourth, "sad").done == 1
    assert asking.next_asks(make_annotator(job)).reason == "done"


def test_an_abandoned_item_goes_to_somebody_else_and_a_late_answer_is_kept():
    job = make_job(attribute={"annotators": 1})
    slow, next_one = make_annotator(job), make_annotator(job)
    [ask] = asking.next_asks(slow).asks
    Label.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert asking.next_asks(next_one).asks
    asking.submit_label(slow, ask.id, "calm")
    assert outcome(job) == ("agreed", "calm", 1)
    assert asking.next_asks(next_one).reason == "done"


def test_finishing_hands_back_what_was_held_and_coming_back_takes_it_up():
    job = make_job(attribute={"annotators": 1})
    rater = make_annotator(job)
    held = asking.next_asks(rater).asks
    joining.finish(rater)
    assert Item.objects.get().wanted == 1
    assert asking.next_asks(rater).asks == held and Item.objects.get().wanted == 0


def test_an_answer_can_be_repeated_and_never_changed():
    job = make_job()
    rater = make_annotator(job)
    [ask] = asking.next_asks(rater).asks
    with pytest.raises(Refusal, match="one of sad, calm, glad"):
        asking.submit_label(rater, ask.id, "happy")
    for milliseconds in (700, 900):
        asking.submit_label(rater, ask.id, "sad", milliseconds)
    with pytest.raises(Conflict):
        asking.submit_label(rater, ask.id, None)
    assert Label.objects.values_list("value__name", "milliseconds").get() == ("sad", 700)
    assert outcome(job) == ("open", None, 1)


def test_excluding_an_annotator_reopens_what_they_decided_and_including_closes_it():
    job = make_job()
    first, *_ = vote(job, "sad", "sad", "sad")
    before = results.consensus_revisions()
    excluding.set_excluded(first, True)
    assert outcome(job) == ("open", None, 2) and results.consensus(job.study) == {"mood": {}}
    assert results.consensus_revisions()[job.study_id] > before[job.study_id]
    stand_in = make_annotator(job)
    assert asking.next_asks(stand_in).asks
    excluding.set_excluded(first, False)
    assert outcome(job) == ("agreed", "sad", 3)
    assert asking.next_asks(stand_in).reason == "done"


def test_erasing_takes_labels_and_items_with_it():
    job = make_job(3)
    first, *_ = vote(job, "sad", "sad", "sad")
    erasing.erase_rater(first)
    erasing.erase_instance(job.study.instances.first())
    assert list(Item.objects.values_list("state", "answers", "wanted")) == [("open", 2, 1)] * 2
    assert Label.objects.count() == 4
    vote(job, "sad")
    erasing.erase_study(job.study)
    assert not Item.objects.exists()


def test_a_job_covers_its_own_attributes_and_instances_and_a_general_one_takes_in_additions():
    study = make_study(3, ("face", "voice"))
    schema.add_defaults(study)
    narrow = planning.create_job(study, "narrow", attributes=["smile", "smoothness"], instances=["0", "2"])
    general = planning.create_job(study, attributes=["smoothness"])
    add_instances(study, 1, ("face",))
    add_instances(study, 1, ("voice",))

    def asked_in(job):
        rater = make_annotator(job)
        assert label(rater, None).total == asking.job_of(rater).size
        return set(rater.labels.values_list("item__attribute__name", "item__instance__name"))

    assert asked_in(narrow) == {(name, one) for name in ("smile", "smoothness") for one in "02"}
    assert asked_in(general) == {("smoothness", one) for one in "0124"}


def test_a_job_is_open_to_its_groups_or_to_anyone():
    study = make_study(1, groups=["east", "west"])
    job = make_job(study=study, groups=["west"])
    for group in ("east", "north"):
        with pytest.raises(Refusal, match="from these: west"):
            make_annotator(job, group)
    assert asking.next_asks(make_annotator(job, "west")).asks
    planning.update_job(job, groups=[])
    assert asking.next_asks(make_annotator(job)).asks


def test_pausing_makes_annotators_wait_and_closing_or_their_cap_ends_their_work():
    job = make_job(20, labels_per_annotator=10)
    rater, other = make_annotator(job), make_annotator(job)
    asking.next_asks(rater)
    planning.update_job(job, status="paused")
    assert asking.next_asks(rater).reason == "wait" and not Label.objects.filter(state="held").exists()
    planning.update_job(job, status="open")
    assert label(rater, "sad") == asking.Turn([], "done", 10, 10)
    studies.set_status(job.study, "closed")
    assert asking.next_asks(joining.rater_for(other.token)).reason == "done"


def test_a_paid_annotator_gets_the_code_after_their_share():
    job = make_job(3, labels_per_annotator=2)
    link = planning.add_link(job, completion_code="WELLDONE")
    rater = joining.join(link, consent=True, adult=True, group=None).rater
    asking.submit_label(rater, asking.next_asks(rater).asks[0].id, "sad")
    assert endings.after_work(rater).unfinished
    label(rater, "sad")
    assert endings.after_work(rater).code == "WELLDONE"


def test_a_question_stays_for_a_run_and_every_item_is_reached():
    study = make_study(dealing.RUN + 5)
    job = planning.create_job(study, attributes=["smile", "glasses"])
    asked = []
    label(make_annotator(job), lambda ask: asked.append(ask.attribute.name))
    runs = [(name, len(list(run))) for name, run in groupby(asked)]
    assert runs == [("smile", dealing.RUN), ("glasses", dealing.RUN), ("smile", 5), ("glasses", 5)]


def test_gold_is_mixed_in_once_each_and_only_beside_real_work():
    job = make_job(40, attribute={"annotators": 1}, gold_share=0.5)
    review.set_gold(job.attributes.get(), dict.fromkeys("012", "calm"))
    random.seed(1)
    first, late = vote(job, "sad", "sad")
    assert Counter(first.labels.values_list("item__state", flat=True)) == {"agreed": 37, "gold": 3}
    assert not late.labels.exists()
    assert Counter(results.consensus(job.study)["mood"].values()) == {"sad": 37, "calm": 3}


@pytest.mark.django_db(transaction=True)
def test_32_annotators_at_once_leave_no_item_short_and_give_no_needless_answer():
    job = make_job(60)

    def work(token):
        rater, rng = joining.rater_for(token), random.Random(token)
        try:
            while label(rater, lambda ask: rng.choice(["sad"] * 4 + ["calm", "glad", None])).reason == "wait":
                sleep(0.5)
        finally:
            connection.close()

    with ThreadPoolExecutor(32) as threads:
        list(threads.map(work, [make_annotator(job).token for _ in range(32)]))

    def is_over(answers):
        counts, total = Counter(answers), len(answers)
        best = max((count for value, count in counts.items() if value), default=0)
        return 2 * max(counts.values(), default=0) > max(5, total) or best + 7 - total < 4

    assert not Label.objects.exclude(state="answered").exists()
    for item in Item.objects.all():
        answers = list(item.labels.order_by("answered_at").values_list("value", flat=True))
        assert [is_over(answers[:count]) for count in range(len(answers) + 1)] == [False] * len(answers) + [
            True
        ]
        assert item.state != "open" and item.answers == len(answers)
