"""The participant's own pages, shown to staff. Nothing is stored."""

import random
from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import translation

from annotation.api.payloads import batch_item
from annotation.attention import SHAPES, Check
from annotation.errors import Missing
from annotation.labelling.asking import Ask, Turn
from annotation.labelling.items import attributes_of
from annotation.labelling.payloads import turn_payload
from annotation.models import Link, Stimulus, Study
from annotation.tasks import MODALITIES, TASK_NAMES, TASKS
from frontend.participant import arriving, working
from frontend.participant.forms import JoinForm
from frontend.participant.visits import Preview, Visit, language_for

_SAMPLE = 20


def preview(request: HttpRequest, study: Study) -> HttpResponse:
    """The caller checks that the user may read the study. `?step=` names a page or a task."""
    present = set(study.pools.filter(size__gt=1).values_list("task", flat=True))
    tasks = [task for task in TASKS if task in present]
    steps = {"consent": "Consent", "instructions": "Instructions"}
    steps |= {task: TASK_NAMES[task] for task in tasks}
    steps |= {"check": "Attention check"} if study.check_every and tasks else {}
    asks = _asks(study)
    steps |= ({"label": "Labelling"} if asks else {}) | {"thanks": "Ending"}
    step = request.GET.get("step", "consent")
    if step not in steps:
        raise Missing("This study has no such page to preview.")
    visit = Visit(
        request,
        Link(study=study, activity="label" if step == "label" else "rank"),
        preview=Preview(steps, step),
    )
    with translation.override(language_for(request, study)):
        if step == "consent":
            return arriving.consent_page(visit, JoinForm(visit.link))
        if step == "instructions":
            return working.instructions_page(visit)
        if step == "thanks":
            return visit.show("thanks")
        if step == "label":
            return working.work_page(visit, {"preview": turn_payload(Turn(asks, None, 0, len(asks)))})
        if step == "check":
            check = Check(1, random.choice(SHAPES), list(SHAPES))
            return working.work_page(
                visit, {"preview": _turn(study, tasks[-1], tasks) | {"check": asdict(check)}}
            )
        return working.work_page(visit, {"preview": _turn(study, step, tasks)})


def _asks(study: Study) -> list[Ask]:
    """One for each attribute that has something to ask about."""
    stimuli = Stimulus.objects.filter(instance__study=study).values_list("instance__key", flat=True)
    keys = {modality: list(stimuli.filter(modality=modality)[:_SAMPLE]) for modality in MODALITIES}
    attributes = attributes_of(study).prefetch_related("values")
    return [
        Ask(attribute.pk, attribute, random.choice(keys[attribute.modality]))
        for attribute in attributes
        if keys[attribute.modality]
    ]


def _turn(study: Study, task: str, tasks: list[str]) -> dict[str, Any]:
    pool = random.choice(study.pools.filter(task=task, size__gt=1))
    keys = list(pool.coverage.order_by("shuffle").values_list("instance__key", flat=True)[: study.batch_size])
    return {
        "batch": {"id": 0, "task": task, "items": [batch_item(key, task, study) for key in keys]},
        "progress": {"done": tasks.index(task), "total": len(tasks)},
    }
