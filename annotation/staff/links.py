"""One-time links: to make the first administrator, join a team, sign in or reset a password."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotation.errors import Missing
from annotation.models import Study
from annotation.site import absolute_url
from annotation.staff.models import OneTimeLink
from annotation.tokens import digest, new_token

Purpose = OneTimeLink.Purpose
LIFETIMES = {
    Purpose.FIRST_ADMINISTRATOR: timedelta(days=1),
    Purpose.INVITATION: timedelta(days=7),
    Purpose.RESET: timedelta(hours=4),
    Purpose.SIGN_IN: timedelta(minutes=15),
}
SPENT = "This link has been used, has expired or was withdrawn. Ask for a new one."


def issue(
    purpose: Purpose, user: User | None = None, study: Study | None = None, role: str = "", note: str = ""
) -> str:
    """The path of a new link. It cannot be shown again."""
    now, secret = timezone.now(), new_token()
    OneTimeLink.objects.filter(expires_at__lte=now).delete()
    OneTimeLink.objects.create(
        digest=digest(secret),
        purpose=purpose,
        user=user,
        study=study,
        role=role,
        note=note,
        expires_at=now + LIFETIMES[purpose],
    )
    return f"/console/welcome/{secret}/"


def usable() -> QuerySet[OneTimeLink]:
    return OneTimeLink.objects.filter(expires_at__gt=timezone.now()).exclude(user__is_active=False)


def find(secret: str) -> OneTimeLink:
    link = usable().select_related("user", "study").filter(digest=digest(secret)).first()
    if link is None or (link.purpose == Purpose.FIRST_ADMINISTRATOR and administrator_exists()):
        raise Missing(SPENT)
    return link


def spend(link: OneTimeLink) -> None:
    """Use a link up, inside the transaction that acts on it. Of two people at once, one is refused."""
    rows = OneTimeLink.objects.filter(pk=link.pk)
    if link.purpose == Purpose.FIRST_ADMINISTRATOR:
        # Each start of the server prints one, and only one of them may ever work.
        rows = OneTimeLink.objects.filter(purpose=link.purpose)
    if not rows.delete()[0]:
        raise Missing(SPENT)


def administrator_exists() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def how_to_sign_in() -> str:
    """The line that a starting server prints."""
    if administrator_exists():
        return f"Staff sign in at {absolute_url('/console/')}"
    address = absolute_url(issue(Purpose.FIRST_ADMINISTRATOR))
    return f"Make the first administrator with this one-time link: {address}"
