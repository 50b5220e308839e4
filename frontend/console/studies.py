"""The list of studies, and each study's overview."""

from django.db.models import Count, IntegerField, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.shortcuts import render

from annotation import design, wording
from annotation.jobs import status
from annotation.jobs.models import Job
from annotation.labelling import planning
from annotation.models import Instance, Link, Rater, Study
from annotation.staff import roles
from annotation.staff.models import Role
from frontend.console.access import StaffRequest, StudyRequest, staff_page, study_page
from frontend.console.forms import paginated
from frontend.staff import labelling, raters, recruiting
from frontend.staff.addresses import only_local
from frontend.staff.watching import watch


@staff_page()
def study_list(request: StaffRequest) -> HttpResponse:
    studies = roles.studies_of(request.user).annotate(
        instance_count=_per_study(Instance.objects.all()), rater_count=_per_study(Rater.objects.all())
    )
    context = {"page": paginated(request, studies), "can_create": roles.can_create_studies(request.user)}
    return render(request, "console/studies.html", context)


def _per_study(rows: QuerySet[Instance] | QuerySet[Rater]) -> Coalesce:
    counts = rows.filter(study=OuterRef("pk")).values("study").annotate(count=Count("pk")).values("count")
    return Coalesce(Subquery(counts, output_field=IntegerField()), 0)


@study_page(get=Role.RESEARCHER)
def overview(request: StudyRequest, study: Study) -> HttpResponse:
    general = study.links.filter(kind=Link.Kind.OPEN, activity=Link.Activity.RANK, group=None, revoked=False)
    link = general.first() if request.role.covers(Role.MANAGER) else None
    watched = watch(study)
    context = {
        "question": wording.question(study),
        "watch": watched,
        "tasks": {progress.pool.task: progress.pool for progress in watched.pools}.values(),
        "labelling": labelling.jobs_with_progress(study, planning.attribute_progress(study)),
        "estimate": design.estimate(study),
        "outages": status.outages(),
        "failures": study.jobs.filter(state=Job.State.FAILED).count(),
        "flagged": raters.listing(study, request.role, "flagged").count(),
        "link": link,
        "join_url": recruiting.address(request, link) if link else "",
        "only_local": only_local(request),
    }
    return render(request, "console/overview.html", context)
