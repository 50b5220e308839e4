"""Studies: their settings, status and design."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import design, studies
from annotation.models import Study
from annotation.staff import roles
from annotation.staff.models import Role
from annotation.tasks import TASKS
from frontend.api.access import StaffView, StudyView
from frontend.staff import designing


class StudySerializer(serializers.ModelSerializer[Study]):
    tasks = serializers.ListField(
        child=serializers.ChoiceField(list(TASKS)),
        required=False,
        help_text="Empty: all that the media allow.",
    )

    class Meta:
        model = Study
        fields: tuple[str, ...] = ("slug", "status", "created_at", "generated", *studies.SETTINGS)
        read_only_fields: tuple[str, ...] = ("status", "generated")


class NewStudySerializer(StudySerializer):
    groups = serializers.ListField(
        child=serializers.CharField(max_length=100), max_length=100, required=False, write_only=True
    )

    class Meta(StudySerializer.Meta):
        fields = (*StudySerializer.Meta.fields, "groups")


class StudySettingsSerializer(StudySerializer):
    locked = serializers.SerializerMethodField(help_text="Settings that can no longer change, and why.")

    class Meta(StudySerializer.Meta):
        fields = (*StudySerializer.Meta.fields, "locked")
        read_only_fields = (*StudySerializer.Meta.read_only_fields, "slug")

    def get_locked(self, study: Study) -> dict[str, str]:
        return studies.locked_settings(study)


class StudyList(StaffView):
    serializer_class = NewStudySerializer
    many = True

    def get(self, request: Request) -> Response:
        """The studies on whose team you are."""
        return self.listed(roles.studies_of(self.user))

    @extend_schema(responses={201: NewStudySerializer})
    def post(self, request: Request) -> Response:
        """Create a draft, of which you are the owner."""
        roles.authorize_creator(self.user)
        return self.shown(designing.create_study(self.user, **self.valid()), 201)


class ConfirmationQuery(serializers.Serializer[Any]):
    confirm = serializers.CharField(help_text="The study's slug again.")


class StudyDetail(StudyView):
    serializer_class = StudySettingsSerializer

    def needed_role(self) -> Role:
        return Role.OWNER if self.request.method == "DELETE" else super().needed_role()

    def get(self, request: Request, slug: str) -> Response:
        return self.shown(self.study)

    def patch(self, request: Request, slug: str) -> Response:
        """Change settings, all or none. A locked one is answered with 409."""
        designing.change_settings(self.study, self.user, **self.valid(partial=True))
        return self.shown(self.study)

    @extend_schema(parameters=[ConfirmationQuery])
    def delete(self, request: Request, slug: str) -> Response:
        """Erase the study with its files, answers and results."""
        designing.erase_study(self.study, self.user, self.query(ConfirmationQuery)["confirm"])
        return Response(status=204)


class StatusChangeSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(("open", "paused", "closed"))
    task = serializers.ChoiceField(list(TASKS), required=False, help_text="Without it, the whole study.")


class Status(StudyView):
    serializer_class = StatusChangeSerializer

    def put(self, request: Request, slug: str) -> Response:
        """Open, pause or close the study or one task."""
        change = self.valid()
        designing.set_status(self.study, self.user, **change)
        return self.shown(change)


class GroupEstimateSerializer(serializers.Serializer[Any]):
    group = serializers.CharField(source="group.name")
    raters = serializers.IntegerField()
    batches = serializers.IntegerField()
    hours = serializers.FloatField()
    over_cap = serializers.BooleanField(help_text="The group admits too few raters to fill its quotas.")


class EstimateSerializer(serializers.Serializer[Any]):
    raters = serializers.IntegerField()
    batches = serializers.IntegerField()
    hours = serializers.FloatField()
    groups = GroupEstimateSerializer(many=True)


class Estimate(StudyView):
    serializer_class = EstimateSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The raters and hours that the design needs."""
        return self.shown(design.estimate(self.study))


class StudyFile(StudyView):
    @extend_schema(responses={(200, "application/toml"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The design as study.toml."""
        return designing.study_file(self.study)
