from dataclasses import replace

import numpy as np
import pytest

from annotation import batches
from annotation.labelling.results import consensus
from annotation.models import Ranking
from annotation.progress import pool_progress
from annotation.tasks import TASKS
from likewise.demo import building, truth
from scoring.results import stored_scores
from tests.factories import make_rater, make_study


@pytest.mark.django_db
def test_the_demo_has_true_results_leaves_work_and_is_built_once(monkeypatch):
    cast = dict(list(truth.cast().items())[:10])
    monkeypatch.setattr(truth, "cast", lambda: cast)
    monkeypatch.setattr(building, "CROWD", replace(building.CROWD, raters=4))
    users_own = make_study(2, slug="demo")

    study = building.build_demo(print)

    assert (study.slug, study.trial, study.generated) == ("demo-2", True, True)
    assert not users_own.raters.exists()
    progress = pool_progress(study)
    assert len(progress) == 12 and all(0 < each.share < 1 for each in progress)
    name_of = dict(study.instances.values_list("pk", "name"))
    for pool in study.pools.all():
        scores = stored_scores(pool).on_main_scale()
        merits = [
            sum(truth.merit(name_of[pk], m, pool.group.name) for m in TASKS[pool.task]) for pk in scores
        ]
        assert np.corrcoef(merits, list(scores.values()))[0, 1] > 0.5

    labels = [
        value == cast[name_of[pk]].attributes[name]
        for name, own in consensus(study).items()
        for pk, value in own.items()
    ]
    assert 100 < len(labels) < 140 and np.mean(labels) > 0.9

    rankings = Ranking.objects.count()
    assert building.build_demo(pytest.fail) == study
    assert Ranking.objects.count() == rankings
    assert len(batches.next_batch(make_rater(study, "south")).keys) == 10
