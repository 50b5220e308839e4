"""The gate in front of every staff API route. Like the pages' gate, it asks `annotation.staff.roles`."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib.auth.models import User
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import exceptions
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Study
from annotation.staff import api_tokens, roles
from annotation.staff.models import Role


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


class StaffView(GenericAPIView[Any]):
    """For any member of staff whom `check` does not refuse."""

    authentication_classes = [StaffToken, SessionAuthentication]
    permission_classes = [IsAuthenticated]
    pagination_class: type[PageNumberPagination] | None = Pages
    check: Callable[[User], None] | None = None

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if self.check:
            self.check(self.user)

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, roles.Denied):
            exc = exceptions.PermissionDenied(exc.message)
        return super().handle_exception(exc)

    def valid(self, **options: Any) -> Any:
        """The request's body, checked by the view's serializer."""
        serializer = self.get_serializer(data=self.request.data, **options)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data


class StudyView(StaffView):
    """For a study's team. The route has a `slug`; handlers find `self.study` and `self.role`."""

    reads = Role.RESEARCHER
    writes = Role.MANAGER
    study: Study
    role: Role

    def needed_role(self) -> Role:
        return self.reads if self.request.method in SAFE_METHODS else self.writes

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        self.study, self.role = roles.authorize(self.user, self.kwargs["slug"], self.needed_role())
