"""A real `likewise serve` on each deployment, used from outside."""

import socket
from contextlib import ExitStack

from tests.harness.london import London
from tests.harness.raters import Rater, all_at_once
from tests.harness.studies import assert_whole, write_plain_study


def test_replayed_london_raters_recover_the_true_order(site, shared_data):
    london = London(shared_data)
    raters, export = london.run_study(site, seed=0)
    assert_whole(export, raters, quota=15)
    # One study varies with the batches dealt; benchmarks/london.py averages over many.
    assert london.correlation(export) > 0.82


def test_32_raters_at_once_meet_every_quota_with_little_waste(site):
    code = site.create(write_plain_study(site.folder, "crowd", 60, raters_per_instance=15))
    raters = [Rater(site.port, code) for _ in range(32)]
    all_at_once(Rater.work, raters)
    assert_whole(site.export("crowd"), raters, quota=15)
    assert 90 <= sum(len(rater.acknowledged) for rater in raters) <= 100


def test_clients_that_stall_in_mid_request_hold_nobody_up(site):
    with ExitStack() as stack:
        for _ in range(20):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            head = "POST /api/v1/batches/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
            stalled.sendall(head.encode())
        assert site.health()["ready"]
