import click
from django.db import connections

from likewise.serving import opening, options, web


@click.command()
@options.host
@options.port
@options.processes
def command(host: str, port: int, processes: int) -> None:
    """Run only the web server. Results also need a scheduler and a worker for each queue."""
    address = opening.take_address(host, port)
    opening.announce(address)
    connections.close_all()
    web.run(str(address.ip), address.port, processes)
