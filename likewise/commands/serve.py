from functools import partial

import click

from likewise.serving import embedded, opening, options


@click.command()
@options.host
@options.port
@options.processes
def command(host: str, port: int, processes: int) -> None:
    """Run the web server, the reconciler and the workers, until Ctrl-C.

    Uses PostgreSQL if DATABASE_URL is set, and Redis if REDIS_URL is; otherwise needs no other server.
    """
    address = opening.take_address(host, port)
    embedded.run(address, partial(opening.announce, address), processes)
