"""Background work and the audit log."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.jobs import leases, status
from annotation.models import Study
from annotation.staff import audit, roles
from annotation.staff.models import Role
from frontend.console.access import StaffRequest, StudyRequest, back, staff_page, study_page
from frontend.console.forms import paginated
from frontend.staff.watching import jobs_of, workers


@study_page(get=Role.RESEARCHER)
def jobs(request: StudyRequest, study: Study) -> HttpResponse:
    page = paginated(request, jobs_of(study))
    names = _subject_names(study)
    context = {
        "page": page,
        "jobs": [(job, names.get(job.kind, {}).get(job.subject.partition(" ")[0], "")) for job in page],
        "outages": status.outages(),
        "workers": workers(),
    }
    return render(request, "console/jobs.html", context)


def _subject_names(study: Study) -> dict[str, dict[str, str]]:
    """For the kinds of job that run once per task, group or attribute: what to call each id."""
    pools = {str(pool.pk): f"{pool.task}, {pool.group.name}" for pool in study.pools.select_related("group")}
    return {
        **dict.fromkeys(("scores", "certainty", "averages"), pools),
        "models": {str(group.pk): group.name for group in study.groups.all()},
        "label-quality": {str(attribute.pk): attribute.name for attribute in study.attributes.all()},
    }


@study_page(post=Role.MANAGER)
def retry(request: StudyRequest, study: Study, pk: int) -> HttpResponse:
    leases.retry(get_object_or_404(study.jobs, pk=pk))
    return back(request)


@study_page(get=Role.MANAGER)
def study_log(request: StudyRequest, study: Study) -> HttpResponse:
    return render(request, "console/log.html", {"page": paginated(request, audit.entries(study))})


@staff_page(roles.authorize_administrator)
def site_log(request: StaffRequest) -> HttpResponse:
    return render(request, "console/site_log.html", {"page": paginated(request, audit.entries(None))})
