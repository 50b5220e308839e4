"""Options that the long-running commands share."""

import click

from annotation.jobs import presence
from likewise.serving import lifetime

host = click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other computers connect."
)
port = click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks a free port."
)
processes = click.option(
    "--processes", type=click.IntRange(1), default=1, show_default=True, help="Web server processes."
)
name = click.option("--name", help="Unique among running processes.  [default: ROLE@HOST:PID]")
check = click.option("--check", is_flag=True, help="Start nothing; fail unless one is alive on this host.")
supervised = click.option(
    "--supervised",
    is_flag=True,
    hidden=True,
    expose_value=False,
    callback=lambda context, parameter, given: lifetime.follow_supervisor() if given else None,
)


def require_alive(role: str) -> None:
    if not presence.runs_on_this_host(role):
        raise click.ClickException(f"No {role} process on this host has been heard from lately.")
