from functools import partial

import click

from annotation import site, studies
from annotation.labelling.planning import job_link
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
    job = study.labelling_jobs.first()
    links = {"Label attributes": job_link(job)} if job else {}
    links["Rank as a participant"] = studies.join_link(study)

    def announce() -> None:
        opening.announce(address)
        for purpose, link in links.items():
            click.echo(f"{purpose}: {site.absolute_url(link.path)}")

    embedded.run(address, announce)
