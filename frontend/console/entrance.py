"""Ways in and out: signing in, one-time links and forgotten passwords."""

from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotation.staff import accounts, links, mail, teams
from annotation.staff.models import OneTimeLink
from frontend.console.access import open_page
from frontend.console.account_forms import NameForm, NewPasswordForm, RegistrationForm, SignInForm
from frontend.console.forms import posted, refusals_in


def client_address(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))


@open_page
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(posted(request))
    if form.is_valid():
        with refusals_in(form):
            email, password = form.cleaned_data["email"], form.cleaned_data["password"]
            login(request, accounts.check_password(email, password, client_address(request)))
            wanted = request.GET.get("next", "")
            ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
            return redirect(wanted if ours else "console:studies")
    return render(request, "console/sign_in.html", {"form": form, "set_up": links.administrator_exists()})


@open_page
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("console:sign-in")


@open_page
def forgotten(request: HttpRequest) -> HttpResponse:
    form = NameForm(posted(request))
    if form.is_valid() and mail.available():
        mail.send_reset(form.cleaned_data["email"])
        messages.success(request, "If that address has an account, a link is on its way to it.")
        return redirect("console:sign-in")
    return render(request, "console/forgotten.html", {"form": form, "by_mail": mail.available()})


@open_page
@sensitive_post_parameters()
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses the link up, since chat and mail programs fetch the links that they are shown."""
    link = links.find(secret)
    inviting = link.purpose == links.Purpose.INVITATION
    form: NewPasswordForm | None = None
    if link.purpose == links.Purpose.RESET:
        form = NewPasswordForm(posted(request))
    elif link.purpose != links.Purpose.SIGN_IN and not (inviting and request.user.is_authenticated):
        form = RegistrationForm(posted(request))

    if form is None and request.method == "POST":
        return _enter(request, link, {})
    if form and form.is_valid():
        with refusals_in(form):
            return _enter(request, link, form.cleaned_data)
    return render(request, "console/welcome.html", {"form": form, "link": link})


def _enter(request: HttpRequest, link: OneTimeLink, details: dict[str, str]) -> HttpResponse:
    with transaction.atomic():
        links.spend(link)
        user: User
        if "email" in details:
            user = accounts.register(link, **details)
        elif link.purpose == links.Purpose.INVITATION:
            assert request.user.is_authenticated
            user = request.user
        else:
            assert link.user
            user = link.user
        if link.purpose == links.Purpose.RESET:
            accounts.reset_password(user, details["password"])
        teams.admit(link, user)
    login(request, user)
    return redirect("console:study", link.study.slug) if link.study else redirect("console:studies")
