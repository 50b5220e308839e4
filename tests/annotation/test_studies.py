import pytest

from annotation import batches, joining, studies
from annotation.errors import Conflict, Refusal
from annotation.models import Study
from tests.factories import make_rater, make_study, rank

pytestmark = pytest.mark.django_db


def test_a_study_needs_the_attestation():
    with pytest.raises(Refusal, match="adults_with_rights"):
        studies.create_study(slug="faces")
    assert not Study.objects.exists()


def test_all_invalid_settings_are_named_at_once():
    with pytest.raises(Refusal) as refusal:
        make_study(slug="no spaces", batch_size=1, raters_per_instance=0)
    assert [line.split(":")[0] for line in refusal.value.problems] == [
        "slug",
        "batch_size",
        "raters_per_instance",
    ]


def test_settings_that_give_answers_their_meaning_lock():
    study = make_study(10, ("face", "voice"))
    assert studies.update_study(study, question="Who is kindest?", batch_size=10) == ["question"]
    rank(make_rater(study), 1)
    for change in (
        {"question": "Who is tallest?"},
        {"level_loudness": False},
        {"tasks": ["V"]},
        {"trial": True},
    ):
        with pytest.raises(Conflict, match=next(iter(change))):
            studies.update_study(study, title="Changed too", **change)
    assert Study.objects.get().title == ""


def test_raising_the_quota_reopens_a_finished_study():
    study = make_study(10, raters_per_instance=1)
    rank(make_rater(study))
    assert batches.next_batch(make_rater(study)).reason == "done"
    studies.update_study(study, raters_per_instance=2)
    assert rank(make_rater(study)).done == 1


def test_simulated_raters_cannot_join_a_real_study():
    link = studies.join_link(make_study())
    with pytest.raises(Refusal, match="trial"):
        joining.join(link, consent=True, adult=True, group=None, simulated=True)


def test_a_full_group_takes_a_new_rater_only_in_place_of_one_who_left_without_answering():
    study = make_study()
    studies.update_group(study.groups.get(), max_raters=1)
    first = make_rater(study)
    with pytest.raises(Conflict, match="Enough people"):
        make_rater(study)
    joining.finish(first)
    second = make_rater(study)
    rank(second, 1)
    joining.finish(second)
    with pytest.raises(Conflict, match="Enough people"):
        make_rater(study)
