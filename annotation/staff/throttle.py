"""Slowing down password guessing.

Tries are counted per account, never per address alone: a whole lab may sit behind one address.
"""

import math
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.errors import Refusal
from annotation.staff.models import SignInAttempt

WINDOW = timedelta(minutes=15)
TRIES_PER_ADDRESS = 5
# Higher, so that a stranger at one address cannot lock the account's holder out.
TRIES_IN_ALL = 50


class Throttled(Refusal):
    """Too many tries for now."""


def count_try(account: str, address: str) -> None:
    """Note a try before it is checked, so that many at once gain nothing, or refuse it."""
    now = timezone.now()
    with transaction.atomic():
        SignInAttempt.objects.filter(at__lte=now - WINDOW).delete()
        attempt = SignInAttempt.objects.create(account=_hashed(account), address=_hashed(address), at=now)
    everywhere = SignInAttempt.objects.filter(account=attempt.account).order_by("at")
    here = everywhere.filter(address=attempt.address)
    for tries, limit in ((here, TRIES_PER_ADDRESS), (everywhere, TRIES_IN_ALL)):
        times = list(tries.values_list("at", flat=True)[: limit + 1])
        if len(times) > limit:
            attempt.delete()
            minutes = math.ceil((times[0] + WINDOW - now) / timedelta(minutes=1))
            raise Throttled(f"Too many tries for this account. Try again in {minutes} min.")


def forgive(account: str) -> None:
    SignInAttempt.objects.filter(account=_hashed(account)).delete()


def _hashed(text: str) -> str:
    return salted_hmac("sign-in", text.lower(), algorithm="sha256").hexdigest()
