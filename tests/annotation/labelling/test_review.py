"""Settling items, and measuring attributes and annotators."""

import krippendorff
import pytest

from annotation import erasing, excluding
from annotation.errors import Conflict, Refusal
from annotation.jobs.inline import run_pending
from annotation.labelling import asking, measuring, planning, quality, results, review
from annotation.labelling.models import AttributeQuality, Item, Label
from annotation.labelling.simulation import Annotators, simulate_annotators
from tests.annotators import make_annotator, make_job, outcome, vote
from tests.factories import make_study
from tests.staff import make_staff

pytestmark = pytest.mark.django_db
VALUES = ["sad", "calm", "glad"]


def truth(instance, attribute):
    return VALUES[int(instance) % 3]


def test_staff_settle_an_unresolved_item_on_record_and_can_take_that_back():
    job = make_job(attribute={"annotators": 3, "extra_annotators": 0})
    first, *_ = vote(job, "sad", "glad", None)
    measuring.measure_study(job.study)
    [case] = review.cases(review.queue(job.study))
    assert (case.votes, case.cant_tell) == ({"sad": 1, "calm": 0, "glad": 1}, 1)
    assert case.estimate.name in ("sad", "glad") and results.consensus(job.study) == {"mood": {}}

    user = make_staff(job.study)
    with pytest.raises(Refusal, match="Choose from: sad, calm, glad"):
        review.settle(case.item, "happy", user)
    review.settle(case.item, "calm", user)
    excluding.set_excluded(first, True)
    settled = review.queue(job.study, "settled").get()
    assert (settled.value.name, settled.settled_by) == ("calm", user) and settled.settled_at
    assert results.consensus(job.study) == {"mood": {settled.instance_id: "calm"}}
    assert asking.next_asks(make_annotator(job)).reason == "done"
    excluding.set_excluded(first, False)
    review.settle(settled, None, user)
    assert outcome(job) == ("unresolved", None, 3) and settled.settled_by is None


def test_staff_cannot_overrule_a_majority():
    job = make_job()
    vote(job, "sad", "sad", "sad")
    with pytest.raises(Conflict):
        review.settle(Item.objects.get(), "glad", None)


def test_measures_single_out_a_careless_annotator_and_follow_their_exclusion():
    study = make_study(70, trial=True)
    job = make_job(study=study, attribute={"ordered": True}, gold_share=0.5)
    review.set_gold(job.attributes.get(), {str(n): truth(n, "mood") for n in range(15)})
    raters = simulate_annotators(job, truth, Annotators(5, accuracy=0.95, careless=0.2, seed=1))
    careless = raters.pop(2)
    run_pending("label-quality")
    records = quality.annotator_records(study)
    assert records[careless.pk].agreement < min(records[rater.pk].agreement for rater in raters)
    assert records[careless.pk].seconds < 0.6 < records[raters[0].pk].seconds
    for rater in (careless, *raters):
        answered = rater.labels.filter(state="answered")
        gold = list(answered.filter(item__state="gold").values_list("value", "item__value"))
        assert gold and records[rater.pk].gold_accuracy == sum(given == true for given, true in gold) / len(
            gold
        )
        assert records[rater.pk].labels == answered.count()

    [(_, before)] = quality.attribute_quality(study)
    excluding.set_excluded(careless, True)
    assert quality.attribute_quality(study)[0][1].pending
    run_pending("label-quality")
    [(_, after)] = quality.attribute_quality(study)
    kept = Label.objects.filter(state="answered", rater__excluded=False)
    votes = [
        [kept.filter(item=item, value__name=name).count() for name in VALUES] for item in Item.objects.all()
    ]
    assert after.alpha == pytest.approx(
        krippendorff.alpha(value_counts=votes, level_of_measurement="ordinal")
    )
    assert after.alpha > before.alpha and not after.pending
    decided = list(results.consensus(study)["mood"].values())
    assert after.distribution == {"": {name: decided.count(name) for name in VALUES}}
    assert careless.pk in quality.annotator_records(study)

    erasing.erase_rater(careless)
    assert not AttributeQuality.objects.exists()


def test_simulated_annotators_stop_where_told_and_never_enter_a_real_study():
    job = make_job(study=make_study(10, trial=True))
    simulate_annotators(job, truth, Annotators(seed=0), labels=11)
    assert list(Label.objects.exclude(state="released").values_list("state", flat=True)) == ["answered"] * 11
    assert planning.job_progress(job).open == 10
    with pytest.raises(Refusal, match="real study"):
        simulate_annotators(make_job(), truth, Annotators())
