"""The record of who changed, excluded or exported what."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.text import Truncator

from annotation.locking import locked
from annotation.models import Study
from annotation.staff.models import AuditEntry

COMMAND_LINE = "command line"


def record(study: Study | None, user: User | None, action: str, detail: str = "") -> None:
    """Note an action, such as "Excluded a rater". Without a user it was done in a terminal.

    Entries stay when a rater is erased, so `detail` names raters by pseudonym only.
    """
    actor = user.username if user else COMMAND_LINE
    AuditEntry.objects.create(study=study, actor=actor, action=action, detail=detail)


@contextmanager
def recording(study: Study, user: User, action: str, detail: str = "") -> Iterator[None]:
    """Around a change: it and its entry are stored together or not at all."""
    with locked(study):
        yield
        record(study, user, action, detail)


def entries(study: Study | None) -> QuerySet[AuditEntry]:
    """Newest first. Without a study: what concerns accounts, and the erasure of studies."""
    return AuditEntry.objects.filter(study=study).order_by("-id")


def describe(fields: Mapping[str, object]) -> str:
    """New values as an entry's detail, long texts cut short."""
    shown = ("none" if value in (None, "") else getattr(value, "name", value) for value in fields.values())
    return "; ".join(
        f"{name}: {Truncator(str(value)).chars(120)}" for name, value in zip(fields, shown, strict=True)
    )
