"""Finishing and withdrawing. Both leave the browser ready for somebody else."""

from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation import erasing, joining
from frontend.participant.visits import LEAVING_COOKIE, Visit, forget, participant_page, set_cookie

_HANDOVER = timedelta(minutes=1)


@require_POST
@participant_page
def finish(visit: Visit) -> HttpResponse:
    if visit.joined is None:
        return redirect(visit.link.path)
    joining.finish(visit.joined.rater)
    path = reverse("participant:thanks", args=[visit.link.code])
    response = redirect(path)
    set_cookie(response, LEAVING_COOKIE, visit.joined.token, path, _HANDOVER)
    return forget(response, visit)


@participant_page
def thanks(visit: Visit) -> HttpResponse:
    """Shows the private link once. Whoever comes next and presses Back gets only the debrief."""
    if visit.joined and not visit.joined.rater.finished_at:
        return redirect(visit.link.path)
    response = visit.show("thanks")
    response.delete_cookie(LEAVING_COOKIE, visit.request.path, samesite="Lax")
    return response


@require_POST
@participant_page
def withdraw(visit: Visit) -> HttpResponse:
    if visit.joined:
        erasing.erase_rater(visit.joined.rater)
    return forget(visit.show("withdrawn"), visit)
