import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation import batches, erasing
from annotation.excluding import set_excluded
from annotation.models import Ranking, Rater, Sighting, Study
from annotation.progress import pool_progress
from tests.factories import make_rater, make_study, rank

pytestmark = pytest.mark.django_db


def test_excluding_keeps_the_answers_reopens_the_work_and_is_reversible():
    study = make_study(10, raters_per_instance=1)
    rater = make_rater(study)
    rank(rater)
    revision = study.pools.get().revision
    set_excluded(rater, True, "careless")
    assert Ranking.objects.count() == 1
    assert study.pools.get().revision > revision
    assert pool_progress(study)[0].done == 0
    assert batches.next_batch(make_rater(study)).batch is not None
    set_excluded(rater, False)
    assert pool_progress(study)[0].complete


def test_erasing_a_rater_reopens_their_work():
    study = make_study(20, raters_per_instance=1)
    rater = make_rater(study)
    rank(rater, 1)
    erasing.erase_rater(rater)
    assert not Rater.objects.exists() and not Sighting.objects.exists() and not Ranking.objects.exists()
    assert rank(make_rater(study)).done == 2


def test_erasing_an_instance_keeps_the_order_of_the_others(django_capture_on_commit_callbacks):
    study = make_study(10)
    early, busy = make_rater(study), make_rater(study)
    turn = batches.next_batch(early)
    batches.submit_ranking(early, turn.batch.pk, turn.keys, list(range(10)))
    on_screen = batches.next_batch(busy)
    erased = study.instances.get(key=turn.keys[3])
    own_file = default_storage.save(f"{study.pk}/own.jpg", ContentFile(b"own"))
    erased.stimuli.update(file=own_file)
    shared_file = erased.stimuli.get().original

    with django_capture_on_commit_callbacks(execute=True):
        erasing.erase_instance(erased)

    ranking = Ranking.objects.get()
    assert ranking.order == turn.batch.cards[:3] + turn.batch.cards[4:]
    assert ranking.times == [0, 1, 2, 4, 5, 6, 7, 8, 9]
    assert ranking.batch.cards[3] is None
    assert not default_storage.exists(own_file) and default_storage.exists(shared_file)
    # The rater who had it on screen loses nothing.
    assert batches.submit_ranking(busy, on_screen.batch.pk, on_screen.keys).done == 1
    assert (pool_progress(study)[0].wanted, pool_progress(study)[0].done) == (9 * 15, 18)


@pytest.mark.parametrize("answered_first", [True, False])
def test_a_ranking_left_with_one_instance_no_longer_counts_for_it(answered_first):
    study = make_study(2, raters_per_instance=1)
    rater = make_rater(study)
    turn = batches.next_batch(rater)
    if answered_first:
        batches.submit_ranking(rater, turn.batch.pk, turn.keys)
    erasing.erase_instance(study.instances.first())
    batches.submit_ranking(rater, turn.batch.pk, turn.keys)
    assert study.pools.get().coverage.get().taken == 0


def test_erasing_a_study_leaves_the_others_alone(django_capture_on_commit_callbacks):
    gone, kept = make_study(10), make_study(10)
    for study in (gone, kept):
        rank(make_rater(study))
    with django_capture_on_commit_callbacks(execute=True):
        erasing.erase_study(gone)
    assert list(Study.objects.all()) == [kept]
    assert (Ranking.objects.count(), Sighting.objects.count()) == (1, 10)
    assert default_storage.listdir("")[0] == [str(kept.pk)]
