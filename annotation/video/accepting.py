"""Making the instance that a curator picked, through the same intake as any other file."""

from functools import partial
from pathlib import Path

from django.db.models import QuerySet

from annotation.errors import Missing, Refusal
from annotation.intake.adding import check_staged, commit, group_names
from annotation.intake.listing import Entry, Listing, Source
from annotation.intake.staging import stage
from annotation.intake.storing import scratch_folder, stored_path
from annotation.jobs.kinds import Progress, Stale
from annotation.video.cutting import cut_out
from annotation.video.models import Pick


def accept_pick(stale: Stale, progress: Progress) -> None:
    waiting = Pick.objects.filter(pk=int(stale.subject), instance=None, problem="")
    if not (pick := waiting.first()):
        return
    study = pick.video.study
    try:
        with scratch_folder() as scratch:
            files = {modality: _source(pick, modality, scratch) for modality in pick.choices}
            entry = Entry(pick.name, next(iter(files.values())).label, files, pick.group, pick.person)
            staged = stage(study, group_names(study), Listing([entry]), scratch, progress)
            check_staged(staged, skip_bad=False)
            commit(study, staged, progress, after=partial(_link, waiting, pick, staged.notes))
    except Refusal as refusal:
        waiting.update(problem=" ".join(refusal.problems) or refusal.message)


def _link(waiting: QuerySet[Pick], pick: Pick, notes: list[str]) -> None:
    waiting.update(instance=pick.video.study.instances.get(name=pick.name), notes=notes)


def _source(pick: Pick, modality: str, scratch: Path) -> Source:
    video, edges = pick.video, pick.choices[modality]["edges"]
    candidate = video.candidates.filter(pk=pick.choices[modality]["candidate"]).first()
    if candidate is None:
        raise Missing(f"Its {modality} was erased with another instance.")
    start, end = edges if modality == "voice" else (candidate.time, candidate.time)
    origin = {"name": video.name, "sha256": video.sha256, "start": round(start, 3), "end": round(end, 3)}
    if modality != "voice":
        origin["crop"] = [round(edge) for edge in edges]
    path = cut_out(stored_path(candidate.file), candidate.extent, edges, scratch / modality)
    # The label is a media fragment (w3.org/TR/media-frags), which browsers and players open at that time.
    times = f"{start:.2f},{end:.2f}" if modality == "voice" else f"{start:.2f}"
    return Source(path, f"{video.name}#t={times}", {"video": origin})
