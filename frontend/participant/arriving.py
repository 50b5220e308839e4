"""From a link to the work: consent, or coming back."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation import joining, wording
from annotation.errors import Conflict
from annotation.models.studies import Status
from frontend.participant.forms import JoinForm
from frontend.participant.visits import Visit, forget, participant_page, remember


@participant_page
def join(visit: Visit) -> HttpResponse:
    request = visit.request
    if request.path != visit.link.path:
        # A code typed in capitals: the cookie belongs to the link's own path.
        return redirect(f"{visit.link.path}?{request.GET.urlencode()}".removesuffix("?"))
    if request.method != "POST":
        if visit.joined:
            return visit.show("returning")
        _check_open(visit)
        return consent_page(visit, JoinForm(visit.link))
    if "new" in request.POST:
        return forget(redirect(request.get_full_path()), visit)
    link = joining.find_link(visit.link.code)
    form = JoinForm(link, request.POST)
    if "decline" in request.POST:
        return visit.show("declined")
    if form.in_no_group and link.activity == link.Activity.RANK:
        return visit.show("declined", screened_out=True)
    if not form.is_valid():
        return consent_page(visit, form)
    group = None if form.in_no_group else form.cleaned_data.get("group")
    joined = joining.join(link, consent=True, adult=True, group=group)
    return remember(redirect("participant:instructions", link.code), link, joined.token)


def _check_open(visit: Visit) -> None:
    if visit.study.status == Status.CLOSED:
        raise Conflict(_("This study has ended."))
    if visit.study.status != Status.OPEN:
        raise Conflict(_("This study is not open at the moment."))


def consent_page(visit: Visit, form: JoinForm) -> HttpResponse:
    return visit.show("join", form=form, consent=wording.consent_text(visit.study))


@participant_page
def private(visit: Visit) -> HttpResponse:
    """The rater's own page, on any device. Opening it changes nothing, as mail scanners open links too."""
    assert visit.joined
    if visit.request.method == "POST":
        return remember(redirect("participant:work", visit.link.code), visit.link, visit.joined.token)
    return visit.show("private")
