"""Taking in judgments gathered elsewhere."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from frontend.api.access import StudyView
from frontend.staff import importing

_STAND_IN: dict[str, Any] = {
    "required": False,
    "allow_blank": True,
    "help_text": "Where the file gives none.",
}


class JudgmentsSerializer(serializers.Serializer[Any]):
    holds = serializers.ChoiceField(importing.KINDS, source="kind")
    file = serializers.FileField()
    group = serializers.CharField(**_STAND_IN)
    task = serializers.CharField(**_STAND_IN)
    attribute = serializers.CharField(**_STAND_IN)


class ImportedSerializer(serializers.Serializer[Any]):
    summary = serializers.CharField()


class Imports(StudyView):
    serializer_class = JudgmentsSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses=ImportedSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Add a file of rankings, labels or scores. If any row is refused, nothing is added."""
        return Response({"summary": importing.import_sent(self.study, self.user, **self.valid())})
