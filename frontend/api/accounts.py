"""One's own API tokens and, for administrators, all accounts."""

from typing import Any

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.staff import accounts, api_tokens, links, teams
from annotation.staff.models import ApiToken, OneTimeLink
from frontend.api.access import AdministratorView, StaffView
from frontend.api.team import OneTimeLinkSerializer
from frontend.staff.addresses import public_url


class ApiTokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ("id", "name", "created_at", "used_at")
        read_only_fields = ("created_at", "used_at")


class IssuedTokenSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    token = serializers.CharField(help_text="It is not shown again.")


class TokenList(StaffView):
    serializer_class = ApiTokenSerializer
    many = True

    def get(self, request: Request) -> Response:
        return self.listed(self.user.api_tokens.order_by("id"))

    @extend_schema(responses={201: IssuedTokenSerializer})
    def post(self, request: Request) -> Response:
        token, secret = api_tokens.issue(self.user, self.valid()["name"])
        return Response({"id": token.pk, "token": secret}, 201)


class TokenDetail(StaffView):
    serializer_class = ApiTokenSerializer

    def delete(self, request: Request, pk: int) -> Response:
        api_tokens.revoke(get_object_or_404(self.user.api_tokens, pk=pk))
        return Response(status=204)


class AccountSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    email = serializers.CharField(source="username", read_only=True)
    name = serializers.CharField(source="first_name", read_only=True)
    standing = serializers.ChoiceField(accounts.Standing.choices)

    def to_representation(self, instance: User) -> dict[str, Any]:
        fields = {name: getattr(instance, name) for name in ("id", "username", "first_name")}
        return super().to_representation(fields | {"standing": accounts.standing_of(instance)})


class AccountList(AdministratorView):
    serializer_class = AccountSerializer
    many = True

    def get(self, request: Request) -> Response:
        return self.listed(User.objects.order_by("id"))


class AccountDetail(AdministratorView):
    serializer_class = AccountSerializer

    def put(self, request: Request, pk: int) -> Response:
        person = get_object_or_404(User, pk=pk)
        accounts.set_standing(person, accounts.Standing(self.valid()["standing"]), self.user)
        return self.shown(person)


class Reset(AdministratorView):
    @extend_schema(request=None, responses={201: OneTimeLinkSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """A link by which this person sets a new password."""
        person = get_object_or_404(User, pk=pk, is_active=True)
        path = accounts.issue_access(links.Purpose.RESET, person, self.user)
        return Response({"address": public_url(request, path)}, 201)


class AccountInvitationSerializer(serializers.ModelSerializer[OneTimeLink]):
    class Meta:
        model = OneTimeLink
        fields = ("id", "note", "expires_at")
        read_only_fields = ("expires_at",)


class AccountInvitations(AdministratorView):
    serializer_class = AccountInvitationSerializer
    many = True

    def get(self, request: Request) -> Response:
        """Those not yet accepted."""
        return self.listed(teams.invitations(None))

    @extend_schema(responses={201: OneTimeLinkSerializer})
    def post(self, request: Request) -> Response:
        """A link by which a colleague makes an account that is on no team yet."""
        path = teams.invite(None, "", self.valid().get("note", ""), self.user)
        return Response({"address": public_url(request, path)}, 201)


class AccountInvitationDetail(AdministratorView):
    serializer_class = AccountInvitationSerializer

    def delete(self, request: Request, pk: int) -> Response:
        teams.withdraw(get_object_or_404(teams.invitations(None), pk=pk), self.user)
        return Response(status=204)
