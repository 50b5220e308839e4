"""Resetting a password by e-mail, where the installation has a mail server."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone

from annotation.site import absolute_url
from annotation.staff import accounts, links

log = logging.getLogger(__name__)
# So that the form cannot be used to flood somebody's inbox.
PAUSE = timedelta(minutes=5)


def available() -> bool:
    return bool(settings.SENDS_EMAIL)


def send_reset(name: str) -> None:
    """Says nothing of whether the account exists. The link's host never comes from the request."""
    user = accounts.lookup(name)
    if not (available() and user and user.is_active and user.email):
        return
    resets = links.usable().filter(user=user, purpose=links.Purpose.RESET)
    if resets.filter(created_at__gt=timezone.now() - PAUSE).exists():
        return
    address = absolute_url(links.issue(links.Purpose.RESET, user))
    body = (
        f"Choose a new password for Likewise here:\n\n{address}\n\n"
        "The link works once, for a few hours. If you did not ask for it, ignore this message.\n"
    )
    try:
        send_mail("Your Likewise password", body, None, [user.email])
    except OSError as error:
        log.error("The mail server did not take a password reset: %s", error)
