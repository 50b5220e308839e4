"""Handing new files to a worker for prediction, since the web process extracts no features."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone

from annotation.errors import Missing, Refusal
from annotation.jobs.kinds import Progress, Stale
from annotation.jobs.models import Job
from annotation.models import Study
from annotation.readers import limits
from modeling.models import PredictionRequest
from modeling.results import require_model

KEPT = timedelta(hours=1)
_LONGEST_NAME = 160


def request_prediction(study: Study, uploads: Mapping[str, UploadedFile]) -> PredictionRequest:
    """`uploads` are one instance's files, by modality."""
    if not uploads:
        raise Refusal("Give at least one file: a face, a dressing or a voice.")
    for modality, upload in uploads.items():
        limit = limits.SOUND_BYTES if modality == "voice" else limits.PICTURE_BYTES
        if (upload.size or 0) > limit:
            raise Refusal(f"{upload.name} is over the limit of {limit // limits.MB:,} MB.")
    require_model(study)
    request = PredictionRequest(study=study, files={})
    for modality, upload in uploads.items():
        # Under its own name, by which any problem with it is reported.
        name = f"{_folder(request)}/{modality}/{upload.name}"
        request.files[modality] = default_storage.save(name, upload, _LONGEST_NAME)
    request.save()
    return request


def find_request(study: Study, key: str) -> PredictionRequest:
    request = study.prediction_requests.filter(key=key, created_at__gt=timezone.now() - KEPT).first()
    if request is None:
        raise Missing("There is no such prediction. Predictions are kept for an hour.")
    return request


def file_names(request: PredictionRequest) -> list[str]:
    return [PurePosixPath(name).name for name in request.files.values()]


def failure(request: PredictionRequest) -> str:
    """Why no answer will come, if the worker has given up."""
    failed = Job.objects.filter(study=request.study_id, subject=request.key, state=Job.State.FAILED)
    return "The prediction failed. Background work shows why." if failed.exists() else ""


def answer(request: PredictionRequest, predictions: list[dict[str, Any]], problems: list[str]) -> None:
    PredictionRequest.objects.filter(pk=request.pk).update(
        answer={"groups": predictions, "problems": problems}
    )
    _delete_files(request)


def expired() -> QuerySet[PredictionRequest]:
    return PredictionRequest.objects.filter(created_at__lte=timezone.now() - KEPT)


def forget_expired(stale: Stale, progress: Progress) -> None:
    for request in expired().filter(study=stale.study_id):
        _delete_files(request)
        request.delete()


def _folder(request: PredictionRequest) -> str:
    return f"{request.study_id}/predictions/{request.key}"


def _delete_files(request: PredictionRequest) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(default_storage.path(_folder(request)))
