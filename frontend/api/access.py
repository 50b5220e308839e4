"""The gate in front of every staff API route. Like the pages' gate, it asks `annotation.staff.roles`."""

import io
from http import HTTPStatus
from typing import Any, cast

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import is_list_serializer
from drf_spectacular.utils import Direction
from rest_framework import exceptions
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.generics import GenericAPIView
from rest_framework.mixins import ListModelMixin
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from annotation.api.errors import ErrorSerializer
from annotation.errors import Refusal
from annotation.models import Study
from annotation.readers.problems import refuse_any, suggest
from annotation.staff import api_tokens, roles
from annotation.staff.models import Role
from annotation.uploads.receiving import Stream


class StaffToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = api_tokens.holder(key)
        if user is None:
            raise exceptions.AuthenticationFailed("This is not a staff token, or it was revoked.")
        return user, None


class StaffTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = StaffToken
    name = "staffToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Issued on the console's account page."}


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class StaffSchema(AutoSchema):
    def _is_list_view(self, serializer: Any = None) -> bool:
        if serializer is not None and is_list_serializer(serializer):
            return True
        return self.method == "GET" and (
            getattr(self.view, "many", False) or isinstance(self.view, ListModelMixin)
        )

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        refusals = (400, 401, 403, 404) if self.method == "GET" else (400, 401, 403, 404, 409)
        error = self._get_response_for_code(ErrorSerializer, "400", ["application/json"])  # type: ignore[no-untyped-call]
        return super()._get_response_bodies(direction) | {
            str(status): error | {"description": HTTPStatus(status).phrase} for status in refusals
        }

    def get_tags(self) -> list[str]:
        """Routes are grouped by what they are about: the word after the study's slug, or else the first."""
        words = self.path.removeprefix("/api/v1/").removeprefix("studies/{slug}/").split("/")
        return ["studies" if words[0] in ("", "status", "estimate", "study-file", "progress") else words[0]]


class StaffView(GenericAPIView[Any]):
    # For any member of staff. A docstring would show in each route's schema.

    schema = StaffSchema()
    many = False
    authentication_classes = [StaffToken, SessionAuthentication]
    permission_classes = [IsAuthenticated]
    pagination_class: type[PageNumberPagination] | None = Pages

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, roles.Denied):
            exc = exceptions.PermissionDenied(exc.message)
        return super().handle_exception(exc)

    def valid(self, **options: Any) -> Any:
        """The request's body, checked by the view's serializer. A misspelt field is refused."""
        serializer = cast(Serializer[Any], self.get_serializer(data=self.request.data, **options))
        serializer.is_valid(raise_exception=True)
        known = serializer.fields
        unknown = [name for name in self.request.data if name not in known][:10]
        problems = [f"{name}: There is no such field.{suggest(name, known)}" for name in unknown]
        refuse_any(problems, "The request is not valid.")
        return serializer.validated_data

    def query(self, shape: type[Serializer[Any]]) -> Any:
        serializer = shape(data=self.request.query_params)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def sent_file(self) -> tuple[Stream, int]:
        """A body that is one file, unread, and its length."""
        length = self.request.headers.get("Content-Length", "")
        if not length.isdecimal():
            raise Refusal("Send the file as the body, with a Content-Length.")
        return self.request.stream or io.BytesIO(), int(length)

    def shown(self, thing: Any, status: int = 200) -> Response:
        return Response(self.get_serializer(thing).data, status)

    def listed(self, rows: Any) -> Response:
        """One page of `rows`. The view's class says `many = True`, so that the schema knows."""
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)


class AdministratorView(StaffView):
    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        roles.authorize_administrator(self.user)


class StudyView(StaffView):
    # For a study's team. The route has a `slug`; handlers find `self.study` and `self.role`.

    reads = Role.RESEARCHER
    writes = Role.MANAGER
    study: Study
    role: Role

    def needed_role(self) -> Role:
        return self.reads if self.request.method in SAFE_METHODS else self.writes

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.study, self.role = roles.authorize(self.user, self.kwargs["slug"], self.needed_role())
