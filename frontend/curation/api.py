from io import BytesIO

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.errors import Missing
from annotation.intake.storing import stored_path
from annotation.sending import send_file
from annotation.staff import audit
from annotation.staff.models import Role
from annotation.video import library, picking
from annotation.video.models import Video
from frontend.api.access import StudyView
from frontend.curation import serializers


class _CuratorView(StudyView):
    # Footage shows people who never become instances, so only those who curate it see it.
    reads = Role.MANAGER

    @property
    def video(self) -> Video:
        return library.get_video(self.study, self.kwargs["video_id"])


class Videos(_CuratorView):
    serializer_class = serializers.VideoSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(self.study.videos.all())


class VideoUpload(_CuratorView):
    serializer_class = serializers.VideoSerializer

    @extend_schema(
        parameters=[serializers.VideoUploadSerializer],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={202: serializers.VideoSerializer},
    )
    def put(self, request: Request, slug: str) -> Response:
        """Send a video as the body. A worker scans it for candidates and then deletes it."""
        asked = serializers.VideoUploadSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        stream, length = request.stream or BytesIO(), int(request.headers.get("Content-Length") or 0)
        video = library.receive_video(self.study, stream=stream, length=length, **asked.validated_data)
        audit.record(self.study, self.user, "Uploaded a video", video.name)
        return self.shown(video, 202)


class OneVideo(_CuratorView):
    serializer_class = serializers.VideoSerializer

    def get(self, request: Request, slug: str, video_id: int) -> Response:
        return self.shown(self.video)

    def delete(self, request: Request, slug: str, video_id: int) -> Response:
        """Delete a video's candidates. The instances that were made from them stay."""
        library.delete_video(self.video, self.user)
        return Response(status=204)


class Candidates(_CuratorView):
    serializer_class = serializers.CandidateSerializer
    many = True

    def get(self, request: Request, slug: str, video_id: int) -> Response:
        """The faces, outfits and voices that were found, in order of time."""
        return self.listed(self.video.candidates.all())


class CandidateFile(_CuratorView):
    field = "file"

    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str, video_id: int, candidate_id: int) -> HttpResponseBase:
        """A candidate's file, JPEG or FLAC, holds its extent. Its preview is a small JPEG."""
        candidate = self.video.candidates.filter(pk=candidate_id).first()
        if candidate is None:
            raise Missing("This video has no such candidate.")
        return send_file(request._request, str(stored_path(getattr(candidate, self.field))))


class Picks(_CuratorView):
    serializer_class = serializers.PickSerializer
    many = True

    def get(self, request: Request, slug: str, video_id: int) -> Response:
        return self.listed(self.video.picks.select_related("instance"))

    @extend_schema(responses={202: serializers.PickSerializer})
    def post(self, request: Request, slug: str, video_id: int) -> Response:
        """Have an instance made from up to one face, one outfit and one voice."""
        pick = picking.pick(self.video, **self.valid())
        audit.record(self.study, self.user, "Picked an instance from a video", pick.name)
        return self.shown(pick, 202)
