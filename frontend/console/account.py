"""One's own account: the password and API tokens."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotation.staff import accounts, api_tokens
from frontend.console.access import StaffRequest, staff_page
from frontend.console.account_forms import ChangePasswordForm, TokenForm
from frontend.console.entrance import client_address
from frontend.console.forms import posted, refusals_in


@staff_page()
@sensitive_post_parameters()
def account(request: StaffRequest) -> HttpResponse:
    user, secret = request.user, None
    password_form = ChangePasswordForm(posted(request, "password"))
    if password_form.is_valid():
        with refusals_in(password_form):
            given = password_form.cleaned_data
            accounts.check_password(user.username, given["current"], client_address(request))
            accounts.set_password(user, given["password"])
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is changed, and your other sessions have ended.")
            return redirect("console:account")
    token_form = TokenForm(posted(request, "token"))
    if token_form.is_valid():
        _, secret = api_tokens.issue(user, token_form.cleaned_data["name"])
        token_form = TokenForm()
    context = {
        "password_form": password_form,
        "token_form": token_form,
        "secret": secret,
        "tokens": user.api_tokens.order_by("id"),
    }
    return render(request, "console/account.html", context)


@staff_page()
@require_POST
def revoke_token(request: StaffRequest, pk: int) -> HttpResponse:
    api_tokens.revoke(get_object_or_404(request.user.api_tokens, pk=pk))
    messages.success(request, "The token no longer works.")
    return redirect("console:account")
