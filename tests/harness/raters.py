"""Simulated raters who use the rater API over HTTP."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from tests.harness.client import Client
from tests.harness.waiting import wait_for


class Rater:
    """Takes any answer but success for a failure. `liking(key)` is higher for the better liked."""

    def __init__(self, port, code, liking=lambda key: random.random(), group=None):
        self.client = Client(port)
        self.liking = liking
        self.acknowledged = []
        joined = self.call("POST", f"/api/v1/join/{code}/", {"consent": True, "adult": True, "group": group})
        self.token = joined["token"]
        self.client.headers["Authorization"] = f"Bearer {self.token}"
        self.turn = {"batch": None, "reason": "wait"}

    def call(self, method, path, payload=None):
        reply = self.client.request(method, path, payload)
        assert reply.status in (200, 201), (reply.status, reply.body[:300])
        return reply.json()

    def ask(self):
        self.turn = self.call("POST", "/api/v1/batches/")

    def answer(self):
        """One cycle: send a ranking, get the next batch."""
        batch = self.turn["batch"]
        order = sorted((item["key"] for item in batch["items"]), key=self.liking, reverse=True)
        self.turn = self.call("PUT", f"/api/v1/batches/{batch['id']}/ranking/", {"order": order})
        self.acknowledged.append(order)

    def media_urls(self):
        items = self.turn["batch"]["items"]
        return [
            item[modality] for item in items for modality in ("face", "dressing", "voice") if item[modality]
        ]

    def work(self, seconds=300):
        """Rank until told "done"."""
        deadline = time.monotonic() + seconds
        with self.client:
            self.ask()
            while self.turn.get("reason") != "done":
                assert time.monotonic() < deadline, "The rater was never told that the work is done."
                if self.turn["batch"]:
                    self.answer()
                else:
                    time.sleep(0.2)
                    self.ask()


class PersistentRater(Rater):
    """Sends a request until it is stored, as the ranking page does, and then once more."""

    setbacks = 0

    def call(self, method, path, payload=None):
        def attempt():
            try:
                reply = self.client.request(method, path, payload)
            except ConnectionError:
                reply = None
            if reply is None or reply.status >= 500:
                self.setbacks += 1
                return None
            assert reply.status < 400, (reply.status, reply.body[:300])
            return reply.json()

        wait_for(attempt, "the server to answer")
        return wait_for(attempt, "the server to answer again")


def all_at_once(work, raters):
    with ThreadPoolExecutor(len(raters)) as threads:
        return list(threads.map(work, raters))
