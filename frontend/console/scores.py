"""The gallery of one task in order of score."""

from django.http import HttpResponse
from django.shortcuts import render

from annotation.models import Study
from annotation.staff.models import Role
from annotation.tasks import TASKS
from frontend.console.access import StudyRequest, study_page
from frontend.console.forms import paginated
from frontend.staff.gallery import METHOD_NAMES, Gallery


@study_page(get=Role.RESEARCHER)
def gallery(request: StudyRequest, study: Study) -> HttpResponse:
    pools = sorted(study.pools.select_related("group"), key=lambda pool: list(TASKS).index(pool.task))
    groups = sorted({pool.group for pool in pools}, key=lambda group: group.pk)
    group = next((group for group in groups if group.name == request.GET.get("group")), None)
    pools = [pool for pool in pools if pool.group == (group or groups[0])]
    if not pools:
        return render(request, "console/scores.html")
    pool = next((pool for pool in pools if pool.task == request.GET.get("task")), pools[0])
    method = request.GET.get("method", "")
    scored = Gallery(pool, method if method in METHOD_NAMES else "svm")
    context = {
        "groups": groups,
        "pools": pools,
        "pool": pool,
        "gallery": scored,
        "methods": METHOD_NAMES,
        "page": paginated(request, scored, 60),
        "unranked": max(pool.size - len(scored), 0),
    }
    return render(request, "console/scores.html", context)
