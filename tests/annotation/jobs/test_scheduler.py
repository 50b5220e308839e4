from django.utils import timezone

from annotation.jobs import leases, presence, status
from annotation.jobs.models import Heartbeat, Job
from annotation.jobs.reconciling import reconcile
from annotation.jobs.scheduler import BROKER_DOWN, Scheduler


def heard_from(name, role):
    Heartbeat.objects.create(name=name, role=role, seen_at=timezone.now())


def wake_ups():
    sent = []
    Scheduler("test", sent.append).tick()
    return sent


def test_only_idle_workers_are_woken_and_only_while_work_is_due(ledger):
    ledger.inputs["b"] = 1
    assert wake_ups() == []
    for name in "abc":
        heard_from(name, "scoring")
    assert wake_ups() == ["scoring", "scoring"]
    leases.claim_next("scoring", "a")
    assert wake_ups() == ["scoring"]
    Heartbeat.objects.exclude(name="a").delete()
    assert wake_ups() == []


def test_a_broker_that_is_down_is_reported_until_it_returns(ledger):
    def refuse(queue):
        raise ConnectionError

    heard_from("a", "scoring")
    scheduler = Scheduler("test", refuse)
    scheduler.tick()
    assert scheduler.trouble() == BROKER_DOWN
    scheduler.wake = lambda queue: None
    scheduler.tick()
    assert scheduler.trouble() == ""


def test_a_silent_worker_is_named(db):
    for role in ("scheduler", "scoring", "slow"):
        heard_from(role, role)
    assert status.outages() == []
    Heartbeat.objects.filter(role="scoring").update(seen_at=timezone.now() - 2 * presence.SILENT_AFTER)
    assert status.outages() == [status.WHEN_SILENT["scoring"]]


def test_a_restarted_worker_frees_the_job_of_its_predecessor_and_signs_off(transactional_db, ledger):
    name = presence.name_for("scoring", 1)
    reconcile("scoring")
    leases.claim_next("scoring", name)
    with presence.present(name, ["scoring"]):
        assert Job.objects.get().state == "waiting"
        assert presence.runs_on_this_host("scoring")
    assert not presence.runs_on_this_host("scoring")
