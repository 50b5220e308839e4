"""A Celery broker that needs no server: a folder for each queue and a file for each message.

Kombu's own filesystem transport shows a file before it is written, which crashes the worker, and its
SQLAlchemy transport keeps every message for ever.
"""

import json
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import virtual


class Channel(virtual.Channel):
    def _folder(self, queue: str) -> Path:
        return Path(self.connection.client.transport_options["folder"], queue)

    def _put(self, queue: str, message: dict[str, Any], **kwargs: object) -> None:
        self._folder(queue).mkdir(parents=True, exist_ok=True)
        draft = self._folder(queue) / uuid4().hex
        try:
            draft.write_text(json.dumps(message))
            draft.rename(draft.with_suffix(".json"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in self._folder(queue).glob("*.json"):
            try:
                text = file.read_text()
                file.unlink()
                return json.loads(text)
            except (FileNotFoundError, json.JSONDecodeError):
                continue  # Another worker took it, or a power cut emptied it.
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "spool"
    polling_interval = 0.1
