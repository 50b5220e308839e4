"""Keeps each pool's members and tallies true to the study's instances and answers. Call inside `locked`."""

from collections import Counter, defaultdict

from django.db.models import F

from annotation import planner, scheduling, signals
from annotation.coverage import new_shuffle
from annotation.models import Batch, Coverage, Instance, Pool, Ranking, Stimulus, Study
from annotation.tasks import TASKS


def sync_pools(study: Study) -> None:
    """Put every instance into the pools that it belongs to, after instances, tasks or groups changed."""
    modalities: dict[int, set[str]] = defaultdict(set)
    stimuli = Stimulus.objects.filter(instance__study=study)
    for instance_id, modality in stimuli.values_list("instance", "modality"):
        modalities[instance_id].add(modality)
    group_of = dict(Instance.objects.filter(study=study).values_list("id", "group"))
    tasks = [task for task in TASKS if task in (study.tasks or TASKS)]
    study.pools.exclude(task__in=tasks).filter(batches=None, scores_imported=False).delete()
    pools = {(pool.group_id, pool.task): pool for pool in study.pools.all()}
    added = 0
    for group in study.groups.all():
        for task in tasks:
            members = [
                instance_id
                for instance_id, group_id in group_of.items()
                if group_id in (None, group.pk) and modalities[instance_id].issuperset(TASKS[task])
            ]
            if (group.pk, task) in pools or len(members) >= 2:
                pool = pools.get((group.pk, task)) or Pool.objects.create(study=study, group=group, task=task)
                added += _set_members(study, pool, members)
    planner.note_added(added, Instance, Stimulus, Coverage)
    Study.objects.filter(pk=study.pk).update(revision=F("revision") + 1)
    study.refresh_from_db(fields=["revision"])
    signals.instances_added.send(Study, study=study)


def _set_members(study: Study, pool: Pool, members: list[int]) -> int:
    """Returns how many are new."""
    known = set(pool.coverage.values_list("instance", flat=True))
    added = [instance_id for instance_id in members if instance_id not in known]
    if gone := known.difference(members):
        pool.coverage.filter(instance__in=gone).delete()
    if not added and not gone:
        return 0
    late = bool(added) and pool.batches.exists()
    if late:
        if pool.anchoring_due <= 0:
            _clear_late(pool)
        anchors = pool.coverage.filter(late=False).count()
        pool.anchoring_due += scheduling.anchoring_needed(len(added), anchors, study.raters_per_instance)
    Coverage.objects.bulk_create(
        [Coverage(pool=pool, instance_id=member, late=late, shuffle=new_shuffle()) for member in added],
        batch_size=5000,
    )
    _mark_changed(pool)
    return len(added)


def recount(pool: Pool) -> None:
    """Rebuild the tallies from the batches, after rankings were imported, excluded or erased."""
    pool.refresh_from_db()
    counted = pool.batches.filter(rater__excluded=False).exclude(state=Batch.State.RELEASED)
    seen: dict[int, set[int]] = defaultdict(set)
    for rater_id, cards in counted.values_list("rater", "cards").iterator():
        # Erasures can leave a single card, which is compared with nothing.
        if len(cards) - cards.count(None) > 1:
            seen[rater_id].update(cards)
    taken = Counter(instance_id for cards in seen.values() for instance_id in cards)
    rows = list(pool.coverage.values_list("id", "instance", "taken"))
    corrections = defaultdict(list)
    for row_id, instance_id, stored in rows:
        if stored != taken[instance_id]:
            corrections[taken[instance_id]].append(row_id)
    for value, row_ids in corrections.items():
        for start in range(0, len(row_ids), 10_000):
            Coverage.objects.filter(pk__in=row_ids[start : start + 10_000]).update(taken=value)
    _mark_changed(pool)


def is_filled(pool: Pool, quota: int) -> bool:
    """Whether every instance has its raters, counting those who hold it now."""
    return not pool.coverage.filter(late__in=(True, False), taken__lt=quota).exists()


def plan_last_bridges(study: Study, pool: Pool) -> bool:
    """Check that a finished pool is on one scale. If it is not, plan bridges and return True.

    Small quotas and small batches can fill every quota and still leave sets that never met.
    """
    if pool.one_scale or pool.anchoring_due > 0 or not is_filled(pool, study.raters_per_instance):
        return False
    if pool.batches.filter(state=Batch.State.HELD).exists():
        return False
    rankings = Ranking.objects.filter(batch__pool=pool, batch__rater__excluded=False)
    loose = scheduling.loose_instances(
        pool.coverage.values_list("instance", flat=True), rankings.values_list("order", flat=True).iterator()
    )
    _clear_late(pool)
    for start in range(0, len(loose), 10_000):
        pool.coverage.filter(instance__in=loose[start : start + 10_000]).update(late=True)
    pool.late_count = len(loose)
    pool.one_scale = not loose
    pool.anchoring_due = scheduling.anchoring_needed(len(loose), pool.size - len(loose), 1)
    pool.save()
    return bool(loose)


def _clear_late(pool: Pool) -> None:
    pool.coverage.filter(late=True).update(late=False)
    pool.batches.filter(anchoring__gt=0).update(anchoring=0)
    pool.anchoring_due = 0


def _mark_changed(pool: Pool) -> None:
    pool.size = pool.coverage.count()
    pool.late_count = pool.coverage.filter(late=True).count()
    # After an erasure, ask for no more than the instances that are left call for.
    most = scheduling.anchoring_needed(
        pool.late_count, pool.size - pool.late_count, pool.study.raters_per_instance
    )
    pool.anchoring_due = min(pool.anchoring_due, most)
    pool.revision += 1
    pool.one_scale = False
    pool.save()
