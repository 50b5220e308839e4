"""Participants' links: listing them, handing them out, and changes to them with their audit entries."""

import io
from typing import Any

import segno
from django.contrib.auth.models import User
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from annotation import links
from annotation.labelling import planning
from annotation.labelling.models import LabellingJob
from annotation.models import Link, Study
from annotation.staff import audit
from exports.spreadsheet import write_csv
from frontend.staff.addresses import public_url


def listing(study: Study) -> QuerySet[Link]:
    return study.links.select_related("group").annotate(joined=Count("raters")).order_by("revoked", "id")


def address(request: HttpRequest, link: Link) -> str:
    """Joined by hand, since the platforms' placeholders must not be escaped."""
    return public_url(request, "/").removesuffix("/") + links.recruitment_path(link)


def create(
    study: Study, by: User, count: int = 1, job: LabellingJob | None = None, **fields: Any
) -> list[Link]:
    """One link, or `count` single-use invitations: for ranking, or else to a labelling job."""
    inviting = fields.get("kind") == Link.Kind.INVITATION
    action = f"Made {count:,} invitations" if inviting and count > 1 else "Made a link"
    named = {name: fields[name] for name in ("kind", "name", "group") if fields.get(name)}
    with audit.recording(study, by, action, audit.describe(named)):
        if job:
            return (
                planning.add_invitations(job, count, **fields)
                if inviting
                else [planning.add_link(job, **fields)]
            )
        if inviting:
            return links.create_invitations(study, count, **fields)
        return [links.create_link(study, **fields)]


def change(link: Link, by: User, **fields: Any) -> None:
    with audit.recording(link.study, by, "Changed a link", f"{link.code}: {', '.join(fields)}"):
        links.update_link(link, **fields)


def revoke(link: Link, by: User) -> None:
    with audit.recording(link.study, by, "Revoked a link", link.code):
        links.revoke(link)


def qr_code(request: HttpRequest, link: Link) -> HttpResponse:
    picture = io.BytesIO()
    segno.make_qr(address(request, link), error="m").save(picture, kind="png", scale=24)
    return HttpResponse(picture.getvalue(), "image/png")


def invitations_file(request: HttpRequest, study: Study) -> HttpResponse:
    """For a mail merge."""
    invitations = study.links.filter(kind=Link.Kind.INVITATION).select_related("group")
    rows = (
        (address(request, link), link.name, link.group.name if link.group else "", state_of(link))
        for link in invitations
    )
    text = io.StringIO()
    write_csv(text, ("link", "name", "group", "state"), rows)
    headers = {"Content-Disposition": content_disposition_header(True, f"{study.slug}-invitations.csv")}
    return HttpResponse(text.getvalue(), "text/csv; charset=utf-8", headers=headers)


def state_of(link: Link) -> str:
    return "used" if link.used_at else "revoked" if link.revoked else "open"
