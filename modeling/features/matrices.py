"""Features for those who model them: a study's, and a new file's."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from annotation.errors import Refusal
from annotation.intake.converting import treatment_of
from annotation.intake.storing import scratch_folder
from annotation.jobs.kinds import Progress, no_progress
from annotation.media.preparing import prepare
from annotation.models import Group, Stimulus, Study
from annotation.tasks import MODALITIES
from modeling.features.choice import FeatureSet, chosen_features, extractor_keys, pose_model_file
from modeling.features.extracting import extract_missing
from modeling.features.extractors.encoders import medium_of
from modeling.features.extractors.files import load_extractor
from modeling.features.extractors.names import COMPONENTS, PAPER, name_in
from modeling.features.extractors.result import Floats, NothingFound
from modeling.features.models import Vector
from modeling.features.status import current_vectors


@dataclass(frozen=True)
class FeatureMatrix:
    """One row for each instance whose file could be described, in the order of their ids."""

    instance_ids: NDArray[np.int64]
    values: Floats
    extractor: str
    families: dict[str, int]  # the name and width of each run of columns
    components: int  # how many principal components to keep, at most


def resolve_features(text: str) -> FeatureSet:
    """From "paper", from "face=ID,voice=ID", or from one model id, for the modalities that it can take."""
    text = text.strip()
    if "=" in text:
        pairs = [[word.strip() for word in pair.split("=")] for pair in text.split(",")]
        if any(len(pair) != 2 or pair[0] not in MODALITIES for pair in pairs):
            raise Refusal(f"“{text}” is not of the form face=MODEL_ID,dressing=MODEL_ID,voice=MODEL_ID.")
        return FeatureSet(**dict(pairs))
    for_pictures = FeatureSet(face=text, dressing=text)
    return for_pictures if text == PAPER or medium_of(text) == "picture" else FeatureSet(voice=text)


def study_features(
    study: Study,
    features: FeatureSet | None = None,
    progress: Progress = no_progress,
    *,
    group: Group | None = None,
    instance_ids: Collection[int] | None = None,
) -> dict[str, FeatureMatrix]:
    """By modality, of the instances that `group` rates and that are listed. Extracts what is not cached."""
    features = features or chosen_features(study)
    stimuli = Stimulus.objects.filter(instance__study=study)
    if group is not None:
        stimuli = stimuli.filter(Q(instance__group=group) | Q(instance__group=None))
    if instance_ids is not None:
        stimuli = stimuli.filter(instance__in=[int(pk) for pk in instance_ids])
    extract_missing(study, features, progress, stimuli)
    matrices = {
        modality: _matrix(current_vectors(study, {modality: key}).filter(stimulus__in=stimuli), modality, key)
        for modality, key in extractor_keys(features).items()
    }
    return {modality: matrix for modality, matrix in matrices.items() if matrix}


def file_features(study: Study, path: Path, modality: str, extractor: str) -> Floats:
    """Of a new file, prepared as the study's own are. `extractor` is that of the study's matrix."""
    name = name_in(extractor)
    if extractor_keys(FeatureSet(**{modality: name}))[modality] != extractor:
        raise Refusal(
            f"The {modality} features have changed since this model was trained. Wait for the next."
        )
    prepared = prepare(path, modality, treatment_of(study))
    with scratch_folder() as scratch:
        as_raters_get_it = scratch / f"{modality}{prepared.suffix}"
        as_raters_get_it.write_bytes(prepared.data)
        try:
            return load_extractor(modality, name, pose_model_file())(as_raters_get_it).vector
        except NothingFound as nothing:
            raise Refusal(f"{path.name}: {nothing}") from nothing


def _matrix(vectors: QuerySet[Vector], modality: str, key: str) -> FeatureMatrix | None:
    usable = vectors.filter(problem="")
    families = usable.values_list("families", flat=True).first()
    # Sorted here, since the database would carry every vector through its sort.
    rows = sorted(usable.values_list("stimulus__instance", "values"), key=lambda row: row[0])
    if not rows:
        return None
    values = np.stack([np.frombuffer(data, "<f4") for _, data in rows])
    ids = np.array([pk for pk, _ in rows], np.int64)
    return FeatureMatrix(ids, values, key, dict(families or ()), COMPONENTS[modality])
