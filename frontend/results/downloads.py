"""The files that both the console and the API hand out."""

import io

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header

from annotation.errors import Missing
from annotation.models import Study
from annotation.sending import send_file
from annotation.staff import audit
from exports import stored
from exports.analyses.sections import find_exhibit
from exports.moment import moment_of
from exports.recruits import write_recruits
from exports.report import Report
from exports.spreadsheet import write_csv
from frontend.results.choices import read_choices

SVG, CSV, HTML, ZIP = "image/svg+xml", "text/csv", "text/html", "application/zip"


def exhibit(request: HttpRequest, study: Study, section: str, file: str) -> HttpResponseBase:
    """`file` is an exhibit's name with .svg for its figure or .csv for its numbers."""
    name, _, suffix = file.rpartition(".")
    found = find_exhibit(study, section, name, read_choices(request.GET))
    if suffix == "svg" and found.drawing:
        return _text(found.svg, SVG, study, file)
    if suffix == "csv" and found.header:
        text = io.StringIO()
        write_csv(text, found.header, found.rows)
        return _text(text.getvalue(), CSV, study, file)
    raise Missing(f"“{found.title}” does not come as .{suffix}.")


def report(study: Study, user: User) -> HttpResponseBase:
    with moment_of(study) as moment:
        html = Report.of(moment).html()
    audit.record(study, user, "Downloaded the report")
    return _text(html, HTML, study, "report.html")


def export(request: HttpRequest, study: Study, user: User, pk: int) -> HttpResponseBase:
    found = get_object_or_404(study.exports, pk=pk)
    response = send_file(request, stored.download_path(found, user))
    return _attached(response, study, f"{found.taken_at:%Y-%m-%d-%H%M}.zip")


def recruits(study: Study, user: User) -> HttpResponseBase:
    text = io.StringIO()
    write_recruits(text, study)
    audit.record(study, user, "Downloaded the recruitment ids")
    return _text(text.getvalue(), CSV, study, "recruitment-ids.csv")


def _text(text: str, kind: str, study: Study, name: str) -> HttpResponseBase:
    response = HttpResponse(text, f"{kind}; charset=utf-8", headers={"Cache-Control": "private, no-store"})
    return _attached(response, study, name)


def _attached(response: HttpResponseBase, study: Study, name: str) -> HttpResponseBase:
    response["Content-Disposition"] = content_disposition_header(True, f"{study.slug}-{name}") or ""
    return response
