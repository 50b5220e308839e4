"""Tokens with which scripts act as a member of staff, with that person's roles."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotation.staff import audit
from annotation.staff.models import ApiToken
from annotation.tokens import digest, new_token

# Lets people and secret scanners tell these from raters' tokens.
PREFIX = "likewise_"
# A script's reads should not each cost a write.
USE_PRECISION = timedelta(minutes=5)


def issue(user: User, name: str) -> tuple[ApiToken, str]:
    """The new token and its secret, which cannot be shown again."""
    secret = PREFIX + new_token()
    token = ApiToken.objects.create(user=user, name=name, digest=digest(secret))
    audit.record(None, user, "Issued an API token", name)
    return token, secret


def revoke(token: ApiToken) -> None:
    audit.record(None, token.user, "Revoked an API token", token.name)
    token.delete()


def holder(secret: str) -> User | None:
    token = ApiToken.objects.select_related("user").filter(digest=digest(secret)).first()
    if token is None or not token.user.is_active:
        return None
    now = timezone.now()
    if token.used_at is None or now - token.used_at > USE_PRECISION:
        ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token.user
