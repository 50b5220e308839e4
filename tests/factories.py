"""Studies and raters for tests, made without converting any media."""

import itertools
import random

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation import batches as cycle
from annotation import joining, pools, studies, tokens
from annotation.locking import locked
from annotation.models import Instance, Stimulus

_numbers = itertools.count(1)


def make_study(n=20, modalities=("face",), **settings):
    """An open study of `n` ungrouped instances named "0", "1", …"""
    settings.setdefault("slug", f"study-{next(_numbers)}")
    study = studies.create_study(adults_with_rights=True, **settings)
    if n:
        add_instances(study, n, modalities)
        studies.set_status(study, "open")
    return study


def add_instances(study, n, modalities=("face",), group=None):
    first = study.instances.count()
    own_group = study.groups.get(name=group) if group else None
    files = {}
    for modality in modalities:
        name = f"{study.pk}/{modality}.{'mp3' if modality == 'voice' else 'jpg'}"
        files[modality] = default_storage.save(name, ContentFile(f"a stand-in {modality}".encode()))
    with locked(study):
        instances = Instance.objects.bulk_create(
            Instance(study=study, name=str(first + number), group=own_group) for number in range(n)
        )
        Stimulus.objects.bulk_create(
            Stimulus(
                instance=instance,
                modality=modality,
                source_name=f"{modality}/{instance.name}",
                original=name,
                original_sha256=tokens.digest(instance.key + modality),
                file=name,
                sha256=tokens.digest(instance.key + modality),
            )
            for instance in instances
            for modality, name in files.items()
        )
        pools.sync_pools(study)
    return instances


def make_rater(study, group=None):
    """A rater who has joined. Their token is `rater.token`."""
    joined = joining.join(studies.join_link(study), consent=True, adult=True, group=group)
    joined.rater.token = joined.token
    return joined.rater


def rank(rater, batches=None, key=lambda instance: random.random()):
    """Rank until told to stop, or `batches` times, lowest `key(instance)` first. Returns the last turn.

    It leaves the next batch held, as a browser would.
    """
    turn = cycle.next_batch(rater)
    for _ in itertools.count() if batches is None else range(batches):
        if turn.batch is None:
            break
        shown = Instance.objects.filter(key__in=turn.keys)
        turn = cycle.submit_ranking(rater, turn.batch.pk, [item.key for item in sorted(shown, key=key)])
    return turn
