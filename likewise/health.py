"""The route that load balancers and monitors ask."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.jobs import status
from annotation.jobs.pulse import DATABASE_ERRORS


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 whenever raters can work, which needs the database but neither broker nor workers."""
    try:
        return JsonResponse({"ready": True, "outages": status.outages()})
    except DATABASE_ERRORS:
        return JsonResponse({"ready": False, "outages": ["The database cannot be reached."]}, status=503)
