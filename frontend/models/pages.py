"""A study's models, and predictions for files that staff upload."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.jobs import status
from annotation.models import Study
from annotation.staff import audit
from annotation.staff.models import Role
from annotation.tasks import MODALITIES, TASK_NAMES
from frontend.console.access import StudyRequest, study_page
from frontend.console.forms import paginated
from frontend.models import tables
from modeling import requests
from modeling.features.status import feature_status
from modeling.results import group_models, stored_evaluation


@study_page(get=Role.RESEARCHER)
def versions(request: StudyRequest, study: Study) -> HttpResponse:
    models = group_models(study)
    model = next((model for model in models if model.group.name == request.GET.get("group")), models[0])
    evaluation = stored_evaluation(study)
    history = paginated(request, model.group.model_versions.order_by("-number"), 10)
    context = {
        "models": models,
        "model": model,
        "tasks": tables.task_rows(model) if model.version else [],
        "evaluation": evaluation,
        "comparison": tables.comparison(evaluation, model.group.name) if evaluation else None,
        "page": history,
        "history": [(version, tables.mean_error(version)) for version in history],
        "features": feature_status(study),
        "jobs": status.unfinished_jobs(study.pk).filter(kind__in=("features", "models", "evaluation")),
        "outages": status.outages(),
    }
    return render(request, "models/versions.html", context)


@study_page(get=Role.RESEARCHER, post=Role.RESEARCHER)
def predict(request: StudyRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        uploads = {modality: file for modality in MODALITIES for file in request.FILES.getlist(modality)}
        waiting = requests.request_prediction(study, uploads)
        audit.record(study, request.user, "Asked for a prediction", ", ".join(uploads))
        return redirect("models:prediction", study.slug, waiting.key)
    known = {
        name for model in group_models(study) if model.version for name in model.version.inputs["extractors"]
    }
    return render(
        request, "models/predict.html", {"modalities": [name for name in MODALITIES if name in known]}
    )


@study_page(get=Role.RESEARCHER)
def prediction(request: StudyRequest, study: Study, key: str) -> HttpResponse:
    asked = requests.find_request(study, key)
    for group in asked.answer["groups"] if asked.answer else []:
        for score in group["scores"]:
            score["name"] = TASK_NAMES[score["task"]]
    context = {
        "answer": asked.answer,
        "names": requests.file_names(asked),
        "failure": requests.failure(asked),
        "outages": status.outages(),
    }
    return render(request, "models/prediction.html", context)
