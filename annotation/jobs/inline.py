"""Doing all pending work in this process, with no broker and no worker: for tests and the demo."""

from annotation.jobs import leases
from annotation.jobs.kinds import QUEUES
from annotation.jobs.models import Job
from annotation.jobs.reconciling import reconcile
from annotation.jobs.running import run


def run_pending(*kinds: str) -> int:
    """Run jobs of the named kinds, or of all, until nothing is stale. Returns how many ran.

    Minimum intervals are ignored. A `Refusal` is recorded on its job; any other error is raised.
    """
    waiting = Job.objects.filter(state=Job.State.WAITING).order_by("pk")
    if kinds:
        waiting = waiting.filter(kind__in=kinds)
    ran = 0
    while True:
        for queue in QUEUES:
            reconcile(queue)
        jobs = list(waiting.all())
        if not jobs:
            return ran
        for job in jobs:
            if leases.claim(job, "inline"):
                run(job)
                ran += 1
