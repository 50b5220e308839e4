import os

import click

from annotation.jobs import presence
from annotation.jobs.scheduler import Scheduler
from likewise.celery import wake
from likewise.serving import lifetime, options


@click.command()
@options.name
@options.check
@options.supervised
def command(name: str | None, check: bool) -> None:
    """Run only the reconciler, which finds stale results and wakes workers. One is enough."""
    if check:
        options.require_alive(presence.SCHEDULER)
        return
    lifetime.exit_on_signal()
    Scheduler(name or presence.name_for(presence.SCHEDULER, os.getpid()), wake).run()
