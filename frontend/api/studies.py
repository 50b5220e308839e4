"""Studies and their settings."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import studies
from annotation.models import Study
from annotation.staff import roles
from frontend.api.access import StaffView, StudyView


class StudySerializer(serializers.ModelSerializer[Study]):
    class Meta:
        model = Study
        fields = ("slug", "status", "created_at", "generated", *studies.SETTINGS)


class StudyList(StaffView):
    many = True
    serializer_class = StudySerializer

    def get(self, request: Request) -> Response:
        """The studies on whose team you are."""
        return self.listed(roles.studies_of(self.user))


class StudyDetail(StudyView):
    serializer_class = StudySerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.shown(self.study)
