from functools import partial

import click

from annotation import site, studies
from likewise.demo.building import build_demo
from likewise.serving import embedded, opening, options


@click.command()
@options.host
@options.port
def command(host: str, port: int) -> None:
    """Serve a study of drawn people that simulated raters have begun to rank, until Ctrl-C.

    The study is built on the first run and kept, with your answers, for the next.
    """
    address = opening.take_address(host, port)
    study = build_demo(partial(click.echo, err=True))
    link = site.absolute_url(studies.join_link(study).path)

    def announce() -> None:
        opening.announce()
        click.echo(f"Rank as a participant: {link}")

    embedded.run(address, announce)
