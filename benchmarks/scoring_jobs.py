"""The processor time of the background jobs that follow a ranking, on SQLite, loading and storing included.

A study has six tasks, each ranked by 15 simulated raters in batches of 10. One task has a new ranking.
"""

import time

import numpy as np

import benchmarks.scratch  # noqa: F401

# isort: split
from django.db.models import F
from django.utils import timezone

from annotation.models import Batch, Ranking
from annotation.tasks import MODALITIES
from benchmarks.panels import print_table
from scoring.rater_quality import measure_raters
from scoring.resampling import resample
from scoring.rescoring import rescore
from tests.factories import make_rater, make_study
from tests.scoring import panels

JOBS = {
    "Scores": lambda pool: rescore(pool.pk),
    "Intervals and reliability": lambda pool: resample(pool.pk),
    "Rater quality": lambda pool: measure_raters(pool.study),
}


def ranked_study(size):
    rng, now = np.random.default_rng(size), timezone.now()
    answered = {"state": Batch.State.ANSWERED, "issued_at": now, "expires_at": now}
    study = make_study(size, MODALITIES)
    ids = np.array(study.instances.values_list("id", flat=True))
    raters = [make_rater(study) for _ in range(15)]
    for pool in study.pools.all():
        rankings = panels.full_study(panels.noisy_panel(rng.normal(size=size), 15, 1.2, rng), rng)
        orders = ids[rankings.items].reshape(-1, 10)
        batches = Batch.objects.bulk_create(
            Batch(pool=pool, rater=raters[rater], cards=cards, **answered)
            for rater, cards in zip(rankings.raters, rng.permuted(orders, axis=1).tolist(), strict=True)
        )
        Ranking.objects.bulk_create(
            Ranking(batch=batch, order=order, times=list(range(2000, 20001, 2000)), created_at=now)
            for batch, order in zip(batches, orders.tolist(), strict=True)
        )
    return study


def milliseconds(study, job):
    times = []
    for _ in range(2):
        study.pools.filter(task="F").update(revision=F("revision") + 1)
        pool = study.pools.get(task="F")
        start = time.process_time()
        job(pool)
        times.append(time.process_time() - start)
    return f"{1e3 * min(times):,.0f}"


def rows():
    for size in (620, 6_200):
        study = ranked_study(size)
        yield f"{size:,}", *(milliseconds(study, job) for job in JOBS.values())


if __name__ == "__main__":
    print_table(("Instances", *(f"{title}, ms" for title in JOBS)), rows())
