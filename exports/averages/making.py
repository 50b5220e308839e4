"""The background job that makes and stores average pictures."""

import io
from base64 import b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.core.files.storage import default_storage
from PIL import Image

from annotation.errors import Refusal
from annotation.jobs.kinds import Progress, Stale
from annotation.locking import locked
from annotation.media.pictures import read_picture
from annotation.models import Stimulus, Study
from exports.averages.blending import FEWEST_PEOPLE, FRAMES, MOST_PICTURES, Points, aligned, bands, blend
from exports.averages.locating import locate
from exports.averages.wanted import stale_averages
from exports.charts.plots import evenly
from exports.models import Alignment, Averages
from scoring.loading import fresh_pool
from scoring.models import Result
from scoring.results import stored_scores


class _Sitter(NamedTuple):
    score: float
    person: str
    file: str
    points: Points


def average_study(study: Study, progress: Progress) -> None:
    """Bring a study's averages up to its stored scores, without waiting for a worker."""
    for stale in stale_averages(pool__study=study):
        run_job(stale, progress)


def run_job(stale: Stale, progress: Progress) -> None:
    pool_id, modality = stale.subject.split()
    pool = fresh_pool(int(pool_id))
    # An erasure deletes this row, so while it stands nobody in the pictures has been erased.
    row = Result.objects.filter(pool=pool, kind=Result.Kind.SCORES).values_list("pk", flat=True).first()
    if pool is None or row is None or (scores := stored_scores(pool)) is None:
        return
    ranked = sorted(scores.on_main_scale().items(), key=lambda pair: pair[1])
    chosen = (
        dict(ranked[at] for at in evenly(len(ranked), MOST_PICTURES)) if len(ranked) >= FEWEST_PEOPLE else {}
    )
    stimuli = Stimulus.objects.filter(instance__in=chosen, modality=modality).select_related("instance")
    found = {each.stimulus_id: each for each in Alignment.objects.filter(stimulus__in=stimuli)}
    fresh, sitters = [], []
    for done, stimulus in enumerate(stimuli):
        progress(done, len(chosen), "Aligning pictures")
        alignment = found.get(stimulus.pk)
        if alignment is None or alignment.sha256 != stimulus.sha256:
            fresh.append(alignment := _align(stimulus))
        if alignment.points:
            person = stimulus.instance.person or stimulus.sha256
            file = stimulus.masked_file if stimulus.masked_file and pool.task == "D" else stimulus.file
            sitters.append(_Sitter(chosen[stimulus.instance_id], person, file, alignment.points))
    made = list(_bands(sorted(sitters), modality, progress))
    with locked(pool.study):
        if Result.objects.filter(pk=row).exists():
            Alignment.objects.bulk_create(
                fresh, update_conflicts=True, update_fields=["sha256", "points"], unique_fields=["stimulus"]
            )
            values = {"revision": scores.revision, "unaligned": len(chosen) - len(sitters), "bands": made}
            Averages.objects.update_or_create(pool=pool, modality=modality, defaults=values)


def _align(stimulus: Stimulus) -> Alignment:
    try:
        points = locate(_read(stimulus.file), stimulus.modality)
    except Refusal:
        points = None
    return Alignment(stimulus=stimulus, sha256=stimulus.sha256, points=points)


def _bands(sitters: list[_Sitter], modality: str, progress: Progress) -> Iterator[dict[str, Any]]:
    frame = FRAMES[modality]
    for places in bands([sitter.person for sitter in sitters]):
        progress(places[0], len(sitters), "Averaging pictures")
        members = [sitters[at] for at in places]
        jpeg = io.BytesIO()
        blend((aligned(_read(one.file), one.points, frame) for one in members), frame).save(
            jpeg, "JPEG", quality=88
        )
        encoded = b64encode(jpeg.getvalue()).decode()
        yield {"low": members[0].score, "high": members[-1].score, "pictures": len(members), "jpeg": encoded}


def _read(stored: str) -> Image.Image:
    return read_picture(Path(default_storage.path(stored)))
