"""The `[features]` table of the study file."""

from pathlib import Path
from typing import Any

from annotation.errors import Refusal
from annotation.intake.sections import Section, unknown_keys
from annotation.models import Study
from annotation.tasks import MODALITIES
from modeling.features.choice import FeatureSet, choose_features, chosen_features


def _read(table: Any, folder: Path) -> FeatureSet:
    if not isinstance(table, dict):
        raise Refusal('features must be a table, as in: features = { face = "MODEL_ID" }')
    if problems := unknown_keys(table, MODALITIES):
        raise Refusal("features names something that is not a modality.", problems)
    return FeatureSet(**table).starting_at(folder)


def _write(study: Study) -> dict[str, str] | None:
    return chosen_features(study).encoders or None


SECTIONS = [Section("features", _read, choose_features, _write)]
