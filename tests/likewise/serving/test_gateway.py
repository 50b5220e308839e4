import threading
from io import BytesIO

import pytest

from likewise.serving.gateway import SMALL_BODY, Gateway


class Echo:
    """A WSGI application, and its response, that notes where it ran."""

    def __call__(self, environ, start_response):
        self.environ = environ
        self.thread = threading.current_thread().name
        self.body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH", 0)))
        self.closed = False
        start_response("200 OK", [("Content-Length", str(len(self.body)))])
        return self

    def __iter__(self):
        yield self.body

    def close(self):
        self.closed = True


def call(application, body=b"", **environ):
    statuses = []
    gateway = Gateway(application, threads=1)
    response = gateway(
        {"wsgi.input": BytesIO(body), **environ}, lambda status, headers: statuses.append(status)
    )
    return b"".join(response), statuses[0]


@pytest.mark.parametrize(("size", "in_pool"), [(SMALL_BODY, True), (SMALL_BODY + 1, False)])
def test_only_small_bodies_take_one_of_djangos_threads(size, in_pool):
    echo = Echo()
    assert call(echo, b"x" * size, CONTENT_LENGTH=str(size)) == (b"x" * size, "200 OK")
    assert echo.thread.startswith("django") == in_pool
    assert echo.closed


def test_a_chunked_body_reaches_django_or_is_refused_but_is_never_cut():
    assert call(Echo(), b"abc", HTTP_TRANSFER_ENCODING="chunked") == (b"abc", "200 OK")
    assert call(Echo(), b"x" * (SMALL_BODY + 1), HTTP_TRANSFER_ENCODING="chunked")[1].startswith("411")


@pytest.mark.parametrize(("header", "address"), [(None, "127.0.0.1"), (("X", "https"), "192.0.2.2")])
def test_a_forwarded_address_is_believed_only_behind_the_https_proxy(settings, header, address):
    settings.SECURE_PROXY_SSL_HEADER = header
    echo = Echo()
    call(echo, REMOTE_ADDR="127.0.0.1", HTTP_X_FORWARDED_FOR="192.0.2.1, 192.0.2.2")
    assert echo.environ["REMOTE_ADDR"] == address
