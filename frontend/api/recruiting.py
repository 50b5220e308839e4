"""Participants' links."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import links
from annotation.labelling.models import LabellingJob
from annotation.models import Group, Link
from annotation.staff.models import Role
from frontend.api.access import StudyView
from frontend.staff import recruiting


class Named(serializers.SlugRelatedField[Any]):
    """A group or labelling job of the study in the address, by its name."""

    def __init__(self, model: type[Group | LabellingJob], **options: Any) -> None:
        self.model = model
        super().__init__("name", queryset=model.objects.all(), required=False, allow_null=True, **options)

    def get_queryset(self) -> QuerySet[Any]:
        return self.model.objects.filter(study=self.context["view"].study)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(serializers.CharField().run_validation(data))


class LinkSerializer(serializers.ModelSerializer[Link]):
    group = Named(Group, help_text="Null: raters declare their own.")
    address = serializers.SerializerMethodField(help_text="To give out, with its platform's placeholders.")
    joined = serializers.SerializerMethodField()

    class Meta:
        model = Link
        fields: tuple[str, ...] = (
            "code",
            "address",
            "kind",
            "activity",
            "group",
            *links.CHANGEABLE,
            "joined",
            "revoked",
            "used_at",
        )
        read_only_fields = ("code", "activity", "revoked", "used_at")

    def get_address(self, link: Link) -> str:
        return recruiting.address(self.context["request"], link)

    def get_joined(self, link: Link) -> int:
        return getattr(link, "joined", 0)


class NewLinkSerializer(LinkSerializer):
    job = Named(LabellingJob, write_only=True, help_text="Without it, the link is for ranking.")

    class Meta(LinkSerializer.Meta):
        fields = (*LinkSerializer.Meta.fields, "job")


class InvitationsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(min_value=1, max_value=links.MAX_INVITATIONS)
    name = serializers.CharField(required=False, max_length=200)
    group = Named(Group)
    job = Named(LabellingJob, help_text="Without it, they are for ranking.")
    completion_code = serializers.SlugField(required=False, max_length=60)


class LinkView(StudyView):
    serializer_class: type[serializers.BaseSerializer[Any]] = LinkSerializer
    reads = Role.MANAGER

    @property
    def link(self) -> Link:
        return get_object_or_404(recruiting.listing(self.study), code=self.kwargs["code"])


class LinkList(LinkView):
    serializer_class = NewLinkSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(recruiting.listing(self.study))

    @extend_schema(responses={201: LinkSerializer})
    def post(self, request: Request, slug: str) -> Response:
        return self.shown(recruiting.create(self.study, self.user, **self.valid())[0], 201)


class Invitations(LinkView):
    serializer_class = InvitationsSerializer
    pagination_class = None

    @extend_schema(responses={201: LinkSerializer(many=True)})
    def post(self, request: Request, slug: str) -> Response:
        """Make single-use links."""
        made = recruiting.create(self.study, self.user, kind=Link.Kind.INVITATION, **self.valid())
        return Response(LinkSerializer(made, many=True, context=self.get_serializer_context()).data, 201)


class LinkDetail(LinkView):
    def get(self, request: Request, slug: str, code: str) -> Response:
        return self.shown(self.link)

    def patch(self, request: Request, slug: str, code: str) -> Response:
        recruiting.change(self.link, self.user, **self.valid(partial=True))
        return self.shown(self.link)

    def delete(self, request: Request, slug: str, code: str) -> Response:
        """Revoke the link. Those who have joined by it can go on."""
        recruiting.revoke(self.link, self.user)
        return Response(status=204)


class QrCode(LinkView):
    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str, code: str) -> HttpResponse:
        return recruiting.qr_code(request, self.link)
