"""Who is at work: the heartbeats of the workers and the scheduler."""

import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation.jobs import leases
from annotation.jobs.models import Heartbeat, Job
from annotation.jobs.pulse import DATABASE_ERRORS, pulse

SCHEDULER = "scheduler"
BEAT_SECONDS = 5
SILENT_AFTER = timedelta(seconds=30)
FORGET_AFTER = timedelta(days=1)


def name_for(role: str, number: int | str) -> str:
    """A process that takes over the name of a killed one frees its job without waiting for the lease."""
    return f"{role}@{socket.gethostname()}:{number}"


@contextmanager
def present(name: str, roles: Sequence[str], trouble: Callable[[], str] = str) -> Iterator[None]:
    """Keep this process's heartbeat going while the block runs."""

    def beat() -> None:
        Heartbeat.objects.bulk_create(
            [Heartbeat(name=name, role=role, seen_at=timezone.now(), trouble=trouble()) for role in roles],
            update_conflicts=True,
            unique_fields=("name", "role"),
            update_fields=("seen_at", "trouble"),
        )

    for job in Job.objects.filter(state=Job.State.RUNNING, worker=name):
        leases.fail_abandoned(job)
    Heartbeat.objects.filter(seen_at__lt=timezone.now() - FORGET_AFTER).delete()
    beat()
    try:
        with pulse(beat, BEAT_SECONDS):
            yield
    finally:
        # With the database away, the heartbeat simply grows old.
        with suppress(*DATABASE_ERRORS):
            Heartbeat.objects.filter(name=name).delete()


def alive() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gte=timezone.now() - SILENT_AFTER)


def idle_workers(queue: str) -> int:
    busy = Job.objects.filter(state=Job.State.RUNNING).values("worker")
    return alive().filter(role=queue).exclude(name__in=busy).count()


def runs_on_this_host(role: str) -> bool:
    return alive().filter(name__startswith=name_for(role, "")).exists()
