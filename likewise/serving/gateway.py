"""Keeps slow clients away from the few threads that run Django.

The web server gives every request a thread, which waits for as long as the client takes. Those threads
are many and cheap. Django's are few, since each holds a database connection and they share one
interpreter: a request reaches them only when it has all arrived, and leaves before it is sent.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import IO, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import FileWrapper

from django.conf import settings
from django.db import connections

SMALL_BODY = 2**20
BLOCK = 2**18


class Gateway:
    def __init__(self, application: WSGIApplication, threads: int) -> None:
        self.application = application
        self.pool = ThreadPoolExecutor(threads, thread_name_prefix="django")

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["wsgi.file_wrapper"] = _in_large_blocks
        if settings.SECURE_PROXY_SSL_HEADER and (hops := environ.get("HTTP_X_FORWARDED_FOR")):
            # Our own proxy wrote the last entry. Sign-in attempts are throttled by it.
            environ["REMOTE_ADDR"] = hops.rpartition(",")[2].strip()
        if int(environ.get("CONTENT_LENGTH") or 0) > SMALL_BODY:
            # An upload is read by its view, once that has seen who is sending it.
            try:
                return self._respond(environ, start_response)
            finally:
                connections.close_all()
        if environ.get("CONTENT_LENGTH") or "HTTP_TRANSFER_ENCODING" in environ:
            body = environ["wsgi.input"].read(SMALL_BODY + 1)
            if len(body) > SMALL_BODY:
                start_response("411 Length Required", [("Content-Type", "text/plain")])
                return [b"Send a Content-Length with a body this large.\n"]
            environ["wsgi.input"], environ["CONTENT_LENGTH"] = BytesIO(body), str(len(body))
        return self.pool.submit(self._respond, environ, start_response).result()

    def _respond(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        small = False

        def note_length(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            nonlocal small
            small = any(name == "Content-Length" and int(value) <= SMALL_BODY for name, value in headers)
            return start_response(status, headers, *error)

        response = self.application(environ, note_length)
        if not small:
            return _streamed(response)
        try:
            return list(response)
        finally:
            _close(response)


def _streamed(response: Iterable[bytes]) -> Iterator[bytes]:
    try:
        yield from iter(response)
    finally:
        _close(response)
        connections.close_all()


def _close(response: Iterable[bytes]) -> None:
    if hasattr(response, "close"):
        response.close()


def _in_large_blocks(file: IO[bytes], block_size: int) -> FileWrapper:
    return FileWrapper(file, BLOCK)
