"""The forms about one's own account."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password


def _password(label: str, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, **options)


class NameForm(forms.Form):
    # Not an EmailField: accounts made by `manage.py createsuperuser` have plain names.
    email = forms.CharField(
        label="E-mail address",
        max_length=150,
        widget=forms.TextInput({"autocomplete": "username", "inputmode": "email", "autocapitalize": "none"}),
    )


class SignInForm(NameForm):
    password = _password("Password", "current-password")


class NewPasswordForm(forms.Form):
    password = _password(
        "New password", "new-password", validators=[validate_password], help_text="Ten characters or more."
    )


class RegistrationForm(NewPasswordForm):
    field_order = ["name", "email"]

    name = forms.CharField(label="Your name", max_length=150, required=False)
    email = forms.EmailField(
        label="E-mail address",
        max_length=150,
        help_text="You will sign in with it.",
        widget=forms.EmailInput({"autocomplete": "username"}),
    )


class ChangePasswordForm(NewPasswordForm):
    field_order = ["current"]

    current = _password("Current password", "current-password")


class TokenForm(forms.Form):
    name = forms.CharField(label="What the token is for", max_length=100)
