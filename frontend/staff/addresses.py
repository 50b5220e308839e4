"""Links that staff hand to other people."""

from django.conf import settings
from django.http import HttpRequest

LOOPBACK = ("localhost", "127.", "[::1]")


def public_url(request: HttpRequest, path: str) -> str:
    """At the site's public address, or else at the one by which this person has reached it."""
    return f"{settings.SITE_URL}{path}" if settings.SITE_URL else request.build_absolute_uri(path)


def only_local(request: HttpRequest) -> bool:
    """Links made now would work on this computer alone."""
    return public_url(request, "/").partition("://")[2].startswith(LOOPBACK)
