from datetime import timedelta

import pytest

from annotation import batches, erasing, excluding
from annotation.intake.rankings import import_rankings
from annotation.models import Ranking
from scoring.models import RaterQuality
from scoring.rater_quality import measure_raters, stale_studies
from tests.factories import make_rater, make_study, rank

pytestmark = pytest.mark.django_db


def work(study, order, milliseconds):
    rater = make_rater(study)
    turn = batches.next_batch(rater)
    while turn.batch:
        times = [milliseconds * (click + 1) for click in range(len(turn.keys))]
        turn = batches.submit_ranking(rater, turn.batch.pk, order(turn.keys), times)
    return rater


def test_a_hasty_rater_who_clicks_left_to_right_is_flagged_and_not_excluded():
    study = make_study(40, modalities=("face", "dressing"))
    careful = [work(study, sorted, 2000) for _ in range(3)]
    hasty = work(study, list, 200)
    measure_raters(study)
    quality = RaterQuality.objects.get(rater=hasty)
    assert (quality.seconds, quality.position, quality.hasty, quality.follows_position) == (2, 1, True, True)
    assert not quality.rater.excluded
    for quality in RaterQuality.objects.filter(rater__in=careful):
        assert (quality.seconds, quality.hasty, quality.disagrees) == (20, False, False)
        assert quality.agreement > 0.6


def test_measures_outlast_exclusion_and_erased_instances():
    study = make_study(20)
    for _ in range(4):
        work(study, sorted, 1000)
    contrary = work(study, lambda keys: sorted(keys, reverse=True), 1000)
    measure_raters(study)
    excluding.set_excluded(contrary, True)
    erasing.erase_instance(study.instances.first())
    assert stale_studies().get() == study
    measure_raters(study)
    quality = RaterQuality.objects.get(rater=contrary)
    assert quality.agreement < -0.6
    assert "Agrees little with the others" in quality.flags


def test_imported_raters_have_neither_times_nor_positions(tmp_path):
    study = make_study(3)
    rows = [f"1,{rater},{item},{item + 1}\n" for rater in "ab" for item in range(3)]
    (tmp_path / "rankings.csv").write_text("batch,rater,item,rank\n" + "".join(rows))
    import_rankings(study, tmp_path / "rankings.csv")
    measure_raters(study)
    assert list(RaterQuality.objects.values_list("seconds", "position")) == [(None, None)] * 2
    assert RaterQuality.objects.filter(agreement__gt=0.9).count() == 2


def test_positions_and_times_are_read_around_erased_cards_and_without_clicks():
    study = make_study(4, batch_size=2)
    clicked, waited = work(study, lambda keys: keys[::-1], 1500), make_rater(study)
    rank(waited)
    for batch in waited.batches.all():
        Ranking.objects.filter(batch=batch).update(created_at=batch.issued_at + timedelta(seconds=7))
    erasing.erase_instance(study.instances.first())
    measure_raters(study)
    assert (clicked.quality.seconds, clicked.quality.position, waited.quality.seconds) == (3, -1, 7)
