"""Making, changing and revoking the links by which raters come."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.db import transaction

from annotation.arrivals import QUERIES
from annotation.errors import Refusal
from annotation.models import Link, Study
from annotation.validation import check_fields

MAX_INVITATIONS = 1000
CHANGEABLE = ("name", "completion_code", "screen_out_code", "no_work_code", "credit_url")


def create_link(study: Study, **fields: Any) -> Link:
    return _save(Link(study=study, **fields))


def create_invitations(study: Study, count: int, **fields: Any) -> list[Link]:
    if not 1 <= count <= MAX_INVITATIONS:
        raise Refusal(f"Make from 1 to {MAX_INVITATIONS:,} invitations at a time.")
    fields["kind"] = Link.Kind.INVITATION
    with transaction.atomic():
        first = create_link(study, **fields)
        return [first, *Link.objects.bulk_create(Link(study=study, **fields) for _ in range(count - 1))]


def update_link(link: Link, **fields: Any) -> Link:
    if fixed := [name for name in fields if name not in CHANGEABLE and fields[name] != getattr(link, name)]:
        raise Refusal(f"A link's {' and '.join(fixed)} cannot change. Make a new link.")
    for name, value in fields.items():
        setattr(link, name, value)
    return _save(link, CHANGEABLE)


def revoke(link: Link) -> None:
    """Nobody new can join by it. Those who already have can go on."""
    link.revoked = True
    link.save(update_fields=["revoked"])


def recruitment_path(link: Link) -> str:
    """The path to give out, with the placeholders that the link's platform fills in."""
    return link.path + QUERIES.get(link.kind, "")


def _save(link: Link, only: tuple[str, ...] | None = None) -> Link:
    check_fields(link, "The link is not valid.")
    if problems := _problems(link):
        raise Refusal("The link is not valid.", problems)
    link.save(update_fields=only)
    return link


def _problems(link: Link) -> list[str]:
    problems = []
    if link.group is not None and link.group.study_id != link.study_id:
        problems.append("group: It belongs to another study.")
    if link.kind == Link.Kind.PROLIFIC:
        missing = [name for name in ("completion_code", "screen_out_code") if not getattr(link, name)]
        problems += [f"{name}: Copy it from the completion paths of your Prolific study." for name in missing]
    if link.completion_code and link.completion_code in (link.screen_out_code, link.no_work_code):
        problems.append("completion_code: It must differ from the codes for people who gave no answers.")
    address = urlsplit(link.credit_url)
    if link.kind != Link.Kind.SONA and link.credit_url:
        problems.append("credit_url: Only a SONA link has one.")
    if link.kind == Link.Kind.SONA and not (
        address.scheme == "https" and "credit_token" in parse_qs(address.query)
    ):
        problems.append(
            "credit_url: Copy SONA's client-side completion URL: it has https and a credit_token."
        )
    return problems
