"""Potato, the fastest other tool that collects rankings, set up for batches of ten pictures."""

import json
import os
import random
import re
import tempfile
from contextlib import contextmanager, suppress
from http.cookies import SimpleCookie
from pathlib import Path
from uuid import uuid4

from tests.harness.client import Client
from tests.harness.servers import free_port
from tests.harness.site import Site
from tests.harness.waiting import wait_for

PROGRAM = Path(os.environ.get("POTATO", ".venv/potato/bin/potato")).resolve()
BATCHES = 1860
BATCHES_PER_RATER = 45
LETTERS = "ABCDEFGHIJ"
CONFIGURATION = {
    "annotation_task_name": "Ranking",
    "task_dir": ".",
    "output_annotation_dir": "out/",
    "data_files": ["batches.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True, "users": []},
    "require_password": False,
    "login": {"type": "url_direct", "url_argument": "PROLIFIC_PID"},
    "assignment_strategy": "fixed_order",
    "num_annotators_per_item": 1,
    "max_annotations_per_user": BATCHES_PER_RATER,
    "annotation_telemetry": {"enabled": False},
    "instance_display": {"fields": [{"key": letter, "type": "image", "label": letter} for letter in LETTERS]},
    "annotation_schemes": [
        {"annotation_type": "ranking", "name": "rank", "description": "Best first", "labels": list(LETTERS)}
    ],
}


@contextmanager
def serving():
    with tempfile.TemporaryDirectory(prefix="potato-") as folder, Site(Path(folder), [PROGRAM]) as site:
        (site.folder / "config.yaml").write_text(json.dumps(CONFIGURATION))
        batches = (
            {"id": f"b{number}", "text": "Rank", **{card: f"/{number}{card}.jpg" for card in LETTERS}}
            for number in range(BATCHES)
        )
        (site.folder / "batches.jsonl").write_text("".join(f"{json.dumps(batch)}\n" for batch in batches))
        site.port = free_port()
        process = site.start("start", "config.yaml", "-p", site.port, "--host", "127.0.0.1")

        def answers():
            assert process.poll() is None, site.log.read_text()
            with suppress(ConnectionError), Client(site.port) as client:
                return client.request("GET", "/")

        wait_for(answers, "Potato to start")
        yield site


class Rater:
    """Makes the three requests that Potato's own page makes in a cycle."""

    def __init__(self, port):
        self.client = Client(port)
        self.entrance = f"/?PROLIFIC_PID={uuid4().hex}"

    def call(self, method, path, payload=None, headers=None):
        reply = self.client.request(method, path, payload, headers)
        assert reply.status < 400, reply.status
        if cookies := SimpleCookie(reply.headers.get("Set-Cookie", "")):
            self.client.headers["Cookie"] = "; ".join(
                f"{name}={each.value}" for name, each in cookies.items()
            )
        return reply

    def ask(self):
        reply = self.call("GET", self.entrance)
        self.entrance = "/"
        if "Location" in reply.headers:
            reply = self.call("GET", "/")
        field = re.search(rb'<input[^>]*id="instance_id"[^>]*value="([^"]+)"', reply.body)
        self.turn = {"batch": field and field[1].decode()}

    def answer(self):
        batch = self.turn["batch"]
        order = ",".join(random.sample(LETTERS, len(LETTERS)))
        self.call(
            "POST", "/updateinstance", {"instance_id": batch, "annotations": {"rank:rank_order": order}}
        )
        onward = {"action": "next_instance", "instance_id": batch}
        self.call("POST", "/annotate", onward, {"X-Potato-Navigation": "1"})
        self.ask()
        assert self.turn["batch"] != batch
