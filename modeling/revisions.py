"""Fingerprints of all that models are made from. A model or an evaluation with another is stale."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass

from annotation.labelling.results import consensus_revisions
from annotation.models import Group
from modeling.features.status import ready_revisions

# Raise it when a change to the code should retrain all stored models.
METHOD_VERSION = 1


@dataclass(frozen=True)
class Revisions:
    groups: dict[int, str]

    @property
    def whole(self) -> str:
        return _digest(sorted(self.groups.items()))


def input_revisions(study_id: int | None = None) -> dict[int, Revisions]:
    """By study id. A study whose features are still being extracted is absent."""
    features, labels = ready_revisions(), consensus_revisions()
    groups = Group.objects.filter(study=study_id) if study_id else Group.objects.all()
    rows = groups.order_by("pk", "pools__pk").values_list(
        "study", "pk", "name", "study__revision", "pools__pk", "pools__revision"
    )
    inputs: dict[int, dict[int, list[object]]] = defaultdict(lambda: defaultdict(list))
    for study, group, *rest in rows:
        if study in features:
            inputs[study][group].append((METHOD_VERSION, features[study], labels.get(study), *rest))
    return {
        study: Revisions({group: _digest(parts) for group, parts in own.items()})
        for study, own in inputs.items()
    }


def _digest(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
