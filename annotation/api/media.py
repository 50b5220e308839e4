"""Media goes only to the study's staff and to raters who were handed it."""

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotFound
from django.views.decorators.http import require_safe

from annotation import rows
from annotation.api.auth import bearer_token
from annotation.joining import rater_for
from annotation.leases import handed_checks
from annotation.models import Rater, Stimulus, Study
from annotation.sending import send_file
from annotation.staff import api_tokens
from annotation.staff.roles import can_read
from annotation.tasks import TASKS

MASKED = "masked"
_BY_KEY = 't.instance_id = (SELECT id FROM annotation_instance WHERE "key" = %s) AND t.modality = %s'
_HANDED_IN_TASKS = """
    SELECT task FROM annotation_pool p WHERE group_id = %s AND EXISTS (
        SELECT 1 FROM annotation_sighting WHERE rater_id = %s AND pool_id = p.id AND instance_id = %s)
"""


def shown_as(modality: str, task: str, study: Study) -> str:
    return MASKED if task == "D" and study.mask_faces else modality


def media_url(key: str, modality: str) -> str:
    return f"/media/{key}/{modality}"


@require_safe
def serve(request: HttpRequest, key: str, shown: str) -> HttpResponseBase:
    found = rows.select(Stimulus, _BY_KEY, [key, "dressing" if shown == MASKED else shown], ("instance",))
    stimulus = found[0] if found else None
    # One answer for "no such file" and "not yours", so that keys cannot be probed.
    if stimulus is None or not _may_see(request, stimulus, shown):
        return HttpResponseNotFound()
    name = (shown == MASKED and stimulus.masked_file) or stimulus.file
    return send_file(request, default_storage.path(name))


def _may_see(request: HttpRequest, stimulus: Stimulus, shown: str) -> bool:
    token = bearer_token(request)
    rater = rater_for(token) if token else None
    if rater is not None and (
        _handed_in_batch(rater, stimulus, shown) or any(check(rater, stimulus) for check in handed_checks)
    ):
        return True
    staff = api_tokens.holder(token) if token else None
    return can_read(staff or request.user, stimulus.instance.study)


def _handed_in_batch(rater: Rater, stimulus: Stimulus, shown: str) -> bool:
    modality = stimulus.modality
    handed = rows.run(_HANDED_IN_TASKS, [rater.group_id, rater.pk, stimulus.instance_id])
    return any(
        modality in TASKS[task] and shown_as(modality, task, rater.study) == shown for (task,) in handed
    )
