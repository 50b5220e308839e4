"""The Celery app. Its one task is a wake-up: what to do, and who does it, is settled in the database."""

from contextlib import ExitStack
from typing import Any

from celery import Celery, bootsteps, signals
from django.conf import settings
from django.db import close_old_connections
from kombu.exceptions import OperationalError

from likewise import startup

# So that `celery -A likewise worker` works as well as `likewise worker`.
startup.load_django()

from annotation.jobs import presence, running  # noqa: E402
from annotation.jobs.kinds import QUEUES  # noqa: E402

# No Django fixup: it would load every URL and view into each worker.
app = Celery("likewise", fixups=[])
app.conf.update(
    task_queues={name: {"exchange": name, "routing_key": name} for name in QUEUES},
    task_default_queue="slow",
    task_ignore_result=True,
    # Forking after OpenMP has run hangs, so a worker is one process; start more workers for more.
    worker_pool="solo",
    worker_concurrency=1,
    worker_prefetch_multiplier=1,
    # Acknowledged on receipt, so Redis never redelivers a long job. Leases see to a killed worker.
    task_acks_late=False,
    # The scheduler repeats a wake-up for as long as it is needed.
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_cancel_long_running_tasks_on_connection_loss=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    # Without these, a frozen Redis blocks its clients for ever.
    app.conf.broker_transport_options = {
        "socket_timeout": 3,
        "socket_connect_timeout": 3,
        "socket_keepalive": True,
    }
else:
    app.conf.broker_url = "spool://localhost"
    app.conf.broker_transport = "likewise.serving.spool:Transport"
    app.conf.broker_transport_options = {"folder": str(settings.DATA_DIR / "broker")}


@signals.worker_init.connect  # type: ignore[untyped-decorator]
def use_the_blocking_loop(sender: Any, **details: object) -> None:
    """If Redis goes away during a task, Celery's event loop reconnects but never asks for work again."""
    sender.use_eventloop = False


@app.task(name="likewise.work")  # type: ignore[untyped-decorator]
def work(queue: str) -> None:
    close_old_connections()
    running.run_due(queue, Presence.worker_name)


def wake(queue: str) -> None:
    """Ask one worker to look at `queue`. Raises `ConnectionError` at once if the broker is away."""
    with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
        try:
            work.apply_async((queue,), queue=queue, connection=connection)
        except (
            OperationalError,
            OSError,
            *connection.connection_errors,
            *connection.channel_errors,
        ) as error:
            raise ConnectionError(str(error)) from error


class Presence(bootsteps.StartStopStep):  # type: ignore[misc]
    """Keeps a worker's heartbeat in the database, which is how the scheduler knows to wake it."""

    # A task's own `request.hostname` is only the machine's name.
    worker_name = ""

    def __init__(self, worker: Any, **options: object) -> None:
        Presence.worker_name = worker.hostname
        self.stack = ExitStack()

    def start(self, worker: Any) -> None:
        queues = list(app.amqp.queues.consume_from)
        for queue in queues:
            running.warm_up(queue)
        self.stack.enter_context(presence.present(worker.hostname, queues))

    def stop(self, worker: Any) -> None:
        self.stack.close()

    terminate = stop


app.steps["worker"].add(Presence)
