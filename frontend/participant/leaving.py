"""Finishing and withdrawing. Both leave the browser ready for somebody else."""

from datetime import timedelta

from django.core import signing
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation import endings, erasing, joining
from annotation.errors import Missing
from annotation.models import Rater
from frontend.participant.visits import LEAVING_COOKIE, Visit, forget, participant_page, set_cookie

_HANDOVER = timedelta(minutes=1)
_RECEIPT_LIFE = timedelta(days=1)
_RECEIPT_SALT = "participant receipt"


@require_POST
@participant_page
def finish(visit: Visit) -> HttpResponse:
    if visit.joined is None:
        return redirect(visit.link.path)
    joining.finish(visit.joined.rater)
    path = reverse("participant:thanks", args=[visit.link.code])
    response = redirect(f"{path}?receipt={signing.dumps(visit.joined.rater.pk, salt=_RECEIPT_SALT)}")
    set_cookie(response, LEAVING_COOKIE, visit.joined.token, path, _HANDOVER)
    return forget(response, visit)


@participant_page
def thanks(visit: Visit) -> HttpResponse:
    """Shows the private link once. A reload, or somebody pressing Back, gets the debrief and the code."""
    rater = _receipted(visit)
    if rater is None or visit.joined is None or visit.joined.rater != rater or not rater.finished_at:
        visit = Visit(visit.request, visit.link)
    response = visit.show("thanks", ending=endings.after_work(rater) if rater else None)
    response.delete_cookie(LEAVING_COOKIE, visit.request.path, samesite="Lax")
    return response


def _receipted(visit: Visit) -> Rater | None:
    try:
        rater_id = signing.loads(
            visit.request.GET.get("receipt", ""), salt=_RECEIPT_SALT, max_age=_RECEIPT_LIFE
        )
    except signing.BadSignature:
        return None
    return visit.link.raters.filter(pk=rater_id).first()


@require_POST
@participant_page
def withdraw(visit: Visit) -> HttpResponse:
    if visit.joined is None:
        raise Missing(
            _("These answers were erased earlier, or you have since got a new private link. If so, use that.")
        )
    erasing.erase_rater(visit.joined.rater)
    return forget(visit.show("withdrawn"), visit)
