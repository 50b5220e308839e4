"""A study's team and its invitations."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.staff import teams
from annotation.staff.models import Membership, OneTimeLink, Role
from frontend.api.access import StudyView
from frontend.staff.addresses import public_url


class MemberSerializer(serializers.ModelSerializer[Membership]):
    email = serializers.CharField(source="user.username", read_only=True)
    name = serializers.CharField(source="user.first_name", read_only=True)

    class Meta:
        model = Membership
        fields = ("id", "email", "name", "role")


class StaffInvitationSerializer(serializers.ModelSerializer[OneTimeLink]):
    role = serializers.ChoiceField(Role.choices)

    class Meta:
        model = OneTimeLink
        fields = ("id", "role", "note", "expires_at")
        read_only_fields = ("expires_at",)


class OneTimeLinkSerializer(serializers.Serializer[Any]):
    address = serializers.URLField(help_text="It works once, and is not shown again.")


class TeamView(StudyView):
    serializer_class: type[serializers.BaseSerializer[Any]] = MemberSerializer
    reads = writes = Role.OWNER


class MemberList(TeamView):
    many = True

    def get(self, request: Request, slug: str) -> Response:
        return self.listed(teams.members(self.study))


class MemberDetail(TeamView):
    def put(self, request: Request, slug: str, pk: int) -> Response:
        member = get_object_or_404(teams.members(self.study), pk=pk)
        teams.set_role(member, Role(self.valid()["role"]), self.user)
        return self.shown(member)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        teams.remove(get_object_or_404(teams.members(self.study), pk=pk), self.user)
        return Response(status=204)


class InvitationList(TeamView):
    serializer_class = StaffInvitationSerializer
    many = True

    def get(self, request: Request, slug: str) -> Response:
        """Those not yet accepted."""
        return self.listed(teams.invitations(self.study))

    @extend_schema(responses={201: OneTimeLinkSerializer})
    def post(self, request: Request, slug: str) -> Response:
        given = self.valid()
        path = teams.invite(self.study, given["role"], given.get("note", ""), self.user)
        return Response({"address": public_url(request, path)}, 201)


class InvitationDetail(TeamView):
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        teams.withdraw(get_object_or_404(teams.invitations(self.study), pk=pk), self.user)
        return Response(status=204)
