"""How far each study's features are, for the reconciler and for pages. It reads no vector."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotation.models import Instance, Stimulus, Study
from annotation.tasks import MODALITIES
from modeling.features.choice import FeatureSet, chosen_features, extractor_keys
from modeling.features.models import Vector


@dataclass(frozen=True)
class Standing:
    study_id: int
    revision: str  # of the files and the extractors
    complete: bool
    turns: int


@dataclass(frozen=True)
class ModalityStatus:
    modality: str
    extractor: str
    done: int
    total: int
    usable: int
    methods: dict[str, int]  # how many outfits had their parts placed in each way


@dataclass(frozen=True)
class LeftOut:
    name: str
    modality: str
    source_name: str
    problem: str


@dataclass(frozen=True)
class FeatureStatus:
    chosen: FeatureSet
    modalities: list[ModalityStatus]
    left_out: list[LeftOut]

    @property
    def pending(self) -> bool:
        return any(modality.done < modality.total for modality in self.modalities)


def standings(study_id: int | None = None) -> Iterator[Standing]:
    """Of the studies that have instances, and whose media is not about to be made again. One query."""
    studies = Study.objects.filter(
        Exists(Instance.objects.filter(study=OuterRef("pk"))), media_outdated=False
    )
    if study_id is not None:
        studies = studies.filter(pk=study_id)
    own = (f"extraction__{field}" for field in ("complete_at", "turns", *MODALITIES))
    for pk, files, complete_at, turns, *names in studies.values_list("pk", "revision", *own):
        keys = extractor_keys(FeatureSet(*filter(None, names)))
        revision = f"{files}-{hashlib.sha256(str(keys).encode()).hexdigest()[:8]}"
        yield Standing(pk, revision, revision == complete_at, turns or 0)


def ready_revisions() -> dict[int, str]:
    """For each study whose chosen features are all extracted, a text that changes when they do."""
    return {standing.study_id: standing.revision for standing in standings() if standing.complete}


def current_vectors(study: Study, keys: dict[str, str]) -> QuerySet[Vector]:
    """Those that these extractors made of the files that raters get now."""
    wanted = Q()
    for modality, key in keys.items():
        wanted |= Q(stimulus__modality=modality, extractor=key)
    return Vector.objects.filter(wanted, stimulus__instance__study=study, sha256=F("stimulus__sha256"))


def feature_status(study: Study, features: FeatureSet | None = None) -> FeatureStatus:
    features = features or chosen_features(study)
    keys = extractor_keys(features)
    vectors = current_vectors(study, keys)
    totals = dict(
        Stimulus.objects.filter(instance__study=study).values_list("modality").annotate(Count("pk"))
    )
    counts = vectors.values_list("stimulus__modality", "method", "problem").annotate(Count("pk"))
    usable = [(modality, method, count) for modality, method, problem, count in counts if not problem]
    # Vectors are large, so each pass over them reads a page of the database for each.
    faulty = vectors.exclude(problem="") if len(usable) < len(counts) else vectors.none()
    about = ("stimulus__instance__name", "stimulus__modality", "stimulus__source_name", "problem")
    left_out = [LeftOut(*row) for row in faulty.order_by(*about[:2]).values_list(*about)]
    failed = Counter(file.modality for file in left_out)
    modalities = []
    for modality in filter(totals.get, MODALITIES):
        methods = {method: count for own, method, count in usable if own == modality}
        good = sum(methods.values())
        methods.pop("", None)
        modalities.append(
            ModalityStatus(modality, keys[modality], good + failed[modality], totals[modality], good, methods)
        )
    return FeatureStatus(features, modalities, left_out)
