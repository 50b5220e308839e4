"""The instructions, and the page on which the work is done."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from annotation import joining, wording
from frontend.participant.visits import Visit, participant_page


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
    return work_page(visit, {"token": visit.joined.token, "rater": rater.pseudonym})


def instructions_page(visit: Visit) -> HttpResponse:
    return visit.show("instructions", **_guidance(visit))


def work_page(visit: Visit, session: dict[str, Any]) -> HttpResponse:
    """`session` goes to the page's script: a rater's token and pseudonym, or the turns of a preview."""
    return visit.show(visit.link.activity, session=session, **_guidance(visit))


def _guidance(visit: Visit) -> dict[str, Any]:
    return {
        "question": wording.question(visit.study),
        "steps": f"participant/{visit.link.activity}_steps.html",
        "has_voices": visit.study.pools.filter(task__contains="V").exists(),
        "has_pictures": visit.study.pools.exclude(task="V").exists(),
    }
