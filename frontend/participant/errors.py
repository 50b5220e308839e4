"""Django's error pages, in the language of the visitor's browser."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views import csrf, defaults


def _translated(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    def answer(request: HttpRequest, *args: Any, **details: Any) -> HttpResponse:
        with translation.override(translation.get_language_from_request(request)):
            return view(request, *args, **details)

    return answer


bad_request = _translated(defaults.bad_request)
forbidden = _translated(defaults.permission_denied)
not_found = _translated(defaults.page_not_found)
server_error = _translated(defaults.server_error)
expired_form = _translated(csrf.csrf_failure)
