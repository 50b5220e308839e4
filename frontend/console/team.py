"""A study's team, and all of the installation's accounts."""

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.errors import Refusal
from annotation.models import Study
from annotation.staff import accounts, links, roles, teams
from annotation.staff.models import Role
from frontend.console.access import StaffRequest, StudyRequest, staff_page, study_page
from frontend.console.forms import paginated, posted
from frontend.staff.addresses import only_local, public_url


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="Whom it is for", max_length=200, required=False, help_text="A note for you."
    )


class TeamInvitationForm(InvitationForm):
    role = forms.ChoiceField(choices=Role.choices)


def _invitations(request: StaffRequest, study: Study | None) -> dict[str, object]:
    """Make or withdraw an invitation if asked to, and list those that wait."""
    form_class = TeamInvitationForm if study else InvitationForm
    form, address = form_class(posted(request, "invite")), ""
    if form.is_valid():
        given = form.cleaned_data
        address = public_url(request, teams.invite(study, given.get("role", ""), given["note"], request.user))
        form = form_class()
    for invitation in teams.invitations(study):
        if str(invitation.pk) == request.POST.get("withdraw"):
            teams.withdraw(invitation, request.user)
    waiting = teams.invitations(study)
    return {"form": form, "invitation": address, "invitations": waiting, "only_local": only_local(request)}


@study_page(get=Role.OWNER, post=Role.OWNER)
def team(request: StudyRequest, study: Study) -> HttpResponse:
    context = {"members": teams.members(study), "roles": Role.choices, **_invitations(request, study)}
    return render(request, "console/team.html", context)


@study_page(post=Role.OWNER)
def member(request: StudyRequest, study: Study, pk: int) -> HttpResponse:
    membership = get_object_or_404(teams.members(study), pk=pk)
    if request.POST.get("do") == "remove":
        teams.remove(membership, request.user)
    elif request.POST.get("role") in Role.values:
        teams.set_role(membership, Role(request.POST["role"]), request.user)
    else:
        raise Refusal("Choose a role.")
    messages.success(request, "The team is changed.")
    still_owner = roles.role_of(request.user, study) == Role.OWNER
    return redirect("console:team", study.slug) if still_owner else redirect("console:studies")


@staff_page(roles.authorize_administrator)
def people(request: StaffRequest) -> HttpResponse:
    page = paginated(request, User.objects.annotate(studies=Count("memberships")).order_by("username"))
    context = {
        "page": page,
        "people": [(person, accounts.standing_of(person)) for person in page],
        **_invitations(request, None),
    }
    return render(request, "console/people.html", context)


@staff_page(roles.authorize_administrator)
def person(request: StaffRequest, pk: int) -> HttpResponse:
    user, reset = get_object_or_404(User, pk=pk), ""
    if request.POST.get("do") == "reset":
        reset = public_url(request, accounts.issue_access(links.Purpose.RESET, user, request.user))
    elif request.POST.get("standing") in accounts.Standing.values:
        accounts.set_standing(user, accounts.Standing(request.POST["standing"]), request.user)
        messages.success(request, f"The account of {user.username} is changed.")
        return redirect("console:people")
    context = {
        "person": user,
        "standing": accounts.standing_of(user),
        "standings": accounts.Standing.choices,
        "reset": reset,
        "memberships": user.memberships.select_related("study"),
    }
    return render(request, "console/person.html", context)
