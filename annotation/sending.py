"""Sending a private file."""

import mimetypes

from django.http import HttpRequest, HttpResponseBase, HttpResponseNotFound
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import MissingFileError, StaticFile


def send_file(request: HttpRequest, path: str) -> HttpResponseBase:
    """Answers Range requests, which Safari needs for audio and Django's FileResponse ignores."""
    headers = [
        ("Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream"),
        ("Accept-Ranges", "bytes"),
        # Labs share computers, so a cached copy is shown only after the server has checked who is asking.
        ("Cache-Control", "private, no-cache"),
    ]
    try:
        response: HttpResponseBase = WhiteNoiseMiddleware.serve(StaticFile(path, headers), request)
    except MissingFileError:
        return HttpResponseNotFound()
    return response
