"""Scores and attributes for new files, from each group's current model."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from django.core.files.storage import default_storage

from annotation.errors import Refusal
from annotation.jobs.kinds import Progress, Stale
from annotation.models import Group, Study
from modeling import requests
from modeling.dataset import Attribute, likeliest_values
from modeling.dfat.network import Network
from modeling.evaluation.crossvalidation import on_scale
from modeling.evaluation.measures import Measures
from modeling.features.matrices import file_features
from modeling.models import ModelArrays, ModelVersion, PredictionRequest
from modeling.results import held_out_errors, require_model


@dataclass(frozen=True)
class PredictedScore:
    task: str
    predicted: float
    held_out_mae: float | None
    held_out_r: float | None
    # The held-out error of always predicting the mean.
    baseline_mae: float | None


@dataclass(frozen=True)
class PredictedAttribute:
    attribute: str
    predicted: str
    held_out_accuracy: float | None


@dataclass(frozen=True)
class Prediction:
    """What one group of this study would probably judge. It is no measurement."""

    group: str
    version: int
    scores: list[PredictedScore]
    attributes: list[PredictedAttribute]


class Predictor:
    def __init__(self, study: Study, groups: Collection[Group] | None = None) -> None:
        self.study = study
        stored = ModelArrays.objects.filter(version__group__in=groups or study.groups.all())
        self.models = [
            (arrays.version, Network.from_bytes(bytes(arrays.network)))
            for arrays in stored.select_related("version__group").order_by("version__group")
        ]
        if not self.models:
            require_model(study, groups)

    def predict(self, files: Mapping[str, Path]) -> tuple[list[Prediction], list[str]]:
        """For one instance's files by modality. A file that cannot be used is reported and stops no other."""
        vectors, problems = {}, []
        for modality, path in files.items():
            extractors = {version.inputs["extractors"].get(modality) for version, _ in self.models} - {None}
            if not extractors:
                problems.append(f"{path.name}: no model of this study has learned from a {modality}.")
            for extractor in extractors:
                try:
                    vectors[modality, extractor] = file_features(self.study, path, modality, extractor)[None]
                except Refusal as refusal:
                    problems.append(str(refusal))
        predictions = []
        for version, network in self.models:
            own = {
                name: vectors[name, key]
                for name, key in version.inputs["extractors"].items()
                if (name, key) in vectors
            }
            prediction = _predict(version, network, own)
            if prediction.scores or prediction.attributes:
                predictions.append(prediction)
        if not predictions and not problems:
            tasks = sorted({task for _, network in self.models for task in network.intercepts})
            problems.append(f"These files make up none of the modelled tasks: {', '.join(tasks)}.")
        return predictions, problems


def _predict(version: ModelVersion, network: Network, features: Mapping[str, np.ndarray]) -> Prediction:
    errors, baselines = held_out_errors(version), held_out_errors(version, "mean")
    scores = [
        PredictedScore(
            task, float(on_scale(values)[0]), errors[task].mae, errors[task].r, baselines[task].mae
        )
        if task in errors
        else PredictedScore(task, float(on_scale(values)[0]), None, None, None)
        for task, values in network.scores(features).items()
    ]
    schema = [Attribute(**attribute) for attribute in version.inputs["attributes"]]
    codes = likeliest_values(schema, network.attributes(features))
    accuracy = {row.attribute: row.accuracy for row in Measures.from_json(version.held_out).accuracies}
    attributes = [
        PredictedAttribute(each.name, each.values[codes[each.name][0]], accuracy.get(each.name))
        for each in schema
        if each.name in codes
    ]
    return Prediction(version.group.name, version.number, scores, attributes)


def run_job(stale: Stale, progress: Progress) -> None:
    request = (
        PredictionRequest.objects.filter(key=stale.subject, answer__isnull=True)
        .select_related("study")
        .first()
    )
    if request is None:
        return
    files = {modality: Path(default_storage.path(name)) for modality, name in request.files.items()}
    try:
        predictions, problems = Predictor(request.study).predict(files)
    except Refusal as refusal:
        predictions, problems = [], [refusal.message, *refusal.problems]
    requests.answer(request, [asdict(prediction) for prediction in predictions], problems)
