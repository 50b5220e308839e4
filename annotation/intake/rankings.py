"""Storing rankings gathered elsewhere as answers of imported raters. A second import adds nothing."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.db.models import F
from django.utils import timezone

from annotation import planner, pools
from annotation.errors import Refusal
from annotation.intake.placing import Placed, Placer
from annotation.locking import locked
from annotation.models import Batch, Ranking, Rater, Study
from annotation.readers.preflib import PREFLIB_SUFFIXES
from annotation.readers.problems import refuse_any
from annotation.readers.rankings import RankedBatch, read_rankings, unnamed_rater

_NOTHING_IMPORTED = "Nothing was imported. Mend these and try again:"
_LOT = 5000

RaterKey = tuple[str, int]


@dataclass(frozen=True)
class ImportedRankings:
    added: int
    known: int
    # Marked excluded in the file, though their rater is not: exclusion here is of whole raters.
    left_out: int


def import_rankings(study: Study, path: Path, group: str = "", task: str = "") -> ImportedRankings:
    """`group` and `task` stand in where the file gives none."""
    batches = read_rankings(path)
    if path.suffix.lower() in PREFLIB_SUFFIXES:
        # The first voter of one file is not the first of another.
        origin = _digest(sorted(batch.items for batch in batches))[:8]
        ordered = enumerate(sorted(batches, key=lambda batch: batch.items), start=1)
        batches = [batch._replace(batch=str(n), rater=f"voter {n} of {origin}") for n, batch in ordered]
    else:
        batches = [_set_apart(batch) for batch in batches]
    with locked(study):
        placer, placed, problems = Placer(study, group, task), [], []
        for batch in batches:
            try:
                placed.append(placer.place(batch))
            except Refusal as refusal:
                problems.append(f"{path.name}, batch “{batch.batch}” from row {batch.row}: {refusal}")
        new = _new(study, placed, path.name, problems)
        refuse_any(problems, _NOTHING_IMPORTED)
        raters = _raters(study, list(new.values()))
        kept = {key: one for key, one in new.items() if raters[_who(one)].excluded or not one.source.excluded}
        _store(kept, raters)
    return ImportedRankings(len(kept), len(placed) - len(new), len(new) - len(kept))


def _set_apart(batch: RankedBatch) -> RankedBatch:
    """Where no rater is named, batch 1 of one file is not by the rater of another's batch 1."""
    if batch.rater != unnamed_rater(batch.batch):
        return batch
    return batch._replace(rater=f"{batch.rater[:180]} ({_digest(sorted(batch.items))[:8]})")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _who(placed: Placed) -> RaterKey:
    return placed.source.rater, placed.pool.group_id


def _key(batch: RankedBatch, pool_id: int) -> str:
    """The same rater, batch name and items are the same batch, whatever the file's form or name."""
    return _digest([pool_id, batch.rater, batch.batch, sorted(batch.items)])


def _new(study: Study, placed: Sequence[Placed], name: str, problems: list[str]) -> dict[str, Placed]:
    stored = Ranking.objects.filter(batch__pool__study=study)
    orders = dict(stored.exclude(batch__import_key="").values_list("batch__import_key", "order"))
    # A study's own export calls its raters by their pseudonyms.
    own = {*study.raters.values_list("pseudonym", flat=True)} & {one.source.rater for one in placed}
    rows = stored.values_list("batch__rater__pseudonym", "batch__pool", "order") if own else ()
    exported = {(rater, pool, tuple(order)) for rater, pool, order in rows}
    new: dict[str, Placed] = {}
    for one in placed:
        key = _key(one.source, one.pool.pk)
        if one.source.rater in own:
            agrees = (one.source.rater, one.pool.pk, tuple(one.order)) in exported
        elif key in orders:
            agrees = orders[key] == one.order
        else:
            agrees = new.setdefault(key, one).order == one.order
        if not agrees:
            problems.append(
                f"{name}, batch “{one.source.batch}” from row {one.source.row}: “{one.source.rater}” has"
                " already given a different order. Stored rankings never change. If this is a new ranking,"
                " give it another batch or rater."
            )
    return new


def _raters(study: Study, placed: Sequence[Placed]) -> dict[RaterKey, Rater]:
    """A name that occurs in two groups is two people, as when each group numbers its raters from 1."""
    named = {rater.outside_id: rater for rater in study.raters.filter(source=Rater.Source.IMPORTED)}
    included = {_who(one) for one in placed if not one.source.excluded}
    groups = dict(study.groups.values_list("pk", "name"))
    raters = {}
    for name, group_id in dict.fromkeys(map(_who, placed)):
        outside_id = name
        if name in named and named[name].group_id != group_id:
            outside_id = f"{name} ({groups[group_id]})"[-200:]
        excluded = (name, group_id) not in included
        raters[name, group_id] = named[outside_id] = named.get(outside_id) or Rater(
            study=study,
            group_id=group_id,
            source=Rater.Source.IMPORTED,
            outside_id=outside_id,
            finished_at=timezone.now(),
            excluded=excluded,
            exclusion_reason="Excluded in the imported file." if excluded else "",
        )
    Rater.objects.bulk_create([rater for rater in named.values() if rater.pk is None], batch_size=_LOT)
    return raters


def _store(placed: dict[str, Placed], raters: dict[RaterKey, Rater]) -> None:
    now = timezone.now()
    batches = Batch.objects.bulk_create(
        (
            Batch(
                pool_id=one.pool.pk,
                rater_id=raters[_who(one)].pk,
                state=Batch.State.ANSWERED,
                cards=sorted(one.order),
                import_key=key,
                issued_at=now,
                expires_at=now,
            )
            for key, one in placed.items()
        ),
        batch_size=_LOT,
    )
    Ranking.objects.bulk_create(
        (
            Ranking(batch_id=batch.pk, order=one.order, created_at=now)
            for batch, one in zip(batches, placed.values(), strict=True)
        ),
        batch_size=_LOT,
    )
    planner.note_added(len(batches), Rater, Batch, Ranking)
    by_count = defaultdict(list)
    for rater_id, count in Counter(batch.rater_id for batch in batches).items():
        by_count[count].append(rater_id)
    for count, ids in by_count.items():
        for start in range(0, len(ids), _LOT):
            Rater.objects.filter(pk__in=ids[start : start + _LOT]).update(
                batches_done=F("batches_done") + count
            )
    for pool in {one.pool for one in placed.values()}:
        pools.recount(pool)
