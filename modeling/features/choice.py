"""Which features a study uses, and which extractors that means on this installation."""

from dataclasses import asdict
from pathlib import Path

from django.conf import settings

from annotation.models import Study
from annotation.tasks import MODALITIES
from modeling.features import pose_file
from modeling.features.extractors.names import FeatureSet, extractor_key
from modeling.features.models import Extraction

__all__ = ["FeatureSet", "choose_features", "chosen_features", "extractor_keys", "pose_model_file"]


def chosen_features(study: Study) -> FeatureSet:
    return FeatureSet(*Extraction.objects.filter(study=study).values_list(*MODALITIES).first() or ())


def choose_features(study: Study, features: FeatureSet) -> None:
    Extraction.objects.update_or_create(study=study, defaults=asdict(features))


def extractor_keys(features: FeatureSet) -> dict[str, str]:
    has_pose = pose_model_file() is not None
    return {modality: extractor_key(modality, features[modality], has_pose) for modality in MODALITIES}


def pose_model_file() -> Path | None:
    path = Path(settings.MODELS_DIR, pose_file.NAME)
    return path if path.is_file() else None
