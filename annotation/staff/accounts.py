"""Staff accounts. The e-mail address is the user name."""

from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.db import models, transaction

from annotation.errors import Conflict, Missing, Refusal
from annotation.staff import audit, links, throttle
from annotation.staff.models import ApiToken, OneTimeLink


class Standing(models.TextChoices):
    """What an account may do apart from its roles in studies."""

    MEMBER = "member", "Works on studies that they are invited to"
    CREATOR = "creator", "May also create studies"
    ADMINISTRATOR = "administrator", "Administrator: owns every study, manages accounts"
    DISABLED = "disabled", "Disabled"


def standing_of(user: User) -> Standing:
    if not user.is_active:
        return Standing.DISABLED
    if user.is_superuser:
        return Standing.ADMINISTRATOR
    return Standing.CREATOR if user.is_staff else Standing.MEMBER


def set_standing(user: User, standing: Standing, by: User) -> None:
    # Whoever does this stays an administrator, so there is always one.
    if user == by:
        raise Refusal("You cannot change your own account's standing. Ask another administrator.")
    user.is_active = standing != Standing.DISABLED
    user.is_superuser = standing == Standing.ADMINISTRATOR
    user.is_staff = standing in (Standing.CREATOR, Standing.ADMINISTRATOR)
    with transaction.atomic():
        user.save(update_fields=["is_active", "is_superuser", "is_staff"])
        OneTimeLink.objects.filter(user=user).delete()
        audit.record(None, by, "Changed an account", f"{user.username}: {standing}")


def lookup(name: str) -> User | None:
    return User.objects.filter(username__iexact=name.strip()).first()


def named(name: str) -> User:
    user = lookup(name)
    if user is None or not user.is_active:
        raise Missing(f"There is no active account for {name}.")
    return user


def check_password(name: str, password: str, address: str) -> User:
    # Every spelling that finds an account counts against that account.
    name = known.username if (known := lookup(name)) else name
    throttle.count_try(name, address)
    user = authenticate(username=name, password=password)
    if user is None:
        raise Refusal("That e-mail address and password do not match an account.")
    throttle.forgive(name)
    return user


@transaction.atomic
def register(link: OneTimeLink, email: str, name: str, password: str) -> User:
    """Make the account that a first-administrator link or an invitation entitles its holder to."""
    if lookup(email):
        raise Conflict("An account with this e-mail address exists. Sign in with it instead.")
    first = link.purpose == links.Purpose.FIRST_ADMINISTRATOR
    user = User.objects.create_user(
        email.lower(), email, password, first_name=name, is_superuser=first, is_staff=first
    )
    audit.record(None, user, "Became the first administrator" if first else "Made an account")
    return user


@transaction.atomic
def set_password(user: User, password: str) -> None:
    """Other sessions end, since Django ties them to the password, and so do unused links to the account."""
    user.set_password(password)
    user.save(update_fields=["password"])
    OneTimeLink.objects.filter(user=user).exclude(purpose=links.Purpose.INVITATION).delete()
    throttle.forgive(user.username)
    audit.record(None, user, "Set a new password")


@transaction.atomic
def reset_password(user: User, password: str) -> None:
    """Someone else may have had the account, so its API tokens go too."""
    set_password(user, password)
    ApiToken.objects.filter(user=user).delete()


def issue_access(purpose: links.Purpose, user: User, by: User | None) -> str:
    """The path of a reset or sign-in link, to be handed over in person."""
    audit.record(None, by, f"Made a {purpose} link", user.username)
    return links.issue(purpose, user)
