"""How long each console page and each list of the staff API takes, up to ten times the paper's size.

Two groups, six tasks and 15 simulated raters for each instance, with the default attributes labelled and
the workers' results stored. Requests are made in the same process, so the time leaves out the network.
The studies have no average pictures and no stored evaluation, whose size does not depend on a study's.
Training takes minutes, so only with --full do the two larger ones have models.
"""

import benchmarks.scratch  # noqa: F401

# isort: split
import argparse
import statistics
import time

from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.labelling.defaults import DEFAULTS
from annotation.models import Batch
from modeling.features.models import Vector
from tests.frontend.full_study import addresses, full_study, train
from tests.staff import signed_in

# Instances, and how many times over there are raters, links, jobs and log entries.
SIZES = {"Small": (100, 1), "The paper's": (1240, 2), "Ten times that": (12_400, 20)}
GOAL_MS = 300
FEATURE_WIDTHS = {"face": 6432, "dressing": 18_720, "voice": 153}


def widen_vectors(study):
    """No page reads their values, but their bulk spreads the rows over the database as real ones do."""
    for modality, width in FEATURE_WIDTHS.items():
        vectors = Vector.objects.filter(stimulus__instance__study=study, stimulus__modality=modality)
        narrow = list(vectors)
        vectors.delete()
        for vector in narrow:
            vector.values = bytes(4 * width)
        Vector.objects.bulk_create(narrow, batch_size=100)


def measure(study, repeats):
    """By page: the median time and processor time in ms, and the number of queries."""
    client, figures = signed_in(study.administrator), {}
    for name, address in addresses(study, client):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200, name
        count, times = len(queries), []
        for _ in range(repeats):
            start, cpu = time.perf_counter(), time.process_time()
            client.get(address)
            times.append((time.perf_counter() - start, time.process_time() - cpu))
        figures[name] = (*(1000 * statistics.median(each) for each in zip(*times, strict=True)), count)
    return figures


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="train models at every size, and list every page")
    full = parser.parse_args().full
    settings.ALLOWED_HOSTS.append("testserver")
    row("Study", "Instances", "Batches", "Pages", "Median page, ms", "Slowest, ms", f"Over {GOAL_MS} ms")
    row(*["---"] * 7)
    sizes = {}
    for size, (instances, scale) in SIZES.items():
        study = full_study(instances, scale, attributes=[name for name in DEFAULTS if name != "loudness"])
        if full or size == "Small":
            train(study)
        widen_vectors(study)
        sizes[size] = measure(study, 5 if full else 3)
        times = [wall for wall, _, _ in sizes[size].values()]
        counts = instances, Batch.objects.filter(pool__study=study).count(), len(times)
        summary = statistics.median(times), max(times), sum(wall > GOAL_MS for wall in times)
        row(size, *(f"{figure:,.0f}" for figure in (*counts, *summary)))
    largest = sizes[size]
    print()
    row("Route", *(f"{size}, ms" for size in sizes), "Its processor time, ms", "Queries at each size")
    row(*["---"] * 6)
    for name in sorted(largest, key=lambda name: -largest[name][1])[: None if full else 15]:
        figures = [each[name] for each in sizes.values()]
        times = (f"{wall:.0f}" for wall, _, _ in figures)
        row(f"`{name}`", *times, f"{largest[name][1]:.0f}", ", ".join(str(count) for _, _, count in figures))


if __name__ == "__main__":
    main()
