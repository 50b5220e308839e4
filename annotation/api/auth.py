"""Raters have no account: the token that they got on joining says who they are."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.joining import rater_for
from annotation.models import Rater


def bearer_token(request: HttpRequest) -> str:
    scheme, _, token = str(request.META.get("HTTP_AUTHORIZATION", "")).partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class RaterAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[AnonymousUser, Rater] | None:
        token = bearer_token(request)
        if not token:
            return None
        rater = rater_for(token)
        if rater is None:
            raise AuthenticationFailed("This token belongs to no rater.")
        return AnonymousUser(), rater

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class RaterScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = RaterAuthentication
    name = "rater"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "The token given on joining."}


class IsRater(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return isinstance(request.auth, Rater)


class RaterView(APIView):
    authentication_classes = [RaterAuthentication]
    permission_classes = [IsRater]

    @property
    def rater(self) -> Rater:
        assert isinstance(self.request.auth, Rater)
        return self.request.auth
