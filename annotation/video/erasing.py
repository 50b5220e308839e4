"""An erased instance takes with it the candidates that it was made from."""

from functools import partial
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from annotation import signals
from annotation.intake.storing import delete_stored
from annotation.models import Instance
from annotation.video.models import Candidate, Pick


@receiver(signals.erasing_instance)
def erase_candidates(instance: Instance, **_: Any) -> None:
    picks = Pick.objects.filter(instance=instance)
    used = Candidate.objects.filter(
        pk__in=[one["candidate"] for pick in picks for one in pick.choices.values()]
    )
    names = [name for pair in used.values_list("file", "preview") for name in pair]
    transaction.on_commit(partial(delete_stored, names))
    used.delete()
