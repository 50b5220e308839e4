"""Taking an address for the site, and telling the operator how to get in."""

import os

import click
from django.conf import settings

from annotation import site
from annotation.staff.links import how_to_sign_in
from likewise.serving.address import Address, find_free


def take_address(host: str, port: int) -> Address:
    """From here on links name this address, and web processes started from this one answer to it."""
    address = find_free(host, port)
    site.remember_address(address.url)
    allowed = os.environ.get("LIKEWISE_ALLOWED_HOSTS")
    # A machine on a lab's network goes by names that it cannot know itself.
    any_name = address.ip.is_unspecified and not allowed and not settings.SITE_URL
    os.environ["LIKEWISE_ALLOWED_HOSTS"] = ",".join(
        filter(None, (allowed, "*" if any_name else address.name))
    )
    return address


def announce(address: Address) -> None:
    click.echo(f"Likewise is listening at {address.url}/ with its data in {settings.DATA_DIR}")
    click.echo(how_to_sign_in())
