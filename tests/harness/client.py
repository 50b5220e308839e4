"""An HTTP client for one port on loopback, light enough to leave the processor to the server."""

import http.client
import json
import select
from typing import NamedTuple


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {}

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.connection.close()

    def request(self, method, path, payload=None, headers=None):
        """The payload is sent as JSON, unless it is bytes."""
        body = payload if payload is None or isinstance(payload, bytes) else json.dumps(payload).encode()
        kind = {"Content-Type": "application/json"} if body else {}
        self._drop_if_closed()
        try:
            self.connection.request(method, path, body, self.headers | kind | (headers or {}))
            response = self.connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        except (ConnectionError, http.client.HTTPException) as error:
            self.connection.close()
            raise ConnectionError(error) from error

    def _drop_if_closed(self):
        """The server closes idle connections. Like a browser, notice before sending."""
        if self.connection.sock:
            watch = select.poll()
            watch.register(self.connection.sock, select.POLLIN)
            if watch.poll(0):
                self.connection.close()
