"""Instances, and the uploads that add them."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Instance
from annotation.staff.models import Role
from annotation.uploads import receiving
from annotation.uploads.models import Upload
from frontend.api.access import StudyView
from frontend.staff import instances


class InstanceSerializer(serializers.Serializer[Any]):
    id = serializers.CharField(source="name")
    key = serializers.CharField(help_text="What raters' browsers see.")
    group = serializers.CharField(source="group.name", allow_null=True)
    person = serializers.CharField()
    media = serializers.SerializerMethodField()

    def get_media(self, instance: Instance) -> dict[str, str]:
        return instances.media_of(instance)


class SearchQuery(serializers.Serializer[Any]):
    search = serializers.CharField(required=False, allow_blank=True, max_length=200)


class InstanceList(StudyView):
    serializer_class = InstanceSerializer
    many = True

    @extend_schema(parameters=[SearchQuery])
    def get(self, request: Request, slug: str) -> Response:
        return self.listed(instances.listing(self.study, **self.query(SearchQuery)))


class InstanceDetail(StudyView):
    serializer_class = InstanceSerializer

    def get(self, request: Request, slug: str, key: str) -> Response:
        return self.shown(get_object_or_404(self.study.instances, key=key))

    def delete(self, request: Request, slug: str, key: str) -> Response:
        """Erase the instance with its files and all that was derived from them."""
        instances.erase(get_object_or_404(self.study.instances, key=key), self.user)
        return Response(status=204)


class UploadProblemSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    file = serializers.CharField(help_text="The file to replace or remove, if one is to blame.")


class UploadSerializer(serializers.ModelSerializer[Upload]):
    problems = UploadProblemSerializer(many=True, read_only=True)
    notes = serializers.ListField(child=serializers.CharField(), read_only=True)

    class Meta:
        model = Upload
        fields = ("id", "pictures_as", "state", "summary", "problems", "notes", "created_at")
        read_only_fields = ("state", "summary")


class UploadView(StudyView):
    serializer_class: type[serializers.BaseSerializer[Any]] = UploadSerializer
    reads = Role.MANAGER

    @property
    def upload(self) -> Upload:
        return get_object_or_404(self.study.uploads, pk=self.kwargs["pk"])


class UploadList(UploadView):
    many = True

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(self.study.uploads.order_by("-id"))

    @extend_schema(responses={201: UploadSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Begin an upload. Then PUT each of its files, and POST to `import/`."""
        return self.shown(receiving.begin(self.study, **self.valid()), 201)


class UploadDetail(UploadView):
    def get(self, request: Request, slug: str, pk: int) -> Response:
        return self.shown(self.upload)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Discard the upload. Instances that it added stay."""
        receiving.discard(self.upload)
        return Response(status=204)


class PathQuery(serializers.Serializer[Any]):
    path = serializers.CharField(max_length=1000, help_text="Within the upload, such as face/007.jpg.")


class UploadFile(UploadView):
    @extend_schema(
        parameters=[PathQuery],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={204: None},
    )
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Add or replace one file: a picture, a sound, a manifest or a zip."""
        receiving.receive(self.upload, self.query(PathQuery)["path"], *self.sent_file())
        return Response(status=204)

    @extend_schema(parameters=[PathQuery])
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        receiving.leave_out(self.upload, self.query(PathQuery)["path"])
        return Response(status=204)


class ImportOptionsSerializer(serializers.Serializer[Any]):
    skip_bad = serializers.BooleanField(default=False, help_text="Add the rest even if something is refused.")


class UploadImport(UploadView):
    serializer_class = ImportOptionsSerializer

    @extend_schema(responses={202: UploadSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Have a worker import the files. The upload's state becomes `done`, or `refused` to be mended."""
        upload = self.upload
        instances.start_import(upload, self.user, **self.valid())
        return Response(UploadSerializer(upload).data, 202)
