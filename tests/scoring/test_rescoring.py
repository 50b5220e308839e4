import threading

import numpy as np
import pytest
from django.db import connection

from annotation import erasing, excluding, studies
from annotation.jobs.inline import run_pending
from annotation.jobs.kinds import job_kinds
from annotation.models import Ranking
from annotation.snapshot import snapshot
from scoring.certainty import compare_groups, study_certainty
from scoring.loading import fresh_pool
from scoring.rescoring import current_scores, rescore_study
from scoring.results import stored_scores, study_scores
from tests.factories import make_rater, make_study, rank

pytestmark = pytest.mark.django_db


def by_number(instance):
    return int(instance.name)


def names_best_first(study):
    [scores] = study_scores(study).values()
    names = dict(study.instances.values_list("id", "name"))
    return [int(names[row.instance_id]) for row in scores.rows()]


def ranked_study(raters=1, n=6, **settings):
    study = make_study(n, **settings)
    for _ in range(raters):
        rank(make_rater(study), key=by_number)
    return study


def test_the_job_stores_scores_with_their_revision_settings_and_diagnostics():
    study = ranked_study(2)
    pool = study.pools.get()
    assert stored_scores(pool) is None
    run_pending("scores")
    scores = stored_scores(pool)
    assert names_best_first(study) == [0, 1, 2, 3, 4, 5]
    assert [(row.score, row.raters) for row in scores.rows()[::5]] == [(10, 2), (1, 2)]
    assert (scores.revision, scores.pending, scores.settings["default"]) == (pool.revision, False, True)
    assert scores.diagnostics["gap"] <= 1e-6 * scores.diagnostics["objective"]


@pytest.mark.parametrize("kind", ["scores", "certainty", "quality"])
def test_a_job_is_due_exactly_when_there_is_something_new(kind):
    study = make_study(6)
    for _ in range(2):
        assert len(list(job_kinds()[kind].stale())) == 1
        run_pending(kind)
        assert not list(job_kinds()[kind].stale())
        rank(make_rater(study))


def test_only_ranked_instances_have_scores_and_separate_batches_separate_scales():
    study = make_study(30)
    rank(make_rater(study), batches=2)
    rescore_study(study)
    scores = stored_scores(study.pools.get())
    assert [row.component for row in scores.rows()] == [1] * 10 + [2] * 10
    assert len(scores.on_main_scale()) == 10


def test_excluding_raters_and_setting_tau_make_scores_pending_and_then_count():
    study = ranked_study()
    contrary = [make_rater(study) for _ in range(2)]
    for rater in contrary:
        rank(rater, key=lambda instance: -by_number(instance))
    rescore_study(study)
    assert names_best_first(study)[0] == 5
    for rater in contrary:
        excluding.set_excluded(rater, True)
    assert stored_scores(study.pools.get()).pending
    rescore_study(study)
    assert names_best_first(study)[0] == 0
    studies.update_study(study, tau=0.02)
    rescore_study(study)
    assert stored_scores(study.pools.get()).rows()[0].raw == pytest.approx(5 * 0.02 / 2)


def test_a_slow_worker_cannot_replace_newer_scores():
    study = ranked_study()
    old = current_scores(fresh_pool(study.pools.get().pk))
    rank(make_rater(study))
    rescore_study(study)
    old.store()
    assert stored_scores(study.pools.get()).diagnostics["raters"] == 2


def test_an_erased_instance_leaves_the_results_at_once_and_a_slow_worker_cannot_bring_it_back():
    study = ranked_study()
    run_pending("scores", "certainty")
    old = current_scores(fresh_pool(study.pools.get().pk))
    erasing.erase_instance(study.instances.get(name="2"))
    old.store()
    assert study_scores(study) == study_certainty(study) == {}
    rescore_study(study)
    assert names_best_first(study) == [0, 1, 3, 4, 5]


def test_an_erased_rater_takes_the_results_with_them():
    study = ranked_study()
    rescore_study(study)
    erasing.erase_rater(study.raters.get())
    assert study_scores(study) == {}
    rescore_study(study)
    assert names_best_first(study) == []


def test_certainty_holds_every_estimator_and_compares_groups():
    study = make_study(8, groups=("one", "other"))
    rng = np.random.default_rng(0)
    for group, sign in (("one", 1), ("other", -1)):
        for _ in range(6):
            rank(make_rater(study, group), key=lambda i, sign=sign: sign * by_number(i) + rng.normal())
    run_pending("scores", "certainty")
    results = list(study_certainty(study).values())
    first = results[0]
    assert np.array_equal(first.table["svm"]["score"], stored_scores(first.pool).table["score"])
    assert np.all(first.table["thurstone"]["low"] < first.table["thurstone"]["high"])
    assert first.reliability("plackett-luce") > 0.8
    assert first.batches_to_reach(0.5) == 0 < first.batches_to_reach(0.9999)
    [comparison] = compare_groups(results)
    assert comparison.agreement.corrected < -0.8
    assert study.instances.get(name="0").pk in comparison.instance_ids[comparison.agreement.differs]


@pytest.mark.django_db(transaction=True)
def test_a_snapshot_neither_sees_nor_blocks_later_answers():
    study = ranked_study()

    def answer():
        rank(make_rater(study))
        connection.close()

    with snapshot():
        assert Ranking.objects.count() == 1
        rater = threading.Thread(target=answer)
        rater.start()
        rater.join(30)
        assert not rater.is_alive()
        assert Ranking.objects.count() == 1
    assert Ranking.objects.count() == 2
