"""`likewise account`: ways into the console for whoever has the terminal."""

import click
from django.contrib.auth.models import User

from annotation.errors import Refusal
from annotation.site import absolute_url
from annotation.staff import accounts, links


@click.command()
@click.argument("email", required=False)
@click.option("--reset", is_flag=True, help="Make the link ask for a new password.")
def command(email: str | None, reset: bool) -> None:
    """Print a one-time link that signs in as EMAIL, by default the administrator.

    While there is no administrator, the link makes one.
    """
    if email is None and not links.administrator_exists():
        click.echo("This link makes the first administrator:", err=True)
        click.echo(absolute_url(links.issue(links.Purpose.FIRST_ADMINISTRATOR)))
        return
    user = accounts.named(email) if email else _only_administrator()
    purpose = links.Purpose.RESET if reset else links.Purpose.SIGN_IN
    minutes = links.LIFETIMES[purpose].total_seconds() // 60
    click.echo(f"A {purpose} link for {user.username}. It works once, within {minutes:.0f} min:", err=True)
    click.echo(absolute_url(accounts.issue_access(purpose, user, by=None)))


def _only_administrator() -> User:
    administrators = list(User.objects.filter(is_superuser=True, is_active=True).order_by("id"))
    if len(administrators) > 1:
        raise Refusal("Name one of the administrators:", (user.username for user in administrators))
    return administrators[0]
