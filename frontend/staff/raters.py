"""Judging raters: their measures, exclusion and erasure."""

from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Abs

from annotation import erasing, excluding
from annotation.attention import FAILURES_TO_FLAG
from annotation.models import Rater, Study
from annotation.staff import audit
from annotation.staff.models import Role
from scoring.models import RaterQuality

FLAGGED = Q(
    *(Q(**{f"quality__{flag}": True}) for flag in RaterQuality.FLAGS),
    Q(checks_failed__gte=FAILURES_TO_FLAG),
    _connector=Q.OR,
)
VIEWS = {"all": Q(), "flagged": FLAGGED & Q(excluded=False), "excluded": Q(excluded=True)}

# Each measure has the raters who most deserve a look first.
ORDERS = {
    "newest": F("activity").desc(),
    "batches": F("batches_done").desc(),
    "seconds": F("quality__seconds").asc(nulls_last=True),
    "agreement": F("quality__agreement").asc(nulls_last=True),
    "position": Abs("quality__position").desc(nulls_last=True),
}


def listing(
    study: Study, role: Role, view: str = "all", search: str = "", order: str = "newest"
) -> QuerySet[Rater]:
    """By default newest first, annotators last. Only owners can find a rater by their recruitment id."""
    raters = study.raters.filter(VIEWS.get(view, Q())).select_related("group", "quality", "link")
    if search:
        outside = Q(outside_id__iexact=search) if role == Role.OWNER else Q()
        raters = raters.filter(Q(pseudonym__icontains=search) | outside)
    return raters.order_by(ORDERS.get(order, ORDERS["newest"]), "-id")


def flags(rater: Rater) -> list[str]:
    found = rater.quality.flags if hasattr(rater, "quality") else []
    if rater.checks_failed >= FAILURES_TO_FLAG:
        found.append(f"Failed {rater.checks_failed} attention checks")
    return found


def set_excluded(rater: Rater, by: User, excluded: bool, reason: str = "") -> None:
    """The reason stays out of the log, which outlasts the rater's erasure."""
    action = "Excluded a rater" if excluded else "Included a rater again"
    with audit.recording(rater.study, by, action, rater.pseudonym):
        excluding.set_excluded(rater, excluded, reason)


def erase(rater: Rater, by: User) -> None:
    with audit.recording(rater.study, by, "Erased a rater", rater.pseudonym):
        erasing.erase_rater(rater)
