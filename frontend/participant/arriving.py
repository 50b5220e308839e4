"""From a link to the work: consent, or coming back."""

from contextlib import suppress

from django.http import HttpResponse
from django.shortcuts import redirect

from annotation import endings, joining, wording
from annotation.arrivals import Arrival, read_arrival
from annotation.errors import Conflict, Refusal
from annotation.models import Link
from frontend.participant.forms import JoinForm
from frontend.participant.visits import Visit, forget, participant_page, remember


@participant_page
def join(visit: Visit) -> HttpResponse:
    request = visit.request
    if request.path != visit.link.path:
        # A code typed in capitals: the cookie belongs to the link's own path.
        return redirect(f"{visit.link.path}?{request.GET.urlencode()}".removesuffix("?"))
    if "new" in request.POST:
        return forget(redirect(request.get_full_path()), visit)
    # On an open link, a consent form that comes from a browser in use is from the next person.
    if _is_returning(visit) and not (request.method == "POST" and visit.link.kind == Link.Kind.OPEN):
        return visit.show("returning")
    newcomer = Visit(request, joining.find_link(visit.link.code))
    arrival = read_arrival(newcomer.link, request.GET)
    if "rejoin" in request.POST and (joined := joining.rejoin(newcomer.link, arrival)):
        return remember(redirect("participant:work", visit.link.code), visit.link, joined.token)
    try:
        joining.check_door(newcomer.link, arrival)
        return (
            _consent(newcomer)
            if request.method == "POST"
            else consent_page(newcomer, JoinForm(newcomer.link))
        )
    except Conflict as refusal:
        return _turn_away(newcomer, arrival, refusal)


def _is_returning(visit: Visit) -> bool:
    """Whether the browser holds a rater, and no recruiter says that this is somebody else."""
    if visit.joined is None:
        return False
    with suppress(Refusal):
        return read_arrival(visit.link, visit.request.GET).outside_id == visit.joined.rater.outside_id
    return True


def consent_page(visit: Visit, form: JoinForm) -> HttpResponse:
    return visit.show("join", form=form, consent=wording.consent_text(visit.study))


def _consent(visit: Visit) -> HttpResponse:
    link, request = visit.link, visit.request
    form = JoinForm(link, request.POST)
    if "decline" in request.POST:
        return visit.show("declined")
    if form.in_no_group:
        return visit.show("declined", screened_out=True, ending=endings.screened_out(link))
    if not form.is_valid():
        return consent_page(visit, form)
    group = form.cleaned_data.get("group")
    joined = joining.join(
        link, consent=True, adult=True, group=group, answers=form.answers, query=request.GET
    )
    return remember(redirect("participant:instructions", link.code), link, joined.token)


def _turn_away(visit: Visit, arrival: Arrival, refusal: Conflict) -> HttpResponse:
    known = visit.study.raters.filter(activity=visit.link.activity, outside_id=arrival.outside_id)
    if arrival.session and "rejoin" not in visit.request.POST and known.exists():
        return visit.show("rejoining")
    ending = endings.no_work(visit.link, arrival.outside_id) if isinstance(refusal, joining.NoWork) else None
    return visit.show("stopped", 409, reason=refusal.message, ending=ending)


@participant_page
def private(visit: Visit) -> HttpResponse:
    """The rater's own page, on any device. Opening it changes nothing, as mail scanners open links too."""
    assert visit.joined
    if visit.request.method == "POST":
        return remember(redirect("participant:work", visit.link.code), visit.link, visit.joined.token)
    rater = visit.joined.rater
    return visit.show("private", ending=endings.after_work(rater) if rater.finished_at else None)
