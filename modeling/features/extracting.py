"""Filling the cache: each file that raters get is described once by each extractor."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from time import monotonic

from django.core.files.storage import default_storage
from django.db.models import F, QuerySet
from threadpoolctl import threadpool_limits

from annotation.errors import Refusal
from annotation.intake.converting import in_parallel
from annotation.jobs.kinds import Progress, Stale, no_progress
from annotation.locking import locked
from annotation.models import Stimulus, Study
from annotation.tasks import MODALITIES
from modeling.features.choice import FeatureSet, chosen_features, extractor_keys, pose_model_file
from modeling.features.extractors.files import Extractor, load_extractor
from modeling.features.extractors.names import PAPER, name_in
from modeling.features.models import Extraction, Vector
from modeling.features.status import current_vectors, standings

# Files stored at a time: few enough that raters never notice the write, and a killed job loses little.
CHUNK = 32
# The job then makes way for uploads and exports, and goes on afterwards.
TURN_SECONDS = 15
_MISSING = "The file is missing from the data folder."


def run_job(stale: Stale, progress: Progress) -> None:
    for standing in standings(stale.study_id):
        study = Study.objects.get(pk=stale.study_id)
        deadline = monotonic() + TURN_SECONDS
        interrupted = any(monotonic() > deadline for _ in _extract(study, chosen_features(study), progress))
        with locked(study):
            Extraction.objects.get_or_create(study=study)
            change = {"turns": F("turns") + 1} if interrupted else {"complete_at": standing.revision}
            Extraction.objects.filter(study=study).update(**change)


def extract_missing(
    study: Study,
    features: FeatureSet,
    progress: Progress = no_progress,
    stimuli: QuerySet[Stimulus] | None = None,
) -> None:
    """Of `stimuli`, or of the whole study."""
    for _ in _extract(study, features, progress, stimuli):
        pass


def _extract(
    study: Study, features: FeatureSet, progress: Progress, stimuli: QuerySet[Stimulus] | None = None
) -> Iterator[None]:
    """Pauses after each chunk that it has stored."""
    if stimuli is None:
        stimuli = Stimulus.objects.filter(instance__study=study)
    keys = extractor_keys(features)
    _forget_found(current_vectors(study, keys).filter(problem=_MISSING))
    wanting = stimuli.exclude(pk__in=current_vectors(study, keys).values("stimulus"))
    missing = list(wanting.only("modality", "file", "sha256").order_by("pk"))
    total = stimuli.count()
    done = total - len(missing)
    for modality in MODALITIES:
        own = [stimulus for stimulus in missing if stimulus.modality == modality]
        for start in range(0, len(own), CHUNK):
            progress(done, total, f"Extracting {modality} features")
            chunk = own[start : start + CHUNK]
            _store(study, chunk, keys[modality], _vectors(chunk, features[modality], keys[modality]))
            done += len(chunk)
            yield


def _forget_found(missing: QuerySet[Vector]) -> None:
    """A file that was missing may have been put back."""
    if found := [
        pk for pk, file in missing.values_list("pk", "stimulus__file") if default_storage.exists(file)
    ]:
        Vector.objects.filter(pk__in=found).delete()


def _vectors(stimuli: Sequence[Stimulus], name: str, key: str) -> dict[str, Vector]:
    """By the files' content. One that any study has already had described is not read again."""
    modality = stimuli[0].modality
    files = {stimulus.sha256: Path(default_storage.path(stimulus.file)) for stimulus in stimuli}
    cached = Vector.objects.filter(sha256__in=files, extractor=key, stimulus__modality=modality, problem="")
    vectors = {vector.sha256: vector for vector in cached.iterator()}
    if new := {sha256: path for sha256, path in files.items() if sha256 not in vectors}:
        describe = partial(_describe, load_extractor(modality, name, pose_model_file()))
        # The files are shared out among the cores; BLAS threads on top of that would only spin.
        with threadpool_limits(1 if name == PAPER else None, "blas"):
            vectors.update(zip(new, in_parallel(describe, list(new.values()), no_progress, ""), strict=True))
    return vectors


def _describe(extractor: Extractor, path: Path) -> Vector:
    if not path.exists():
        return Vector(problem=_MISSING, values=b"")
    try:
        description = extractor(path)
    except Refusal as refusal:
        return Vector(problem=str(refusal).replace(path.name, "The file", 1), values=b"")
    values = description.vector.astype("<f4").tobytes()
    return Vector(method=description.method, families=list(description.widths.items()), values=values)


def _store(study: Study, stimuli: Sequence[Stimulus], key: str, vectors: dict[str, Vector]) -> None:
    made_from = {stimulus.pk: stimulus.sha256 for stimulus in stimuli}
    copied = ("problem", "method", "families", "values")
    with locked(study):
        # An instance may have been erased meanwhile, or its file made again.
        present = Stimulus.objects.filter(pk__in=made_from).values_list("pk", "sha256")
        kept = {pk: sha256 for pk, sha256 in present if sha256 == made_from[pk]}
        # This extractor's earlier versions, and its vectors of earlier files.
        Vector.objects.filter(stimulus__in=kept, extractor__startswith=f"{name_in(key)} v").delete()
        Vector.objects.bulk_create(
            Vector(
                stimulus_id=pk,
                extractor=key,
                sha256=sha256,
                **{f: getattr(vectors[sha256], f) for f in copied},
            )
            for pk, sha256 in kept.items()
        )
