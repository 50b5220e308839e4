"""The record of who changed, excluded or exported what."""

from django.contrib.auth.models import User

from annotation.models import Study
from annotation.staff.models import AuditEntry

COMMAND_LINE = "command line"


def record(study: Study | None, user: User | None, action: str, detail: str = "") -> None:
    """Note an action, such as "Excluded a rater". Without a user it was done in a terminal.

    Entries stay when a rater is erased, so `detail` names raters by pseudonym only.
    """
    actor = user.username if user else COMMAND_LINE
    AuditEntry.objects.create(study=study, actor=actor, action=action, detail=detail)
