"""Everything in one command: the web server, the scheduler and a worker for each queue, supervised."""

import time
from collections.abc import Callable

from django.db import connections

from annotation.errors import Refusal
from annotation.jobs import presence
from annotation.jobs.kinds import QUEUES
from likewise.serving import lifetime
from likewise.serving.address import Address
from likewise.serving.supervisor import Child, stop_all


def run(address: Address, on_ready: Callable[[], object], processes: int = 1) -> None:
    """Serve until interrupted. `on_ready` is called once pages can be opened."""
    lifetime.exit_on_signal()
    children: list[Child] = []
    try:
        web = Child(
            "web server", ["likewise.serving.web", str(address.ip), str(address.port), str(processes)]
        )
        children.append(web)
        while not address.is_ready():
            if web.process.poll() is not None:
                raise Refusal("The web server could not start; the reason is above.")
            time.sleep(0.05)
        # Only now, so that the web server has had the processor to itself.
        for role, command in (
            *((queue, ["worker", "--queue", queue]) for queue in QUEUES),
            (presence.SCHEDULER, ["scheduler"]),
        ):
            name = presence.name_for(role, f"port-{address.port}")
            children.append(Child(f"process {name}", ["likewise", *command, "--supervised", "--name", name]))
        on_ready()
        connections.close_all()
        while True:
            time.sleep(0.2)
            for child in children:
                child.revive()
    finally:
        stop_all(children)
