"""The key from pseudonyms to recruitment ids. It is for a study's owners, and no part of any export."""

from typing import TextIO

from django.db.models import Q

from annotation.models import Link, Study
from exports.spreadsheet import write_csv

_FIELDS = {
    "rater": "pseudonym",
    "recruitment_id": "outside_id",
    "session_id": "outside_session",
    "source": "source",
    "activity": "activity",
    "recruited_by": "link__kind",
    "link": "link__name",
    "group": "group__name",
    "batches": "batches_done",
    "checks_failed": "checks_failed",
    "excluded": "excluded",
    "joined_at": "joined_at",
    "finished_at": "finished_at",
}


def write_recruits(stream: TextIO, study: Study) -> None:
    """Raters from a platform or an imported file, and those whose invitation may name them."""
    known = study.raters.filter(~Q(outside_id="") | Q(link__kind=Link.Kind.INVITATION))
    write_csv(stream, list(_FIELDS), known.order_by("id").values_list(*_FIELDS.values()).iterator())
