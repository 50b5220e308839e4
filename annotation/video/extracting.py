"""Scanning a video for a study and storing its candidates: all of them, or none."""

from pathlib import Path

from annotation.errors import Conflict, Missing, Refusal
from annotation.intake.storing import delete_stored, file_sha256, scratch_folder, stored_path, storing
from annotation.jobs.kinds import Progress, Stale, no_progress
from annotation.locking import locked
from annotation.models import Study
from annotation.video.footage import probe
from annotation.video.models import MIN_WIDTH, Candidate, Video
from annotation.video.scanning import scan


def extract(study: Study, path: Path, progress: Progress = no_progress, min_width: int = MIN_WIDTH) -> Video:
    """For a file on this machine. Footage that the study already has is not scanned again."""
    return _scan(Video(study=study, name=path.name, min_width=min_width), path, progress)


def extract_upload(stale: Stale, progress: Progress) -> None:
    waiting = Video.objects.filter(pk=int(stale.subject), state=Video.State.WAITING)
    if not (video := waiting.first()):
        return
    upload = video.upload
    try:
        if (scanned := _scan(video, stored_path(upload), progress)) != video:
            raise Conflict(f"{video.name} is the same footage as {scanned.name}, which is here already.")
    except Refusal as refusal:
        waiting.update(state=Video.State.FAILED, problem=str(refusal), upload="")
    delete_stored([upload])


def _scan(video: Video, path: Path, progress: Progress) -> Video:
    footage = probe(path, video.name, video.min_width)
    video.sha256 = file_sha256(path)
    if known := Video.objects.filter(study=video.study, sha256=video.sha256).first():
        return known
    with scratch_folder() as scratch, storing(video.study) as store:
        findings = scan(footage, scratch, progress, video.study.voice_seconds)
        candidates = [
            Candidate(
                **vars(finding) | {"file": store(finding.file, move=True), "preview": store(finding.preview)}
            )
            for finding in findings
        ]
        video.width, video.height = footage.view.width, footage.view.height
        video.seconds = max([footage.seconds, *(finding.end for finding in findings)])
        video.state, video.upload, video.problem = Video.State.READY, "", footage.warning
        with locked(video.study):
            if video.pk and not Video.objects.filter(pk=video.pk, state=Video.State.WAITING).exists():
                raise Missing(f"{video.name} was deleted while it was scanned.")
            video.save()
            for candidate in candidates:
                candidate.video = video
            Candidate.objects.bulk_create(candidates, batch_size=2000)
    return video
