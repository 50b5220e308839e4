"""Model versions, their evaluation, and predictions for new files."""

from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.errors import Missing
from annotation.staff import audit
from annotation.staff.models import Role
from frontend.api.access import StudyView
from modeling import requests
from modeling.models import ModelVersion, PredictionRequest
from modeling.results import Importance, held_out_errors, stored_evaluation


class ScoreErrorSerializer(serializers.Serializer[Any]):
    trained_on = serializers.CharField()
    tested_on = serializers.CharField()
    task = serializers.CharField()
    method = serializers.CharField()
    mae = serializers.FloatField()
    r = serializers.FloatField()
    note = serializers.CharField()


class AttributeAccuracySerializer(serializers.Serializer[Any]):
    group = serializers.CharField()
    attribute = serializers.CharField()
    accuracy = serializers.FloatField()
    baseline = serializers.FloatField(help_text="The accuracy of always answering the commonest value.")


class ImportanceSerializer(serializers.Serializer[Any]):
    task = serializers.CharField()
    attribute = serializers.CharField()
    importance = serializers.FloatField()


class ModelVersionSerializer(serializers.Serializer[Any]):
    group = serializers.CharField()
    number = serializers.IntegerField()
    state = serializers.CharField(help_text="current, replaced, or retired after an erasure.")
    created_at = serializers.DateTimeField()
    inputs = serializers.DictField()
    settings = serializers.DictField()
    diagnostics = serializers.DictField()
    held_out = ScoreErrorSerializer(many=True)
    importance = ImportanceSerializer(many=True)

    def to_representation(self, version: ModelVersion) -> Any:
        readable = {
            "group": version.group.name,
            "held_out": held_out_errors(version).values(),
            "importance": [Importance(version.group.name, *row) for row in version.importance],
        }
        return super().to_representation(vars(version) | readable)


class Versions(StudyView):
    """Every group's model versions, newest first."""

    serializer_class = ModelVersionSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        versions = ModelVersion.objects.filter(group__study=self.study).select_related("group")
        return self.listed(versions.order_by("-pk"))


class EvaluationSerializer(serializers.Serializer[Any]):
    computed_at = serializers.DateTimeField()
    pending = serializers.BooleanField(help_text="Scores, labels or instances have changed since.")
    extractors = serializers.DictField(child=serializers.CharField())
    within_groups = ScoreErrorSerializer(many=True)
    across_groups = ScoreErrorSerializer(many=True)
    accuracies = AttributeAccuracySerializer(many=True)


class EvaluationView(StudyView):
    """The latest cross-validation of DFAT and its baselines; 404 before the first."""

    serializer_class = EvaluationSerializer

    def get(self, request: Request, slug: str) -> Response:
        evaluation = stored_evaluation(self.study)
        if evaluation is None:
            raise Missing("This study's models have not been evaluated yet.")
        return self.shown(evaluation)


class NewFilesSerializer(serializers.Serializer[Any]):
    face = serializers.FileField(required=False)
    dressing = serializers.FileField(required=False)
    voice = serializers.FileField(required=False)


class PredictedScoreSerializer(serializers.Serializer[Any]):
    task = serializers.CharField()
    predicted = serializers.FloatField()
    held_out_mae = serializers.FloatField(allow_null=True)
    held_out_r = serializers.FloatField(allow_null=True)
    baseline_mae = serializers.FloatField(allow_null=True, help_text="Of always predicting the mean.")


class PredictedAttributeSerializer(serializers.Serializer[Any]):
    attribute = serializers.CharField()
    predicted = serializers.CharField()
    held_out_accuracy = serializers.FloatField(allow_null=True)


class GroupPredictionSerializer(serializers.Serializer[Any]):
    group = serializers.CharField()
    version = serializers.IntegerField()
    scores = PredictedScoreSerializer(many=True)
    attributes = PredictedAttributeSerializer(many=True)


class PredictionSerializer(serializers.Serializer[Any]):
    url = serializers.URLField(help_text="Ask again here until `done`. It answers for an hour.")
    done = serializers.BooleanField()
    groups = GroupPredictionSerializer(many=True)
    problems = serializers.ListField(child=serializers.CharField())


def _described(request: Request, asked: PredictionRequest) -> Any:
    url = request.build_absolute_uri(reverse("models:api-prediction", args=[asked.study.slug, asked.key]))
    failure = requests.failure(asked)
    answer = asked.answer or {"groups": [], "problems": [failure] if failure else []}
    return PredictionSerializer({"url": url, "done": bool(asked.answer or failure), **answer}).data


class Predictions(StudyView):
    """Hand one instance's files to a worker, which predicts each group's scores and attributes for them."""

    serializer_class = NewFilesSerializer
    parser_classes = [MultiPartParser]
    writes = Role.RESEARCHER

    @extend_schema(responses={202: PredictionSerializer})
    def post(self, request: Request, slug: str) -> Response:
        uploads = self.valid()
        described = _described(request, requests.request_prediction(self.study, uploads))
        audit.record(self.study, self.user, "Asked for a prediction", ", ".join(uploads))
        return Response(described, 202, headers={"Location": described["url"]})


class PredictionView(StudyView):
    """A prediction, with the model's held-out error beside it. It is no measured score."""

    serializer_class = PredictionSerializer

    def get(self, request: Request, slug: str, key: str) -> Response:
        return Response(_described(request, requests.find_request(self.study, key)))
