"""Background work and the audit logs."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs import leases, status
from annotation.jobs.models import Job
from annotation.staff import audit
from annotation.staff.models import AuditEntry, Role
from frontend.api.access import AdministratorView, StudyView
from frontend.staff.watching import jobs_of, workers


class BackgroundJobSerializer(serializers.ModelSerializer[Job]):
    title = serializers.CharField()

    class Meta:
        model = Job
        fields = ("id", "kind", "title", "subject", "state", "error", "done", "total", "note", "finished_at")


class JobList(StudyView):
    serializer_class = BackgroundJobSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        """Failed work first."""
        return self.listed(jobs_of(self.study))


class Retry(StudyView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Give a failed job a new set of attempts."""
        leases.retry(get_object_or_404(self.study.jobs, pk=pk))
        return Response(status=204)


class WorkerSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    role = serializers.CharField()
    seen_at = serializers.DateTimeField()
    silent = serializers.BooleanField()


class MachinerySerializer(serializers.Serializer[Any]):
    outages = serializers.ListField(child=serializers.CharField(), help_text="Empty when all is well.")
    workers = WorkerSerializer(many=True)


class Workers(StudyView):
    serializer_class = MachinerySerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.shown({"outages": status.outages(), "workers": workers()})


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    class Meta:
        model = AuditEntry
        fields = ("at", "actor", "action", "detail")


class StudyLog(StudyView):
    serializer_class = AuditEntrySerializer
    many = True
    reads = Role.MANAGER

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(audit.entries(self.study))


class SiteLog(AdministratorView):
    serializer_class = AuditEntrySerializer
    many = True

    def get(self, request: Request) -> Response:
        """Changes to accounts and tokens, and the erasure of studies."""
        return self.listed(audit.entries(None))
