"""Erasing a rater, an instance or a study, with its files and all that was derived from it."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import F, Q

from annotation import pools, signals
from annotation.coverage import batch_leases
from annotation.excluding import recounting
from annotation.locking import locked, locked_rater
from annotation.models import Batch, Instance, Pool, Ranking, Rater, Sighting, Stimulus, Study


def erase_rater(rater: Rater) -> None:
    with locked_rater(rater), recounting(rater):
        signals.erasing_rater.send(Rater, rater=rater)
        Rater.objects.filter(pk=rater.pk).delete()
        transaction.on_commit(_scrub_journal)


def erase_instance(instance: Instance) -> None:
    """Rankings that held it keep the order of the others."""
    study = instance.study
    with locked(study):
        signals.erasing_instance.send(Instance, instance=instance)
        own_pools = list(Pool.objects.filter(coverage__instance=instance))
        for pool in own_pools:
            _remove_from_batches(pool, instance.pk)
        Sighting.objects.filter(rater__study=study, pool__in=own_pools, instance=instance).delete()
        files = {name for stimulus in instance.stimuli.all() for name in stimulus.stored_files}
        Instance.objects.filter(pk=instance.pk).delete()
        for pool in own_pools:
            pools.recount(pool)
        Study.objects.filter(pk=study.pk).update(revision=F("revision") + 1)
        # Two instances may have been given the same file.
        sharing = Stimulus.objects.filter(
            Q(original__in=files) | Q(file__in=files) | Q(masked_file__in=files), instance__study=study
        )
        files -= {name for stimulus in sharing for name in stimulus.stored_files}
        transaction.on_commit(partial(_delete_files, files))
        transaction.on_commit(_scrub_journal)


def _remove_from_batches(pool: Pool, instance_id: int) -> None:
    holding = [pk for pk, cards in pool.batches.values_list("pk", "cards").iterator() if instance_id in cards]
    for batch in Batch.objects.filter(pk__in=holding):
        batch.cards = [None if card == instance_id else card for card in batch.cards]
        batch.save(update_fields=["cards"])
        if len(batch.instance_ids) < 2:
            batch_leases.release(Batch.objects.filter(pk=batch.pk))
    for ranking in Ranking.objects.filter(batch__in=holding):
        rank = ranking.order.index(instance_id)
        del ranking.order[rank]
        if ranking.times is not None:
            del ranking.times[rank]
        ranking.save(update_fields=["order", "times"])


def erase_study(study: Study) -> None:
    folder = default_storage.path(str(study.pk))
    with locked(study):
        signals.erasing_study.send(Study, study=study)
        Study.objects.filter(pk=study.pk).delete()
        transaction.on_commit(partial(_delete_folder, folder))
        transaction.on_commit(_scrub_journal)


def _delete_files(names: Iterable[str]) -> None:
    for name in names:
        default_storage.delete(name)


def _delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)


def _scrub_journal() -> None:
    """SQLite's write-ahead log still holds the erased rows. Empty it, unless that would stall raters."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        patience = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
        cursor.execute("PRAGMA busy_timeout = 200")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        cursor.execute(f"PRAGMA busy_timeout = {patience:d}")
