"""Who is on a study's team."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from annotation.errors import Refusal
from annotation.models import Study
from annotation.staff import audit, links
from annotation.staff.models import Membership, OneTimeLink, Role


def members(study: Study) -> QuerySet[Membership]:
    return Membership.objects.filter(study=study).select_related("user").order_by("id")


def invitations(study: Study | None) -> QuerySet[OneTimeLink]:
    return links.usable().filter(study=study, purpose=links.Purpose.INVITATION).order_by("id")


def invite(study: Study | None, role: str, note: str, by: User) -> str:
    """The path of a link that admits one person. Without a study, it only makes an account."""
    audit.record(study, by, "Invited a colleague", ", ".join(filter(None, (note, role))))
    return links.issue(links.Purpose.INVITATION, by, study, role, note)


def withdraw(invitation: OneTimeLink, by: User) -> None:
    audit.record(invitation.study, by, "Withdrew an invitation", invitation.note)
    invitation.delete()


def admit(invitation: OneTimeLink, user: User) -> None:
    """Give the invited role. An invitation never lowers one that its holder already has."""
    if invitation.study is None:
        return
    member, _ = Membership.objects.get_or_create(
        study=invitation.study, user=user, defaults={"role": invitation.role}
    )
    if not Role(member.role).covers(Role(invitation.role)):
        member.role = invitation.role
        member.save()
    audit.record(invitation.study, user, "Joined the team", member.role)


@transaction.atomic
def set_role(member: Membership, role: Role, by: User) -> None:
    if role != Role.OWNER:
        _step_down(member, by)
    member.role = role
    member.save()
    audit.record(member.study, by, "Changed a role", f"{member.user.username}: {role}")


@transaction.atomic
def remove(member: Membership, by: User) -> None:
    _step_down(member, by)
    member.delete()
    audit.record(member.study, by, "Removed from the team", member.user.username)


def _step_down(member: Membership, by: User) -> None:
    other_owners = members(member.study).filter(role=Role.OWNER).exclude(pk=member.pk)
    if member.user == by and not by.is_superuser and not other_owners.exists():
        raise Refusal("You are this study's only owner. Make somebody else an owner first.")
    # Otherwise they could come back by an invitation of their own.
    OneTimeLink.objects.filter(study=member.study, user=member.user).delete()
