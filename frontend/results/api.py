"""Analyses and exports in the staff API."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.staff.models import Role
from exports import stored
from exports.analyses.exhibits import Exhibit
from exports.analyses.sections import SECTIONS, find_section, findings_of
from exports.extras import EXTRAS, USUAL
from frontend.api.access import StudyView
from frontend.results import downloads
from frontend.results.choices import ChoicesQuery, read_choices

MOST_ROWS = 1000


class ExportSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="export.pk", read_only=True)
    extras = serializers.ListField(
        source="export.extras",
        child=serializers.ChoiceField(list(EXTRAS.items())),
        default=list(USUAL),
        help_text="What to add to the CSV, PrefLib and descriptive files.",
    )
    state = serializers.CharField(read_only=True, help_text="waiting, running, failed, ready or erased.")
    requested_by = serializers.CharField(source="export.requested_by", read_only=True)
    requested_at = serializers.DateTimeField(source="export.requested_at", read_only=True)
    step = serializers.CharField(
        source="job.note", read_only=True, default="", help_text="What is being done."
    )
    done = serializers.IntegerField(source="job.done", read_only=True, default=0, help_text="Of this step.")
    total = serializers.IntegerField(source="job.total", read_only=True, default=0)
    error = serializers.CharField(source="job.error", read_only=True, default="")
    taken_at = serializers.DateTimeField(source="export.taken_at", read_only=True, allow_null=True)
    size = serializers.IntegerField(source="export.size", read_only=True, allow_null=True)
    sha256 = serializers.CharField(source="export.sha256", read_only=True)
    file = serializers.SerializerMethodField(help_text="The path of the zip file, once it is ready.")

    def get_file(self, status: stored.Status) -> str | None:
        arguments = [self.context["view"].study.slug, status.export.pk]
        return reverse("results:api-export-file", args=arguments) if status.state == "ready" else None


class Exports(StudyView):
    """Exports, newest first. A new one is made in the background: poll it until it is ready."""

    serializer_class = ExportSerializer
    many = True
    writes = Role.RESEARCHER

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(stored.list_exports(self.study))

    @extend_schema(responses={202: ExportSerializer})
    def post(self, request: Request, slug: str) -> Response:
        export = stored.request_export(self.study, self.user, self.valid()["export"]["extras"])
        return self.shown(stored.status_of(export), 202)


class OneExport(StudyView):
    """One export and its progress."""

    serializer_class = ExportSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        return self.shown(stored.status_of(get_object_or_404(self.study.exports, pk=pk)))

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        stored.delete_export(get_object_or_404(self.study.exports, pk=pk), self.user)
        return Response(status=204)


class Download(StudyView):
    # Whatever the client says that it accepts, the answer is the file, or an error as JSON.

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


def _file_of(*kinds: str, **options: Any) -> Callable[..., Any]:
    return extend_schema(responses={(200, kind): OpenApiTypes.BINARY for kind in kinds}, **options)


class ExportFile(Download):
    """An export's zip file. Answers Range requests, and 409 until the export is ready."""

    @_file_of(downloads.ZIP)
    def get(self, request: Request, slug: str, pk: int) -> HttpResponseBase:
        return downloads.export(request, self.study, self.user, pk)


class Recruits(Download):
    """For owners: raters' recruitment ids beside their pseudonyms. No export holds them."""

    reads = Role.OWNER

    @_file_of(downloads.CSV)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        return downloads.recruits(self.study, self.user)


class Report(Download):
    """All analyses as one HTML file."""

    @_file_of(downloads.HTML)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        return downloads.report(self.study, self.user)


class ExhibitFile(Download):
    """A figure as NAME.svg, or the numbers of a figure or table as NAME.csv."""

    @_file_of(downloads.SVG, downloads.CSV, parameters=[ChoicesQuery], operation_id="analyses_file")
    def get(self, request: Request, slug: str, section: str, file: str) -> HttpResponseBase:
        return downloads.exhibit(request, self.study, section, file)


class AnalysisNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()


class Analyses(StudyView):
    """The analyses that there are."""

    serializer_class = AnalysisNameSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(SECTIONS)


class ExhibitSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    caption = serializers.CharField()
    header = serializers.ListField(child=serializers.CharField())
    rows = serializers.SerializerMethodField(help_text=f"Null beyond {MOST_ROWS} rows: fetch NAME.csv.")
    figure = serializers.SerializerMethodField(
        help_text="NAME.svg, relative to this address; null for a table."
    )

    def get_rows(self, exhibit: Exhibit) -> list[list[Any]] | None:
        return list(map(list, exhibit.rows)) if len(exhibit.rows) <= MOST_ROWS else None

    def get_figure(self, exhibit: Exhibit) -> str | None:
        return f"{exhibit.name}.svg" if exhibit.drawing else None


class FindingsSerializer(serializers.Serializer[Any]):
    pending = serializers.BooleanField(help_text="There are answers that these results do not hold yet.")
    exhibits = ExhibitSerializer(many=True)
    paragraphs = serializers.ListField(child=serializers.CharField())
    references = serializers.ListField(child=serializers.CharField())
    notes = serializers.ListField(child=serializers.CharField(), help_text="What is left out, and why.")


class Analysis(StudyView):
    """One analysis: its figures and tables, with their numbers."""

    serializer_class = FindingsSerializer

    @extend_schema(parameters=[ChoicesQuery])
    def get(self, request: Request, slug: str, section: str) -> Response:
        return self.shown(findings_of(self.study, find_section(section), read_choices(request.GET)))
