"""The instructions, and the page on which the work is done."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation import endings, joining, wording
from annotation.models import Link
from frontend.participant.visits import Visit, participant_page

_SHARED_MODULES = ("media", "memory", "player", "shell", "transport")
_OWN_MODULES = {"rank": ("card", "check", "cycle", "draft"), "label": ("answers", "desk")}


@participant_page
def instructions(visit: Visit) -> HttpResponse:
    if visit.joined is None:
        return redirect(visit.link.path)
    return instructions_page(visit)


@participant_page
def work(visit: Visit) -> HttpResponse:
    if visit.joined is None:
        return redirect(visit.link.path)
    rater = visit.joined.rater
    if rater.finished_at:
        joining.resume(rater)
    credited = bool(visit.link.completion_code or visit.link.credit_url)
    capped = credited and endings.cap_checks[rater.activity](rater)
    return work_page(
        visit, {"token": visit.joined.token, "rater": rater.pseudonym}, credited=credited, capped=capped
    )


def instructions_page(visit: Visit) -> HttpResponse:
    return visit.show("instructions", **_guidance(visit))


def work_page(visit: Visit, session: dict[str, Any], **context: Any) -> HttpResponse:
    """`session` goes to the page's script: a rater's token and pseudonym, or the turn of a preview."""
    activity = visit.link.activity
    modules = [f"participant/{name}.js" for name in (*_SHARED_MODULES, *_OWN_MODULES[activity])]
    return visit.show(activity, session=session, modules=modules, **_guidance(visit), **context)


def _guidance(visit: Visit) -> dict[str, Any]:
    if visit.link.activity == Link.Activity.LABEL:
        return {"question": _("Describe what you see or hear"), "steps": "participant/label_steps.html"}
    return {
        "question": wording.question(visit.study),
        "steps": "participant/rank_steps.html",
        "has_voices": visit.study.pools.filter(task__contains="V").exists(),
        "has_pictures": visit.study.pools.exclude(task="V").exists(),
    }
