"""Who may do what with a study. Every staff page and API route asks `authorize`."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from annotation.errors import Missing, Refusal
from annotation.models import Study
from annotation.staff.models import Membership, Role

NO_SUCH_STUDY = "There is no such study, or you are not on its team."


class Denied(Refusal):
    """The asker may know of the thing, but their role does not allow this."""


def role_of(user: User | AnonymousUser, study: Study) -> Role | None:
    """Administrators own every study, so one made in a terminal is never without an owner."""
    if not (user.is_authenticated and user.is_active):
        return None
    if user.is_superuser:
        return Role.OWNER
    role = Membership.objects.filter(study=study, user=user).values_list("role", flat=True).first()
    return Role(role) if role else None


def can_read(user: User | AnonymousUser, study: Study) -> bool:
    return role_of(user, study) is not None


def can_create_studies(user: User) -> bool:
    return user.is_superuser or user.is_staff


def studies_of(user: User) -> QuerySet[Study]:
    studies = Study.objects.order_by("-id")
    return studies if user.is_superuser else studies.filter(memberships__user=user)


def authorize(user: User, slug: str, needed: Role) -> tuple[Study, Role]:
    """The study and the user's role in it. Outsiders cannot tell it from one that does not exist."""
    study = Study.objects.filter(slug=slug).first()
    role = role_of(user, study) if study else None
    if study is None or role is None:
        raise Missing(NO_SUCH_STUDY)
    if not role.covers(needed):
        raise Denied(f"This takes the role of {needed}, and yours is {role}. An owner can change that.")
    return study, role


def authorize_creator(user: User) -> None:
    if not can_create_studies(user):
        raise Denied("Your account may not create studies. An administrator can change that.")


def authorize_administrator(user: User) -> None:
    if not user.is_superuser:
        raise Denied("Only administrators manage accounts.")
