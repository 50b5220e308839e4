"""The gate in front of every console page.

A page names the role needed to read it and the one needed to change anything. The same gate turns a
`Refusal` into a message.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotAllowed
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from annotation.errors import Missing, Refusal
from annotation.models import Study
from annotation.staff import roles
from annotation.staff.models import Role

View = Callable[..., HttpResponseBase]
READING = ("GET", "HEAD")


class StaffRequest(HttpRequest):
    user: User


class StudyRequest(StaffRequest):
    study: Study
    role: Role


def open_page(view: View) -> View:
    """For anyone, signed in or not."""

    @wraps(view)
    def answer(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except (Refusal, Http404) as error:
            return _explain(request, error)

    return never_cache(answer)


def staff_page(check: Callable[[User], None] | None = None) -> Callable[[View], View]:
    """For anyone signed in whom `check` does not refuse."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if check:
                check(request.user)
            return view(request, **arguments)

        return open_page(guarded)

    return decorate


def study_page(get: Role | None = None, post: Role | None = None) -> Callable[[View], View]:
    """For a study's team. The route has a `slug`; the view is called as `view(request, study, ...)`."""
    needs = {method: get for method in READING if get} | ({"POST": post} if post else {})

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: StudyRequest, slug: str, **arguments: Any) -> HttpResponseBase:
            needed = needs.get(request.method or "")
            request.study, request.role = roles.authorize(request.user, slug, needed or Role.RESEARCHER)
            if needed is None:
                return HttpResponseNotAllowed(needs)
            return view(request, request.study, **arguments)

        return staff_page()(guarded)

    return decorate


def back(request: HttpRequest) -> HttpResponse:
    """Return to the page that held the form, with its filters."""
    origin = request.headers.get("Referer", "")
    ours = url_has_allowed_host_and_scheme(origin, request.get_host())
    return redirect(origin if ours else "console:studies")


def _explain(request: HttpRequest, error: Refusal | Http404) -> HttpResponse:
    if isinstance(error, Http404):
        error = Missing("This is not here. It may have been erased.")
    status = 404 if isinstance(error, Missing) else 403 if isinstance(error, roles.Denied) else 400
    if status == 400 and request.method not in READING and "Referer" in request.headers:
        messages.error(request, str(error))
        return back(request)
    return render(request, "console/refused.html", {"refusal": error, "status": status}, status=status)
