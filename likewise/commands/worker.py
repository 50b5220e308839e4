import os

import click
from celery.exceptions import WorkerTerminate

from annotation.jobs import presence
from annotation.jobs.kinds import QUEUES
from likewise.celery import app
from likewise.serving import lifetime, options

# Raters come first, then scores. No lower, or a starved worker would sit on SQLite's write lock.
NICENESS = {"scoring": 5, "slow": 10}


@click.command()
@click.option("--queue", type=click.Choice(QUEUES), required=True, help="The work that it takes.")
@options.name
@options.check
@options.supervised
def command(queue: str, name: str | None, check: bool) -> None:
    """Run one Celery worker, which does one job at a time. Start as many as you like.

    When stopped, it hands its job back for another worker to do.
    """
    if check:
        options.require_alive(queue)
        return
    if hasattr(os, "nice"):
        os.nice(NICENESS[queue])
    lifetime.exit_on_signal(WorkerTerminate)
    worker = app.WorkController(
        hostname=name or presence.name_for(queue, os.getpid()),
        queues=[queue],
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    raise SystemExit(worker.exitcode)
