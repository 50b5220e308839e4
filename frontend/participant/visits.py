"""Who is at the browser, through which link, and in which language."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.cache import never_cache

from annotation.errors import Missing, Refusal
from annotation.joining import Joined, find_link, rater_for
from annotation.models import Link, Study

# Each link's pages have their own, so that one browser can take part in several studies.
RATER_COOKIE = "likewise_rater"
# Carries the token from finishing to the last page, and no further.
LEAVING_COOKIE = "likewise_leaving"
_REMEMBERED_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Preview:
    """The pages that staff can step through, with their names, and the one that is on show."""

    steps: dict[str, str]
    step: str

    @property
    def following(self) -> str:
        order = list(self.steps)
        return order[(order.index(self.step) + 1) % len(order)]


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    link: Link
    joined: Joined | None = None
    preview: Preview | None = None

    @property
    def study(self) -> Study:
        return self.link.study

    def show(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        context |= {"study": self.study, "link": self.link, "joined": self.joined, "preview": self.preview}
        if self.joined:
            private_path = reverse("participant:private", args=[self.joined.token])
            context["private_link"] = self.request.build_absolute_uri(private_path)
        return render(self.request, f"participant/{template}.html", context, status=status)


def participant_page(view: Callable[[Visit], HttpResponse]) -> Callable[..., HttpResponse]:
    """For a route with a link's `code` or a rater's `token`. A `Refusal` becomes a polite page."""

    @wraps(view)
    def answer(request: HttpRequest, code: str = "", token: str = "") -> HttpResponse:
        with translation.override(language_for(request)):
            try:
                visit = _private_visit(request, token) if token else _visit(request, code)
            except Missing as error:
                return render(request, "participant/stopped.html", {"reason": error.message}, status=404)
        with translation.override(language_for(request, visit.study)):
            try:
                response = view(visit)
            except Refusal as error:
                response = visit.show(
                    "stopped", 404 if isinstance(error, Missing) else 409, reason=error.message
                )
        if chosen := _chosen_language(request):
            set_cookie(response, settings.LANGUAGE_COOKIE_NAME, chosen, visit.link.path)
        return response

    return never_cache(answer)


def _visit(request: HttpRequest, code: str) -> Visit:
    # A form names its rater, since somebody else may have joined in another tab meanwhile.
    named = request.POST.get("token") or request.COOKIES.get(LEAVING_COOKIE)
    joined = _joined_by(named or request.COOKIES.get(RATER_COOKIE, ""))
    link = joined.rater.link if joined else None
    if link and link.code == code:
        # Revoking a link keeps newcomers out. Those who came by it can still go on, or withdraw.
        return Visit(request, link, joined)
    return Visit(request, find_link(code))


def _private_visit(request: HttpRequest, token: str) -> Visit:
    joined = _joined_by(token)
    if joined is None or joined.rater.link is None:
        raise Missing(
            translation.gettext("This private link is incomplete, or its answers have been erased.")
        )
    return Visit(request, joined.rater.link, joined)


def _joined_by(token: str) -> Joined | None:
    rater = rater_for(token) if token else None
    return Joined(rater, token) if rater else None


def language_for(request: HttpRequest, study: Study | None = None) -> str:
    fixed = study.language if study else ""
    return fixed or _chosen_language(request) or translation.get_language_from_request(request)


def _chosen_language(request: HttpRequest) -> str:
    chosen = request.GET.get("lang", "")
    return chosen if chosen in dict(settings.LANGUAGES) else ""


def set_cookie(
    response: HttpResponse, name: str, value: str, path: str, age: timedelta = _REMEMBERED_FOR
) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, age, path=path, secure=secure, httponly=True, samesite="Lax")


def remember(response: HttpResponse, link: Link, token: str) -> HttpResponse:
    set_cookie(response, RATER_COOKIE, token, link.path)
    return response


def forget(response: HttpResponse, visit: Visit) -> HttpResponse:
    """Leave the browser ready for the next person, unless that person is already using it."""
    if visit.request.COOKIES.get(RATER_COOKIE) == visit.request.POST.get("token"):
        response.delete_cookie(RATER_COOKIE, visit.link.path, samesite="Lax")
    return response
