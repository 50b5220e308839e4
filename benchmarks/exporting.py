"""Time and peak memory of `likewise export` as a whole process, and the time of the analyses' pages.

Raters and labels are simulated. The studies have no pictures, so the pages of averages and of prediction,
whose work does not grow with a study, are left out.
"""

import benchmarks.scratch  # noqa: F401

# isort: split
import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from annotation import pools, studies
from annotation.labelling import measuring, schema
from annotation.labelling.models import Label
from annotation.models import Batch, Ranking, Rater
from annotation.simulation.judges import noisy_judge
from exports.analyses.sections import SECTIONS
from tests.factories import make_study
from tests.staff import make_staff, signed_in

ALL = ("face", "dressing", "voice")
# Instances, their modalities, and groups. Every group ranks every instance 15 times in every task.
SIZES = {"102 faces": (102, ("face",), 1), "The paper's": (620, ALL, 2), "Ten times that": (6200, ALL, 2)}
RUNS = {
    "Scores and intervals stale": [],
    "Up to date": [],
    "With Parquet": ["--parquet"],
    "With the workbook": ["--xlsx"],
}
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL,"
    " stderr=subprocess.DEVNULL); used = resource.getrusage(resource.RUSAGE_CHILDREN);"
    " print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


@transaction.atomic
def seed(size, modalities, groups):
    rng = np.random.default_rng(0)
    study = make_study(size, modalities, groups=["north", "south"][:groups])
    ids = np.array(study.instances.values_list("id", flat=True))
    merits = rng.normal(size=size)
    for group in study.groups.all():
        raters = Rater.objects.bulk_create(
            Rater(study=study, group=group, source="simulated", batches_done=1) for _ in range(15)
        )
        for pool in group.pools.all():
            for rater in raters:
                judge = noisy_judge(merits, 1, rng)
                hands = np.array_split(rng.permutation(size), -(-size // 10))
                answer(pool, rater, [ids[hand] for hand in hands], [ids[judge.rank(hand)] for hand in hands])
            pools.recount(pool)
    label(study, raters[:3])
    return studies.get_study(study.slug)


def answer(pool, rater, hands, orders):
    now = timezone.now()
    batches = Batch.objects.bulk_create(
        Batch(pool=pool, rater=rater, cards=hand.tolist(), state="answered", issued_at=now, expires_at=now)
        for hand in hands
    )
    Ranking.objects.bulk_create(
        Ranking(
            batch=batch,
            order=order.tolist(),
            times=list(range(900, 900 * len(order) + 1, 900)),
            created_at=now,
        )
        for batch, order in zip(batches, orders, strict=True)
    )


def label(study, annotators):
    """Three agreeing labels for every attribute of every instance."""
    now = timezone.now()
    for attribute in schema.add_defaults(study):
        values = list(attribute.values.all())
        items = list(attribute.items.values_list("pk", flat=True))
        for place, value in enumerate(values):
            own = items[place :: len(values)]
            attribute.items.filter(pk__in=own).update(state="agreed", value=value, answers=3)
            Label.objects.bulk_create(
                Label(item_id=item, rater=rater, value=value, state="answered", issued_at=now, expires_at=now)
                for item in own
                for rater in annotators
            )


def export(study, options):
    folder = Path(os.environ["LIKEWISE_DATA"], "export")
    command = [sys.executable, "-m", "likewise", "export", study.slug, folder, *options]
    start = time.perf_counter()
    cpu, peak = map(float, subprocess.check_output([sys.executable, "-c", MEASURE, *command]).split())
    seconds = time.perf_counter() - start
    with (folder / "rankings.csv").open() as stream:
        items = sum(1 for _ in stream) - 1
    return items, seconds, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10)


def page_times(study):
    settings.ALLOWED_HOSTS.append("testserver")
    measuring.measure_study(study)
    client = signed_in(make_staff(study))
    paths = [f"analyses/{each.name}/" for each in SECTIONS if each.name not in ("averages", "prediction")]
    for path in (*paths, "report.html", "exports/"):
        times = []
        for _ in range(7):
            start, cpu = time.perf_counter(), time.process_time()
            assert client.get(f"/console/studies/{study.slug}/{path}").status_code == 200
            times.append((time.perf_counter() - start, time.process_time() - cpu))
        yield path, *(1000 * statistics.median(each) for each in zip(*times, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="go on to a million ranked items")
    sizes = list(SIZES.items())[: None if parser.parse_args().full else 2]
    print(
        "| Study | Ranked items | Export | Seconds | CPU seconds | Peak memory, MiB |\n" + "| --- " * 6 + "|"
    )
    for name, size in sizes:
        study = seed(*size)
        connection.close()
        for run, options in RUNS.items():
            items, seconds, cpu, peak = export(study, options)
            print(f"| {name} | {items:,} | {run} | {seconds:.1f} | {cpu:.1f} | {peak:.0f} |", flush=True)
    print(f"\n| Page, at size “{name}” | Median, ms | CPU, ms |\n" + "| --- " * 3 + "|")
    for path, wall, cpu in page_times(study):
        print(f"| {path} | {wall:.0f} | {cpu:.0f} |")


if __name__ == "__main__":
    main()
